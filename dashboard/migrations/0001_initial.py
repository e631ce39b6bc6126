import dashboard.models.review
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('worker', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Study',
            fields=[
                ('replies', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='study', serialize=False, to='worker.replyset')),
                ('name', models.CharField(max_length=100)),
                ('compared', models.PositiveIntegerField()),
                ('control', models.BooleanField()),
                ('secret', models.CharField(default=dashboard.models.review.new_secret, max_length=32)),
                ('closed', models.BooleanField(default=False)),
            ],
            options={
                'verbose_name_plural': 'studies',
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Rater',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('handed_in', models.BooleanField(default=False)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='raters', to='dashboard.study')),
            ],
            options={
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('used_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('left', models.PositiveSmallIntegerField()),
                ('right', models.PositiveSmallIntegerField(null=True)),
                ('role', models.TextField()),
                ('choice', models.TextField()),
                ('answered_at', models.DateTimeField(auto_now=True)),
                ('prompt', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='worker.prompt')),
                ('rater', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='dashboard.rater')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('rater', 'number'), name='one_answer_per_question'), models.CheckConstraint(condition=models.Q(('right', None), models.Q(('choice__in', ['left', 'right', 'tie']), models.Q(('left', models.F('right')), _negated=True)), _connector='OR'), name='comparison_is_of_two_systems')],
            },
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_rater_per_account'),
        ),
    ]

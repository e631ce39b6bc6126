import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('visible', models.BooleanField(default=False)),
                ('report', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'verbose_name_plural': 'corpora',
            },
        ),
        migrations.CreateModel(
            name='Conversation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('digest', models.CharField(max_length=32)),
                ('split', models.CharField(blank=True, choices=[('train', 'train'), ('dev', 'dev'), ('test', 'test')], max_length=5)),
                ('group', models.TextField(blank=True)),
                ('tagset', models.TextField(blank=True)),
                ('spoken', models.BooleanField(default=False)),
                ('utterance_count', models.PositiveIntegerField()),
                ('mention_count', models.PositiveIntegerField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.batch')),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='conversations', to='annotation.corpus')),
            ],
        ),
        migrations.AddField(
            model_name='batch',
            name='corpus',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='annotation.corpus'),
        ),
        migrations.CreateModel(
            name='Annotator',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('is_model', models.BooleanField(default=False)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotators', to='annotation.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('adjudicator', 'Adjudicator'), ('annotator', 'Annotator'), ('viewer', 'Viewer')], max_length=11)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='annotation.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Mention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('marker', models.BooleanField(default=False)),
                ('gold', models.CharField(blank=True, choices=[('generic', 'Generic'), ('singular', 'Singular'), ('plural', 'Plural'), ('reported', 'Reported'), ('ambiguous', 'Ambiguous'), ('discourse', 'Discourse')], max_length=10)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.batch')),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='annotation.conversation')),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='annotation.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sense', models.CharField(blank=True, choices=[('generic', 'Generic'), ('singular', 'Singular'), ('plural', 'Plural'), ('reported', 'Reported'), ('ambiguous', 'Ambiguous'), ('discourse', 'Discourse')], max_length=10)),
                ('unsure', models.BooleanField(default=False)),
                ('note', models.TextField(blank=True)),
                ('adjudication', models.BooleanField(default=False)),
                ('assisted', models.BooleanField(default=False)),
                ('key', models.UUIDField(null=True, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='annotation.annotator')),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.batch')),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='annotation.mention')),
            ],
        ),
        migrations.CreateModel(
            name='Utterance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('speaker', models.TextField()),
                ('role', models.TextField()),
                ('text', models.TextField(blank=True)),
                ('act', models.TextField(blank=True)),
                ('details', models.JSONField(null=True)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='utterances', to='annotation.conversation')),
            ],
        ),
        migrations.AddField(
            model_name='mention',
            name='utterance',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='annotation.utterance'),
        ),
        migrations.AddConstraint(
            model_name='conversation',
            constraint=models.UniqueConstraint(fields=('corpus', 'key'), name='one_conversation_per_key'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('corpus', 'name'), name='one_annotator_per_name'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('corpus', 'user'), name='one_annotator_per_account'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('corpus', 'user'), name='one_role_per_corpus'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.CheckConstraint(condition=models.Q(('sense__in', ['', 'generic', 'singular', 'plural', 'reported', 'ambiguous', 'discourse'])), name='label_is_a_sense'),
        ),
        migrations.AddConstraint(
            model_name='utterance',
            constraint=models.UniqueConstraint(fields=('conversation', 'position'), name='one_utterance_per_position'),
        ),
        migrations.AddConstraint(
            model_name='mention',
            constraint=models.UniqueConstraint(fields=('utterance', 'start'), name='one_mention_per_offset'),
        ),
        migrations.AddConstraint(
            model_name='mention',
            constraint=models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='mention_is_not_empty'),
        ),
        migrations.AddConstraint(
            model_name='mention',
            constraint=models.CheckConstraint(condition=models.Q(('gold__in', ['', 'generic', 'singular', 'plural', 'reported', 'ambiguous', 'discourse'])), name='gold_is_a_sense'),
        ),
    ]

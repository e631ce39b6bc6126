import django.core.validators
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
            name="Annotator",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("is_model", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("visible", models.BooleanField(default=False)),
                ("report", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("visible", models.BooleanField(default=True)),
                ("conversation_count", models.PositiveIntegerField(default=0)),
                ("utterance_count", models.PositiveIntegerField(default=0)),
                ("mention_count", models.PositiveIntegerField(default=0)),
                ("tally", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "corpora",
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("adjudicator", "Adjudicator"),
                            ("annotator", "Annotator"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=11,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sense",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("generic", "Generic"),
                            ("singular", "Singular"),
                            ("plural", "Plural"),
                            ("reported", "Reported"),
                            ("ambiguous", "Ambiguous"),
                            ("discourse", "Discourse"),
                        ],
                        max_length=10,
                    ),
                ),
                ("unsure", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("adjudication", models.BooleanField(default=False)),
                ("assisted", models.BooleanField(default=False)),
                ("key", models.UUIDField(null=True, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("current", models.BooleanField(db_default=False, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("adjudicator", "Adjudicator"),
                            ("annotator", "Annotator"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=11,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("marker", models.BooleanField(default=False)),
                (
                    "gold",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("generic", "Generic"),
                            ("singular", "Singular"),
                            ("plural", "Plural"),
                            ("reported", "Reported"),
                            ("ambiguous", "Ambiguous"),
                            ("discourse", "Discourse"),
                        ],
                        max_length=10,
                    ),
                ),
                ("prosody", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=12)),
                ("probability", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="PredictionSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("task", models.CharField(max_length=20)),
                (
                    "purpose",
                    models.CharField(choices=[("applied", "Applied"), ("queue", "Queue")], max_length=7),
                ),
                ("ready", models.BooleanField(default=False)),
                ("counts", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("file", models.TextField()),
                ("seconds", models.FloatField()),
                ("measured", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labelled", models.BooleanField()),
                ("digest", models.CharField(max_length=64)),
                ("file", models.TextField()),
                ("membership", models.CharField(max_length=64)),
                ("conversation_count", models.PositiveIntegerField()),
                ("utterance_count", models.PositiveIntegerField()),
                ("gold_count", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Utterance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("speaker", models.TextField()),
                ("role", models.TextField()),
                ("text", models.TextField(blank=True)),
                ("act", models.TextField(blank=True)),
                ("details", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "annotator",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="bookmark",
                        serialize=False,
                        to="annotation.annotator",
                    ),
                ),
                ("imports", models.PositiveIntegerField()),
                ("imported", models.BigIntegerField(default=0)),
                ("reading", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField(null=True)),
                ("skipped", models.BooleanField(default=False)),
                ("is_check", models.BooleanField(default=False)),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotation.annotator",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("digest", models.CharField(max_length=32)),
                (
                    "split",
                    models.CharField(
                        blank=True,
                        choices=[("train", "train"), ("dev", "dev"), ("test", "test")],
                        max_length=5,
                    ),
                ),
                ("supplied_split", models.CharField(blank=True, max_length=5)),
                ("group", models.TextField(blank=True)),
                ("tagset", models.TextField(blank=True)),
                ("spoken", models.BooleanField(default=False)),
                ("utterance_count", models.PositiveIntegerField()),
                ("mention_count", models.PositiveIntegerField()),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.batch"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="plan",
                        serialize=False,
                        to="annotation.corpus",
                    ),
                ),
                ("words", models.CharField(blank=True, max_length=200, verbose_name="Utterance contains")),
                (
                    "split",
                    models.CharField(
                        blank=True,
                        choices=[("train", "train"), ("dev", "dev"), ("test", "test")],
                        max_length=5,
                    ),
                ),
                ("role", models.CharField(blank=True, max_length=200, verbose_name="Speaker’s role")),
                ("act", models.CharField(blank=True, max_length=200, verbose_name="Dialogue act")),
                (
                    "markers",
                    models.BooleanField(
                        default=False, verbose_name="Include “you know” as a discourse marker"
                    ),
                ),
                (
                    "sample",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How many mentions. Leave it empty for all.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                        verbose_name="Random sample",
                    ),
                ),
                (
                    "share",
                    models.PositiveSmallIntegerField(
                        default=100,
                        help_text="The rest go to one person each.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Shared (%)",
                    ),
                ),
                (
                    "people",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="People for each shared mention",
                    ),
                ),
                (
                    "imported",
                    models.CharField(
                        choices=[
                            ("compare", "Label those mentions first, to measure agreement with them"),
                            ("count", "Count each source as one of the people"),
                        ],
                        default="compare",
                        max_length=7,
                        verbose_name="Where there are imported labels",
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("reading", "As in the conversations"),
                            (
                                "uncertain",
                                "Least certain first, by a classifier that retrains as labels arrive",
                            ),
                        ],
                        default="reading",
                        max_length=9,
                    ),
                ),
                (
                    "suggestions",
                    models.BooleanField(
                        default=False,
                        help_text="A label given with one in view is left out of agreement.",
                        verbose_name="Show a classifier’s suggestions",
                    ),
                ),
                (
                    "checks",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="This share of each person’s queue is mentions whose answer is known.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="Hidden checks (%)",
                    ),
                ),
                ("guidelines", models.TextField(blank=True)),
                ("sampled_below", models.BigIntegerField(default=2147483579)),
                ("shared_below", models.BigIntegerField(default=2147483579)),
                ("sampled_until", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.AddConstraint(
            model_name="corpus",
            constraint=models.UniqueConstraint(
                condition=models.Q(("visible", True)), fields=("name",), name="one_corpus_per_name"
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conversations",
                to="annotation.corpus",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="annotation.corpus"
            ),
        ),
        migrations.AddField(
            model_name="annotator",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="annotators", to="annotation.corpus"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations",
                to="annotation.corpus",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="invited_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="annotator",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="annotation.annotator"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotation.batch",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="annotation.corpus",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                (
                    "mention",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="referral",
                        serialize=False,
                        to="annotation.mention",
                    ),
                ),
                ("reason", models.TextField()),
                ("after", models.BigIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="mention",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.batch"
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="mentions",
                to="annotation.conversation",
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="annotation.corpus"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="mention",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="annotation.mention"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="mention",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="annotation.mention",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="mention",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="annotation.mention",
            ),
        ),
        migrations.AddField(
            model_name="predictionset",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="prediction_sets",
                to="annotation.corpus",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="set",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="annotation.predictionset",
            ),
        ),
        migrations.AddField(
            model_name="recording",
            name="conversation",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recording",
                to="annotation.conversation",
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="annotation.corpus"
            ),
        ),
        migrations.AddField(
            model_name="utterance",
            name="conversation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="utterances",
                to="annotation.conversation",
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="utterance",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="mentions",
                to="annotation.utterance",
            ),
        ),
        migrations.AddField(
            model_name="plan",
            name="reference",
            field=models.ForeignKey(
                blank=True,
                help_text="Adjudications always count as known.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.annotator",
                verbose_name="Known answers",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["corpus", "digest", "split"], name="conversation_by_digest"),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(fields=("corpus", "key"), name="one_conversation_per_key"),
        ),
        migrations.AddConstraint(
            model_name="annotator",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_annotator_per_name"),
        ),
        migrations.AddConstraint(
            model_name="annotator",
            constraint=models.UniqueConstraint(fields=("corpus", "user"), name="one_annotator_per_account"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("corpus", "user"), name="one_role_per_corpus"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("sense__in", ["", "generic", "singular", "plural", "reported", "ambiguous", "discourse"])
                ),
                name="label_is_a_sense",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(("current", True), ("sense", ""), _negated=True),
                name="current_label_has_a_sense",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)),
                fields=("mention", "annotator", "adjudication"),
                name="one_current_label_per_annotator",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["annotator", "expires_at"], name="held_by_person"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)), fields=["expires_at"], name="held_until"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("mention", "annotator"), name="dealt_once_per_person"),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(fields=["set", "probability", "mention"], name="least_certain_first"),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(fields=("mention", "set"), name="one_prediction_per_set"),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.CheckConstraint(
                condition=models.Q(("probability__range", (0, 1))), name="probability_is_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("corpus", "digest"), name="one_snapshot_per_content"),
        ),
        migrations.AddConstraint(
            model_name="utterance",
            constraint=models.UniqueConstraint(
                fields=("conversation", "position"), name="one_utterance_per_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("utterance", "start"), name="one_mention_per_offset"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lt", models.F("end"))), name="mention_is_not_empty"
            ),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("gold__in", ["", "generic", "singular", "plural", "reported", "ambiguous", "discourse"])
                ),
                name="gold_is_a_sense",
            ),
        ),
        migrations.AddConstraint(
            model_name="plan",
            constraint=models.CheckConstraint(
                condition=models.Q(("checks__lte", 50), ("people__gte", 1), ("share__lte", 100)),
                name="plan_is_in_range",
            ),
        ),
    ]

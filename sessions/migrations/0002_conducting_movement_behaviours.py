import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("students", "0002_conducting_movement_behaviours"),
        ("takes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("title", models.CharField(max_length=255)),
                ("notes", models.TextField(blank=True, max_length=5000)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Ensemble",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=80)),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        blank=True, help_text="The region, in a take that has regions", max_length=60
                    ),
                ),
                ("start_s", models.FloatField(default=0)),
                ("end_s", models.FloatField(default=0)),
                (
                    "measured_s",
                    models.FloatField(default=0, help_text="The time in which anything was measured"),
                ),
                (
                    "spans",
                    models.JSONField(default=list, help_text="Each is [start_s, end_s, group, confidence]"),
                ),
                (
                    "unusual",
                    models.JSONField(default=list, help_text="Each is [start_s, end_s, how unusual]"),
                ),
                ("problem", models.TextField(blank=True, help_text="Why the take could not be read")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Footage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        blank=True, help_text="The region, in a take that has regions", max_length=60
                    ),
                ),
                ("stretches", models.JSONField(default=list, help_text="Each is [start_s, end_s]")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        blank=True, help_text="The region, in a take that has regions", max_length=60
                    ),
                ),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="MotionCapture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("size_bytes", models.PositiveIntegerField()),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "form",
                    models.CharField(
                        blank=True, help_text='Such as "C3D". Empty until it is read', max_length=20
                    ),
                ),
                ("duration_s", models.FloatField(default=0)),
                (
                    "markers",
                    models.JSONField(
                        blank=True, default=list, help_text="Each is [name, share of frames seen]"
                    ),
                ),
                ("warnings", models.JSONField(blank=True, default=list)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Naming",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=32)),
                ("name", models.CharField(blank=True, max_length=60)),
                ("merged_into", models.CharField(blank=True, help_text="Another's name", max_length=60)),
                ("hidden", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30)),
                ("beats", models.PositiveSmallIntegerField(help_text="In a bar")),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
                (
                    "file_name",
                    models.CharField(blank=True, help_text="Empty until it is learnt", max_length=64),
                ),
                (
                    "ideal",
                    models.JSONField(
                        blank=True, default=dict, help_text="Its drawing, so that pages open no files"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "days",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (31, "a month"),
                            (92, "three months"),
                            (183, "six months"),
                            (366, "a year"),
                            (731, "two years"),
                        ]
                    ),
                ),
                ("chosen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size_bytes", models.PositiveBigIntegerField(default=0)),
                (
                    "digests",
                    models.JSONField(
                        default=dict, help_text="For each `Kept.key`, each file's [size, SHA-256]"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("job", models.CharField(help_text="Of the runs that make it", max_length=16)),
                ("folder_name", models.CharField(max_length=64)),
                (
                    "measured_name",
                    models.CharField(help_text="The take's `results_name` at the time", max_length=64),
                ),
                ("options", models.JSONField(help_text="As they were asked for")),
                ("summary", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "source",
                    models.CharField(
                        help_text="Which series: only like can be compared with like", max_length=32
                    ),
                ),
                (
                    "sought",
                    models.CharField(
                        blank=True,
                        help_text="What its marks show. Empty: whatever keeps happening",
                        max_length=60,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("found_at", models.DateTimeField(blank=True, null=True)),
                ("grain", models.SmallIntegerField(default=0, help_text="Above 0 is finer")),
                (
                    "groups",
                    models.JSONField(
                        blank=True, default=list, help_text='Each one\'s marked name, or else ""'
                    ),
                ),
                ("warnings", models.JSONField(blank=True, default=list)),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Tier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("annotations", models.JSONField(help_text="Each is [start_s, end_s, text]")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "take",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="video",
                        serialize=False,
                        to="takes.take",
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                ("notes", models.TextField(blank=True, max_length=5000)),
                (
                    "intake_name",
                    models.CharField(blank=True, help_text="The folder of what that made", max_length=64),
                ),
                ("width", models.PositiveIntegerField(default=0, help_text="As a player shows it")),
                ("height", models.PositiveIntegerField(default=0)),
                ("frame_count", models.PositiveIntegerField(default=0)),
                ("has_sound", models.BooleanField(default=False)),
                (
                    "copy_reason",
                    models.CharField(blank=True, help_text="Empty: the original is played", max_length=200),
                ),
                (
                    "regions",
                    models.JSONField(blank=True, default=list, help_text="Each as `Region.as_json` gives it"),
                ),
                (
                    "options",
                    models.JSONField(
                        blank=True, default=dict, help_text="Methods, time range, alpha, threshold"
                    ),
                ),
            ],
            options={
                "ordering": ["title", "take_id"],
            },
        ),
        migrations.RemoveIndex(
            model_name="take",
            name="takes_take_student_738084_idx",
        ),
        migrations.RemoveIndex(
            model_name="take",
            name="takes_take_student_640982_idx",
        ),
        migrations.AddField(
            model_name="take",
            name="has_footage",
            field=models.BooleanField(
                default=True, help_text="False once it is older than its teachers keep"
            ),
        ),
        migrations.AddField(
            model_name="take",
            name="passages",
            field=models.JSONField(blank=True, default=list, help_text="The metres and tempi asked for"),
        ),
        migrations.AlterField(
            model_name="run",
            name="job",
            field=models.CharField(
                choices=[
                    ("analyse", "Looking at the hands"),
                    ("replay", "Making the replay"),
                    ("film", "Making the video"),
                    ("intake", "Reading the video"),
                    ("propose", "Looking for performers"),
                    ("measure", "Measuring the movement"),
                    ("annotate", "Drawing the regions into the video"),
                    ("elan", "Writing the ELAN files"),
                    ("capture", "Reading the motion capture"),
                    ("compare", "Comparing with the motion capture"),
                    ("coordinate", "Finding who moves together"),
                    ("read", "Reading the recording"),
                    ("survey", "Looking through the recordings"),
                    ("pattern", "Learning the pattern"),
                    ("prepare", "Getting ready to learn"),
                    ("teach", "Learning"),
                    ("rescore", "Scoring older takes again"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="take",
            index=models.Index(
                fields=["student", "state", "day_number", "kind"], name="takes_take_student_a02557_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="take",
            index=models.Index(
                fields=["student", "state", "seen_by_teacher", "kind"], name="takes_take_student_52c474_idx"
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="collections", to="students.student"
            ),
        ),
        migrations.AddField(
            model_name="ensemble",
            name="conductor",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="ensemble", to="students.student"
            ),
        ),
        migrations.AddField(
            model_name="ensemble",
            name="players",
            field=models.ManyToManyField(blank=True, related_name="ensembles", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="finding",
            name="take",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="takes.take"
            ),
        ),
        migrations.AddField(
            model_name="footage",
            name="take",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="takes.take"
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="take",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="takes.take"
            ),
        ),
        migrations.AddField(
            model_name="naming",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="namings", to="students.student"
            ),
        ),
        migrations.AddField(
            model_name="footage",
            name="naming",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="footage", to="takes.naming"
            ),
        ),
        migrations.AddField(
            model_name="pattern",
            name="run",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="takes.run"
            ),
        ),
        migrations.AddField(
            model_name="pattern",
            name="take",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="patterns", to="takes.take"
            ),
        ),
        migrations.AddField(
            model_name="retention",
            name="teacher",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="retention",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="seal",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="seals", to="students.student"
            ),
        ),
        migrations.AddField(
            model_name="seal",
            name="take",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="seal", to="takes.take"
            ),
        ),
        migrations.AddField(
            model_name="survey",
            name="collection",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="surveys",
                to="takes.collection",
            ),
        ),
        migrations.AddField(
            model_name="survey",
            name="run",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="surveys",
                to="takes.run",
            ),
        ),
        migrations.AddField(
            model_name="survey",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="surveys", to="students.student"
            ),
        ),
        migrations.AddField(
            model_name="survey",
            name="take",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="surveys",
                to="takes.take",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="survey",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="takes.survey"
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="survey",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="takes.survey"
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="videos", to="takes.collection"
            ),
        ),
        migrations.AddField(
            model_name="tier",
            name="video",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="tiers", to="takes.video"
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="video",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="studies", to="takes.video"
            ),
        ),
        migrations.AddField(
            model_name="motioncapture",
            name="video",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="captures", to="takes.video"
            ),
        ),
        migrations.AddIndex(
            model_name="seal",
            index=models.Index(fields=["student", "size_bytes"], name="takes_seal_student_144120_idx"),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.UniqueConstraint(fields=("video", "job"), name="one_study_of_a_kind"),
        ),
    ]

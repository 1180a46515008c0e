from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("students", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="exercise",
            name="kind",
            field=models.CharField(
                default="posture", help_text="Of the takes that count towards it", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="exercise",
            name="passages",
            field=models.JSONField(
                blank=True, default=list, help_text="For conducting: see students.passages"
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="lost_teacher_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]

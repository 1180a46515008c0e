"""Rows of takes that were never played, for whatever only adds them up. The pages benchmark shares this."""

import random
from datetime import timedelta

from django.utils import timezone

from sessions.models import Take
from sessions.posture.models import Label
from sessions.replay.models import Comment


def unsaved_take(student, days_ago=0, score=70, duration_s=120, **fields):
    started_at = timezone.localtime() - timedelta(days=days_ago)
    fault = fields.setdefault("main_fault", "low_wrists" if score not in (None, 100) else "")
    camera = fields.setdefault("camera", "depth")
    good_s = duration_s * (score or 0) / 100
    seconds = {"correct": good_s} | ({fault: duration_s - good_s} if fault else {})
    unit = "mm" if camera == "depth" else "pct"
    measures = {
        f"wrist_height_{unit}": 20 + (score or 0) / 4,
        f"arch_height_{unit}": 41.5,
        "wrist_angle_deg": 3.2,
    }
    summary = {
        "score": score,
        "no_score_reason": None,
        "duration_s": duration_s,
        "frames": 30 * duration_s,
        "judged_s": duration_s,
        "main_fault": fault or None,
        "posture_s": {"left": seconds, "right": {"correct": duration_s}},
        "measures": {"left": measures, "right": measures | {f"wrist_height_{unit}": 47.0}},
        "options": {"camera": camera},
    }
    return Take(
        **{"state": Take.State.DONE, "model_name": "standard"} | fields,
        student=student,
        started_at=started_at,
        day_number=started_at.date().toordinal(),
        score=score,
        duration_s=duration_s,
        summary=summary,
    )


def add_take(*args, **fields):
    take = unsaved_take(*args, **fields)
    take.save()
    return take


def add_practice(teacher, student, takes, seed=0):
    """Two more assignments, and a take every day up to now: the longest streak, and the fullest month."""
    chance = random.Random(seed)
    assignments = [
        student.assignments.create(
            exercise=teacher.exercises.create(name=f"Study {seed}.{unit}"), unit=unit, goal=80
        )
        for unit in ("minutes", "score")
    ]
    made = Take.objects.bulk_create(
        unsaved_take(
            student,
            days_ago,
            chance.randrange(30, 100),
            chance.randrange(60, 600),
            assignment=chance.choice([None, *assignments]),
            main_fault=chance.choice(["low_wrists", "flat_hands"]),
            seen_by_teacher=days_ago > 6,
            results_name="results",
            replay_name="replay.mp4",
        )
        for days_ago in range(takes)
    )
    Comment.objects.bulk_create(
        Comment(take=take, time_s=1, author=teacher, text="Lovely") for take in made[::10]
    )
    Label.objects.bulk_create(
        Label(take=take, side="left", start_s=0, end_s=1, label="correct", source="replay")
        for take in made[::10]
    )


def add_students(teacher, count, takes_each):
    for number in range(count):
        student = teacher.students.create(name=f"Student {number}", consented_at=timezone.now())
        add_practice(teacher, student, takes_each, seed=number + 1)

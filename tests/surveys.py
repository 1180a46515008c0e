"""Surveys whose findings are made up, and simulated tables for those that really run."""

import io
from collections import Counter, defaultdict
from itertools import product

import numpy as np
from django.utils import timezone

from sessions.behaviours import traces
from sessions.behaviours.models import KIND
from sessions.behaviours.results import results_of
from sessions.behaviours.sources import DEPTH_HANDS, PICTURE, table_source
from vision.frame import TableFrame
from vision.io.video.writer import write_pictures
from vision.simulate import behaviour


def find(survey, lines, second_s=1.0):
    """As a run would. `lines` has a text for each take: a group's digit for each second, or "?"."""
    survey.findings.all().delete()
    survey.groups, survey.found_at = (
        [""] * (int(max("".join(lines.values()).replace("?", ""))) + 1),
        timezone.now(),
    )
    survey.save()
    for take, line in lines.items():
        starts = [n for n in range(len(line)) if not n or line[n] != line[n - 1]]
        runs = [
            (a * second_s, b * second_s, line[a])
            for a, b in zip(starts, [*starts[1:], len(line)], strict=True)
        ]
        survey.findings.create(
            take=take,
            end_s=len(line) * second_s,
            measured_s=len(line) * second_s,
            spans=[[start_s, end_s, int(group), 0.9] for start_s, end_s, group in runs if group != "?"],
            unusual=[[start_s, end_s, 0.9] for start_s, end_s, group in runs if group == "?"],
        )
    return survey


def furnish_behaviours(take):
    """A survey of this take, a mark, a lesson video and a table. Returns the values that URLs need."""
    student = take.student
    survey = find(student.surveys.create(source=DEPTH_HANDS), {take: "001120?1"}, take.duration_s / 8)
    search = student.surveys.create(source=DEPTH_HANDS, sought="Page turn")
    lesson, table = _upload(student, "lesson.mp4", PICTURE), _upload(student, "arm.csv", table_source(["x"]))
    write_pictures(((n / 5, np.zeros((48, 64, 3), np.uint8)) for n in range(6)), lesson.upload_path)
    series = TableFrame(("x",), np.linspace(0, 1, 20), np.linspace([0], [1], 20))
    table.set(summary=table.summary | {"traced": traces.write(series, table.folder / table.results_name)})
    return {
        "survey_id": survey.pk,
        "mark_id": search.marks.create(take=take, start_s=0.2, end_s=1).pk,
        "lesson_id": lesson.pk,
        "table_id": table.pk,
    }


def _upload(student, name, source):
    summary = {"source": source, "start_s": 0}
    take = student.takes.create(
        kind=KIND, state="done", upload_name=name, duration_s=1, results_name="results-0", summary=summary
    )
    (take.folder / take.results_name).mkdir(parents=True)
    return take


def shown(survey):
    """The seconds of each behaviour that the gallery shows, by its name."""
    return {each.name: round(each.seconds) for each in results_of([survey])[0].shown}


def simulated_table(passages, start_s=0, **options):
    """A CSV file's bytes, and the true spans."""
    table, spans = behaviour.series(passages, rate_hz=15, **options)
    rows = np.column_stack([table.times_s + start_s, table.values])
    np.savetxt(
        file := io.BytesIO(), rows, "%.4f", ",", header=",".join(["time_s", *table.names]), comments=""
    )
    return file.getvalue(), spans


def purity(found, true, start_s=0):
    """The share of the time that lies in its behaviour's commonest true label. Both are lists of spans."""
    shared_s = defaultdict(Counter)
    for span, other in product(found, true):
        ends = min(span.end_s - start_s, other.end_s), max(span.start_s - start_s, other.start_s)
        shared_s[span.label][other.label] += max(ends[0] - ends[1], 0)
    return sum(max(each.values()) for each in shared_s.values()) / true[-1].end_s

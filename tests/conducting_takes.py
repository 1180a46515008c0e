"""Simulated conducting in the forms that the site takes."""

from vision.io.packets.codec import Encoder
from vision.io.tables.cells import write_table
from vision.simulate.conducting.paths import Passage, Style, perform

WALTZ = [{"bars": 6, "metre": "3/4", "tempo_bpm": 120, "end_tempo_bpm": None, "articulation": None}]


def conducted(*passages, seed=0, **options):
    """Each passage is bars, metre and tempo."""
    return perform(seed, [Passage(*each) for each in passages], Style(), **options)


def packets(performance):
    encoder = Encoder()
    return b"".join(encoder.encode(frame) for frame in performance.frames())


def path_table(performance, path, start_s=0):
    table = performance.table()
    rows = ([start_s + time_s, *row] for time_s, row in zip(table.times_s, table.values, strict=True))
    write_table(path, ["time_s", *table.names], rows)
    return path


def conducting_exercise(teacher, student, name, rows):
    """Made and assigned through the pages of a running site. Gives the live page's query."""
    edit = teacher.submit("/exercises/", name=name, kind="conducting").url.removeprefix(teacher.site.url)
    cells = {
        f"{place}-{field}": value
        for place, row in enumerate(rows)
        for field, value in zip(("bars", "metre", "tempo_bpm"), row, strict=True)
    }
    teacher.submit(edit, name=name, **cells)
    teacher.submit(f"{student}assignments/", exercise=name, unit="score", goal=60)
    return f"?{teacher.get(student).text.partition('live/?')[2].partition(chr(34))[0]}"

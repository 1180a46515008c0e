"""A teacher's pages in a full studio, and the care of the site that the other parts have filled."""

import re

from benchmarks.timing.bench import Bench
from tests.running_site import Camit

_FILL = """
from students.models import User
from tests.made_up_takes import add_students
add_students(User.objects.get(username="clara"), {students}, 100)
"""
# The made-up takes have no files, which a backup would report.
_DROP_FILES = """
from sessions.models import Take
Take.objects.filter(results_name="results").update(results_name="", replay_name="")
"""


def run(bench: Bench) -> None:
    teacher, data_dir = bench.teacher, bench.site.data_dir
    _in_shell(bench, _FILL.format(students=bench.inputs.size.students))
    student = re.search(r'(/students/[\w-]+/)"[^>]*>\s*Student 0', teacher.get("/").text)[1]
    bench.page("The roster", "/")
    bench.page("A student", student)
    bench.page("A student's history", f"{student}history/?period=all", ".js-plotly-plot")
    _in_shell(bench, _DROP_FILES)
    bench.command("Backup", "backup", backup := bench.folder / "backup.zip", data_dir=data_dir)
    bench.command("Checking the files", "check", data_dir=data_dir)
    bench.command("Restoring", "restore", backup, data_dir=bench.folder / "restored")


def _in_shell(bench: Bench, code: str) -> None:
    shell = Camit(bench.site.data_dir, "manage", "shell", "-v", 0, "-c", code)
    assert shell.process.wait() == 0, shell.output

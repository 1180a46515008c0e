"""The care of the site that the other parts have filled, and a teacher's pages in a full studio."""

from benchmarks.timing.bench import Bench
from tests.running_site import Camit

_FILL = """
from students.models import User
from tests.made_up_takes import add_students
add_students(teacher := User.objects.get(username="clara"), {students}, 100)
print(teacher.students.get(name="Student 0").get_absolute_url())
"""


def run(bench: Bench) -> None:
    data_dir, backup = bench.teacher.site.data_dir, bench.folder / "backup.zip"
    figure = bench.command("Backup", "backup", backup, data_dir=data_dir)
    figure.note = f"{backup.stat().st_size / 1e6:,.0f} MB"
    bench.command("Checking the files", "check", data_dir=data_dir)
    bench.command("Restoring", "restore", backup, data_dir=bench.folder / "restored")

    # Rows of takes that were never played: these pages read no files.
    code = _FILL.format(students=bench.inputs.size.students)
    shell = Camit(data_dir, "manage", "shell", "-v", 0, "-c", code)
    assert shell.process.wait() == 0, shell.output
    student = shell.output.strip()
    bench.page("The roster", "/")
    bench.page("A student", student)
    bench.page("A student's history", f"{student}history/?period=all", ".js-plotly-plot")

import uuid

from sessions.keeping.checking import Fault, check
from sessions.keeping.seals import seal
from sessions.models import Run
from sessions.runs import lifecycle
from students.storage import api as storage


def faults():
    return {fault for _, found in check() for fault in found or ()}


def test_missing_altered_and_orphaned_files_are_found_and_later_work_does_not_hide_them(done_take, work_off):
    take, results = done_take, done_take.results_name
    assert faults() == set()
    recording = bytearray(take.recording_path.read_bytes())
    recording[-1] ^= 1
    take.recording_path.write_bytes(recording)
    (take.folder / results / "series.csv").unlink()
    (take.folder / results / "spans.csv").write_bytes(
        (take.folder / results / "spans.csv").read_bytes() + b"\n"
    )
    (take.folder / "stray.txt").write_text("?")
    nobodys = f"takes/{uuid.uuid4()}"
    storage.folder_named(nobodys).mkdir()
    (storage.folder_named(nobodys) / "recording.camit").write_text("?")
    wrong = {
        "recording.camit": "altered",
        f"{results}/series.csv": "missing",
        f"{results}/spans.csv": "altered",
        "stray.txt": "orphaned",
    }
    wanted = {Fault(kind, f"takes/{take.pk}/{name}") for name, kind in wrong.items()} | {
        Fault("orphaned", nobodys)
    }
    assert faults() == wanted
    seal(take)
    assert faults() == wanted


def test_work_on_a_take_is_no_fault(done_take, work_off):
    for job in (Run.Job.FILM, Run.Job.FILM, Run.Job.ANALYSE):
        lifecycle.start_run(done_take, job)
        assert (done_take, None) in list(check())
        work_off(done_take)
        assert (done_take, []) in list(check())


def test_an_upload_that_gives_way_to_its_recording_at_the_second_try_is_not_missed(
    new_take, work_off, lesson_packets
):
    take = new_take(b"", upload_name="lesson.camit")
    take.upload_path.write_bytes(b"".join(lesson_packets[:5]))
    lifecycle.cancel(take)
    seal(take)
    lifecycle.start_run(take, Run.Job.ANALYSE)
    assert not work_off(take).upload_path.exists()
    assert faults() == set()

"""`camit analyse` and `camit train`, on a simulated pianist."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from camit_site.cli import main
from vision.catalog import ANALYSES
from vision.io.depth.folder import write_folder
from vision.io.formats import open_source
from vision.io.packets.codec import Encoder
from vision.io.packets.recording import RecordingWriter
from vision.simulate.piano.pianist import Passage, perform

FPS, FRAMES = 10, 40
LABELS = "start_s;end_s;track;label\n0;2;Left;Correct\n0;2;right;correct\n2;4;left;Sunk\n2;4;right;sunk\n"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played") / "take"
    passages = [Passage(2, "correct", "correct"), Passage(2, "low_wrists", "low_wrists")]
    write_folder(folder, (shot.frame for shot in perform(1, passages, fps=FPS)), FPS)
    (folder / "labels.csv").write_text(LABELS)
    return folder


@pytest.fixture(autouse=True)
def take(played, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(played, tmp_path / "take")


def camit(line):
    return main(line.split())


def series(folder):
    with (folder / "series.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_a_real_process_writes_results_without_django_or_noise(tmp_path, pytestconfig):
    script = "import sys; from camit_site.cli import main; sys.exit(main() or 'django' in sys.modules)"
    arguments = ["analyse", "posture", tmp_path / "take", "--out", tmp_path / "out"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=pytestconfig.rootpath, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    rows = series(tmp_path / "out" / "take")
    assert [float(row["time_s"]) for row in rows] == [index / FPS for index in range(FRAMES)]
    assert (rows[18]["left_posture"], rows[-1]["right_posture"]) == ("correct", "low_wrists")
    assert {"score", "options", "version", "warnings"} <= set(summary(tmp_path / "out" / "take"))


@pytest.mark.parametrize("command", ["analyse", "train"])
def test_help_imports_nothing_heavy(command, pytestconfig):
    script = f"import sys, camit_site.commands.{command}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath).returncode == 0


def test_every_form_of_a_take_gives_the_same_series_in_a_folder_of_its_own(take, tmp_path):
    shutil.make_archive("take", "zip", base_dir="take")
    trim, encoder = ANALYSES["posture"].trimmer(), Encoder()
    with RecordingWriter(tmp_path / "Take.camit") as writer:
        for frame in open_source(take):
            writer.append(encoder.encode(trim(frame)))
    assert camit("analyse posture take take.zip Take.camit --out out") == 0
    out = tmp_path / "out"
    assert series(out / "take") == series(out / "take-2") == series(out / "Take-3")


def test_a_bad_input_gets_one_line_and_the_others_are_done(tmp_path, capfd):
    (tmp_path / "notes.zip").write_text("Dear parents,")
    assert camit("analyse posture notes.zip missing take --out out") == 1
    first, second = capfd.readouterr().err.splitlines()
    assert first.startswith("camit: notes.zip: the zip is cut short")
    assert second == "camit: missing: there is no such file or folder"
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["take"]


def test_a_truncated_input_fails_but_keeps_its_results_and_no_stale_masks(take, tmp_path, capfd):
    out = tmp_path / "out" / "take"
    assert camit("analyse posture take --out out --masks") == 0
    assert len(list(out.glob("masks/*.png"))) == FRAMES
    (take / "depth" / "000007.png").write_bytes(b"\x89PNG")
    assert camit("analyse posture take --out out --masks") == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert "take: readable only up to frame 7" in line
    assert len(series(out)) == len(list(out.glob("masks/*.png"))) == 7
    assert "000007.png" in summary(out)["warnings"][0]
    camit("analyse posture take --out out")
    assert not (out / "masks").exists()


def test_results_never_go_into_a_recording(take, capfd):
    (take / "masks").mkdir()
    (take / "masks" / "000000.png").write_text("ground truth")
    assert camit("analyse posture take --out .") == 1
    assert "choose another --out" in capfd.readouterr().err
    assert (take / "masks" / "000000.png").read_text() == "ground truth"


def test_an_unwritable_folder_gets_one_line(tmp_path, capfd):
    (tmp_path / "out").touch()
    assert camit("analyse posture take --out out") == 1
    assert len(capfd.readouterr().err.splitlines()) == 1


def test_a_bad_model_is_named_once(tmp_path, capfd):
    (tmp_path / "anna.npz").write_text("Dear parents,")
    assert camit("analyse posture take take --out out --model anna.npz") == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("camit: anna.npz: ")


def test_progress_shows_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    Path("take").rename("[b]take")
    camit("analyse posture [b]take --out out")
    shown = capsys.readouterr()
    assert all(words in shown.err for words in ("[b]take", "99%", "finishing"))
    assert shown.out.startswith("[b]take: ")


@pytest.mark.parametrize("options", ["", "--descriptor hog --oversampler none"])
def test_a_taught_label_is_recognised_and_can_count_as_good(tmp_path, options):
    assert camit(f"train posture take --model models/anna {options}") == 0
    assert camit("analyse posture take --out out --model models/anna --good Sunk") == 0
    rows = series(tmp_path / "out" / "take")
    assert (rows[18]["right_posture"], rows[-1]["right_posture"]) == ("correct", "Sunk")
    assert summary(tmp_path / "out" / "take")["score"] == 100


def test_training_goes_on_past_an_input_without_labels(take, tmp_path, capfd):
    shutil.copytree(take, tmp_path / "bare", ignore=shutil.ignore_patterns("labels.csv"))
    assert camit("train posture bare take --model anna.npz") == 1
    assert capfd.readouterr().err == "camit: bare: it has no labels: expected labels.csv inside it\n"
    assert (tmp_path / "anna.npz").exists()


@pytest.mark.parametrize("rows", ["", "0,2,left,low_wrists\n", "0,2,foot,correct\n", "0,soon,left,correct\n"])
def test_labels_that_teach_nothing_get_one_line_and_leave_the_old_model(take, tmp_path, capfd, rows):
    (take / "labels.csv").write_text("start_s,end_s,track,label\n" + rows)
    (tmp_path / "anna.npz").write_text("old")
    assert camit("train posture take --model anna.npz") == 1
    assert len(capfd.readouterr().err.splitlines()) == 1
    assert (tmp_path / "anna.npz").read_text() == "old"

import csv
import subprocess
import sys

from vision.frame import ColourFrame
from vision.io.video.replay import write_video
from vision.simulate.piano.pianist import Passage
from vision.simulate.piano.webcam import film


def test_a_video_gets_a_row_a_frame_and_a_bad_one_beside_it_the_only_line_of_errors(
    landmark_models, tmp_path
):
    stills = film(0, [Passage(2, "flat_hands", "flat_hands")], 30, viewpoint="left")
    write_video(
        (ColourFrame(s.time_s, s.rgb.shape[1::-1], s.rgb.view) for s in stills), tmp_path / "take.mp4"
    )
    (tmp_path / "bad.mp4").write_text("Dear parents,")
    inputs = [tmp_path / "take.mp4", tmp_path / "bad.mp4"]
    command = [sys.executable, "-m", "camit_site", "analyse", "posture", *inputs, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "bad.mp4: it cannot be read as a video" in line) == (1, True)
    rows = list(csv.DictReader((tmp_path / "take" / "series.csv").read_text().splitlines()))
    assert [row["measured"] for row in rows] == ["1", "0"] * 30
    assert (rows[-1]["view"], rows[-1]["left_posture"]) == ("side", "flat_hands")

import subprocess
import sys

from vision.posture.analyser import PostureAnalyser
from vision.posture.api import load_classifier
from vision.posture.categories import BUILT_IN
from vision.posture.depth.defaults import load_eyes
from vision.posture.depth.trimmer import PostureTrimmer
from vision.posture.depth.watcher import DepthWatcher


def test_one_command_rebuilds_models_that_see_hands(tmp_path, studio):
    command = [sys.executable, "-m", "vision.posture.depth.defaults", "--out", tmp_path, "--scale", "0.012"]
    subprocess.run(command, check=True)
    eyes, room = load_eyes(tmp_path), studio()
    analyser = PostureAnalyser(
        DepthWatcher(eyes, "honv"), load_classifier(tmp_path / "posture.npz"), BUILT_IN, {}
    )
    reading = analyser.feed(PostureTrimmer(eyes)(room.shoot(room.both()).frame))
    assert {mark.track for mark in reading.marks} == {"left", "right"}

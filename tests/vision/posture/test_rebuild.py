import subprocess
import sys

from vision.posture.depth.defaults import load_eyes
from vision.posture.depth.trimmer import DepthTrimmer
from vision.posture.depth.watcher import DepthWatcher
from vision.posture.methods import Model


def test_one_command_rebuilds_models_that_see_hands(tmp_path, studio):
    command = [sys.executable, "-m", "vision.posture.depth.defaults", "--out", tmp_path, "--scale", "0.012"]
    subprocess.run(command, check=True)
    eyes, room = load_eyes(tmp_path), studio()
    sight = DepthWatcher(eyes, "honv")(DepthTrimmer(eyes)(room.shoot(room.both()).frame))
    assert all(hand.outline for hand in sight.hands.values())
    assert Model.load(tmp_path / "posture.npz").classifier.labels == ("correct", "flat_hands", "low_wrists")

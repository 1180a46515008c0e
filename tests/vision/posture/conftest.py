import numpy as np
import pytest

from vision.posture import api
from vision.simulate.piano.hand import Pose, build_hand
from vision.simulate.piano.postures import SHAPES
from vision.simulate.piano.room import random_piano
from vision.simulate.piano.scene import Scene
from vision.simulate.render import View
from vision.simulate.sensor import Sensor

SENSOR = Sensor(0.7, 0.5, 0.3, 0.6, 30, 15, 0.5, 0.01, 0.95, 0, 1500)


class Studio:
    """One simulated player under a camera that the test places."""

    def __init__(
        self, seed=5, distance_mm=700, tilt_deg=10, turn_deg=0, furnish=random_piano, picture=(640, 480)
    ):
        self.rng = np.random.default_rng(seed)
        scene = Scene.random(self.rng, picture, furnish)
        view = View.aimed(scene.view.camera, np.array([0.0, -20, 0]), distance_mm, tilt_deg, 0, turn_deg)
        self.scene = Scene(scene.anatomy, scene.habit, scene.body, scene.room, view, SENSOR)

    def hand(self, side, x_mm, posture="correct", reach_mm=45, **pose):
        return build_hand(self.scene.anatomy, Pose(*SHAPES[posture], **pose), side, x_mm, reach_mm)

    def both(self, left="correct", right="correct"):
        return [self.hand("left", -110, left), self.hand("right", 110, right)]

    def shoot(self, hands, time_s=0.0):
        return self.scene.shoot(hands, {}, time_s, self.rng)


class Watcher:
    """The one path: trim, then feed."""

    def __init__(self, **options):
        self.trim, self.analyser = api.trimmer(), api.analyser(**options)

    def __call__(self, frame):
        return self.analyser.feed(self.trim(frame))


@pytest.fixture
def studio():
    return Studio


@pytest.fixture
def watcher():
    return Watcher

"""Turning a marker's path to the camera's point of view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from vision.errors import CamitError
from vision.measure.arrays import Floats

# Each brings a capture's axes to right, away and up.
_UPRIGHT = {
    "z": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "y": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "x": [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
    "-z": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "-y": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "-x": [[0, 1, 0], [0, 0, -1], [-1, 0, 0]],
}
UP_AXES = tuple(_UPRIGHT)
_TRIES = 2000
# In units of r: it settles only what the movement leaves open, as when a marker keeps to one line.
_LEVEL_BONUS = 1e-3


@dataclass(frozen=True)
class Viewpoint:
    """With z up and no angles, the camera looks along y and has x on its right."""

    up: str = "z"
    turn_deg: float = 0
    """The camera walks round the performer to its right."""
    tilt_deg: float = 0
    """It rises, and looks down."""
    roll_deg: float = 0
    """It leans to its right."""

    def __post_init__(self) -> None:
        if self.up not in UP_AXES or not all(abs(angle) <= 360 for angle in self.angles_deg):
            raise CamitError(f"a view is the axis that points up ({', '.join(UP_AXES)}) and three angles")

    @property
    def angles_deg(self) -> tuple[float, float, float]:
        return self.turn_deg, self.tilt_deg, self.roll_deg

    def project(self, path: Floats) -> Floats:
        """From (n, 3) to the picture's x and y, y down, in the path's own unit."""
        camera = Rotation.from_euler("ZXY", np.multiply(self.angles_deg, [1, -1, 1]), degrees=True)
        return path @ (_picture_axes(camera) @ np.array(_UPRIGHT[self.up])).T


def _picture_axes(cameras: Rotation) -> Floats:
    """Right and down, shape (..., 2, 3)."""
    return cameras.as_matrix().swapaxes(-1, -2)[..., [0, 2], :] * [[1], [-1]]


def fit_view(marker: Floats, seen: Sequence[Floats]) -> Viewpoint | None:
    """The view in which a marker's velocity (n, 3) is most like those `seen` in the picture, each (n, 2).

    The paper turns it by eye. This fits one rotation and one scale, so it cannot stretch or shear a path to
    suit. None if they never move at the same time.
    """
    sums = []
    for each in seen:
        both = np.isfinite(marker).all(axis=1) & np.isfinite(each).all(axis=1)
        if both.sum() > 3:
            room, picture = (values[both] - values[both].mean(axis=0) for values in (marker, each))
            if (size := np.linalg.norm(room)) and (other_size := np.linalg.norm(picture)):
                sums.append((picture.T @ room / (size * other_size), room.T @ room / size**2))
    if not sums:
        return None

    def agreement(cameras: Rotation) -> Floats:
        axes = _picture_axes(cameras)
        found = sum(
            (axes * shared).sum(axis=(-1, -2)) / np.sqrt((axes @ own * axes).sum(axis=(-1, -2)) + 1e-9)
            for shared, own in sums
        )
        return found / len(sums) + _LEVEL_BONUS * abs(axes[..., 1, :]).max(axis=-1)

    # The best rotation has no closed form once depth is dropped, and there may be several good ones.
    tries = Rotation.from_quat(np.random.default_rng(0).normal(size=(_TRIES, 4)))
    start = tries[int(agreement(tries).argmax())]
    step = minimize(lambda step: -agreement(Rotation.from_rotvec(step) * start), np.zeros(3), method="BFGS").x
    camera = (Rotation.from_rotvec(step) * start).as_matrix()
    up = max(UP_AXES, key=lambda name: np.dot(_UPRIGHT[name][2], camera[:, 2]))
    angles = Rotation.from_matrix(np.array(_UPRIGHT[up]) @ camera).as_euler("ZXY", degrees=True) * [1, -1, 1]
    return Viewpoint(up, *(np.round(angles, 1) + 0.0).tolist())

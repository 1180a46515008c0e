"""Depth cameras, and the ways in which they fall short of the truth."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

from vision.frame import Camera
from vision.simulate.render import Canvas, Part

_TEXTURE_PX = 1536


def random_camera(rng: Generator, width: int, height: int) -> Camera:
    """A lens between the D435's wide one and the D415's narrow one."""
    focal = height * rng.uniform(0.8, 1.3)
    cx, cy = np.array([width, height]) * rng.uniform(0.47, 0.53, 2)
    return Camera(width, height, focal, focal, float(cx), float(cy), float(rng.choice([0.001, 0.000125])))


@dataclass(frozen=True)
class Sensor:
    grain_mm: float
    """Noise of each pixel alone."""
    ripple_mm: float
    """Noise shared by neighbours."""
    wave_mm: float
    blur_px: float
    baseline_mm: float
    """From the lens to the projector, whose shadows have no depth; the sign is the side."""
    step_mm: float
    """A jump in depth larger than this may be ringed with holes."""
    edge_loss: float
    patch_loss: float
    black_key_loss: float
    case_loss: float
    range_mm: float

    @classmethod
    def random(cls, rng: Generator, mm_per_px: float) -> "Sensor":
        """Sharp with ragged edges like coded light, or smooth and wavy like stereo."""
        stereo = rng.random() < 0.35
        return cls(
            grain_mm=rng.uniform(0, 0.6) if stereo else 2.5 * rng.random() ** 2,
            ripple_mm=rng.uniform(0.3, 2.0) if stereo else rng.uniform(0, 1.0),
            wave_mm=rng.uniform(0, 2.2) if stereo else rng.uniform(0, 0.8),
            blur_px=(rng.uniform(1, 7.5) if stereo else rng.choice([0, rng.uniform(0, 2.5)])) / mm_per_px,
            baseline_mm=rng.choice([0, 1, 1, -1]) * rng.uniform(10, 55),
            step_mm=rng.uniform(6, 25),
            edge_loss=rng.choice([0, rng.random(), rng.random(), 1]),
            patch_loss=0.12 * rng.random() ** 4,
            black_key_loss=rng.choice([0, rng.random(), 0.95, 1]),
            case_loss=rng.choice([0, 0, rng.random(), 1]),
            range_mm=rng.choice([1500, 4000]),
        )

    def capture(self, canvas: Canvas, camera: Camera, rng: Generator) -> NDArray[np.uint16]:
        """One depth picture, in the camera's units."""
        height, width = canvas.depth_mm.shape

        def noise(blob_px: float) -> NDArray[np.float32]:
            top, left = rng.integers(_TEXTURE_PX - height), rng.integers(_TEXTURE_PX - width)
            return _texture(blob_px)[top : top + height, left : left + width]

        depth = np.minimum(canvas.depth_mm, np.float32(self.range_mm))
        if self.blur_px > 0.3:
            # Sensors smooth over fingers and keys, but not over the drop to the floor.
            near = cv2.erode(depth, np.ones((2 * round(2 * self.blur_px) + 1,) * 2, np.uint8))
            far = depth > near + 90
            weight = (~far).astype(np.float32)
            blurred = cv2.GaussianBlur(depth * weight, (0, 0), self.blur_px)
            blurred = blurred / (cv2.GaussianBlur(weight, (0, 0), self.blur_px) + 1e-9)
            depth = np.where(far | (np.abs(blurred - depth) > 45), depth, blurred)
        loss = np.full(len(Part), self.patch_loss)
        loss[Part.BLACK_KEY] = max(self.patch_loss, self.black_key_loss)
        loss[Part.CASE] = max(self.patch_loss, self.case_loss)
        return _degrade(
            depth,
            canvas.depth_mm,
            canvas.parts,
            (noise(0), noise(1.5), noise(12), noise(2.5)),
            (self.grain_mm, self.ripple_mm, self.wave_mm),
            _normal_quantile(loss),
            float(_normal_quantile(np.array([self.edge_loss]))[0]),
            self.step_mm,
            float(self.baseline_mm * camera.fx),
            float(self.range_mm),
            camera.depth_unit_m * 1000,
        )


def _normal_quantile(share: NDArray) -> NDArray:
    """Roughly the value below which `share` of unit noise falls."""
    share = np.clip(share, 1e-6, 1 - 1e-6)
    return np.log(share / (1 - share)) / 1.7


@cache
def _texture(blob_px: float) -> NDArray[np.float32]:
    """Unit noise to cut pieces from: fresh noise for every frame would cost more than the rendering."""
    noise = np.random.default_rng(round(10 * blob_px)).standard_normal((_TEXTURE_PX,) * 2, np.float32)
    smooth = cv2.GaussianBlur(noise, (0, 0), blob_px) if blob_px else noise
    return (smooth / smooth.std()).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _degrade(
    depth: NDArray,
    truth: NDArray,
    parts: NDArray,
    noises: tuple[NDArray, ...],
    amounts_mm: tuple[float, float, float],
    part_cut: NDArray,
    edge_cut: float,
    step_mm: float,
    disparity: float,
    range_mm: float,
    unit_mm: float,
) -> NDArray[np.uint16]:
    grain, ripple, wave, patches = noises
    height, width = depth.shape
    out = np.zeros((height, width), np.uint16)
    side = 1 if disparity >= 0 else -1
    for v in range(1, height - 1):
        lit = -1e9
        for step in range(1, width - 1):
            u = step if side > 0 else width - 1 - step
            z = truth[v, u]
            seen_by_projector = step + side * disparity / z
            lit = max(lit, seen_by_projector)
            if z >= range_mm or z < 180 or seen_by_projector < lit - 1:
                continue
            if patches[v, u] < part_cut[parts[v, u]]:
                continue
            jump = max(abs(truth[v, u + 1] - truth[v, u - 1]), abs(truth[v + 1, u] - truth[v - 1, u]))
            if jump > step_mm and ripple[v, u] < edge_cut:
                continue
            error = grain[v, u] * amounts_mm[0] + ripple[v, u] * amounts_mm[1] + wave[v, u] * amounts_mm[2]
            out[v, u] = (depth[v, u] + error * z / 750) / unit_mm + 0.5
    return out

"""Small frames with known contents."""

import numpy as np

from vision.frame import Camera, DepthFrame, Detail, Surface

SURFACE = Surface((0.0, 0.0, -1.0), (0.0, 1.0, 0.0), 700.1)


def camera(width=64, height=48):
    return Camera(width, height, 60.1, 60.2, width / 2 - 0.3, height / 2 + 0.1, 0.001)


def raw_frame(index=0, fps=30, colour=False):
    """A slope with a few holes. Its depth and colour both tell which frame it is."""
    depth = (700 + index + np.add.outer(np.arange(48), np.arange(64))).astype(np.uint16)
    depth[5:8, 10:20] = 0
    rgb = np.full((48, 64, 3), (200, 5 * index % 256, 30), np.uint8) if colour else None
    return DepthFrame(index / fps, camera(), depth, rgb)


def trimmed(depth, exact, block_px=4, step=2, time_s=0.0, colour=None):
    height, width = depth.shape

    def enlarged(blocks):
        return blocks.repeat(block_px, 0).repeat(block_px, 1)[:height, :width]

    kept = np.where(enlarged(exact), depth, enlarged(depth[::block_px, ::block_px] // step * step))
    detail = Detail(block_px, step, exact)
    return DepthFrame(time_s, camera(width, height), kept.astype(np.uint16), colour, detail, SURFACE)


def trimmed_frame(index=0, fps=30, colour=None):
    exact = np.zeros((12, 16), bool)
    exact[1:6, 2:9] = True
    return trimmed(raw_frame(index).depth, exact, time_s=index / fps, colour=colour)

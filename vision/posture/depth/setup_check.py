"""Whether the camera is placed so that posture can be seen."""

from vision.frame import Surface
from vision.posture.depth.segment.relief import distance_mm, tilt_deg
from vision.results import Value

# A little beyond the 0.4-1.0 m and 35 degrees that the models are made for, so that the limits pass.
_NEAREST_M, _FURTHEST_M, _STEEPEST_DEG = 0.3, 1.2, 42.0


def check_setup(surface: Surface | None) -> dict[str, Value]:
    """`setup` is "ok" or the problem."""
    if surface is None:
        return {"setup": "no_surface", "distance_m": None, "tilt_deg": None}
    distance_m, tilt = distance_mm(surface) / 1000, tilt_deg(surface)
    if tilt > _STEEPEST_DEG:
        setup = "too_tilted"
    elif distance_m > _FURTHEST_M:
        setup = "too_far"
    else:
        setup = "too_close" if distance_m < _NEAREST_M else "ok"
    return {"setup": setup, "distance_m": round(distance_m, 2), "tilt_deg": round(tilt)}

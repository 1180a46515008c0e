"""What the studies' pages call the methods, the parts of the body and the tables."""

from sessions.models import Run

METHOD_NAMES = {"difference": "Frame differencing", "flow": "Optical flow", "track": "Tracking"}
PART_NAMES = {"head": "Head", "upper_body": "Upper body", "other": "Other"}
TABLE_NAMES: dict[str, dict[str, str]] = {
    Run.Job.COMPARE: {"agreement": "Agreement", "series": "Every frame"},
    Run.Job.COORDINATE: {
        "pairs": "Pairs",
        "windows": "Every window",
        "coherence": "Coherence",
        "periods": "Periods",
    },
}

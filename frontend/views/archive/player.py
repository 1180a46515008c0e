"""What the player needs, on any of a video's pages."""

from typing import Any

from sessions.archive.models import Video
from sessions.scoring.readings import CHUNK_S

# The style sheet's, in the order in which regions get them.
_COLOURS = ("blue", "orange", "green", "pink", "olive", "purple")


def colour_of(number: int) -> str:
    """Of the region at this place among the video's."""
    return _COLOURS[number % len(_COLOURS)]


def player_of(video: Video, steps_to: str = "Fault") -> dict[str, Any]:
    """`steps_to` is what its previous and next buttons go to."""
    replay = {"chunk_s": CHUNK_S, "has_sound": video.has_sound, "step": steps_to}
    return {"video": video, "take": video.take, "replay": replay, "colours": " ".join(_COLOURS)}

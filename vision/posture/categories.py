"""The postures that a model can name, and what each means for the student."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Category:
    label: str
    name: str
    kind: Literal["fine", "fault", "ignore"]
    """Fine time raises the score, fault time lowers it, and ignored time is not judged."""
    cue: str = ""
    """What to say when the fault lasts; `{hand}` stands for "left" or "right"."""
    cue_after_s: float = 3.0


UNUSUAL = Category("unusual", "Unusual", "fault", "Check your {hand} hand")
"""What a model that knows only good posture says of anything else."""

BUILT_IN = (
    Category("correct", "Good posture", "fine"),
    Category("low_wrists", "Low wrist", "fault", "Keep your {hand} wrist up"),
    Category("flat_hands", "Flat hand", "fault", "Curve the fingers of your {hand} hand"),
    Category("high_wrists", "High wrist", "fault", "Let your {hand} wrist come down"),
    Category("collapsed_knuckles", "Collapsed knuckles", "fault", "Lift the knuckles of your {hand} hand"),
)

"""What can go wrong, by label."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    cue: str


FAULTS = {
    "wrong_pattern": Fault("Wrong pattern", "Check your pattern"),
    "too_fast": Fault("Too fast", "A little slower"),
    "too_slow": Fault("Too slow", "A little faster"),
    "unsteady": Fault("Unsteady tempo", "Keep the beats even"),
    "wandering": Fault("Wandering beat point", "Land each beat in its own place"),
    "too_small": Fault("Pattern too small", "Make your pattern bigger"),
    "too_large": Fault("Pattern too large", "Make your pattern smaller"),
    "not_legato": Fault("Not legato", "Keep your hand flowing"),
    "not_staccato": Fault("Not staccato", "Flick each beat, then wait"),
    "mirroring": Fault("Mirroring", "Let your other hand rest"),
    "swaying": Fault("Swaying", "Stand tall and still"),
    "unfinished": Fault("Stopped early", "Keep going to the last bar"),
}

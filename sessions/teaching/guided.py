"""The guided minute: which postures are asked for, and when."""

from dataclasses import dataclass

from sessions.posture.categories import Categories, Posture

_MINUTE_S = 60
_CHANGE_S = 5
"""To hear what is wanted and to move the hands. This time gets no label."""

_HOLD_S = (6, 15)

_REQUESTS = {
    "correct": ("Show me good posture", "Wrists level and fingers curved."),
    "low_wrists": ("Now low wrists", "Let both wrists sink."),
    "flat_hands": ("Now flat hands", "Make your fingers straight."),
    "high_wrists": ("Now high wrists", "Lift both wrists too high."),
    "collapsed_knuckles": ("Now collapsed knuckles", "Let your knuckles sink in."),
}


@dataclass(frozen=True)
class Step:
    label: str
    request: str
    how: str
    ask_s: float
    start_s: float
    end_s: float


def steps(categories: Categories) -> list[Step]:
    """Good posture comes first, so that a minute cut short still teaches something."""
    postures = [each for each in categories if each.kind != "ignore"]
    hold_s = min(max(_MINUTE_S / len(postures) - _CHANGE_S, _HOLD_S[0]), _HOLD_S[1])
    step_s = _CHANGE_S + hold_s
    return [
        Step(each.label, *_request(each), n * step_s, n * step_s + _CHANGE_S, (n + 1) * step_s)
        for n, each in enumerate(postures)
    ]


def _request(posture: Posture) -> tuple[str, str]:
    if posture.is_built_in and posture.name == Categories()[posture.label].name:
        return _REQUESTS[posture.label]
    return f"Show me “{posture.name}”", "With both hands."

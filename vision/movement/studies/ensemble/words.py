"""A stored summary's findings in plain words."""

from collections.abc import Mapping
from typing import Any


def pair_in_words(pair: Mapping[str, Any]) -> str:
    if pair["r"] is None:
        return "They were never both seen moving for long enough."
    if pair["coordinated"] is None:
        return "There is too little to tell from chance."
    if not pair["coordinated"]:
        return "No more alike than chance would make them."
    how = "They move together" + (", in opposite directions" if (pair["opposite_share"] or 0) > 0.5 else "")
    if pair["leader"] in ("first", "second"):
        return f"{how}. {pair[pair['leader']]} leads, by about {abs(pair['lag_s']):.2f} s."
    if pair["leader"] is None:
        return f"{how}, too loosely to tell who leads."
    turns = min(pair["first_leads_share"], pair["second_leads_share"]) >= 0.25
    return f"{how}. {'Now one is ahead, and now the other' if turns else 'Neither leads'}."


def period_in_words(region: Mapping[str, Any]) -> str:
    if region["period_s"] is not None:
        return f"Repeats every {region['period_s']:.2f} s, for {region['periodic_share']:.0%} of the time."
    if region["strongest_period_s"] is not None:
        return f"No steady period. To and fro takes roughly {region['strongest_period_s']:.1f} s."
    return "Not seen moving for long enough."

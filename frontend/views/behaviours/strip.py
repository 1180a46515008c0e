"""A recording's timeline in a gallery. It is SVG, as the page's policy allows no inline styles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from sessions.behaviours.models import Finding
from sessions.behaviours.results import Results

_SPANS_A_ROW = 50
_MOST_ROWS = 12
"""Of all the recordings together."""
_ROOM_FOR_A_SYMBOL = 0.045
"""Of a row's length, on a phone."""


def strip(results: Results, finding: Finding) -> SafeString:
    """From end to end. A busy one wraps onto further rows, as text does."""
    rows = max(min(math.ceil(len(finding.spans) / _SPANS_A_ROW), _MOST_ROWS // len(results.findings)), 1)
    edges_s = [finding.start_s + (finding.end_s - finding.start_s) * row / rows for row in range(rows + 1)]
    return format_html_join("", "{}", ([_row(results, finding, *each)] for each in pairwise(edges_s)))


def _row(results: Results, finding: Finding, first_s: float, last_s: float) -> SafeString:
    stretches, symbols, length_s = defaultdict(list), [], last_s - first_s
    for behaviour, clip in results.line(finding):
        start_s, end_s = max(clip.start_s, first_s), min(clip.end_s, last_s)
        if start_s < end_s:
            stretches[behaviour].append((start_s, end_s))
        if end_s - start_s > _ROOM_FOR_A_SYMBOL * length_s:
            percent = 100 * ((start_s + end_s) / 2 - first_s) / length_s
            symbols.append((static("frontend/icons.svg"), behaviour.symbol, round(percent, 1)))
    shapes = [(each.colour, _boxes(own, 0, 10), each.name) for each, own in stretches.items()]
    shapes.append(("grey", _boxes(finding.unusual, 4, 2), "Unusual"))
    return format_html(
        '<svg aria-hidden="true"><svg viewBox="{} 0 {} 10" preserveAspectRatio="none">{}</svg>{}</svg>',
        first_s,
        length_s,
        format_html_join("", '<path data-colour="{}" d="{}"><title>{}</title></path>', shapes),
        format_html_join("", '<use href="{}#{}" x="{}%" y="50%" width="14" height="14"/>', symbols),
    )


def _boxes(stretches_s: Iterable[Sequence[float]], top: int, height: int) -> str:
    return "".join(
        f"M{start_s:.2f} {top}H{end_s:.2f}v{height}H{start_s:.2f}z" for start_s, end_s, *_ in stretches_s
    )

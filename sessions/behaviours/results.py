"""A survey's findings under the teacher's names, added up on each request."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise

from sessions.behaviours.matching import Match, match
from sessions.behaviours.models import Finding, Footage, OfRecording, Survey
from sessions.behaviours.sources import PERFORMERS

_COLOURS = ("blue", "orange", "green", "pink", "teal", "purple", "olive", "red")
_SYMBOLS = ("circle", "square", "triangle", "diamond", "star", "wave", "cross")
"""One fewer than the colours, so that a pair comes round again only after 56."""


@dataclass(frozen=True)
class Clip:
    of: OfRecording
    start_s: float
    end_s: float
    confidence: float = 1.0

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(eq=False)
class Behaviour:
    """One group, or several that the teacher has merged."""

    name: str
    hidden: bool
    groups: list[int] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)
    is_named: bool = False
    percent: float = 0
    """Of the time in which anything was measured."""

    @property
    def key(self) -> int:
        return self.groups[0]

    @property
    def needs_name(self) -> bool:
        """Also after a merge into one that had none, whose made-up name then holds the two together."""
        return not self.is_named or bool(re.fullmatch(r"Behaviour \d+", self.name))

    @property
    def colour(self) -> str:
        return _COLOURS[self.key % len(_COLOURS)]

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.key % len(_SYMBOLS)]

    @property
    def seconds(self) -> float:
        return sum(clip.length_s for clip in self.clips)

    def typical(self, most: int) -> list[Clip]:
        """Those that fit well and are not scraps, from as many recordings as there are."""
        usual_s = sorted(clip.length_s for clip in self.clips)[len(self.clips) // 2]
        ranked = sorted(self.clips, key=lambda clip: -clip.confidence * min(clip.length_s, usual_s))
        # Only the better half may be preferred for coming from another recording.
        ranked = ranked[: max(len(ranked) // 2, most)]
        turns: dict[object, Iterator[int]] = defaultdict(count)
        return sorted(ranked, key=lambda clip: next(turns[clip.of.recording]))[:most]


class Results:
    def __init__(self, survey: Survey, findings: Sequence[Finding], footage: Sequence[Footage]) -> None:
        self.survey, self.findings = survey, findings
        self.matches = match(findings, [] if survey.sought else footage, len(survey.groups))
        self.measured_s = sum(finding.measured_s for finding in findings)
        self._of_group = _name(survey.groups, self.matches)
        self._lines = {finding.pk: self._line(finding) for finding in findings}
        for line in self._lines.values():
            for behaviour, clip in line:
                behaviour.clips.append(clip)
        # One whose every take has been deleted is no more.
        self.behaviours = [each for each in dict.fromkeys(self._of_group) if each.clips]
        self.behaviours.sort(key=lambda each: -each.seconds)
        for behaviour in self.behaviours:
            behaviour.percent = min(100 * behaviour.seconds / self.measured_s, 100)

    def _line(self, finding: Finding) -> list[tuple[Behaviour, Clip]]:
        """Two groups that are merged make one span where they touch."""
        line: list[tuple[Behaviour, Clip]] = []
        for start_s, end_s, group, confidence in finding.spans:
            behaviour = self._of_group[group]
            if (
                len(behaviour.groups) > 1
                and line
                and line[-1][0] is behaviour
                and line[-1][1].end_s >= start_s
            ):
                before = line.pop()[1]
                start_s, confidence = before.start_s, min(confidence, before.confidence)
            line.append((behaviour, Clip(finding, start_s, end_s, confidence)))
        return line

    def line(self, finding: Finding) -> list[tuple[Behaviour, Clip]]:
        """What is shown of one recording, in order of time."""
        return [each for each in self._lines[finding.pk] if not each[0].hidden]

    @cached_property
    def shown(self) -> list[Behaviour]:
        return [each for each in self.behaviours if not each.hidden]

    @property
    def hidden(self) -> list[Behaviour]:
        return [each for each in self.behaviours if each.hidden]

    @cached_property
    def follows(self) -> Counter[tuple[Behaviour, Behaviour]]:
        """How often the second was the next other behaviour after the first. Hidden ones are passed over."""
        pairs = (pair for finding in self.findings for pair in pairwise(self.line(finding)))
        return Counter((first, second) for (first, _), (second, _) in pairs if first is not second)

    @cached_property
    def unusual(self) -> list[Clip]:
        """The most unusual first."""
        clips = (Clip(finding, *each) for finding in self.findings for each in finding.unusual)
        return sorted(clips, key=lambda clip: -clip.confidence)


def results_of(surveys: Iterable[Survey]) -> list[Results]:
    """Of one student's surveys, in two queries however many they are."""
    surveys = list(surveys)
    findings = Finding.objects.filter(survey__in=surveys).select_related("take", "take__video")
    # Summaries can be long, and only a performer's clip needs one, to tell which region is its own.
    if not any(survey.source == PERFORMERS for survey in surveys):
        findings = findings.defer("take__summary")
    listed = list(findings.order_by("-take__started_at", "id"))
    named = Footage.objects.filter(take__in=findings.values("take")).select_related("naming")
    footage = list(named.filter(naming__source__in={survey.source for survey in surveys}))
    return [
        Results(
            survey,
            [each for each in listed if each.survey_id == survey.pk],
            [each for each in footage if each.naming.source == survey.source],
        )
        for survey in surveys
    ]


def _name(marked: Sequence[str], matches: Sequence[Match]) -> list[Behaviour]:
    """Each group's behaviour. Groups of one name are one behaviour."""
    names = [_given_name(*each) for each in zip(marked, matches, strict=True)]
    used = {name.casefold() for name in names}
    by_name: dict[str, Behaviour] = {}
    of_group = []
    for group, (name, found) in enumerate(zip(names, matches, strict=True)):
        whole = found.namings[0].shown_name if found.is_offcut else ""
        if not name:
            made_up = (
                (f"{whole} ({n})" for n in count(2))
                if whole
                else (f"Behaviour {n}" for n in count(group + 1))
            )
            name = next(each for each in made_up if each.casefold() not in used)
            used.add(name.casefold())
        hidden = bool(found.namings) and not found.holds_more and all(each.hidden for each in found.namings)
        behaviour = by_name.setdefault(name.casefold(), Behaviour(name, hidden, is_named=bool(names[group])))
        behaviour.hidden &= hidden
        behaviour.groups.append(group)
        of_group.append(behaviour)
    return of_group


def _given_name(marked: str, found: Match) -> str:
    if found.is_offcut or (marked and not found.is_own):
        return marked
    name = " + ".join(dict.fromkeys(each.shown_name for each in found.namings if each.shown_name))
    return f"{name}, and more" if name and found.holds_more else name or marked

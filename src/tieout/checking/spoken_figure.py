"""A figure with all that its sentence, and those before it, say about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.arguments.outlook import is_forward_looking
from tieout.checking import idioms
from tieout.checking.assertions import Assertion
from tieout.checking.figure_periods import Timing, read_timings
from tieout.checking.number_clauses import read_assertions
from tieout.checking.report_names import Landmarks
from tieout.checking.rounding import allowance
from tieout.checking.topic import Topic
from tieout.text.period import Period

_QUALIFIER = idioms.pattern(r"""\b(?:organic|constant[- ]currency|pro[- ]?forma
    |operational(?=ly| basis)|excluding (?:the )?(?:impacts? of )?[\w&-]+
    (?: (?!(?:and|was|were|grew|rose|fell|\w+ed)\b)[a-z&-]+){0,2})""")
_TRIMMINGS = re.compile(
    r"^(?:negative|positive) |(?<=margin) rate$|(?<=debt) (?:position|balance)$"
)
_POINTS_BACK = re.compile(r"(?:and,? )?(?:this|that|it|they|which|and|up|down)\b", re.I)


@dataclass(frozen=True)
class Spoken:
    said: Assertion
    timing: Timing
    topic: Topic
    sentence: str
    stretch: tuple[int, int]
    """From the start of the figure's subject to the end of its clause."""

    @cached_property
    def measure(self) -> str:
        """What the figure measures, as a question would name it."""
        said = self.said
        subject = re.sub(r"\bnon[- ]*gaa?p\b", "non-GAAP", said.subject, flags=re.I)
        subject = _TRIMMINGS.sub("", subject)
        if said.unit == "per_share" and not re.search(r"\beps\b|\bshare\b", subject, re.I):
            earnings = idioms.EARNINGS.sub("earnings per share", subject)
            subject = earnings if earnings != subject else f"{subject} per share"
        is_margin = subject.lower().endswith("margin") and said.whole.endswith(("sales", "revenue"))
        share = f"as a percent of {said.whole}" if said.whole and not is_margin else ""
        return " ".join(filter(None, (subject, said.place, share)))

    @property
    def words(self) -> str:
        return self.sentence[slice(*self.stretch)]

    @property
    def before(self) -> str:
        return self.sentence[: self.said.number.span[0]]

    @cached_property
    def is_forecast(self) -> bool:
        """In "we'll turn to sales, which were $5 million", the past tense comes last and counts."""
        text = idioms.AS_FORECAST.sub("", self.sentence[: self.stretch[1]])
        past = [found.start() for found in idioms.PAST.finditer(text)]
        clause = f"{self.said.subject}; {text[past[-1] :]}" if past else text
        is_ahead = not past and self.is_ahead(self.timing.period or self.topic.period)
        return bool(is_ahead or is_forward_looking(clause) or idioms.FORECAST.search(clause))

    def is_ahead(self, period: Period | None) -> bool:
        anchor = self.topic.anchor
        return bool(anchor and period and period.end > anchor.end and not period.ends_with(anchor))

    @property
    def is_adjusted(self) -> bool:
        return idioms.ADJUSTED.search(f"{self.words} {self.said.subject}") is not None

    @property
    def is_reported(self) -> bool:
        return bool(idioms.REPORTED.search(self.words)) and not self.is_adjusted

    @cached_property
    def qualifier(self) -> str:
        """The basis that its own words name, beyond any in its subject."""
        if self.is_adjusted:
            return "" if idioms.ADJUSTED.search(self.measure) else "adjusted"
        for found in _QUALIFIER.finditer(self.words):
            named = found[0].lower()
            # Currency and acquisitions change a rate of growth, and leave the level alone.
            if self.said.move or named.startswith(("ex", "pro")):
                return "" if named in self.measure.lower() else named
        return ""


def read_figures(text: str, topic: Topic, landmarks: Landmarks) -> list[Spoken]:
    said = read_assertions(text, landmarks.is_joined)
    if not said:
        return []
    if not said[0].subject and _POINTS_BACK.match(text):
        unnamed = said[0].group
        said = [
            replace(each, subject=topic.subject, is_loose=True) if each.group == unnamed else each
            for each in said
        ]
    timings = read_timings(text, said, landmarks.report.calendar, topic.anchor)
    return [
        _as_guidance(Spoken(each, timing, topic, text, _stretch(text, said, at)))
        for at, (each, timing) in enumerate(zip(said, timings, strict=True))
    ]


def _as_guidance(spoken: Spoken) -> Spoken:
    """Each end of a forecast range must be the report's, and not just somewhere inside it."""
    if not spoken.is_forecast:
        return spoken
    said = spoken.said
    return replace(spoken, said=replace(said, allowed=allowance(said.number, "")))


def _stretch(text: str, said: Sequence[Assertion], at: int) -> tuple[int, int]:
    first = next(n for n, each in enumerate(said) if each.group == said[at].group)
    start = _clause_end(text, said, first - 1) if first else 0
    if start >= said[first].number.span[0] and first:
        start = said[first - 1].number.span[1]
    # "Up $5 million, or 3%, in constant currency" holds for both.
    while at + 1 < len(said) and said[at].move and _restates(text, said[at], said[at + 1]):
        at += 1
    return start, _clause_end(text, said, at)


def _restates(text: str, first: Assertion, second: Assertion) -> bool:
    link = text[first.number.span[1] : second.number.span[0]]
    return first.unit != second.unit and idioms.RESTATES.match(link) is not None


def _clause_end(text: str, said: Sequence[Assertion], at: int) -> int:
    """A basis that follows a comma still belongs to the figure: "up 6%, excluding fuel"."""
    limit = said[at + 1].number.span[0] if at + 1 < len(said) else len(text)
    for end in idioms.CLAUSE_END.finditer(text, said[at].number.span[1], limit):
        if not idioms.BASIS_FOLLOWS.match(text, end.start(), limit):
            return end.start()
    return limit

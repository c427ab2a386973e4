"""What a speaker has said so far, which a sentence may take for granted."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.checking import idioms
from tieout.checking.report_names import Landmarks
from tieout.report.records import Report
from tieout.text.glossary import keywords
from tieout.text.period import Period
from tieout.text.period_parser import locate_periods, without_periods

# For how many sentences each kind of context holds.
_PART_LASTS = 12
_UNKNOWN_PART_LASTS = 5
_MENTION_LASTS = 3
_PERIOD_LASTS = 8
_BASIS_LASTS = 5
_SEQUENTIAL_LASTS = 4
_TO_THE_END = 10**9

_OPENING = 25
_LONGEST_HEADING = 7
_LONGEST_NAME = 5
_SUBJECT = 3
"""A part named in so many opening words is what a sentence is about: "Next, Rope Systems."."""
_ANY_TOPIC = frozenset(keywords(" ".join(idioms.ANY_TOPIC)))


@dataclass(frozen=True, slots=True)
class Topic:
    """Each `until` is the number of the last sentence for which something holds."""

    anchor: Period | None
    """What the call is about."""
    at: int = 0
    """The number of the sentence."""
    part: str = ""
    """The segment, product or region under discussion; perhaps one that the report lacks."""
    is_announced: bool = False
    """Whether the speaker turned to that part, and did not just give one of its figures."""
    part_until: int = 0
    mentioned: str = ""
    """A part that came up in passing."""
    mentioned_until: int = 0
    period: Period | None = None
    period_until: int = 0
    adjusted_until: int = -1
    """Profits and costs may be adjusted ones without a word of it."""
    recast_until: int = -1
    """Likewise, growth may be organic, pro forma or in constant currency."""
    sequential_until: int = -1
    subject: str = ""
    """Of the last sentence's first figure."""

    @property
    def is_adjusted(self) -> bool:
        return self.at <= self.adjusted_until

    @property
    def is_recast(self) -> bool:
        return self.at <= self.recast_until

    @property
    def is_sequential(self) -> bool:
        return self.at <= self.sequential_until

    def hearing(self, text: str, landmarks: Landmarks) -> "Topic":
        """The topic in which the next sentence is to be read, given its own opening words."""
        at = self.at + 1
        topic = replace(
            self,
            at=at,
            part=self.part if at <= self.part_until else "",
            mentioned=self.mentioned if at <= self.mentioned_until else "",
            period=self.period if at <= self.period_until else None,
        )
        turn = idioms.TURNS_TO.search(text)
        is_heading = len(text.split()) <= _LONGEST_HEADING and not text.endswith((".", "?"))
        if turn or is_heading:
            what = turn["what"] if turn else text
            located = locate_periods(what, landmarks.report.calendar, self.anchor)
            topic = (topic.during(located[0][1]) if located else topic)._naming(what, landmarks)
        elif parts := landmarks.parts.named_in(" ".join(text.split()[:_SUBJECT])):
            topic = topic.about(parts[0])
        if opening := idioms.FRONTED.match(text) or idioms.A_PART.match(text):
            topic = topic._naming(opening["what"], landmarks)
        return topic._with_basis(text)

    def heard(self, text: str, landmarks: Landmarks) -> "Topic":
        """With what a sentence mentioned, whether or not it had figures."""
        topic, anchor = self, self.anchor
        if parts := landmarks.parts.named_in(text):
            topic = replace(topic, mentioned=parts[0], mentioned_until=self.at + _MENTION_LASTS)
        located = locate_periods(text, landmarks.report.calendar, anchor)
        current = [p for _, p in located if anchor and p.start and p.ends_with(anchor)]
        return topic.during(current[0]) if current else topic

    def about(self, part: str) -> "Topic":
        is_announced = self.is_announced and part == self.part
        return replace(self, part=part, part_until=self.at + _PART_LASTS, is_announced=is_announced)

    def during(self, period: Period) -> "Topic":
        return replace(self, period=period, period_until=self.at + _PERIOD_LASTS)

    def comparing(self, base: Period | int) -> "Topic":
        """A speaker who compares with the quarter before tends to go on doing so."""
        before = self.anchor and self.anchor.shifted(-3)
        is_quarter = base == 3 if isinstance(base, int) else before and base.ends_with(before)
        return replace(self, sequential_until=self.at + _SEQUENTIAL_LASTS if is_quarter else -1)

    def _naming(self, what: str, landmarks: Landmarks) -> "Topic":
        if parts := landmarks.parts.named_in(what):
            return replace(self.about(parts[0]), is_announced=True)
        if idioms.COMPANY_TOPICS.search(what):
            return self.about("")
        what = without_periods(what)
        words = [w for w in landmarks.naming(what) if w.isalpha() and w not in _ANY_TOPIC]
        looks_like_one = (
            len(words) == 1 or re.search(r"\b[A-Z]", what) or idioms.A_UNIT.search(what)
        )
        is_short = bool(words) and len(what.split()) <= _LONGEST_NAME
        is_measure = landmarks.entries(what) or idioms.ADJUSTABLE.search(what)
        if not (is_short and looks_like_one) or is_measure or "slide" in what.lower():
            return self
        name, until = " ".join(what.split()), self.at + _UNKNOWN_PART_LASTS
        return replace(self, part=name, part_until=until, is_announced=True)

    def _with_basis(self, text: str) -> "Topic":
        is_notice = re.search(r"reconcil", text, re.I) and not re.search(r"\bunless\b", text, re.I)
        is_standing = idioms.STANDING.search(text) and not is_notice
        if not is_standing and not idioms.ON_A_BASIS.search(text):
            return self
        until = _TO_THE_END if is_standing else self.at + _BASIS_LASTS
        is_recast = idioms.RATES_ONLY.search(text) or re.search(r"pro.?forma", text, re.I)
        is_adjusted = idioms.ADJUSTED.search(text) or re.search(r"exclud|\bcore\b", text, re.I)
        return replace(
            self,
            adjusted_until=max(self.adjusted_until, until if is_adjusted else -1),
            recast_until=max(self.recast_until, until if is_recast else -1),
        )


def period_of_call(sentences: Sequence[str], report: Report) -> Period | None:
    """The quarter that the call's welcome names, or else the report's own period."""
    own, calendar = report.period, report.calendar
    welcomes = (each for each in sentences[:_OPENING] if idioms.WELCOME.search(each))
    named = Counter(
        period
        for text in welcomes
        for mention, period in locate_periods(text, calendar, own)
        if mention.quarter
    )
    if not named or own is None:
        return own
    # Companies and their filings do not always give a fiscal year the same name.
    quarter = calendar.fiscal_quarter(own.end)
    is_own = any(calendar.fiscal_quarter(period.end) == quarter for period in named)
    return calendar.ending(own.end, 3) if is_own else named.most_common(1)[0][0]

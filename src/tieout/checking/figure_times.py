"""The period that a sentence gives each of its figures, and what it compares that with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.checking.figure_clauses import Clause
from tieout.checking.figure_wording import SAYS
from tieout.checking.quantities import month_of
from tieout.questions.query import When
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_mentions import Mention
from tieout.text.period_parser import find_periods, locate_periods

_OWNS = re.compile(r"(?:['’]s)? (?:(?:\w+ ){0,2}of )?")
"""As in "last year's level of $5 million"."""
_PARTED = re.compile(r"[;,]|\b(?:and|while|but|with|driven|due|which)\b")
_THROUGH = re.compile(r"\b[Tt]hrough (?:the )?$")
_LOOKING_AT = re.compile(r"\b([Ll]ook(?:ing)?(?: now| back)?) at\b")
"""Which, unlike "at the year's end", is no date."""
_REACH = 60
_MOST_YEARS = 10
"""A year further from the call's is more likely part of a name."""


class Time(NamedTuple):
    mention: Mention
    period: Period | None
    is_base: bool
    """Whether it is what something is compared with."""


class Times:
    """`now` is what "this quarter" and "last year" count from."""

    def __init__(
        self, text: str, clauses: Sequence[Clause], calendar: FiscalCalendar, now: Period | None
    ) -> None:
        self.text, self.clauses, self.calendar, self.now = text, clauses, calendar, now
        compared = [
            Time(mention, None, True) for mention in find_periods(text) if mention.comparison
        ]
        found = dict(locate_periods(_LOOKING_AT.sub(r"\1 on", text), calendar, now))
        located = (self._time(*each) for each in found.items())
        self.all = sorted([*compared, *filter(None, located)], key=lambda time: time.mention.span)
        self._tails: list[list[Time]] = [[] for _ in clauses]
        for at in reversed(range(len(clauses))):
            self._tails[at] = self._tail(at)
        pairs = zip(clauses, self._tails, strict=True)
        self._earlier = {
            time for clause, tail in pairs if "earlier" in clause.cues for time in tail
        }

    def when(self, at: int, unsaid: When) -> tuple[When, list[str]]:
        """With cues for how much of it the sentence says. The rest is taken from `unsaid`."""
        clause, tail = self.clauses[at], self._tails[at]
        start = clause.number.span[0]
        own = [
            t for t in self.all if not (t.is_base or t in self._earlier or self._captions(t, start))
        ]
        place, listed = clause.place
        cues = []
        if listed > 1 and "shared out" not in clause.cues:
            dated = own if len(own) == listed else self.all
            if len(dated) == listed and (paired := dated[place].period):
                return When((paired,)), ["period said"]
            cues.append("unpaired")
        before = [time for time in reversed(own) if time.mention.span[0] < start]
        later = [t for t in own if t.period == self.now or any(t in each for each in self._tails)]
        if self.now and "forecast" not in clause.cues:
            # In "tax was 23%, and we expect 24% for the year", that year is not the first one's.
            later = [t for t in later if t.period and month_of(t.period) <= month_of(self.now)]
        named = next(iter([*(time for time in tail if time in own), *before, *later]), None)
        period = named.period if named else next(iter(unsaid.periods), None)
        base = self._base(at)
        if not named and self.now and base and base.period and base.period.months == 3:
            # What "grew 4% on the prior year's quarter" is a quarter's too.
            period = self.calendar.ending((period or self.now).end, 3)
        owning = [
            t
            for t in self.all
            if t.is_base and _OWNS.fullmatch(self.text, t.mention.span[1], start)
        ]
        is_earlier = "earlier" in clause.cues or (owning and not clause.move and not tail)
        if is_earlier:
            base = next(iter([*tail, *owning]), base)
        step = _step(base, period) if base else None
        if is_earlier:
            cues += ["earlier", *(["period said"] if named and step else [])]
            then = base.period if base and not base.mention.offset else None
            if then and (then.start or self._is_over(then)):
                return When((then,)), [*cues, "period said"]
            period = period and self.calendar.shifted(period, -(step or unsaid.step or 12))
        elif named and (named in tail or named in before or own == [named] == later):
            is_yearless = named.mention.quarter and not named.mention.has_year
            if period and is_yearless and "forecast" in clause.cues and self._is_over(period):
                period = self.calendar.shifted(period, 12)
            cues.append("period said" if named.mention.offset is None else "period vague")
        cues += ["step said"] if step else []
        return When((period,) if period else (), step=step or unsaid.step), cues

    def _is_over(self, period: Period) -> bool:
        return month_of(period) < month_of(self.now) if self.now else False

    def _time(self, mention: Mention, period: Period) -> Time | None:
        now, lead = self.now, self.text[max(mention.span[0] - _REACH, 0) : mention.span[0]]
        if now and mention.offset == 0 and mention.months is None and not mention.same:
            period = self.calendar.year_to_date(now.end)
        elif period.months == 3 and _THROUGH.search(lead):
            period = self.calendar.year_to_date(period.end)
        if now and abs(period.end.year - now.end.year) > _MOST_YEARS:
            return None
        is_over = not now or month_of(period) < month_of(now)
        return Time(
            mention, period, is_over and bool(mention.since or SAYS["comparing"].search(lead))
        )

    def _tail(self, at: int) -> list[Time]:
        """The mentions that follow a figure within its clause."""
        text, is_last = self.text, at + 1 == len(self.clauses)
        end = self.clauses[at].number.span[1]
        limit = len(text) if is_last else self.clauses[at + 1].number.span[0]
        is_restated = text[end:limit].strip(", ") in ("or", "(") or "low" in self.clauses[at].cues
        if is_restated and not is_last:
            return self._tails[at + 1]
        tail = []
        for time in [time for time in self.all if end <= time.mention.span[0] < limit]:
            gap = text[end : time.mention.span[0]].replace("compared with", "")
            if _PARTED.search(gap.removeprefix("," * time.is_base)) or len(gap) > _REACH:
                break
            tail.append(time)
            end = time.mention.span[1]
        return tail

    def _captions(self, time: Time, start: int) -> bool:
        """Whether it captions another figure, as "FY23" does in "44% (FY23: 42%)"."""
        first, last = time.mention.span
        return self.text.startswith(":", last) and first > 2 and not 0 < start - last < 4

    def _base(self, at: int) -> Time | None:
        group, pairs = self.clauses[at].group, zip(self.clauses, self._tails, strict=True)
        kin = (time for clause, tail in pairs if clause.group == group for time in tail)
        times = (*self._tails[at], *kin, *self.all)
        return next((time for time in times if time.is_base or time in self._earlier), None)


def _step(base: Time, period: Period | None) -> int | None:
    """The months from a period back to the one that it is compared with."""
    mention = base.mention
    if mention.comparison:
        return 12 if mention.comparison == "year" else 3
    if mention.offset and not (mention.quarter or mention.at_date or mention.month):
        return -mention.offset
    months = period and base.period and month_of(period) - month_of(base.period)
    return months if months and months > 0 else None

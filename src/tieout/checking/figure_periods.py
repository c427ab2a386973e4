"""The period that a sentence gives each of its figures, and what it compares that with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.checking import idioms
from tieout.checking.assertions import Assertion
from tieout.checking.number_clauses import listed_with
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import Mention, find_periods, locate_periods

_AGAINST = idioms.pattern(r"""\b(?:from|versus|vs\.?|than|over|against|compar\w+ (?:to|with)
    |relative to|since|above|below|on|ahead of|(?:line|flat|even|par) with|flat to)
    (?: (?:the|our|an?|in|for|same|comparable|corresponding|strong|record|levels?|that|of))* $""")
_PARTED = idioms.pattern(r"[;,]|\b(?:and|while|but|with|driven|due|as(?! of| compared)|which)\b")
_ASIDE = idioms.pattern(r"""\b(?:similar to|consistent with|like|due|matur\w+|expir\w+|payable)
    (?: in| on| by)?(?: the)? $""")
_CLOSES = idioms.pattern(r",? (?:at|as of|for|in|during)(?: the)? $")
_THROUGH = idioms.pattern(r"\bthrough (?:the )?(?:end of (?:the )?)?$")
_NEAR = 20
"""As in "last year's level of $5 million"."""
_MOST_YEARS = 10
"""A year further from the call's is more likely part of a name."""
_EXPLAINED = idioms.pattern(
    rf"{idioms.EXPLAINS.pattern}|{idioms.NEW_CLAUSE.pattern}|\b(?:as(?! of)|which|compared|versus) "
)


@dataclass(frozen=True, slots=True)
class Timing:
    """None for what the sentence leaves unsaid."""

    period: Period | None = None
    base: Period | int | None = None
    """What the figure is compared with: a period, or so many months back."""
    is_vague: bool = False
    """Whether it was named in words that have two meanings, as "last year" has at a year's end."""


@dataclass(frozen=True, slots=True)
class _Said:
    mention: Mention
    period: Period | None
    is_base: bool

    @property
    def as_base(self) -> Period | int | None:
        mention = self.mention
        if mention.comparison:
            return 12 if mention.comparison == "year" else 3
        is_placed = mention.quarter or mention.at_date or mention.month
        return -mention.offset if mention.offset and not is_placed else self.period


def read_timings(
    text: str, assertions: Sequence[Assertion], calendar: FiscalCalendar, anchor: Period | None
) -> list[Timing]:
    said = _mentions(text, calendar, anchor)
    tails = _tails(text, assertions, said)
    taken = {s for a, tail in zip(assertions, tails, strict=True) if a.is_earlier for s in tail}
    own = [each for each in said if not each.is_base and each not in taken]
    timings = []
    for at in range(len(assertions)):
        named = _named(text, assertions, at, own, tails[at])
        base = _base(at, assertions, tails, said)
        is_unpaired = (
            "respectively" in text and 1 < len(listed_with(assertions, at)) != len(own) > 1
        )
        is_vague = is_unpaired or bool(named and named.mention.offset)
        timings.append(
            Timing(named.period if named else None, base.as_base if base else None, is_vague)
        )
    return timings


def _named(
    text: str, assertions: Sequence[Assertion], at: int, own: list[_Said], tail: list[_Said]
) -> _Said | None:
    """The mention right after a figure, or else the last before it, or else one further on."""
    start, end = assertions[at].number.span
    # A caption, as in "44% (FY23: 42%)", is for the one figure that follows it.
    own = [s for s in own if not _is_caption(text, s) or 0 < start - s.mention.span[1] < _NEAR // 4]
    places = listed_with(assertions, at)
    if "respectively" in text and len(own) == len(places) > 1:
        return own[at - places[0]]
    after = [each for each in tail if each in own]
    before = [each for each in own if each.mention.span[0] < start]
    later = [each for each in own if each.mention.span[0] > start]
    near = [each for each in later if not _EXPLAINED.search(text, end, each.mention.span[0])]
    # Of "for 2024 and 2023", a figure that is not one of a pair is about the first.
    while len(before) > 1 and idioms.LISTS.match(_between(text, *before[-2:])):
        before.pop()
    return next(iter([*after, *before[::-1], *near]), None)


def _is_caption(text: str, said: _Said) -> bool:
    start, end = said.mention.span
    return text[start - 1 : start] == "(" and text.startswith(":", end)


def _between(text: str, first: _Said, second: _Said) -> str:
    return text[first.mention.span[1] : second.mention.span[0]]


def _tails(text: str, assertions: Sequence[Assertion], said: Sequence[_Said]) -> list[list[_Said]]:
    starts = [each.number.span[0] for each in assertions] + [len(text)]
    ends = [each.number.span[1] for each in assertions]
    tails = [_tail(text, said, end, limit) for end, limit in zip(ends, starts[1:], strict=True)]
    for at in reversed(range(len(assertions))):
        if not assertions[at].is_earlier or tails[at]:
            continue
        if at + 1 < len(ends) and idioms.RESTATES.match(text[ends[at] : starts[at + 1]]):
            tails[at] = tails[at + 1]
        else:
            tails[at] = [
                s for s in said if s.is_base and 0 < starts[at] - s.mention.span[1] < _NEAR
            ]
    return tails


def _mentions(text: str, calendar: FiscalCalendar, anchor: Period | None) -> list[_Said]:
    located = {
        mention.span: (mention, period)
        for mention, period in locate_periods(text, calendar, anchor)
    }
    said = [_Said(m, None, True) for m in find_periods(text) if m.comparison]
    for mention, period in located.values():
        lead = text[max(mention.span[0] - 60, 0) : mention.span[0]]
        if _ASIDE.search(lead) or (anchor and abs(period.end.year - anchor.end.year) > _MOST_YEARS):
            continue
        if period.months == 3 and _THROUGH.search(lead):
            period = calendar.year_to_date(period.end)
        if anchor and mention.offset == -3 and "past" in text[slice(*mention.span)]:
            mention, period = replace(mention, offset=None), calendar.ending(anchor.end, 3)
        is_base = mention.since or _AGAINST.search(lead)
        is_over = anchor is None or not (period.ends_with(anchor) or period.end > anchor.end)
        said.append(_Said(mention, period, bool(is_base) and is_over))
    return sorted(said, key=lambda each: each.mention.span)


def _tail(text: str, said: Sequence[_Said], end: int, limit: int) -> list[_Said]:
    """The mentions that follow a figure within its clause."""
    tail = []
    for each in said:
        start = each.mention.span[0]
        if end <= start < limit:
            gap = text[end:start]
            gap = _CLOSES.sub("", gap.removeprefix("," * each.is_base))
            gap = gap.removesuffix(", ") if each.mention.at_date else gap
            if _PARTED.search(gap) or len(gap) > 60:
                break
            tail.append(each)
            end = each.mention.span[1]
    return tail


def _base(
    at: int, assertions: Sequence[Assertion], tails: Sequence[list[_Said]], said: Sequence[_Said]
) -> _Said | None:
    this = assertions[at]
    if this.is_earlier and tails[at]:
        return tails[at][0]
    if not this.move and not this.is_earlier:
        return None
    in_tails = {each for tail in tails for each in tail}
    free = [s for s in said if s.is_base and s not in in_tails]
    own = [s for s in tails[at] if s.is_base]
    before = [s for s in free if s.mention.span[0] < this.number.span[0]]
    kin = [
        s
        for n in (*range(at + 1, len(assertions)), *range(at - 1, -1, -1))
        if assertions[n].group == this.group
        for s in tails[n]
        if s.is_base or assertions[n].is_earlier
    ]
    return next(iter([*own, *before[::-1], *kin]), None)

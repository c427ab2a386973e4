"""The questions that a stated figure may be the answer to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from tieout.checking import idioms
from tieout.checking.report_names import Landmarks
from tieout.checking.spoken_figure import Spoken
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period

_COMPANY_ONLY = idioms.words("""
    eps basic_eps effective_tax_rate income_tax dividend_per_share free_cash_flow debt cash buybacks
    shareholder_returns cash_and_investments operating_cash_flow dividends diluted_shares
    """)
"""Glossary keys of the measures that a segment does not have."""
_BEHIND_COMPS = idioms.pattern(r"transaction|ticket|traffic")


@dataclass(frozen=True, slots=True)
class Reading:
    """One thing that a figure may measure."""

    measure: str
    part: str
    basis: str
    period: Period | None
    base: Period | None = None
    source: str = ""
    """The table to look in."""

    @property
    def subject(self) -> str:
        is_suffix = self.basis.startswith(("excluding", "guidance"))
        words = (self.basis * (not is_suffix), self.part, self.measure, self.basis * is_suffix)
        return " ".join(filter(None, words))


def readings_of(spoken: Spoken, landmarks: Landmarks, settled: Reading | None) -> list[Reading]:
    """Likeliest first. `settled` is how another figure of the same subject was found to agree."""
    calendar = landmarks.report.calendar
    parts = [settled.part] if settled else _parts(spoken, landmarks)
    periods = _periods(spoken, calendar)
    if settled and settled.period and (not spoken.timing.period or spoken.timing.is_vague):
        periods = [settled.period]
    measures = _measures(spoken)
    if settled and settled.measure in measures:
        measures = [settled.measure]
    choices = product(
        enumerate(measures),
        enumerate(parts),
        enumerate(_bases(spoken, landmarks, settled)),
        enumerate(periods),
    )
    ranked = [
        (a + b + c + d + e, Reading(measure, part, basis, period, base))
        for (a, measure), (b, part), (c, basis), (d, period) in choices
        for e, base in enumerate(_comparisons(spoken, period, landmarks))
    ]
    return list(dict.fromkeys(reading for _, reading in sorted(ranked, key=lambda each: each[0])))


def question_of(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> str:
    """It never holds the stated number."""
    said, calendar, what = spoken.said, landmarks.report.calendar, reading.subject
    period = reading.base if said.is_earlier else reading.period
    when = calendar.name(period) if period else ""
    if said.move and not is_rate_of_growth(spoken, landmarks):
        kind = "Percent change in" if said.is_percent else "Absolute change in"
        kind = "Change in points of" if said.is_points else kind
        base = reading.base and not said.is_earlier and calendar.name(reading.base)
        when = f"{when} vs {base}" if base else f"{when} year over year"
        return f"{kind} {what}, {when.replace('at ', '').strip()}?"
    when = when if when.startswith("at ") or not when else f"in {when}"
    asked = f"{'What' if what.startswith('percent of') else 'What was'} {what} {when}".strip()
    return f"{asked}, in the {reading.source}?" if reading.source else f"{asked}?"


def is_rate_of_growth(spoken: Spoken, landmarks: Landmarks) -> bool:
    """In "comps rose 2%", the 2% is the figure itself, and not its change."""
    is_comps = any(each.key == "comparable_sales" for each in landmarks.entries(spoken.measure))
    return is_comps and spoken.said.is_percent and not _BEHIND_COMPS.search(spoken.measure)


def is_company_level(spoken: Spoken, landmarks: Landmarks) -> bool:
    """Not "total revenue", which may be a segment's."""
    is_whole = idioms.WHOLE_COMPANY.search(spoken.said.subject) or idioms.GAAP.search(spoken.words)
    entries = landmarks.entries(spoken.measure)
    return bool(is_whole) or any(entry.key in _COMPANY_ONLY for entry in entries)


def _measures(spoken: Spoken) -> list[str]:
    measure = spoken.measure
    if spoken.said.is_amount:
        measure = re.sub(r"\bgross margins?\b(?! dollars)", "gross profit", measure, flags=re.I)
    bare = re.sub(r"^total ", "", measure.lower()).removesuffix("s")
    return [measure, *idioms.ALSO_MEANS.get(bare, ())]


def _parts(spoken: Spoken, landmarks: Landmarks) -> list[str]:
    if is_company_level(spoken, landmarks):
        return [""]
    named = landmarks.parts.named_in(spoken.measure)
    nearby = landmarks.parts.named_in(spoken.before)[::-1][:1]
    others = [p for p in dict.fromkeys((*nearby, spoken.topic.part)) if p and p not in named]
    if named:
        return ["", *others]
    return list(dict.fromkeys([*others[:1], "", *others[1:], spoken.topic.mentioned]))


def _bases(spoken: Spoken, landmarks: Landmarks, settled: Reading | None) -> list[str]:
    if spoken.is_forecast:
        return ["guidance"]
    if spoken.qualifier or spoken.is_reported or spoken.is_adjusted:
        return [spoken.qualifier]
    if settled:
        return [settled.basis if settled.basis == "adjusted" else ""]
    if "adjusted" not in landmarks.bases or not idioms.ADJUSTABLE.search(spoken.measure):
        return [""]
    return ["adjusted", ""] if spoken.topic.is_adjusted else ["", "adjusted"]


def _periods(spoken: Spoken, calendar: FiscalCalendar) -> list[Period | None]:
    anchor, named = spoken.topic.anchor, spoken.timing.period
    if anchor is None:
        return [named]
    to_date = calendar.year_to_date(anchor.end)
    if named and named.start and named.start < anchor.end and spoken.is_ahead(named):
        # Said in mid-year and of the past, "this year" is the year so far, or the quarter.
        return [named] if spoken.is_forecast else list(dict.fromkeys([anchor, to_date]))
    if named and not spoken.timing.is_vague:
        return [named]
    carried = spoken.topic.period
    if carried and not carried.ends_with(anchor) and not spoken.is_forecast:
        carried = None
    usual = (named, carried, anchor, calendar.ending(anchor.end, 3), to_date)
    return list(dict.fromkeys(period for period in usual if period))


def _comparisons(
    spoken: Spoken, period: Period | None, landmarks: Landmarks
) -> Iterator[Period | None]:
    base, calendar = spoken.timing.base, landmarks.report.calendar
    if period is None or not (spoken.said.move or spoken.said.is_earlier):
        yield None
    elif isinstance(base, int):
        yield calendar.shifted(period, -base)
    elif base and base.months == 12 and period.months < 12:
        # Against a quarter, "2023" is the same quarter of that year, or for a balance its end.
        years = calendar.fiscal_year(period.end) - calendar.fiscal_year(base.end)
        yield calendar.shifted(period, -12 * max(years, 1))
        yield replace(base, start=None)
    elif base:
        yield base
    else:
        steps = (3, 12) if spoken.topic.is_sequential else (12, 3)
        yield from (calendar.shifted(period, -n) for n in steps if n == 12 or period.months <= 3)
        entries = landmarks.entries(spoken.measure)
        if any(entry.statement == "balance" or entry.key == "debt" for entry in entries):
            yield Period(None, calendar.year(calendar.fiscal_year(period.end) - 1).end)

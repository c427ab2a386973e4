"""Periods counted in fiscal quarters, and the ways to say them."""

from calendar import month_name
from datetime import date
from functools import lru_cache
from random import Random
from typing import NamedTuple

from tieout.report.records import Report
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.training.generated.phrasings import WORDING, draw_form

_ORDINALS = ("first", "second", "third", "fourth")
_KINDS = {(0, 4): "year_end", (6, 2): "half", (6, 4): "second_half", (9, 3): "nine_months"}
_KINDS |= {(12, 4): "year"}
_KINDS_BY_LENGTH = {0: "balance", 3: "quarter", 12: "trailing"}


class Span(NamedTuple):
    end: int
    """The last quarter: four times the fiscal year, plus 0 to 3."""
    months: int
    """0 for a balance."""

    @property
    def year(self) -> int:
        return self.end // 4

    @property
    def quarter(self) -> int:
        return self.end % 4 + 1

    @property
    def kind(self) -> str | None:
        """None for a span that has no name, such as the six months to Q3."""
        return _KINDS.get((self.months, self.quarter)) or _KINDS_BY_LENGTH.get(self.months)

    def back(self, quarters: int) -> "Span":
        return Span(self.end - quarters, self.months)

    def lasting(self, months: int) -> "Span":
        return Span(self.end, months)


class Said(NamedTuple):
    bare: str = ""
    when: str = ""
    """With its preposition."""


@lru_cache(maxsize=1 << 12)
def span_of(period: Period | None, calendar: FiscalCalendar) -> Span | None:
    if period is None or not calendar.ends_quarter(period.end):
        return None
    if period.start and period.months not in (3, 6, 9, 12):
        return None
    end = calendar.fiscal_year(period.end) * 4 + calendar.fiscal_quarter(period.end) - 1
    return Span(end, period.months)


class Speller:
    """Says spans as a reader of one report would."""

    def __init__(self, report: Report, own: Span, draw: Random) -> None:
        self.calendar, self.own, self.draw = report.calendar, own, draw

    def say(self, span: Span, *, relative: bool = True) -> Said:
        """A relative wording, such as "this quarter", counts from the report's own period."""
        span = self._as_spoken(span)
        forms = WORDING["period"][span.kind]
        near = forms.get(self._relation(span)) if relative else None
        chosen = near if near and self.draw.random() < 0.5 else forms["named"]
        text = self._fill(draw_form(self.draw, chosen), span)
        if text.startswith("~"):
            return Said(text[1:], text[1:])
        words = ("in", "in", "in", "for", "for", "during") if span.months else ("at", "as of")
        return Said(text, f"{self.draw.choice(words)} {text}")

    def pair(self, old: Span, new: Span) -> tuple[str, str]:
        """Both in one spelling."""
        spoken = self._as_spoken(new) if old.kind == new.kind else new
        old = old.lasting(spoken.months)
        kind = spoken.kind if old.kind == spoken.kind else "balance"
        form = draw_form(self.draw, WORDING["period"][kind]["named"])
        return self._fill(form, old), self._fill(form, spoken)

    def against(self, span: Span, base: Span, *, may_omit: bool) -> str:
        """What a span is compared with: "YoY", "since year-end", "vs 2019" or nothing."""
        if may_omit and self.draw.random() < 0.35:
            return ""
        relation = {4: "year", 1: "quarter"}.get(span.end - base.end)
        if base.kind == "year_end" and 0 < span.end - base.end < 4 and self.draw.random() < 0.8:
            relation = "year_end"
        if relation is None or self.draw.random() < 0.2:
            relation = "named"
        form = draw_form(self.draw, WORDING["against"][relation])
        month = month_name[self._day(base).month]
        return form.format(old=self.say(base, relative=False).bare, month=month)

    def _as_spoken(self, span: Span) -> Span:
        """A balance is often asked for by the year or quarter that it closes."""
        if span.months or self.draw.random() > 0.4:
            return span
        return span.lasting(12 if span.quarter == 4 and self.own.months == 12 else 3)

    def _relation(self, span: Span) -> str:
        behind = self.own.end - span.end
        if span.months == 3 and self.own.months == 12:
            return "own_year" if span.year == self.own.year else ""
        if span.months == 12 and span.quarter == 4 and self.own.quarter != 4:
            return ""
        relation = {0: "own", 4: "year_ago"}.get(behind, "")
        if behind == 1 and span.months == 3 and self.draw.random() < 0.4:
            return "previous"
        return relation or ("own_year" if span.year == self.own.year and behind > 0 else "")

    def _day(self, span: Span) -> date:
        return self.calendar.quarter(span.year, span.quarter).end

    def _fill(self, form: str, span: Span) -> str:
        day = self._day(span)
        month = month_name[day.month]
        fields = {"month": month, "mon": month[:3], "m": day.month, "d": day.day, "cy": day.year}
        dated = draw_form(self.draw, WORDING["dates"]["forms"])
        return form.format(
            **fields,
            date=dated.format(**fields, cyy=f"{day.year % 100:02}"),
            day=f"{month} {day.day}",
            yyyy=span.year,
            yy=f"{span.year % 100:02}",
            q=span.quarter,
            nth=_ORDINALS[span.quarter - 1],
        )

"""Which periods a question is about."""

from dataclasses import dataclass, replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.plans import Periods, Trend
from tieout.report.fiscal import FiscalCalendar
from tieout.report.period import Period
from tieout.report.periods import Mention, find_periods, locate_periods
from tieout.report.records import Report

_MOST_PERIODS = 20
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|march|april|june?|july|aug(?:ust)?|sep(?:t|tember)?|october"
    "|nov(?:ember)?|dec(?:ember)?"
)
# Wordings that mean a period in a question, but not in a report's prose.
_SHORTHAND = tuple(
    (cues.pattern(shorthand), usual)
    for shorthand, usual in (
        (r"\blq\b|\blinked[- ]quarter(?= (?:change|growth))", "QoQ"),
        (r"\b(?:following|subsequent) (year|quarter)\b", r"next \1"),
        (r"\b(?:a |one )?(year|quarter) (?:after(?: that)?(?=\W*$)|later\b)", r"next \1"),
        (r"\bthree months later\b", "next quarter"),
        (r"\bmid-(20\d\d)\b", r"June 30, \1"),
        (r"\bfy ?(\d\d) ?[-–] ?(\d\d)\b", r"FY\1 to FY\2"),
        (r"\b(?:latest|most recent) fy\b", "latest fiscal year"),
        (r"\bsame (quarter|period) (?:of|in) ['’](\d\d)", r"same \1 of FY\2"),
        (r"(?<![\d/])3/31(?![\d/])", "March 31"),
        (r"(?<![\d/])6/30(?![\d/])", "June 30"),
        (r"(?<![\d/])9/30(?![\d/])", "September 30"),
        (r"(?<![\d/])12/31(?![\d/])", "December 31"),
        (
            rf"(^|\b(?:from|vs\.?|versus|than|on|and) )({_MONTH})(?=\s*(?:[?.,](?! ?\d)|$))",
            r"\1at \2",
        ),
    )
)


@dataclass(frozen=True, slots=True)
class When:
    periods: tuple[Period, ...] = ()
    """Those that the question names, latest first."""
    base: Period | None = None
    """A period that is named as the thing to compare with."""
    step: int | None = None
    """The months back to the comparison: 12 for YoY, 3 for QoQ."""
    is_range: bool = False
    is_between: bool = False
    has_length: bool = False
    """Whether it says how long the period is. "A year earlier" does not."""
    years: int | None = None
    """As in "three-year CAGR"."""
    due: tuple[int, ...] = ()
    """A year that may be part of a label: "payments due in 2027"."""

    @property
    def compares(self) -> bool:
        return bool(self.base or self.step or len(self.periods) > 1)


def read_when(text: str, report: Report, earlier: When | None) -> tuple[When, str]:
    """What the text says about time, and the text without it."""
    anchor = earlier.periods[0] if earlier and earlier.periods else report.period
    for shorthand, usual in _SHORTHAND:
        text = shorthand.sub(usual, text)
    mentions = find_periods(text)
    if (
        anchor
        and report.period
        and any(m.offset == 0 and not m.same for m in mentions)
        and not cues.LATEST.search(text)
    ):
        # "This year" is the report's, whichever year was last asked about.
        years = report.calendar.fiscal_year(report.period.end) - report.calendar.fiscal_year(
            anchor.end
        )
        anchor = report.calendar.shifted(anchor, 12 * years)
    anchor = report.period if cues.LATEST.search(text) else anchor
    located = locate_periods(text, report.calendar, anchor, first_question=earlier is None)
    if sum(mention.offset is None for mention, _ in located) > 1:
        located = [(mention, period) for mention, period in located if mention.offset is None]
    periods = _distinct([period for _, period in located])
    steps = [12 if m.comparison == "year" else 3 for m in mentions if m.comparison]
    is_base = len(periods) == 1 and _is_base(located[0][0], periods[0], text, anchor)
    when = When(
        periods=() if is_base else periods,
        base=periods[0] if is_base else None,
        step=steps[0] if steps else None,
        is_range=any(mention.closes_range or mention.count for mention in mentions),
        is_between="between" in text.lower(),
        has_length=any(_has_length(mention) for mention in mentions),
        due=tuple(m.year or 0 for m, period in located if _is_ahead(m, period, report)),
    )
    for mention in reversed(mentions):
        before = cues.PREPOSITION.sub("", text[: mention.span[0]], count=1)
        text = f"{before} {text[mention.span[1] :]}"
    if found := cues.YEARS.search(text):
        years = cues.COUNTS.get(found[1].lower()) or int(found[1])
        when = replace(when, years=years or None)
    return when, text


def _distinct(periods: list[Period]) -> tuple[Period, ...]:
    """One for each end. Of a date and a span that ends on it, the span."""
    kept: list[Period] = []
    for period in sorted(periods, key=lambda each: each.start is None):
        if not any(period.ends_with(other) for other in kept):
            kept.append(period)
    return tuple(sorted(kept, key=lambda each: each.end, reverse=True))


def _is_base(mention: Mention, period: Period, text: str, anchor: Period | None) -> bool:
    is_earlier = anchor is not None and period.end < anchor.end and not period.ends_with(anchor)
    return is_earlier and bool(mention.since or cues.AGAINST.search(text, 0, mention.span[0]))


def _has_length(mention: Mention) -> bool:
    named = mention.months or mention.quarter or mention.half or mention.year_to_date
    return bool(named or mention.year or mention.fiscal)


def _is_ahead(mention: Mention, period: Period, report: Report) -> bool:
    if not mention.is_bare_year or report.period is None:
        return False
    return period.end > report.period.end and not period.ends_with(report.period)


def timings(
    when: When, trend: Trend, report: Report, *, quarterly: bool
) -> list[tuple[float, Periods]]:
    """The sets of periods that may be meant, each with its odds, best first."""
    calendar = report.calendar
    if trend in ("sum", "average", "max", "min"):
        return [(1, run) for run in _runs(when, report, quarterly)]
    latest = _latest(when, report, trend)
    if trend == "level":
        unsaid: list[tuple[float, Periods]] = [] if when.periods else [(0.7, (None,))]
        return [(odds, (period,)) for odds, period in latest] + unsaid
    if when.base or len(when.periods) > 1:
        base = when.base or when.periods[-1]
        pairs = [(odds, (now, _like(base, now, calendar))) for odds, now in latest]
    else:
        pairs = _implied_pairs(when, latest, trend, calendar)
    return [(odds, pair) for odds, pair in pairs if pair[1].end < pair[0].end]


def _latest(when: When, report: Report, trend: Trend) -> list[tuple[float, Period]]:
    calendar, own = report.calendar, report.period
    named = when.periods[0] if when.periods else None
    if named and named.start and when.has_length:
        return [(1, named)]
    end = named.end if named else own.end if own else None
    if end is None:
        return []
    quarter, to_date = calendar.ending(end, 3), calendar.year_to_date(end)
    usual = to_date if own and own.months > 3 else quarter
    if not named and trend != "level" and when.step == 3:
        return [(1, quarter)]
    if not named and when.base and when.base.start and when.has_length:
        return [(1, calendar.ending(end, when.base.months))]
    first = named or (Period(None, end) if when.base and not when.base.start else own) or usual
    spans = [usual, to_date, quarter] if calendar.ends_quarter(end) else []
    others = [span for span in dict.fromkeys(spans) if not span.matches(first)]
    return [
        (1, first),
        *((0.95 if span != quarter or span == usual else 0.7, span) for span in others),
    ]


def _like(base: Period, now: Period, calendar: FiscalCalendar) -> Period:
    """A base as long as the period that it is compared with."""
    return base if base.months == now.months else calendar.ending(base.end, now.months)


def _implied_pairs(
    when: When, latest: list[tuple[float, Period]], trend: Trend, calendar: FiscalCalendar
) -> list[tuple[float, tuple[Period, Period]]]:
    if trend == "cagr":
        spans = [(1.0, when.years)] if when.years else [(0.6, 4), (0.6, 2)]
        return [
            (o, (now, calendar.shifted(now, -12 * n))) for o, n in spans for _, now in latest[:1]
        ]
    back = when.step or 12 * (when.years or 1)
    pairs = [(odds, (now, calendar.shifted(now, -back))) for odds, now in latest]
    if when.step or when.years or not latest:
        return pairs
    now = latest[0][1]
    closing = Period(None, now.end)
    year_end = Period(None, calendar.year(calendar.fiscal_year(now.end) - 1).end)
    # A balance that changed "in the quarter" is compared with the quarter's start.
    if when.has_length and 0 < now.months < 12:
        return [(1, (closing, calendar.shifted(closing, -now.months))), *pairs]
    return [*pairs, (0.9, (closing, year_end))]


def _runs(when: When, report: Report, quarterly: bool) -> list[Periods]:
    calendar = report.calendar
    last = when.periods[0] if when.periods else report.period
    if last is None:
        return []
    if len(when.periods) > 1 and not (when.is_range or when.is_between or quarterly):
        return [when.periods]
    first = when.base or (when.periods[-1] if when.periods else last)
    if when.years and first is last:
        first = calendar.shifted(last, -12 * (when.years - 1))
    apart = round((last.end - first.end).days / 30.44)
    if quarterly or not apart:
        count, last = (apart + first.months) // 3, calendar.ending(last.end, 3)
        return [_back_from(last, 3, count, calendar)] if count > 1 else []
    step = last.months or (12 if apart % 12 == 0 else 3)
    return [_back_from(last, step, apart // step + 1, calendar)]


def _back_from(last: Period, step: int, count: int, calendar: FiscalCalendar) -> Periods:
    return tuple(calendar.shifted(last, -step * n) for n in range(min(count, _MOST_PERIODS)))

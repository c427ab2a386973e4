"""What a question says about time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.answering.formulas import cues
from tieout.report.records import Report
from tieout.text.period import SLACK_DAYS, Period
from tieout.text.period_parser import Mention, find_periods, locate_periods

Located = Sequence[tuple[Mention, Period]]

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|march|april|june?|july|aug(?:ust)?|sep(?:t|tember)?|october"
    "|nov(?:ember)?|dec(?:ember)?"
)
# Wordings that mean a period in a question, but not in a report's prose.
_SHORTHAND = cues.rewrites(
    (r"\blq\b|\blinked[- ]quarter(?= (?:change|growth))", "QoQ"),
    (r"\b(?:following|subsequent) (year|quarter)\b", r"next \1"),
    (r"\b(?:a |one )?(year|quarter) (?:after(?: that)?(?=\W*$)|later\b)", r"next \1"),
    (r"\bthree months later\b", "next quarter"),
    (r"\b((?:low|high|top|bottom|upper)(?:er)? end) of\b", r"\1 for"),
    (rf"\b(?:the )?({_MONTH}) (?:balance|level|figure)\b", r"at \1"),
    (r"(?<=up )on the year\b|(?<=down )on the year\b|(?<=er )on the year\b", "YoY"),
    (
        r"\b(years?) (?:before|prior to) (?:that|the (?:latest|current) (?:fiscal )?year)",
        r"\1 ago",
    ),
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

_NAMING_YEAR = cues.pattern(r"""
    \b((?:19|20)\d\d)(?= (?:[a-z]+ ){0,2}(?:plan|program|programme|facility|offering)\b)""")


@dataclass(frozen=True, slots=True)
class When:
    periods: tuple[Period, ...] = ()
    """Those that the question names, latest first."""
    base: Period | None = None
    """A period that is named as the thing to compare with."""
    sides: tuple[Period, ...] = ()
    """The periods of two operands, if they may differ: "Q4 as a share of the year"."""
    step: int | None = None
    """The months back to the comparison: 12 for YoY, 3 for QoQ."""
    is_range: bool = False
    is_deadline: bool = False
    """As in "due by 2027"."""
    is_between: bool = False
    is_counted: bool = False
    """As in "the last three years"."""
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
    for shorthand, usual in _SHORTHAND:
        text = shorthand.sub(usual, text)
    # In "options under the 2019 plan at June 30" the year is part of a name.
    if find_periods(named := _NAMING_YEAR.sub(r"\1_", text)):
        text = named
    mentions = [m for m in find_periods(text) if report.calendar.transition or not m.transition]
    anchor = _anchor(text, mentions, report, earlier)
    located = locate_periods(text, report.calendar, anchor, first_question=earlier is None)
    if sum(mention.offset is None for mention, _ in located) > 1:
        located = [(mention, period) for mention, period in located if mention.offset is None]
    inside = _nested(located)
    sides = inside or _linked(located, text)
    located = [(mention, period) for mention, period in located if period not in inside[1:]]
    periods = _distinct([period for _, period in located])
    steps = [12 if m.comparison == "year" else 3 for m in mentions if m.comparison]
    is_base = len(periods) == 1 and _is_base(located[0][0], periods[0], text, anchor)
    when = When(
        periods=() if is_base else periods,
        base=periods[0] if is_base else None,
        sides=sides,
        step=steps[0] if steps else None,
        is_range=any(mention.closes_range or mention.count for mention in mentions),
        is_deadline=bool(cues.UP_TO.search(text)),
        is_counted=any(mention.count for mention in mentions),
        is_between="between" in text.lower(),
        has_length=any(_has_length(mention) for mention in mentions),
        due=tuple(m.year or 0 for m, period in located if _is_ahead(m, period, report)),
    )
    text = _without(mentions, text, are_operands=bool(sides), are_one=len(periods) == 1)
    if found := cues.YEARS.search(text):
        years = cues.COUNTS.get(found[1].lower()) or int(found[1])
        when = replace(when, years=years or None)
    return when, text


def _anchor(
    text: str, mentions: Sequence[Mention], report: Report, earlier: When | None
) -> Period | None:
    """The period that "a year earlier" and the like count from."""
    if not earlier or not earlier.periods or cues.LATEST.search(text):
        return report.period
    asked, year_of = earlier.periods[0], report.calendar.fiscal_year
    if report.period and any(mention.offset == 0 and not mention.same for mention in mentions):
        # "This year" is the report's, whichever year was last asked about.
        return report.calendar.shifted(
            asked, 12 * (year_of(report.period.end) - year_of(asked.end))
        )
    return asked


def _without(mentions: Sequence[Mention], text: str, *, are_operands: bool, are_one: bool) -> str:
    """A period takes its preposition with it, but in "H1 capex over H1 sales" that divides."""
    for mention in reversed(mentions):
        before, after = text[: mention.span[0]], text[mention.span[1] :]
        is_adjective = mention is not mentions[0] and after.strip()[:1].isalpha()
        if not (is_adjective and (are_operands or (are_one and not mention.comparison))):
            before = cues.PREPOSITION.sub("", before, count=1)
        text = f"{before} {after}"
    return text


def _nested(located: Located) -> tuple[Period, ...]:
    """A span and a longer one that holds it, of which only the first is asked about."""
    spans = sorted({period for _, period in located if period.start}, key=lambda span: span.days)
    if len(spans) != 2 or any(mention.closes_range or mention.count for mention, _ in located):
        return ()
    short, long = spans
    to_spare = long.days - short.days + SLACK_DAYS
    is_inside = -SLACK_DAYS <= (long.end - short.end).days <= to_spare
    return (short, long) if is_inside and short.months < long.months else ()


def _linked(located: Located, text: str) -> tuple[Period, ...]:
    """Two periods with arithmetic between them, in the order of the question."""
    if len(located) < 2 or located[0][1] == located[-1][1]:
        return ()
    (first, one), (last, other) = located[0], located[-1]
    is_ratio = text[: first.span[0]].lower().endswith("ratio of ")
    link = cues.LINKS_PERIODS.search(text, first.span[1], last.span[0])
    is_bare_over = text[first.span[1] : last.span[0]].strip() == "over"
    return (one, other) if is_ratio or (link and len(located) == 2 and not is_bare_over) else ()


def _distinct(periods: list[Period]) -> tuple[Period, ...]:
    """One for each end. Of a date and a span that ends on it, the span."""
    kept: list[Period] = []
    for period in sorted(periods, key=lambda each: each.start is None):
        if not any(period.ends_with(other) for other in kept):
            kept.append(period)
    return tuple(sorted(kept, key=lambda each: each.end, reverse=True))


def _is_base(mention: Mention, period: Period, text: str, anchor: Period | None) -> bool:
    is_earlier = anchor is not None and period.end < anchor.end and not period.ends_with(anchor)
    against = cues.AGAINST.search(text, 0, mention.span[0])
    if against and against["weak"] and text[: against.start()].strip().lower() not in ("", "and"):
        words = " ".join(re.findall(r"\w+|%", text))
        moves = (cues.CHANGE, cues.GROWTH, cues.COMPARATIVE, cues.CAGR, cues.PERCENT, cues.POINTS)
        against = against if any(cue.search(words) for cue in moves) else None
    return is_earlier and bool(mention.since or against)


def _has_length(mention: Mention) -> bool:
    named = mention.months or mention.quarter or mention.half or mention.year_to_date
    return bool(named or mention.year or mention.fiscal)


def _is_ahead(mention: Mention, period: Period, report: Report) -> bool:
    if not mention.is_bare_year or report.period is None:
        return False
    return period.end > report.period.end and not period.ends_with(report.period)

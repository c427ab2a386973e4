"""The plan for a whole question: its quantity, its periods and its comparison."""

from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.arithmetic import Arithmetic
from tieout.answering.formulas.asks import MOVEMENTS, Ask
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.definitions import with_asides, with_definitions
from tieout.answering.formulas.line_features import OUTLOOK
from tieout.answering.formulas.named_plans import Namer
from tieout.answering.formulas.operands import completions
from tieout.answering.formulas.plan_periods import timings
from tieout.answering.formulas.plans import (
    Combined,
    Dated,
    Length,
    Noted,
    Number,
    Plan,
    Trend,
    Trended,
    either,
)
from tieout.answering.formulas.question_time import When
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import around, content, entries_in, has_arithmetic, without
from tieout.text.glossary import keywords
from tieout.text.period import DAY

Trends = tuple[tuple[float, Trend], ...]

_MOST_YEARS_DUE = 5
_LINK = cues.pattern(rf"{cues.ARITHMETIC.pattern}|(?<= )times(?= )")


def plan_for(ask: Ask, speller: Speller) -> Plan:
    keys = [entry.key for _, entry in entries_in(ask.subject, speller.catalog.glossary)]
    if "comparable_sales" in keys and ask.motion in MOVEMENTS and ask.measure != "points":
        # Comparable sales are a growth rate already.
        when = replace(ask.when, periods=ask.when.periods[:1], base=None)
        rival = ask.rival or ("0" if ask.is_test and not ask.when.base else "")
        ask = ask if ask.is_test and not rival else replace(ask, motion="", when=when, rival=rival)
    if across := _across_periods(ask, speller):
        return across
    if not ask.when.due:
        return _in_time(ask, speller)
    years = sorted(ask.when.due)
    report, is_range = speller.catalog.report, ask.when.is_range
    if report.period and ask.when.is_deadline and len(years) == 1 and cues.DUE.search(ask.literal):
        years, is_range = [report.calendar.fiscal_year(report.period.end + DAY), *years], True
    every = range(years[0], years[-1] + 1) if is_range else years
    words = without(ask.subject, cues.ADD_OR_TAKE, cues.CUMULATIVE) if years[1:] else ask.subject
    subject = " + ".join(f"{year} {words}" for year in every[:_MOST_YEARS_DUE])
    due = _in_time(replace(ask, subject=subject, when=When(), motion=""), speller)
    readings = [Noted(due, "year_in_label"), _in_time(ask, speller)]
    if len(every) > _MOST_YEARS_DUE or ask.motion in (*MOVEMENTS, "cagr", "average"):
        return readings[1]
    if cues.DUE.search(ask.literal):
        return either((1, readings[0]), (0.8, readings[1]))
    return either((1, readings[1]), (0.8 if OUTLOOK.search(ask.literal) else 0.3, readings[0]))


def _across_periods(ask: Ask, speller: Speller) -> Plan | None:
    """Each operand has a period of its own, as in a quarter's share of its year."""
    left, link, right = next(around(_LINK, ask.subject), (ask.subject, "", ""))
    is_ratio = ask.measure == "multiple" or bool(cues.RATIO.search(ask.subject))
    if not ask.when.sides or ask.rival or ask.motion not in ("", "compared", "sum"):
        return None
    if not (link or is_ratio) or link in ("+", "plus"):
        return None
    sides = [without(side, cues.RATIO) for side in (left, right)]
    first, second = (set(keywords(" ".join(content(side)))) for side in sides)
    if first <= second or second <= first:
        sides = [sides[first < second]] * 2
    elif not ask.when.compares:
        return None
    arithmetic = Arithmetic(Namer(ask, speller), depth=1)
    one, other = (
        Dated(arithmetic.plan(s), (p,)) for s, p in zip(sides, ask.when.sides, strict=True)
    )
    if cues.TAKE.fullmatch(link):
        one, other = (one, other) if ask.when.compares else (other, one)
        return Noted(Combined("subtract", one, other), "periods")
    return Noted(Combined("divide", one, other), "periods", "ratio" if is_ratio else "fraction")


def _in_time(ask: Ask, speller: Speller) -> Plan:
    namer, trends = Namer(ask, speller), _trends(ask)
    if ask.rival:
        computed = _compared(namer, trends[:1])
    else:
        computed = Trended(_quantity(namer), trends, ask.downward, ask.factor)
    periods = timings(ask.when, trends[0][1], speller.catalog.report, quarterly=ask.quarterly)
    dated = either(*((odds, Dated(computed, each)) for odds, each in periods))
    if trends[0][1] == "level" or ask.is_test or ask.rival:
        return dated
    printed = _printed_change(namer, trends[0][1])
    if _is_label(namer):
        is_restated = cues.RESTATED_GROWTH.search(ask.subject)
        return either((1, printed), (0.5 if is_restated else 0.8, dated))
    is_usual = ask.when.step != 3 and not ask.when.is_range and ask.motion in MOVEMENTS
    return either((1, dated), (0.8 if is_usual else 0.3, printed))


def _printed_change(namer: Namer, trend: Trend) -> Plan:
    """The report may print the answer itself: "comparable sales growth", "net change in cash"."""
    ask = namer.ask
    is_fraction = trend in ("growth", "cagr") or ask.measure == "points"
    words = without(ask.literal, cues.POINTS, cues.PERCENT, cues.MONEY)
    slot = namer.slot(words, unit="fraction" if is_fraction else None, is_whole=True)
    when = replace(ask.when, periods=ask.when.periods[:1], base=None)
    level = timings(when, "level", namer.speller.catalog.report, quarterly=False)[:2]
    dated = ((odds, Dated(replace(slot, is_change=True), each)) for odds, each in level)
    return Noted(either(*dated), "printed_change")


def _is_label(namer: Namer) -> bool:
    """Whether a row's own name holds the cue, as "change in fair value" does."""
    ask = namer.ask
    if cues.RESTATED_GROWTH.search(ask.subject):
        return True
    is_balance = len(content(ask.subject)) == 1 and ask.statement != "cash_flow"
    if ask.when.compares or ask.measure or is_balance:
        return False
    asked = set(keywords(" ".join(content(ask.literal))))
    return any(asked <= set(keywords(name)) for name in namer.speller.catalog.names)


def _trends(ask: Ask) -> Trends:
    match ask.motion, ask.measure:
        case _ if ask.is_test and not ask.rival:
            return ((1, "rise"),)
        case "", _:
            return ((1, "level"),)
        case "share_of_change" | "cagr" | "average" | "sum" | "max" | "min" as trend, _:
            return ((1, trend),)
        case _, "amount" | "points":
            return ((1, "change"),)
        case ("growth", _) | (_, "percent"):
            return ((1, "growth"),)
        case _, "multiple":
            return ((1, "multiple"),)
        case "moved", _:
            return (0.85, "change"), (0.3, "growth")
    return (0.85, "growth"), (0.3, "change")


def _compared(namer: Namer, trends: Trends) -> Plan:
    ask, arithmetic = namer.ask, Arithmetic(namer, depth=1)
    threshold = arithmetic.plan(ask.rival)
    if isinstance(threshold, Number):
        return _against_threshold(ask, arithmetic.plan(ask.subject), trends, threshold.value)
    if isinstance(arithmetic.plan(ask.subject), Number):
        return either()
    options = []
    for odds, left, right in completions(ask.subject, ask.rival, namer.glossary):
        first = Trended(replace(arithmetic, hints=ask.rival).plan(left), trends)
        second = Trended(replace(arithmetic, hints=ask.subject).plan(right), trends)
        options.append((odds, _contrasted(ask, first, second)))
    return either(*options)


def _against_threshold(ask: Ask, quantity: Plan, trends: Trends, threshold: float) -> Plan:
    """The threshold's unit says how a movement is measured: "by more than 5%", "by over $5m"."""
    if ask.measure == "points":
        threshold /= 10_000 if cues.BASIS_POINTS.search(ask.literal) else 100
    elif ask.motion in MOVEMENTS and threshold:
        trends = ((1, "growth" if cues.PERCENT.search(ask.rival) else "change"),)
    return _contrasted(ask, Trended(quantity, trends), Dated(Number(threshold), (None,)))


def _contrasted(ask: Ask, first: Plan, second: Plan) -> Plan:
    if ask.factor != 1:
        second = Combined("multiply", second, Dated(Number(ask.factor), (None,)))
    first, second = (second, first) if ask.downward else (first, second)
    quotient = Combined("divide", first, second, "alike")
    if ask.is_test:
        return Noted(Combined("greater", first, second, "alike"), "rivals")
    if ask.measure == "multiple":
        return Noted(quotient, "rivals", "ratio")
    if ask.measure == "percent" and not ask.motion:
        return Noted(Combined("subtract", quotient, Number(1)), "rivals", "fraction")
    return Noted(Combined("subtract", first, second, "alike"), "rivals")


def _quantity(namer: Namer) -> Plan:
    ask = namer.ask
    subject, namer = with_definitions(namer)
    if cues.ANNUALISED.search(subject):
        plain = Arithmetic(namer, depth=1).plan(without(subject, cues.ANNUALISED))
        yearly = Noted(Combined("multiply", plain, Length("per_year")), "annualised")
        return either((1, namer.slot(subject, is_whole=True)), (0.9, yearly))
    if cues.MIDPOINT.search(subject):
        low, high = (
            namer.slot(f"{end}_end {without(subject, cues.MIDPOINT)}") for end in ("low", "high")
        )
        middle = Combined("divide", Combined("add", low, high, "alike"), Number(2))
        return either((1, Noted(middle, "list")), (0.8, namer.slot(subject, is_whole=True)))
    if ask.measure != "percent" or ask.motion or SHARE in subject:
        return with_asides(subject, namer, ask.unit)
    return _as_percentage(subject, namer)


def _as_percentage(subject: str, namer: Namer) -> Plan:
    """An amount asked for "in percent" is a share: a cost's of revenue, a part's of its total."""
    printed = with_asides(subject, namer, "fraction")
    entries = [entry for _, entry in entries_in(subject, namer.glossary)]
    is_rate = any(entry.unit in ("fraction", "ratio") for entry in entries)
    if is_rate or has_arithmetic(subject) or cues.MARGIN.search(subject) or " to " in subject:
        return printed
    is_cost = bool(entries) and entries[-1].key != "revenue" and entries[-1].statement != "balance"
    share = Arithmetic(namer).plan(f"{subject} {SHARE} {'revenue' if is_cost else ''}")
    return either((1, share), (0.9, printed)) if entries else either((1, printed), (0.8, share))

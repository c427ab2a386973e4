"""Telling balances from flows by their labels, and dating the rows of a roll-forward."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from tieout.readers.tables.clock import Clock
from tieout.readers.tables.head_times import timing_of
from tieout.text.period import DAY, Period
from tieout.text.period_parser import heading_period

Nature = Literal["balance", "flow"]
Edge = Literal["opening", "closing", "dated"]

_OPENING = re.compile(r"\b(?:beginning|opening|start of)\b")
_CLOSING = re.compile(
    r"\b(?:ending|closing)(?: \w+)?? balances?|\bend of\b|\b(?:year|period|quarter).end\b"
    r"|^ending\b|, ending$"
)
_NO_EDGE = re.compile(
    r"included in|recognized (?:from|that)|^(?:net )?(?:change|increase|adjustment)"
)
_DATED_BALANCE = re.compile(r"\bbalances?\b|\b(?:at|as of)\b|outstanding|vested|exercisable")
_DUE = re.compile(r"thereafter|remainder of|remaining\b.{0,20}\d{4}|\d{4}.{0,3}remain|and beyond")
_TERM = re.compile(r"\b(?:due|matur\w+|expir\w+|issued|dated|on|through|to|effective|after)\b")
_MOVEMENT = re.compile(
    r"\b(?:changes? in|increase|decrease|additions?|(?<!in )purchases|proceeds"
    r"|(?:re)?payments? (?:of|for|on)"
    r"|paid|provided|used|(?<!of )cash flows?(?! hedg)|average|return on|obtained|provision for"
    r"|activit(?:y|ies)|amortization of"
    r"|(?:gains?|loss(?:es)?)\)? (?:on|from)|(?:impairment|sales?|issuance|repurchases?|cost) of)\b"
)
_BALANCE = re.compile(
    r"\b(?:assets?|liabilit(?:y|ies)|receivables?|payable|inventor(?:y|ies)|debt|goodwill|accrued"
    r"|prepaid|accumulated|deferred (?:revenues?|income$)|unearned|balances?|carrying|obligations?"
    r"|equivalents|(?:holders|owners)\W{0,2} equity|total equity|property|plant|retained|backlog"
    r"|outstanding"
    r"|unamortized|borrowings|notes|working capital|allowances?|reserves?|carryforwards?|fair value"
    r"|restricted cash|deposits|loans|securities|investments|maturit(?:y|ies)|employees"
    r"|headcount)\b"
)
_ALWAYS_FLOW = re.compile(
    r"\b(?:additions|deductions|charge.?offs|write.?offs|recoveries$|capital expenditures"
    r"|sales to customers|income(?: \(loss\))? before|method income|reclassified (?:from|into)"
    r"|(?:gains?|loss(?:es)?)\)? recognized|year.to.date|ytd"
    r"|efficiency ratio|return on average|net interest margin)\b"
    r"|^depreciation and amortization|^gains?\W{1,3}loss(?:es)?\) (?:on|related)"
)
_NO_FLOW = re.compile(
    r"cumulative|net of|balance|expected|accumulated|inception|to date\b(?<!year to date)"
)
_SHORT_TITLE = 80
_CARRIED = re.compile("accrued|prepaid|accumulated|deferred")
_FLOW = re.compile(
    r"\b(?:revenues?|sales|expenses?|costs?|income|earnings|profit|margin|charges|provision"
    r"|depreciation|amortization|compensation|dividends|ebitda|expenditures)\b"
)
_ALWAYS_BALANCE = re.compile(
    r"(?:total |identifiable |segment )+assets|total (?:\S+ )?(?:liabilities|equity|debt|loans"
    r"|deposits)"
    r"|(?:total |less:? )?(?:restricted cash|cash and (?:cash )?equivalents"
    r"|cash, cash equivalents,? and restricted cash)\b.*"
    r"|assets|(?:total )?long-lived assets|working capital|long-term debt"
    r"|(?:share|stock)holders\W{0,2} equity"
)


@lru_cache(maxsize=1 << 13)
def _nature(words: str) -> Nature | None:
    lower = words.lower()
    if _MOVEMENT.search(lower):
        return "flow"
    balance, flow = _BALANCE.search(lower), _FLOW.search(lower)
    if balance and flow and len(lower) > 60:
        return "balance" if balance.start() < flow.start() else "flow"
    if balance and flow and lower.endswith(("expense", "expenses", "cost", "costs", "income")):
        return "balance" if _CARRIED.search(lower) else "flow"
    return "balance" if balance else "flow" if flow else None


def nature_of(path: Sequence[str], title: str) -> Nature | None:
    """What the words agree on. Depreciation under "Deferred tax assets" is left open."""
    natures = {nature for words in path if (nature := _nature(words))}
    # A long title speaks of many things; only its naming a balance counts.
    if (general := _nature(title)) == "balance" or (general and len(title) < _SHORT_TITLE):
        natures.add(general)
    return natures.pop() if len(natures) == 1 else None


def settled(natures: dict[int, Nature | None]) -> dict[int, Nature | None]:
    """Rows take the nature of most of their table. One row's words do not make a flow."""
    counts = Counter(natures.values())
    flows, balances = counts["flow"], counts["balance"]
    if flows > 2 * balances and 2 * flows >= len(natures):
        return {index: nature or "flow" for index, nature in natures.items()}
    if balances > 2 * flows and 2 * balances >= len(natures):
        return dict.fromkeys(natures, "balance")
    return {index: "balance" if nature == "balance" else None for index, nature in natures.items()}


@lru_cache(maxsize=1 << 13)
def names_a_flow(words: str) -> bool:
    """Whether a row or column is a flow even in a table of balances: "Gross charge-offs"."""
    lower = words.lower()
    return _ALWAYS_FLOW.search(lower) is not None and not _NO_FLOW.search(lower)


def is_always_a_balance(path: Sequence[str]) -> bool:
    if len(path) == 1 and path[0].lower() == "cash":
        return True
    if not path or not _ALWAYS_BALANCE.fullmatch(path[-1].lower()):
        return False
    return not any(_MOVEMENT.search(words.lower()) for words in path)


@lru_cache(maxsize=1 << 13)
def edge_of(name: str) -> Edge | None:
    """Whether words name the balance at a period's opening, at its close, or on a day within it."""
    lower = name.lower()
    if len(lower) > 150:
        return None
    if _OPENING.search(lower) or _CLOSING.search(lower):
        return (
            None if _NO_EDGE.search(lower) else "opening" if _OPENING.search(lower) else "closing"
        )
    timing = timing_of(name)
    return "dated" if timing.has_day and not (timing.has_length or timing.has_year) else None


def balance_at(name: str, edge: Edge, period: Period, clock: Clock) -> Period:
    said, start = timing_of(name).mention, period.start
    if edge == "dated" and said and start and (said.month, said.day) == (start.month, start.day):
        return Period(None, start - DAY)
    if edge == "dated":
        return _eve(heading_period(name, clock.calendar, None, period) or period, clock)
    return Period(None, period.start - DAY if edge == "opening" and period.start else period.end)


def _eve(period: Period, clock: Clock) -> Period:
    """The balance on a month's first morning is the closing balance of the day before."""
    day = period.end
    return Period(None, day - DAY if day.day == 1 and clock.calendar.weekday is None else day)


def roll_forward(names: dict[int, str], clock: Clock) -> dict[int, Period]:
    """By row: balances on a stated day, and the span of the rows between two of them."""
    found: dict[int, Period] = {}
    last: Period | None = None
    between: list[int] = []
    for index, name in names.items():
        balance = _dated_balance(name, clock)
        if balance is None:
            between.append(index)
            continue
        if last and last.end < balance.end:
            found.update(dict.fromkeys(between, Period(last.end + DAY, balance.end)))
        elif between and not last and edge_of(names[between[0]]) in ("opening", "dated"):
            span = clock.calendar.year_to_date(balance.end)
            found.update(dict.fromkeys(between, span))
            found[between[0]] = balance_at("", "opening", span, clock)
        found[index], last, between = balance, balance, []
    return found


def movements(names: dict[int, str]) -> set[int]:
    """The rows between an opening balance and the next balance, where neither gives a year."""
    found: set[int] = set()
    between: list[int] | None = None
    for index, name in names.items():
        edge = edge_of(name)
        if edge is None:
            if between is not None:
                between.append(index)
            continue
        found.update(between or ())
        between = [] if edge == "opening" or (edge == "dated" and between is None) else None
    return found


def falls_due(words: str) -> bool:
    """Whether a row or column is one that only a maturity schedule has."""
    return _DUE.search(words.lower()) is not None


def date_range(name: str, clock: Clock) -> Period | None:
    """From "July 1 to July 31, 2024"."""
    timing = timing_of(name)
    if not (timing.mention and timing.mention.start):
        return None
    period = heading_period(name, clock.calendar, None, clock.period)
    return period if period and period.start else None


def _dated_balance(name: str, clock: Clock) -> Period | None:
    timing = timing_of(name)
    said = timing.mention
    if said is None or not said.has_year or len(name) > 120:
        return None
    if not (said.at_date or said.opening or (said.month and not timing.has_length)):
        return None
    ends_with_day = said.day and said.span[1] >= len(name) - 1 and not _TERM.search(name.lower())
    if not (ends_with_day or _DATED_BALANCE.search(name.lower()) or edge_of(name)):
        return None
    period = heading_period(name, clock.calendar, 0, clock.period)
    if period is None or period.start or clock.is_future(period):
        return None
    return _eve(period, clock)

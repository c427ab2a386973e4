"""What a table's number measures, and so which scale applies to it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tieout.readers.labels import Path
from tieout.readers.scales import ScaleNote, scale_note
from tieout.report.numbers import Number
from tieout.report.records import Unit

Kind = Literal[
    "amount",
    "per_share",
    "price",
    "shares",
    "count",
    "things",
    "percent",
    "points",
    "rate",
    "ratio",
    "days",
    "years",
]

_KINDS: tuple[tuple[Kind, str], ...] = (
    (
        "amount",
        r"^(?:\$|amount|value|cost|dollars?)$|\bamount$|\$ change|change \$|aggregate|dollar value"
        r"|intrinsic value$",
    ),
    ("points", r"\((?:in )?(?:bps|basis points)\)|\bin basis points|^bps\b"),
    ("percent", r"(?<![\d.])(?<!\d )%|(?<!\d )\bpercent(?:ages?)?\b(?!.of.completion)"),
    (
        "shares",
        r"shares? (?:\w+ ){0,3}(?:used|for)\b.*(?:per|eps|basic|dilut)"
        r"|^(?:weighted.)?average (?:\w+[ -]){0,5}(?:shares|units)|^denominator|dilutive",
    ),
    (
        "per_share",
        r"(?<!except )(?<!and )\bper[ -](?:(?:basic|diluted|common|ordinary|weighted|average"
        r"|equity|class \w|and|preferred) ){0,4}(?:share|unit|ads|option)\b|\beps\b"
        r"|(?:exercise|share|stock|average|closing|strike) price|(?:grant.date|average) fair value"
        r"|average grant|price paid",
    ),
    ("days", r"\(days\)|^work(?:ing )?days|\bin days\b|^(?:number of )?days\b|\bdso\b"),
    (
        "years",
        r"\((?:in )?(?:years|months)\)|\bin (?:years|months)\b"
        r"|\b(?:useful li(?:fe|ves)|contractual (?:term|life)|lease term|expected (?:term|life))",
    ),
    (
        "shares",
        r"^(?:number of )?(?:number|sars|shares|options|units|rsus|psus|warrants)$"
        r"|\bnumber of (?:\w+ ){0,3}(?:shares|options|units|rsus|warrants|awards)"
        r"|\bshares? (?:outstanding|count)|outstanding shares"
        r"|weighted.average (?:\S+ ){0,5}shares|\b(?:basic|diluted) (?:\w+ ){0,2}shares"
        r"|^(?:weighted |common |total )*shares(?:$|\W+(?:basic|diluted))|\(in shares\)|\(shares\)",
    ),
    (
        "count",
        r"\bnumber of\b|^no\. of|headcount|^quantity$"
        r"|^(?:total |active )*(?:clients|employees|stores"
        r"|branches)$|\b(?:store|employee) count|full.time equivalent",
    ),
    ("things", r"\b(?:employees|stores|restaurants|branches|locations|offices)$"),
    ("price", r"\bper (?!annum|year|cent|quarter)[a-z]"),
    ("ratio", r"\bratios?\b|\bturnover\b|\(times\)"),
    ("rate", r"\b(?:rates?|margin|yield|growth|volatility)$|^return on\b"),
)
_PATTERNS = tuple((kind, re.compile(pattern)) for kind, pattern in _KINDS)
_ANY_KIND = re.compile(
    r"[$%]|amount|value|cost|dollar|aggregate|bps|points|per|share|unit|denominator|eps|price"
    r"|grant|days|dso|years|months|li[fv]e|term|options|[rp]sus|warrants|dilut|number|sars"
    r"|quantity|no\.|count"
    r"|clients|employees|stores|restaurants|branches|locations|offices|equivalent|ratio|turnover"
    r"|times|rate|margin|yield|growth|volatility|return"
)
_SHARES_COLUMN = re.compile(r"\b(?:shares|units|options|rsus|psus|awards|warrants)\b")
_ASIDE = re.compile(
    r"\([^()]*(?:\d|except)[^()]*\)|,? except .*|\d (?:par value )?per (?:\w+ )?share"
)
_MOST_SHARES = 4e10
_MOST_MONEY = 1e14


@dataclass(frozen=True, slots=True)
class Clue:
    """What the words of a row or a column say about its numbers."""

    kind: Kind | None = None
    inherited: bool = False
    """Whether the kind comes from a parent heading, which may cover rows of several kinds."""
    note: ScaleNote | None = None


@dataclass(frozen=True, slots=True)
class Measure:
    scale: float
    unit: Unit | None
    source: str | None = None


_UNSCALED: dict[Kind, Measure] = {
    "per_share": Measure(1.0, "per_share"),
    "price": Measure(1.0, "money"),
    "count": Measure(1.0, "count"),
    "things": Measure(1.0, "count"),
    "percent": Measure(0.01, "fraction"),
    "rate": Measure(0.01, "fraction"),
    "points": Measure(0.0001, "fraction"),
    "ratio": Measure(1.0, "ratio"),
    "days": Measure(1.0, "days"),
    "years": Measure(1.0, None),
}


@lru_cache(maxsize=1 << 13)
def kind_of(words: str) -> Kind | None:
    lower = words.lower()
    if not _ANY_KIND.search(lower):
        return None
    lower = _ASIDE.sub("", lower[:300]).strip()
    return next((kind for kind, pattern in _PATTERNS if pattern.search(lower)), None)


@lru_cache(maxsize=1 << 13)
def row_clue(path: Path) -> Clue:
    note = next(filter(None, map(scale_note, reversed(path))), None)
    for depth, name in enumerate(reversed(path)):
        if kind := kind_of(name):
            return Clue(kind, depth > 0, note)
    return Clue(note=note)


@lru_cache(maxsize=1 << 12)
def column_clue(heads: tuple[str, ...]) -> Clue:
    note = next(filter(None, map(scale_note, reversed(heads))), None)
    # Heads are often wrapped word by word over several rows.
    kind = (kind_of(heads[-1]) or kind_of(" ".join(heads))) if heads else None
    if (
        kind is None
        and _SHARES_COLUMN.search(" ".join(heads).lower())
        and not (note and note.shares is None and "except" in note.source)
    ):
        return Clue("shares", True, note)
    return Clue(kind, False, note)


@dataclass(frozen=True, slots=True)
class Setting:
    """What holds for a table as a whole."""

    note: ScaleNote | None
    is_money: bool
    usual_decimals: int
    kind: Kind | None
    shares: Measure
    """How its share counts are scaled."""


def measure(
    number: Number, row: Clue, column: Clue, table: Setting, marked: Kind | None
) -> Measure:
    """`marked` is what a "$" or "%" at the top of the column says of the cells below it."""
    if number.scale is not None:
        unit = number.unit or (
            "money"
            if table.is_money and number.scale > 1 and row.kind not in ("shares", "count")
            else None
        )
        return Measure(number.scale, unit, number.scale_word)
    kind = _kind(number, row, column, table, marked)
    own = row.note or column.note
    note = own or table.note
    if kind == "shares":
        return share_measure(own, abs(number.number), True) if own else table.shares
    if kind == "count" and (counted := row.note or (column.kind == "count" and column.note)):
        return Measure(counted.shares or counted.amounts or 1.0, "count", counted.source)
    if kind in _UNSCALED:
        return _UNSCALED[kind]
    if own and own.amounts is None:
        if not number.currency and row.note:
            return share_measure(own, abs(number.number), True)
        note = table.note
    unit = "money" if table.is_money or number.currency or own else None
    if note is None or note.amounts is None or abs(number.number) * note.amounts > _MOST_MONEY:
        return Measure(1.0, unit)
    return Measure(note.amounts, unit, note.source)


def _kind(
    number: Number, row: Clue, column: Clue, table: Setting, marked: Kind | None
) -> Kind | None:
    for clue in sorted((column, row), key=lambda clue: (clue.inherited, clue.kind == "amount")):
        if clue.kind and _fits(clue, number, table, marked):
            if clue.kind == "amount":
                break
            return clue.kind
    if marked == "percent" and not number.currency:
        return marked
    scale = (table.note and table.note.amounts) or 1.0
    if number.decimals >= 2 and table.usual_decimals < 2 and 1 < scale < 1e9 and not row.note:
        # Amounts in thousands or millions are not printed to the cent.
        return "per_share" if number.currency or marked == "amount" else "ratio"
    if table.kind and _fits(Clue(table.kind, True), number, table, marked):
        return table.kind
    return None


def _fits(clue: Clue, number: Number, table: Setting, marked: Kind | None) -> bool:
    """Whether the number looks like what the words suggest."""
    size = abs(number.number)
    match clue.kind:
        case "amount":
            return True
        case "per_share" | "price":
            return number.decimals >= 2 or (
                not (clue.inherited and table.note) and (size < 1000 or not table.note)
            )
        case "shares":
            return not number.currency and not (
                clue.inherited and number.decimals == 2 and table.usual_decimals < 2
            )
        case "count":
            return not number.currency and not (clue.inherited and marked == "amount")
        case "things":
            return (
                not number.currency
                and marked != "amount"
                and not number.decimals
                and not table.note
            )
        case "rate":
            return not number.currency and size < 100 and 4 > number.decimals > table.usual_decimals
        case "ratio":
            return (
                not number.currency and size < 100 and number.decimals > 0 and marked != "percent"
            )
        case _:
            return not number.currency and size < 1000


def share_measure(note: ScaleNote | None, largest: float, is_all_shares: bool) -> Measure:
    """A note that speaks only of money may or may not cover share counts; their size decides.

    `is_all_shares` says that the counts are the company's whole stock, and not some awards.
    """
    scale = note and (note.shares or note.amounts)
    if not note or not scale or largest * scale > _MOST_SHARES:
        return Measure(1.0, "count")
    if (
        note.shares is None
        and note.currency
        and scale < 1e6
        and not (is_all_shares and largest < 1e6)
    ):
        return Measure(1.0, "count")
    return Measure(scale, "count", note.source)

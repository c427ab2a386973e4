"""What the words of a row or column say that its numbers are."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tieout.readers.tables.scale_notes import ScaleNote, is_only_a_note, scale_note

Kind = Literal[
    "amount", "per_share", "price", "shares", "count", "percent", "points", "rate", "ratio", "days",
    "years",
]  # fmt: skip

_THINGS = (
    r"(?:employees|associates|clients|stores|restaurants|branches|locations|offices|homes|lots"
    r"|communities|vehicles|deliveries|shipments|subscribers|people|rooms|wells|rigs)"
)
# The first that matches wins. Each pattern is tried only where one of its words occurs.
_KINDS: tuple[tuple[Kind, str, str], ...] = (
    ("amount", "$ amount value cost dollar aggregate",
     r"^(?:\$|amount|value|cost|dollars?)$|\bamount$|\$ change|change \$|aggregate|dollar value"
     r"|intrinsic value$|\bpar value.*\d (?:\w+ )?shares"),
    ("points", "bps basis", r"\((?:in )?(?:bps|basis points)\)|\bin basis points|^bps\b"),
    ("percent", "% percent ratio",
     r"(?<![\d.])(?<!\d )%|(?<!\d )\bpercent(?:ages?)?\b(?!.of.completion)"
     r"|\b(?:combined|loss|expense|efficiency|operating|payout) ratios?\b"),
    ("shares", "share unit denominator dilutive excluded",
     r"shares? (?:\w+ ){0,4}(?:used|for)\b.*(?:per|eps|basic|dilut)"
     r"|excluded from .*(?:eps|per share)"
     r"|^(?:weighted.)?average (?!grant)(?:\w+[ -]){0,5}(?:shares|units)|^denominator|dilutive"),
    ("per_share", "per eps price average grant",
     r"(?<!except )(?<!and )\bper[ -](?:(?:basic|diluted|common|ordinary|weighted|average|equity"
     r"|class \w|and|preferred) ){0,4}(?:share|unit|ads|option)\b|\beps\b|average grant|price paid"
     r"|(?:exercise|share|stock|average|closing|strike) price|(?:grant.date|average) fair value"),
    ("days", "days dso",
     r"\(days\)|\bin days\b|^(?:number of )?days\b(?! past)|^[a-z ]*days$|\bdso\b"),
    ("years", "years months lif liv term",
     r"\((?:in )?(?:years|months)\)|\bin (?:years|months)\b"
     r"|\b(?:useful li(?:fe|ves)|contractual (?:term|life)|lease term|expected (?:term|life))"),
    ("count", "(in", r"\(in units\)"),
    ("shares", "number share option unit rsus psus sars warrants",
     r"^(?:number|sars|options|units|rsus|psus|warrants)$|\((?:in )?shares\)"
     r"|\bnumber (?:granted|outstanding)"
     r"|\bnumber of (?:\w+ ){0,3}(?:shares|options|units|rsus|warrants|awards)"
     r"|\bshares? (?:outstanding|count|authorized)|outstanding shares"
     r"|weighted.average (?:\S+ ){0,5}shares"
     r"|\b(?:basic|diluted) (?:\w+ ){0,2}shares"
     r"|^(?:weighted |common |total )*shares(?:$|\W+(?:basic|diluted))"),
    ("price", "per rate arp",
     r"\bper (?!annum|year|cent|quarter)[a-z]|\bday ?rates?\b|\barp[au]$"),
    ("count", "number no. count quantity equivalent staff workforce",
     r"\bnumber of\b|^no\. of|headcount|^quantity$|\b(?:store|employee) count"
     r"|full.time equivalent|\b(?:staff|workforce) (?:at|as of)\b"),
    ("ratio", "ratio turn times multiple", r"\bratios?\b|\bturn(?:over|s)\b|\(times\)|multiple$"),
    ("rate", "rate margin yield growth volatility return spread",
     r"\b(?:rate|(?:tax|borrowing) rates|margin|yield|growth|volatility|return|spreads?)"
     r"(?: ?\([^()]*\))?$|^(?:return|yields?) on\b|\bspreads? on\b"),
)  # fmt: skip
_PATTERNS = tuple((kind, words.split(), re.compile(pattern)) for kind, words, pattern in _KINDS)
_COUNTED = re.compile(rf"^(?:\w+ ){{0,2}}{_THINGS}\b|\b{_THINGS}$")
_MONEY = re.compile(
    r"\$|sales|revenue|expens|cost|income|profit|earnings|margin|value|amount|asset|liabilit|cash"
    r"|receiv|pay|purchase|proceeds|acqui|invest|inventor|propert|equipment|leas|loan|due|impair"
    r"|charge|depreci|expenditure|issued|fund|held|construction|deposit|gain|loss"
)
_AMOUNT = re.compile(
    r"\b(?:sales|revenues?|expenses?|costs?|income|profits?|earnings|assets?|liabilit|cash|gains?"
    r"|loss|receivable|payable|tax|debt|goodwill|inventor|amorti|depreci|charges?|fair value"
    r"|ebitda|borrowing|equity(?! comp)|obligation)"
)
_MEASURED = re.compile(
    r"\b(?:volumes?|gallons|tons?|tonnes|barrels|miles|square f|[km]wh|mcf|number of|units sold)"
)
_NO_AMOUNT = re.compile(
    r"\b(?:statements?|disclosures?|agreement|officer|president|exhibit|rates?|per|percent\w*)\b"
)
_SHARES_COLUMN = re.compile(r"\b(?:shares|units|options|rsus|psus|awards|warrants)\b")
_ASIDE = re.compile(
    r"\([^()]*(?:\d|except)[^()]*\)|,? except .*|\d (?:par value )?per (?:\w+ )?share"
)
_LONGEST = 300


class Clue(NamedTuple):
    kind: Kind | None = None
    inherited: bool = False
    """Whether the kind comes from a heading or a loose word, and so may cover other numbers."""
    note: ScaleNote | None = None
    names_things: bool = False
    """Whether the words name things that are counted, such as stores, and no amount of money."""
    words: str = ""


@lru_cache(maxsize=1 << 13)
def kind_of(words: str) -> Kind | None:
    lower = words[:_LONGEST].lower()
    if "(" in lower or "except" in lower or "per " in lower:
        lower = _ASIDE.sub("", lower).strip()
    has = lower.__contains__
    for kind, hints, pattern in _PATTERNS:
        if any(map(has, hints)) and pattern.search(lower):
            return kind
    return None


@lru_cache(maxsize=1 << 13)
def row_clue(path: tuple[str, ...]) -> Clue:
    note = next(filter(None, map(scale_note, reversed(path))), None)
    words = " > ".join(name[:_LONGEST] for name in path).lower()
    for depth, name in enumerate(reversed(path)):
        if kind := kind_of(name):
            return Clue(kind, depth > 0, note, words=words)
    return Clue(None, False, note, _names_things(path, words), words)


@lru_cache(maxsize=1 << 12)
def column_clue(heads: tuple[str, ...]) -> Clue:
    note = next(filter(None, map(scale_note, reversed(heads))), None)
    # Heads are often wrapped word by word over several rows.
    words = " ".join(head[:_LONGEST] for head in heads).lower()
    kind = (kind_of(heads[-1]) or kind_of(words)) if heads else None
    if kind is None and _SHARES_COLUMN.search(_ASIDE.sub("", words)):
        return Clue("shares", True, note, words=words)
    names = tuple(head for head in heads if not is_only_a_note(head))
    counts = kind is None and _names_things(names[-1:], " ".join(names).lower())
    return Clue(kind, False, note, counts, words)


def _names_things(names: tuple[str, ...], words: str) -> bool:
    return any(_COUNTED.search(name.lower()) for name in names) and not _MONEY.search(words)


def names_an_amount(words: str) -> bool:
    """Stricter than `speaks_of_money`: these words hardly ever name anything else."""
    return bool(_AMOUNT.search(words)) and not (_MEASURED.search(words) or _NO_AMOUNT.search(words))


def speaks_of_money(text: str) -> bool:
    return _MONEY.search(text.lower()) is not None

"""What the words of a row or column say that its numbers are."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from tieout.readers.tables.counted_things import COUNTED, DEALS_COUNTED, MAY_BE_COUNTED, MEASURED_IN
from tieout.readers.tables.currency_marks import Subunit, head_sign, label_sign, subunit_in
from tieout.readers.tables.scale_notes import ScaleNote, is_only_a_note, scale_note
from tieout.text.number_words import SCALE_LETTERS

Kind = Literal[
    "amount", "per_share", "price", "shares", "count", "percent", "points", "rate", "ratio", "days",
    "years", "exchange", "average",
]  # fmt: skip

# The first that matches wins. Each pattern is tried only where one of its words occurs.
_KINDS: tuple[tuple[Kind, str, str], ...] = (
    ("amount", "$ amount value cost dollar aggregate share authori run burn",
     r"^(?:\$|amount|value|cost|dollars?)$|\bamount$|\$ change|change \$|aggregate|dollar value"
     r"|intrinsic value$|\bpar value.*\d (?:\w+ )?shares|\b(?:run|burn).rate$"
     r"|(?:paid.in capital|^treasury (?:stock|shares)|preferred stock)\W.*\d (?:\w+ ){0,3}shares"
     r"|^(?:class \w )?(?:common|preferred|ordinary) (?:stock|shares).*(?:authori[sz]ed.*\d"
     r"|\d.*shares (?:issued|outstanding|authori))"),
    ("exchange", "exchange fx /",
     r"^(?!.*(?:effect|change[sd]? in|changes|difference|gain|loss|impact|adjust|contract|swap))"
     r".*(?:\b(?:exchange|fx) rates?\b|rates? of exchange|^(?:usd|eur|gbp) ?/ ?[a-z]{3}\b)"),
    ("points", "bps basis",
     r"\((?:in )?(?:bps|basis points)\)|\bin basis points|basis point change|^bps\b"),
    ("percent", "% percent pct ratio capital",
     r"(?<![\d.])(?<!\d )%|(?<!\d )\b(?:percent(?:ages?)?|pct)\b(?!.of.completion)"
     r"|\b(?:combined|loss|expense|efficiency|operating|payout|cost|care|cost.(?:to.)?income)"
     r" ratios?\b"
     r"|^(?:equity|solvency|(?:cet ?1|tier 1|total) capital) ratio"
     r"|\bcapital \(?to (?:total )?(?:risk.weighted|(?:adjusted )?average) assets$"),
    ("shares", "share unit denominator dilutive excluded",
     r"shares? (?:\w+ ){0,4}(?:used|for)\b.*(?:per|eps|basic|dilut)"
     r"|excluded from .*(?:eps|per share)"
     r"|^(?:weighted.)?average (?!grant)(?:\w+[ -]){0,5}(?:shares|units)|^denominator"
     r"|^number of (?:\w+ ){0,2}shares"
     r"|(?<!attributable to )dilutive"),
    ("per_share", "per ps p.s share price average grant /",
     r"(?<!except )(?<!and )\bper[ -](?:(?:basic|diluted|common|ordinary|weighted|average|equity"
     r"|class \w|and|preferred|american|depositary|fully|outstanding|registered|bearer) )"
     r"{0,4}"
     r"(?:[ab] )?(?:share|stock|unit|ad[sr]|option|security)\b"
     r"|\b(?:[cehr]?e|d|t?bv|nav|f?cf|a?ffo)ps\b|\b[ed]\.p\.s\b|^[a-z ()]+ a share$"
     r"|/ ?(?:share|sh)\b|average grant|price paid"
     r"|(?:exercise|share|stock|average|closing|strike|issue|offer) price"
     r"|(?:grant.date|average) fair value"),
    ("days", "days dso",
     r"\(days\)|\bin days\b|^(?:number of )?days\b(?! past)|^[a-z ]*days$|\bdso\b"),
    ("years", "years months lif liv term age score nps index rating rank tenure",
     r"\((?:in )?(?:years|months)\)|\bin (?:years|months)\b"
     r"|\b(?:useful li(?:fe|ves)|contractual (?:term|life)|lease term|expected (?:term|life))"
     r"|^(?:\w+ )?(?:average|median) (?:\w+ )?(?:age|tenure)\b|^(?:[a-z-]+ ){1,3}(?:score|ranking)$"
     r"|^e?nps$|(?:satisfaction|engagement|safety) (?:index|rating)$"),
    ("count", "(in", r"\(in units\)"),
    ("shares", "number share option unit rsus psus sars warrants outstanding granted",
     r"^(?:number|sars|options|units|rsus|psus|warrants)$|\((?:in )?shares\)"
     r"|\bnumber (?:granted|outstanding)"
     r"|\bnumber of (?:\w+ ){0,3}(?:shares|options|units|rsus|warrants|awards)"
     r"|\bshares? (?:outstanding|count|authorized)|outstanding shares"
     r"|weighted.average (?:\S+ ){0,5}shares"
     r"|\b(?:basic|diluted|incremental|potential) (?:\w+ ){0,2}shares|share equivalents?\b"
     r"|(?:common|weighted.*) stock outstanding|^shares (?:at|in issue)"
     r"|^shares of (?:\w+ ){0,3}stock (?:re)?(?:purchased|issued)"
     r"|^(?:stock )?(?:options|units|awards) granted$"
     r"|^(?:weighted |common |total )*shares(?:$|\W+(?:basic|diluted))"),
    ("average", "average median mean per",
     r"^(?:average|median|mean) (?:\w+ ){0,2}(?:salary|wage|pay|compensation|remuneration"
     r"|(?:loan|deal|account|contract) (?:size|value)|(?:selling|sales|home) price)$"
     r"|(?:sales|revenues?|income|profit|costs?|expenses?|assets|deposits) per (?:average )?"
     r"(?:employee|fte|store|restaurant|branch)"),
    ("price", "per rate arp average revpar",
     r"\bper (?!annum|year|cent|quarter)[a-z]|\barp[aup]+\b|\brevpar\b"
     r"|\b(?:day|daily|hourly|room|charter|billing) ?rates?\b"
     r"|^average (?:ticket|check|fare|basket|(?:order|transaction) (?:value|size))"),
    ("count", "number no. count quantity equivalent staff workforce",
     r"\bnumber of\b|^no\. of|headcount|^quantity$|\b(?:store|employee) count"
     r"|^(?!.*(?:share|inventory|stock|cash))[a-z -]+ count$"
     r"|^(?:(?:total|average|full.time|part.time|permanent) )+(?:staff|workforce)$|^workforce$"
     r"|full.time equivalent|\b(?:staff|workforce) (?:at|as of)\b"),
    ("ratio", "ratio turn times multiple (x) cover ebitda leverage p/ to",
     r"\bratios?\b|\bturns\b|(?:inventory|stock|asset|receivables?|payables?|capital) turnover"
     r"|\((?:times|x)\)|, (?:times|x)$|multiples?$"
     r"|\b(?:interest|dividend) cover(?:age)?$|^p/(?:e|bv?|s)$"
     r"|^(?:net |financial (?:statement )?)?leverage$"
     r"|^(?:(?:net |total )?debt|price|book)[ -]to[ -](?:equity|earnings|book|sales|bill)$"
     r"|(?:debt|ev) ?(?:/|to) ?(?:\w+ ){0,2}ebitda$"),
    ("rate", "rate margin yield growth volatil return spread ro occup factor churn gearing utili"
     " share payout turnover comparable same",
     r"\b(?:rate|(?:tax|borrowing) rates|margin|yield|growth|volatility|return|spreads?)"
     r"(?: ?\([^()]*\))?$|\b(?:ro[aei]|ro[ict]c?e?|occupancy|load factor|churn)$"
     r"|^(?:net )?gearing$|^(?:capacity|fleet) utili[sz]ation$"
     r"|^(?:market share|(?:dividend )?payout|(?:employee|staff) turnover)$"
     r"|^(?:comparable|same.store) (?:\w+ )?sales (?:increase|decrease|change)$"
     r"|^(?:return|yields?) on\b|\bspreads? on\b"),
)  # fmt: skip
_PATTERNS = tuple((kind, words.split(), re.compile(pattern)) for kind, words, pattern in _KINDS)
_NO_PRICE = re.compile(
    r"numerator|\bused(?: (?:in|to|for|as|when)\b|\b(?! [a-z]))|calculat|comput|determin|purpose"
    r"|[$€£¥]\s?\.?\d|\d\s?(?:p\b|c\b|cents|pence)"
    r"|\bfor (?!the (?:year|period)).*(?:per\b|eps)|(?:fair|intrinsic) value(?!.*per\b)"
    r"|^(?:total|aggregate) (?!.*per\b)|average grant(?!.*per\b)"
    r"|\bbased on|(?:change|excess) (?:in|of).*price"
)
_PER_THING = re.compile(
    r"\bper (?:\w+[ -]){0,3}(?:ton|tonne|ounce|oz|barrel|bbl|boe|mcfe?|gallon"
    r"|lit(?:er|re)|pound|lb|kg"
    r"|vehicle|car|carload|home|room|night|ticket|subscriber|customer|user|member|passenger|order"
    r"|transaction|account|mile|[km]wh|f(?:oo|ee)?t|met(?:er|re)|day|hour|shipment|load|case|visit)\b"
    r"|\barp|revpar|(?:day|daily|hourly|room|charter|billing) ?rates?\b|^average"
)
_WHICH_SHARE = re.compile(
    r"(?:\W*\b(?:basic|(?:fully )?diluted|and|from|total|(?:dis)?continu(?:ing|ed)|operations?"
    r"|class [a-c]|common|ordinary|stock|shares?|adjusted|reported|underlying|statutory|non|gaap"
    r"|interim|final|special|declared|paid|high|low|assuming|dilution|before|after|pence|cents|p)\b)+\W*"
)
_PLAINLY_A_RATE = re.compile(
    r"^(?!.*\b(?:at|of|in|effect|change|impact|from)\b)(?:[\w-]+ ){0,3}"
    r"(?:(?:tax|discount|growth|churn|retention|occupancy|vacancy|utili[sz]ation|attrition"
    r"|turnover|inflation|cancellation|renewal|default|delinquency|absorption|win|take) rate"
    r"|(?<!business )growth|load factor|occupancy|gearing|utili[sz]ation|ro[aei]|ro[ict]c?e?)$"
    r"|^return on (?:\w+ ){0,3}(?:equity|capital|employed|sales|investment)$|^return on assets$"
)
_SHORT_SCALE = re.compile(r"\(([mk])\)$", re.IGNORECASE)
_SCALED_UNIT = re.compile(
    r"\((?:in )?(?:(k[dw]?m?t|koz|mbbls?|mboe)|m[dwm]mt|mmt|moz|mmbbls?|mmboe)\)$", re.IGNORECASE
)
_MONEY = re.compile(
    r"\$|sales|revenue|expens|cost|income|profit|earnings|margin|value|amount|asset|liabilit|cash"
    r"|receiv|pay(?!ing)|purchase|proceeds|acqui|invest|inventor|propert|equipment|leas|loan|due|impair"
    r"|charge|depreci|expenditure|issued|fund|held|construction|deposit|gain|loss"
)
_OWED_OR_PAID = re.compile(
    r"\bfees?\b|price|\btax|debt|\bowed|advance|salar|wage|compensation|benefit|allowance"
    r"|provision|accru|deferred|credit|equity|capital|contribution|distribution|spend|bookings"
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
    r"\([^()]*(?:\d|except)[^()]*\)|,? except .*"
    r"|\d(?:p|c|¢| cents| pence)? (?:par value )?per (?:\w+ ){0,2}share"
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
    is_plain: bool = False
    """Whether the words leave no doubt of the kind, whatever the digits look like."""
    sign: str | None = None
    """The currency that they name, as printed."""
    subunit: Subunit | None = None


@lru_cache(maxsize=1 << 13)
def kind_of(words: str) -> Kind | None:
    lower = words[:_LONGEST].lower()
    if "(" in lower or "except" in lower or "per " in lower:
        lower = _ASIDE.sub("", lower).strip()
    has = lower.__contains__
    kinds = (k for k, hints, form in _PATTERNS if any(map(has, hints)) and form.search(lower))
    kind = next(kinds, None)
    return "count" if kind in (None, "price", "days") and _counts(lower) else kind


def _counts(lower: str) -> bool:
    """ "Miles per day" and "Shipments (tons)" do, and "Revenue per mile" does not."""
    measured, _, per = lower.partition(" per ")
    if ("(" in lower or "," in lower or " in " in lower) and MEASURED_IN.search(lower):
        return not (per and speaks_of_money(measured)) and not subunit_in(lower)
    if DEALS_COUNTED.search(lower):
        return True
    things = COUNTED.search(measured) or (per and MAY_BE_COUNTED.search(measured))
    return bool(things) and not (is_about_money(lower) or subunit_in(lower) or label_sign(lower))


@lru_cache(maxsize=1 << 13)
def row_clue(path: tuple[str, ...]) -> Clue:
    names = path[::-1]
    note = next(filter(None, map(scale_note, names)), None)
    words = " > ".join(name[:_LONGEST] for name in path).lower()
    depth, kind = next(((n, k) for n, name in enumerate(names) if (k := kind_of(name))), (0, None))
    if kind == "rate" and "exchange" in map(kind_of, names):
        kind = "exchange"
    # Under "Revenue per ton", a yield or a margin is money too.
    if kind == "rate" and depth == 0 and _is_a_price_of_things(names):
        depth, kind = 1, "price"
    if kind in ("count", "shares") or (kind is None and _names_things(path, words)):
        note = note or next(filter(None, map(_short_scale, names)), None)
    sign, subunit = _marks(names, label_sign)
    if subunit and kind is None:
        depth, kind = int(not subunit_in(names[0])), "price"
    is_plain = kind is not None and _is_plain(kind, names[depth], names[:depth])
    counts = kind is None and _names_things(path, words)
    return Clue(kind, depth > 0, note, counts, words, is_plain, sign, subunit)


@lru_cache(maxsize=1 << 12)
def column_clue(heads: tuple[str, ...]) -> Clue:
    note = next(filter(None, map(scale_note, reversed(heads))), None)
    # Heads are often wrapped word by word over several rows.
    words = " ".join(head[:_LONGEST] for head in heads).lower()
    own = kind_of(heads[-1]) if heads else None
    kind = own or kind_of(words)
    sign, subunit = _marks(heads[::-1], head_sign)
    if subunit and kind in (None, "per_share"):
        return Clue("per_share", words=words, is_plain=True, subunit=subunit)
    if kind is None and _SHARES_COLUMN.search(_ASIDE.sub("", words)):
        return Clue("shares", True, note, words=words)
    names = tuple(head for head in heads if not is_only_a_note(head))
    counts = kind is None and _names_things(names[-1:], " ".join(names).lower())
    is_plain = own is not None and _is_plain(own, heads[-1], ())
    return Clue(kind, False, note, counts, words, is_plain, sign, subunit)


def _marks(
    names: tuple[str, ...], sign_of: Callable[[str], str | None]
) -> tuple[str | None, Subunit | None]:
    """The currency or the hundredth of one that the nearest of the names gives."""
    for name in names:
        note = scale_note(name)
        if not note and (subunit := subunit_in(name)):
            return None, subunit
        if sign := (note and note.sign) or sign_of(name):
            return sign, None
    return None, None


def _is_plain(kind: Kind, name: str, below: tuple[str, ...]) -> bool:
    """`name` gave the kind, and `below` are the names under it, down to the row's own."""
    lower = name[:_LONGEST].lower()
    if scale_note(name) or not all(_WHICH_SHARE.fullmatch(each[:80].lower()) for each in below):
        return False
    if kind == "rate":
        return not below and _PLAINLY_A_RATE.search(lower) is not None
    if kind == "price" and not (_PER_THING.search(lower) or subunit_in(lower)):
        return False
    return kind in ("per_share", "price") and not _NO_PRICE.search(lower)


def _is_a_price_of_things(names: tuple[str, ...]) -> bool:
    own, *above = (name[:_LONGEST].lower() for name in names[:2])
    is_headed = any(" per " in name and kind_of(name) == "price" for name in above)
    return is_headed and own.endswith(("yield", "margin", "spread"))


def _short_scale(name: str) -> ScaleNote | None:
    """Only after the name of a count is "(m)" a scale, and no mark of a footnote."""
    if unit := _SCALED_UNIT.search(name):
        # In tons or barrels, so that an amount over it is a price.
        return ScaleNote(1e3 if unit[1] else 1e6, None, None, unit[0])
    match = _SHORT_SCALE.search(name)
    return ScaleNote(SCALE_LETTERS[match[1].lower()], None, None, match[0]) if match else None


def _names_things(names: tuple[str, ...], words: str) -> bool:
    named = (MAY_BE_COUNTED.search(name.lower().partition(" (")[0]) for name in names)
    return any(named) and not is_about_money(words)


@lru_cache(maxsize=1 << 13)
def is_about_money(lower: str) -> bool:
    """Looser than `speaks_of_money`: "Fees" and "Benefits" count too."""
    return bool(_MONEY.search(lower) or _OWED_OR_PAID.search(lower))


@lru_cache(maxsize=1 << 13)
def names_an_amount(words: str) -> bool:
    """Stricter than `speaks_of_money`: these words hardly ever name anything else."""
    return bool(_AMOUNT.search(words)) and not (_MEASURED.search(words) or _NO_AMOUNT.search(words))


@lru_cache(maxsize=1 << 13)
def speaks_of_money(text: str) -> bool:
    return _MONEY.search(text.lower()) is not None

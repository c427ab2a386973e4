"""The phrases that tell what kind of calculation a question asks for.

All but the first few are matched on tidied text: single spaces, no hyphens, no periods of time,
and the glossary's phrases joined by underscores so that no cue is found inside one.
"""

import re


def _any(words: str) -> re.Pattern[str]:
    """Whole words or symbols. Alternatives may run over several lines."""
    joined = re.sub(r"\n *", "", words.strip())
    return re.compile(rf"(?<!\S)(?:{joined})(?!\S)", re.I)


# Matched on the question as typed.
CLOSING_BALANCES = re.compile(
    r"(?:(?<=\bon )|(?<=using )|(?<=\buse )|(?<=with )|(?<=over )|(?<=\bby )|(?<=/ )|(?<=[(/])|(?<=[,:] )|(?<=\bto ))"
    r"(?:the )?(?:(?:fiscal )?(?:year|period|quarter)[- ]end(?:ing)?|end[- ]of[- ](?:year|period|quarter)"
    r"|ending|closing)(?= (?!of\b|\d|in\b|and\b|vs)[a-z])",
    re.I,
)
DAY_COUNT = re.compile(
    r"\b(?:an? )?(9[0-2]|18[0-4]|27[0-4]|36[0-6])[- ]days?(?: (?:year|quarter|basis))?", re.I
)
YEARS = re.compile(
    r"(?<!last )(?<!past )\b(\d{1,2}|two|three|four|five|ten)[- ]?(?:years?|yrs?|y)\b(?! (?:ago|earlier|before|prior|end))",
    re.I,
)
COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
STATEMENTS = {
    "income": re.compile(
        r"\b(?:income statement|p&l|statements? of (?:operations|income|earnings))", re.I
    ),
    "balance": re.compile(r"\b(?:balance[- ]sheets?(?! size)|b/s)\b", re.I),
    "cash_flow": re.compile(
        r"\b(?:(?:cash[- ]?flow|cf) (?:statement|stmt)|statements? of cash flows?)", re.I
    ),
}
AGAINST = re.compile(
    r"\b(?:vs\.?|v\.?|versus|than|from|against|since|compared? (?:to|with)|relative to|on|over|above"
    r"|below|ahead of|behind|beat|exceed|top)\s+(?:(?:in|at|the|it was|they were|its)\s+)*$",
    re.I,
)
PREPOSITION = re.compile(
    r"(?:\b(?:in|for|at|on|over|during|from|to|through|between|and|since|across|vs\.?|v|versus"
    r"|against|compared|with|relative)\s+(?:the\s+)?)*$",
    re.I,
)
ABBREVIATION = re.compile(
    r"\b(vs|v|incl|excl|adj|avg|inc|approx|dil|op|ex|intl|corp|co|rev|exp)\.", re.I
)
DUE = re.compile(
    r"\b(?:due|matur\w*|payments?|payable|repay\w*|remainder|rest of|amortization|notes?|bonds?)\b",
    re.I,
)

# The kind of question.
YES_OR_NO = re.compile(
    r"(?:^(?:(?:and|so|ok|but|,) )*|[,:] (?!and))(?:is|are|was|were|did|does|has|have|had|will|do)"
    r" (?!you\b|(?<=do )(?:it|that|this|the same|me|we know)\b|\W*$)"
    r"|\byes (?:or |/ )?no\b|\by / n\b|\btrue (?:or|/) false\b|\b(?:whether|check if|confirm)\b",
    re.I,
)
ASKS = _any("""what|whats|how|which|calculate|compute|give|tell|show|find|need|want|like to know
    |work out|derive|get me|pull|provide|state|express|please|kindly""")
CAGR = _any("""cagr|compound(?:ed)?(?: (?:annual|annually|average|yearly|growth|rate))*
    |annuali[sz]ed (?:growth|rate)(?: rate)?|geometric\\w*""")
MEAN = _any("average[ds]?|avg|mean")
QUARTERLY = _any("quarterly|(?:per|each|a) quarter")
CUMULATIVE = _any(
    "cumulative(?:ly)?|sum(?:med)?|add(?:ed|ing)? up|add|combined?|together|aggregate"
)
HIGHEST = _any("highest|peak|max|maximum|best")
LOWEST = _any("lowest|trough|min|minimum|worst")
ANNUALISED = _any("annuali[sz]ed?|run rate")
POINTS = _any("(?:(?:percentage|percent|pct|%|basis) )?(?:points?|pts?)|pps?|ppts?|bps?")
PERCENT = _any(
    "%|percent(?:age)?|per cent|pct|how (?:fast|quickly|rapidly)|(?:at )?what (?:rate|pace)"
)
MONEY = _any("\\$|€|£|dollars?|usd|euros?|absolute|what amount|how many|cents")
MULTIPLE = _any("how many times|(?:as an? )?multiple|in times|x")
GROWTH = _any("growth(?: rate)?|grow|grows|grew|grown|growing|faster|slower")
CHANGE = _any("""(?:net |rate of )?(?:change[ds]?|chg|increase[ds]?|decrease[ds]?)|rise|rose|risen|fall(?! due)
    |fell|fallen|drop(?:ped)?|decline[ds]?|(?<!make )(?<!made )(?<!makes )(?<!ate )(?<!eat )(?<!tied )(?<!add )(?<!paid )
    (?<!adding )(?<!pull )(?<!look )(?<!took )(?<!take )(?<!eaten )(?<!set )(?<!end )up|(?<!break )down
    |move[ds]?|movement|swing|swung|delta|difference|diff|differ|variance|added|gained|build|improve[ds]?
    |improvement|worsen(?:ed)?|deteriorate[ds]?|expand(?:ed)?|expansion|contracted|contraction|compress(?:ed|ion)?
    |shrink|shrank|shrunk|jump(?:ed)?|climb(?:ed)?|slip(?:ped)?|widen(?:ed)?|narrow(?:ed)?|uplift|shift(?:ed)?
    |reduction|reduced?|drawdown|incremental|extra|net adds""")
_UP = "more|higher|bigger|larger|greater|better|faster|stronger|longer"
_DOWN = "less|lower|smaller|fewer|worse|slower|weaker|shorter"
COMPARATIVE = _any(f"{_UP}|{_DOWN}")
DOWNWARD = _any(f"""{_DOWN}|below|under|behind|trail(?:ed)?|lag(?:ged)?|short|down|fall|fell|fallen|drop(?:ped)?
    |decline[ds]?|decrease[ds]?|shrink|shrank|shrunk|contract(?:ed)?|narrow(?:ed)?|worsen(?:ed)?|negative
    |deteriorate[ds]?|compress(?:ed)?|slip(?:ped)?|cut|reduced?|unprofitable|lose|loss making|at a loss""")
SIGNED = _any("signed|negative|sign")
VERDICT = _any("better|worse|improve[ds]?|worsen(?:ed)?|deteriorate[ds]?")
LOWER_IS_BETTER = re.compile(
    r"(?:loss|combined|efficiency|operating|expense|care)_ratio|mcr|mlr|dso|days|cost|expense|churn|leverage",
    re.I,
)
RIVAL = _any("""than|exceed(?:s|ed)?|surpass(?:es|ed)?|beat|top(?:s|ped)|overt(?:ake|ook|aken)|out ?(?:earn|sell|sold|pace
    |strip|grow|grew|weigh|spend|number|perform)(?:s|ed|d)?|above|below|ahead of|behind|trail(?:s|ed)?|lag(?:s|ged)?
    |(?:enough |sufficient )?(?:to )?cover(?:s|ed)?|to fund|fund|short of|at least|in excess of|(?:over|under)(?= (?:\\$ )?\\d)|top(?= \\$)""")
SIGN_TEST = _any(
    "positive|negative|(?:un)?profitable|(?:make|made|turn|turned) (?:a profit|money)|lose money|loss making|at a loss"
)
GAP = re.compile(
    r"\b(?:difference|gap|spread|delta) (?:(?:in|of) (?P<what>.+?) )?between (?P<left>.+?) and (?P<right>.+)",
    re.I,
)

# Arithmetic within the thing asked about.
_SHARE = "%|percent(?:age)?|per cent|pct|share|portion|proportion|fraction|slice"
SHARE_OF = _any(f"""(?<!per )(?<!current )(?:as (?:an? |the )?)?(?:{_SHARE}|mix|weight|(?<=what )part)(?: share)? of
    |(?:as an? )?margin on|(?:{_SHARE}) contribution to|contribution to|weight(?= \\w)""")
HOW_MUCH_OF = _any("how (?:much|many) of")
BARE_SHARE = _any(
    "(?<!per )(?<!common )(?<!diluted )(?<!basic )(?<!current )(?:share|mix|proportion|portion|weight|weighting)(?= *(?:$|[,?.(%]|(?:in|for|is|was|from)\\b))"
)
LINK = _any("""is|are|was|were|did|does|do|has|have|came|comes?|goes|went|sits?|sat|gets?|got|relates?|matures?|falls?
    |belongs?|consists?|represents?|accounts for|accounted for|stems?|derive[ds]|generated|attributable|spent""")
PLACE_LINK = _any("from|in|by|outside|on")
DIVIDE = _any("/|÷|divided by|relative to|as a multiple of|in relation to|scaled by|per dollar of")
MAY_DIVIDE = _any("over|to|per|on|against|vs|versus")
TIMES = _any("\\*|×|multiplied by|(?<!many )times|x(?= \\d| days)")
COVERS = _any("cover(?:s|ed)?")
ADD_OR_TAKE = _any(
    "\\+|plus|minus|less(?! than)|−|(?:after )?(?:subtracting|deducting)|adding back|added to"
)
SHARE_MARK = _any("÷%")
ARITHMETIC = re.compile(
    "|".join(c.pattern for c in (DIVIDE, ADD_OR_TAKE, TIMES, SHARE_MARK, _any("over"))), re.I
)
OPERATOR = re.compile(f"{ARITHMETIC.pattern}|{CUMULATIVE.pattern}", re.I)
MAY_ADD = _any("and|with|,")
INCLUDING = _any("including|incl|inclusive of")
EXCLUDING = _any(
    "excluding|excl|ex|without|net of|stripping out|other than|except(?: for)?|after|outside(?: of)?|backing out"
)
NEGATION = re.compile(
    r"(?:, |\( )?\b(?:not|rather than|instead of|as opposed to|ignoring|ignore)\b([^,()?.;]*)\)?",
    re.I,
)
MARGIN = _any("(?:profit )?margins?")
DEFINES = re.compile(
    r"\b(?:(?:tak|defin|treat|us|measur|calculat|comput)(?:e|es|ing)?|where|with) (?P<name>[^,;:()]+?) "
    r"(?:as(?! (?:an? |the )?(?:%|percent|share|pct))|is|=|to be|to mean|defined as|being|equals?) ",
    re.I,
)
EQUALS = re.compile(
    r"(?P<name>\S+) (?:here )?(?:=|means|is (?:\w+ )?(?:defined|taken)(?: \w+)? (?:as|to be)|is(?= \S+_)|are(?= \S+_)) ",
    re.I,
)
ASIDE = re.compile(
    r"(?<!\S)(?:[:=;]|(?:defined|calculated|computed|measured|taken) as|meaning|that is ,|by which I mean|I mean|using)(?!\S)",
    re.I,
)

MIDPOINT = _any("mid ?point")
LOSSES = re.compile(r"\b(?:net|operating|pretax)_loss|deficit|\bburn\b", re.I)

# Follow-ups.
BOTH = _any("(?:between )?(?:the|those|these) two|both|them")
PRONOUN = _any("(?<!of )(?:that|it|this|those|these)(?: (?:figure|number|amount|one))?")
NARROWS = _any("just|only|of (?:that|which|it|those|this)|within|alone|piece|part|portion")
CARRIES_ON = re.compile(
    r"^(?:(?:ok|okay|so|thanks|,|\.) )*(?:and|what about|how about|now|also|then)\b|\b(?:same|too|as well|instead|likewise|ditto|that measure)\b",
    re.I,
)
SELLS = _any("(?:out ?)?(?:sell|sold)|(?:bring|brought) in")
EARNS = _any("(?:out ?)?earn(?:ed)?|(?:un)?profitable|lose|lost")

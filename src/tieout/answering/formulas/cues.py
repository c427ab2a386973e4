"""The phrases that tell what kind of calculation a question asks for.

All but the first group are matched on tidied text: single spaces, no hyphens, no periods of time,
and the glossary's phrases joined by underscores so that no cue is found inside one.
"""

import re


def pattern(text: str) -> re.Pattern[str]:
    """A pattern that ignores case, and may run over several lines."""
    return re.compile(re.sub(r"\n *", "", text), re.I)


def rewrites(*pairs: tuple[str, str]) -> tuple[tuple[re.Pattern[str], str], ...]:
    """Patterns, each with the words that replace it."""
    return tuple((pattern(text), replacement) for text, replacement in pairs)


def _any(words: str) -> re.Pattern[str]:
    """Whole words or symbols."""
    return pattern(rf"(?<!\S)(?:{words})(?!\S)")


def _either(*cues: re.Pattern[str]) -> re.Pattern[str]:
    return pattern("|".join(cue.pattern for cue in cues))


# In the question as typed.
CLOSING_BALANCES = pattern(r"""
    (?:(?<=\bon )|(?<=using )|(?<=\buse )|(?<=with )|(?<=over )|(?<=\bby )|(?<=\bto )|(?<=[(/])
    |(?<=[,:/] ))(?:the )?(?:(?:fiscal )?(?:year|period|quarter)[- ]end(?:ing)?|ending|closing
    |end[- ]of[- ](?:year|period|quarter))(?= (?!of\b|\d|in\b|and\b|vs|fy|price)[a-z])""")
DAY_COUNT = pattern(r"""
    \b(?:an? )?(9[0-2]|18[0-4]|27[0-4]|36[0-6])(?:[- ]days?|d\b)
    (?: (?:year|quarter|basis|in the \w+))?""")
YEARS = pattern(r"""
    (?<!last )(?<!past )\b(\d{1,2}|two|three|four|five|ten)[- ]?(?:fiscal )?(?:years?|yrs?|y)\b
    (?! (?:ago|earlier|before|prior|end))""")
COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
STATEMENTS = {
    "income": pattern(r"\b(?:income statement|p&l|statements? of (?:operations|income|earnings))"),
    "balance": pattern(r"\b(?:balance[- ]sheets?(?! size)|b/s|statement of financial position)\b"),
    "cash_flow": pattern(
        r"\b(?:(?:cash[- ]?flow|cf) (?:statement|stmt)|statements? of cash flows?)"
    ),
}
AGAINST = pattern(r"""
    \b(?:vs\.?|v\.?|versus|than|against|since|compared? (?:to|with)|relative to|above
    |(?P<weak>from|on|over)|below|ahead of|behind|beat|exceed|top|up with|match)
    \s+(?:(?:in|at|the|it was|they were|its|where)\s+)*$""")
PREPOSITION = pattern(r"""
    (?:\b(?:in|for|at|on|over|during|from|to|through|between|and|since|across|vs\.?|v|versus
    |against|compared|with|relative)\s+(?:the\s+)?){0,4}$""")
ABBREVIATION = pattern(r"\b(vs|v|incl|excl|adj|avg|inc|approx|dil|op|ex|intl|corp|co|rev|exp)\.")
QUARTERLY = pattern(r"\b(?:quarterly|(?:per|each) quarter)\b")
MEAN_OF_QUARTERS = pattern(r"\b(?:average|avg|mean)\b.* (?:four|4) quarters")
LINKS_PERIODS = pattern(r"/|÷|\b(?:divided by|over|minus|less(?! than)|times|as an? \S+ of)\b")
UP_TO = pattern(r"\b(?:by|through|until|up to) (?:the end of )?(?:fiscal |fy ?)?20\d\d")
LATEST = pattern(r"\b(?:latest|most recent|current (?:year|quarter|period))\b")

LISTS = pattern(r"""
    \b(?:for|in) each of the (?:last|past|\w+ (?:years|quarters|segments))
    |\b(?:(?:each|per|by) quarter|each year)\W*$""")

# The kind of question.
ASKS_FOR_WORDS = pattern(r"""
    (?:(?:and|so|ok|,) )*(?:who|why|when|which(?=.* or )|which (?:is|was|one|of|had|has|grew|year
    |quarter|segment|region|business|division|product|country|customer))\b""")
DENIES = _any("(?<!, )(?<!or )not(?! \\?)|no(?= \\w+ than)|never|fail(?:ed)? to|didnt|isnt|wasnt")
EXISTS = _any("any|(?<!to )pay|paid|(?:have|has|had|hold|carry|report|book) an?|spend|buy_back\\S*")
FALL = _any("fall|fell|fallen|drop(?:ped)?|decline[ds]?|decrease[ds]?|shrink|shrank|down|contract")
RANKS = _any("the (?:larg|bigg|small|high|low|fast|slow|strong|weak)(?:er|est)|the (?:best|worst)")
_AUXILIARY = "is|are|was|were|did|does|has|have|had|will|do"
YES_OR_NO = pattern(rf"""
    (?:^(?:(?:and|so|ok|but|,) )*|[,:] )(?:{_AUXILIARY}|would(?= .* have been))
    \s(?!you\b|(?<=do )(?:it|that|this|the same|me|we know)\b|\W*$)
    |, (?:right|correct) \?|\byes (?:or |/ )?no\b|\by / n\b
    |\btrue (?:or|/) false\b|\b(?:whether|check if)\b""")
ASKS_FOR_NUMBER = _any("what|whats|how")
ASKS = _any("""what|whats|how|which|calculate|compute|give|tell|show|find|need|want|like to know
    |work out|derive|determine|estimate|get me|pull|provide|state|express|please|kindly""")
DUE = _any(r"due|matur\w*|payments?|repay\w*|remainder|rest of|amortization|notes?|bonds?")
CAGR = _any(r"""cagr|compound(?:ed)?(?: (?:annual|annually|average|yearly|growth|rate))*
    |annuali[sz]ed (?:growth|rate)(?: rate)?|geometric\w*""")
MEAN = _any("average[ds]?|avg|mean")
CUMULATIVE = _any("""cumulative(?:ly)?|sum(?:med|ming)?|add(?:ed|ing)? (?:up|together)|add(?! back)
    |combined?|together|aggregate|(?:across|from|for) both""")
HIGHEST = _any("highest|peak|max|maximum|best")
LOWEST = _any("lowest|trough|min|minimum|worst")
ANNUALISED = _any("annuali[sz]ed?|run rate")
MIDPOINT = _any("mid ?point|middle(?= of)")
POINTS = _any("(?:(?:percentage|percent|pct|%|basis) )?(?:points?|pts?)|pps?|ppts?|bps?")
BASIS_POINTS = _any("basis points?|bps?")
PERCENT = _any("""%|percent(?:age)?|per cent|pct|how (?:fast|quickly|rapidly)
    |(?:at )?what (?:rate|pace)""")
MONEY = _any(r"\$|€|£|dollars?(?! roll| retention)|usd|euros?|absolute|what amount|how many|cents")
MULTIPLE = _any(r"how many times|by what factor|(?:as an? )?multiple|in times|x(?! \d)")
GROWTH = _any("growth(?: rate)?|grow|grows|grew|grown|growing|faster|slower|outgr[eo]w")
RESTATED_GROWTH = _any("""organic(?:ally)?|operational(?:ly)?|(?:constant|local)_currency|cc
    |currency|fx|pricing""")
"""Growth that only the company can compute."""
_UP_OR_DOWN = """(?<!make )(?<!made )(?<!makes )(?<!ate )(?<!eat )(?<!eaten )(?<!tied )(?<!add )
    (?<!added )(?<!adding )(?<!paid )(?<!pull )(?<!look )(?<!took )(?<!take )(?<!set )(?<!end )
    (?<!shows )up|(?<!break )(?<!pay )(?<!paid )(?<!draw )(?<!drawn )down"""
CHANGE = _any(f"""(?:net |rate of )?(?:change[ds]?|chg|increase[ds]?|decrease[ds]?)|{_UP_OR_DOWN}
    |rise|rose|risen|rising|fall(?:ing)?(?! due| short)|fell(?! short)|fallen
    |drop(?:ped)?|decline[ds]?|trend
    |(?<!they )(?<!it )move[ds]?|gap(?! between)
    |balloon(?:ed)?|surge[ds]?|soar(?:ed)?|plunge[ds]?|dip(?:ped)?|erode[ds]?|erosion|uptick
    |movement|swing|swung|delta|difference|diff|differ|variance|added(?! up| back| together)|gained
    |build(?! a)|built|improve[ds]?|improvement|worsen(?:ed)?|deteriorate[ds]?
    |expand(?:ed)?|expansion
    |contraction|compress(?:ed|ion)?|shrink|shrank|shrunk|jump(?:ed)?|climb(?:ed)?|slip(?:ped)?
    |widen(?:ed)?|narrow(?:ed)?|uplift|shift(?:ed)?|reduction|reduced?|drawdown|extra|net adds""")
_UP = "more|higher|bigger|larger|greater|better|faster|stronger|longer|wider|heavier"
_DOWN = "lower|smaller|fewer|worse|slower|weaker|shorter|narrower|lighter"
COMPARATIVE = _any(rf"{_UP}|{_DOWN}|(?<=much )less|less(?=$|.* than\b)")
DOWNWARD = _any(rf"""{_DOWN}|less(?=$|.* than\b)|below|under|behind|trail(?:ed)?|lag(?:ged)?|short
    |down|fall|falling|fell|fallen|drop(?:ped)?|decline[ds]?|decrease[ds]?|shrink|shrank|shrunk
    |narrow(?:ed)?|worsen(?:ed)?|negative|deteriorate[ds]?|compress(?:ed)?|slip(?:ped)?|cut
    |reduced?|unprofitable|lose|loss making|at a loss|covered by""")
HOW_MUCH_LESS = pattern(r"""
    \b(?:much|many)(?: \S+)? (?:less|lower|smaller|fewer|below)\b|short of
    |\b(?:size|magnitude) of the (?:drop|fall|decline|decrease|reduction)""")
SIGNED = _any("signed|negative|sign")
VERDICT = _any("better|worse|improve[ds]?|worsen(?:ed)?|deteriorate[ds]?")
LOWER_IS_BETTER = pattern("""(?:loss|combined|efficiency|operating|expense|care)_ratio|mcr|mlr|dso
    |days|cost|expense|churn|leverage""")
LOSSES = pattern(r"\b(?:net|operating|pretax)_loss|deficit|\bburn\b|\blose (?:more|less)")
RIVAL = _any(r"""than|exceed(?:s|ed)?|surpass(?:es|ed)?|beat|top(?:s|ped)|overt(?:ake|ook|aken)
    |out ?(?:earn|sell|sold|pace|strip|grow|grew|weigh|spend|number|perform)(?:s|ed|d)?|above|below
    |ahead of|behind|trail(?:s|ed)?|lag(?:s|ged)?|(?:falls? |fell )?short of
    |(?:at least )?as \w+ as|at least|in excess of|covered by
    |(?:enough |sufficient )?(?:to )?(?:cover(?:s|ed)?|fund|pay for|(?<=enough to )pay)
    |(?:over|under)(?= (?:\$ )?\d)
    |top(?= \$)""")
FACTORS = dict.fromkeys(("twice", "double", "doubled"), 2.0) | {"triple": 3, "tripled": 3}
FACTORS |= dict.fromkeys(("half", "halve", "halved"), 0.5) | {"a third": 1 / 3}
FACTORS |= dict.fromkeys(("most of", "a majority of", "the majority of"), 0.5)
FACTOR = _any(rf"""(?P<link>(?:\w+ than|at least|over|above|under|below|exceeds?) )?
    (?:(?P<word>{"|".join(FACTORS)})(?! digit)|(?P<count>\d+(?:\.\d+)?|{"|".join(COUNTS)})
    (?: times| ?x|(?P<percent> %| percent) of))(?: as \w+ as)?""")
DIFFERENCE = _any("difference|diff|gap|delta")
VERSUS = _any("vs|versus|compared? (?:to|with)|against")
HOW_IT_COMPARES = pattern(r"(?:\w+ ){0,3}(?:it|that|this) compare")
SIGN_TEST = _any("""positive|negative|(?:un)?profitable|(?:make|made|turn|turned) (?:a profit|money)
    |lose money|loss making|at a loss""")
GAP = pattern(r"""
    \b(?:difference|gap|delta|spread) (?:(?:in|of) (?P<what>.+?) )?between (?P<left>.+?)
    \sand (?P<right>.+)""")
CONCESSION = pattern(r"\b(?:despite|in spite of|along with|even as|even with|although)\b[^,?.]*")
NEGATION = pattern(r"""
    (?:, |\( )?\b(?:not|rather than|instead of|as opposed to|ignoring|ignore)\b([^,()?.;:]*)\)?""")

# Arithmetic within the thing asked about.
SHARE = "÷%"
"""Stands in a subject between a part and its whole."""
_SHARE = "%|percent(?:age)?|per cent|pct|share|portion|proportion|fraction|slice"
_NO_SHARE = "(?<!per )(?<!common )(?<!diluted )(?<!basic )(?<!current )(?<!market )"
SHARE_OF = _any(rf"""{_NO_SHARE}(?:as (?:an? |the )?)?(?:{_SHARE}|mix|(?<=what )(?:part|multiple))
    (?: share)? of|weight(?= \w)
    |(?:as an? )?(?:margin|load|burden) on(?= (?:its |the )?(?:total_)?(?:rev|sales|net_))
    |(?:{_SHARE}) contribution to|%(?= (?:sales|revenues?|revs?|total\S*) ?\W*$)""")
HOW_MUCH_OF = _any("how (?:much|many) of|contribution to|contribute to")
HOW_MUCH_OF_SALES = pattern(r"""
    (?<!\$ )\bhow much of (?:\w+ )?\S*(?:revenues?|sales|top_line) (?!.*(?:\$|dollar))""")
OF_CHANGE = pattern(r"""
    (?:\b(?:much|many|share|percent(?:age)?|portion|proportion|fraction|part)|%) of (?:the|its|that)
    \s(?:\w+ ){0,3}(?:increase|growth|rise|decline|decrease|drop|change|improvement)\b
    |\bcontribut\w+ to (?:\w+ ){1,3}growth""")
BARE_SHARE = _any(rf"""{_NO_SHARE}(?:share|mix|proportion|portion|weight|weighting)
    (?= *(?:$|[,?.(%]|(?:in|for|is|was|from)\b))""")
LINK = _any("""is|are|was|were|did|does|do|has|have|came|comes?|goes|went|sits?|sat|gets?|got
    |relates?|matures?|falls?|belongs?|consists?|consisted|represents?|accounts for|accounted for
    |ended|ends|stems?|derive[ds]|generated|attributable|spent""")
PLACE_LINK = _any("from|in|by|outside|on")
DIVIDE = _any("/|÷|divided by|relative to|as a multiple of|in relation to|scaled by")
MAY_DIVIDE = _any("over|to|per|on|against|vs|versus")
RATIO = _any("ratio(?: of)?|multiple|times|x")
TIMES = _any(r"\*|×|multiplied by|(?<!many )times|x(?= \d| days)")
COVERS = _any("cover(?:s|ed)?")
ADD_OR_TAKE = _any(r"""\+|plus|minus|less(?! than)|−|(?:after )?(?:subtracting|deducting)|subtract
    |adding back|added to""")
SHARE_MARK = _any(SHARE)
ARITHMETIC = _either(DIVIDE, ADD_OR_TAKE, TIMES, SHARE_MARK, _any("over"))
OPERATOR = _either(ARITHMETIC, CUMULATIVE)
MAY_ADD = _any("and|with|,")
BOTH_OF = _any(r"and|plus|\+")
TOGETHER = _any("combined|together")
PER = _any("per(?! diluted| basic)")
AFTER = _any("after")
BEFORE = _any("before")
TAKE = _any("minus|less(?! than)|−")
INCLUDING = _any("including|incl|inclusive of")
EXCLUDING = _any("""excluding|excl|ex|without|net of|stripping out|other than|except(?: for)?
    |outside(?: of)?|backing out""")
SHOWN_APART = _any("current\\S*|restricted\\S*")
"""What a report leaves out of a line already: debt is printed without its current portion."""
MARGIN = _any("(?:profit )?margins?")
DEFINES = pattern(r"""
    \b(?:(?:tak|defin|treat|us|measur|calculat|comput)(?:e|es|ing)?|where|with) (?P<name>[^,;:()]+?)
    \s(?:as(?! (?:an? |the )?(?:%|percent|share|pct))|is|=|to be|to mean|defined as|being|equals?)
    \s""")
EQUALS = pattern(r"""
    (?P<name>\S+) (?:here )?
    (?:=|means|is (?:\w+ )?(?:defined|taken)(?: \w+)? (?:as|to be)|(?:is|are|as)(?= \S+_))\s""")
ASIDE = _any("""[:=;]|(?:defined|calculated|computed|measured|taken) as|meaning|by which I mean
    |I mean|means|using""")
LEADS_IN = _any("as(?! (?:an? |the )?(?:%|percent|share|pct|of|reported))|if (?:I|we|you)|where")
OWN = _any("its|their|own|(?:that|the same) (?:segment|division|region|business)")
SELLS = _any("(?:out ?)?(?:sell|(?<!s )sold)|(?:bring|brought) in")
EARNS = _any("(?:out ?)?earn(?:ed)?|(?:un)?profitable|lose")
EMPLOYS = pattern(r"\b(?:people|ppl|persons)\b.* (?:employ|work)|\bemploys?\b")
PROFIT = _any("profits?|earnings|income|loss")
UNNAMED_ITEM = _either(MARGIN, PROFIT)

# Follow-ups.
BOTH = _any("(?:between )?(?:the|those|these) two|both|them")
PRONOUN = _any("(?<!of )(?:that|it|this|those|these)(?: (?:figure|number|amount|one))?")
REFERS_BACK = _any("(?<!is )that|it|its|those|these|this(?= ?[?.]|$)|(?<=is )that|the same|thereof")
NARROWS = _any("just|only|of (?:that|which|it|those|this)|within|alone|piece|part|portion|pure")
ASKS_FOR_LEVEL = pattern(r"\b(?:what|how much) (?:was|were|is|are) (?!it\b|that\b)")
LEVEL = _any("itself|themselves|(?:actual|absolute|raw) (?:level|figure|number)|the level")
CARRIES_ON = pattern(r"""
    ^(?:(?:ok|okay|so|thanks|,|\.) )*(?:and|what about|how about|now|also|then)\b
    |\b(?:same(?![ _](?:store|park))|too|as well|instead|likewise|ditto|that measure)\b""")

"""The words with which people state figures."""

from tieout.answering.formulas.cues import pattern as pattern


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Before a number.
_A_LITTLE = r"\b(?:(?:just|slightly|a (?:little|bit|touch)|well) )?"
HEDGES = {
    "under": pattern(rf"{_A_LITTLE}(?:under|below|less than|fewer than|shy of|short of) $"),
    "nearly": pattern(r"\b(?:nearly|almost|approaching|close to|near) $"),
    "over": pattern(rf"""{_A_LITTLE}(?:over|above|(?:more|greater|better) than|in excess of|at least
        |north of) $"""),
    "about": pattern(r"(?:\b(?:approximately|about|roughly|around|some|circa|call it) |~ ?)$"),
}
_PRAISES = "record strong solid healthy robust impressive significant modest very new another"
EMPHASIS = pattern(rf"""(?:\b(?:{_PRAISES.replace(" ", "|")}|only|just|positive|plus|an?|all.time
    |total of),? ){{1,5}}$""")
PRAISE = pattern(r"(?:(?<=\bup )|(?<=down )|(?<=\bby )|(?<=was )|(?<=ed )|(?<=grew ))an? \w+ $")
"""Any word in that place, as in "up a stunning 15%"."""

# How a figure moved.
_UP = r"""increas(?:e|es|ed|ing)|gr(?:ew|ow|own|ows|owing|owth)|r(?:ose|ise|ises|isen|ising)
    |(?<!make )(?<!made )(?<!makes )(?<!making )up|higher|climb(?:ed|ing)|jump(?:ed)?|surged?
    |expan(?:ded|ding|sion)|advanced|raised|widened"""
_DOWN = r"""decreas(?:e|es|ed|ing)|declin(?:e|es|ed|ing)|f(?:ell|allen|alling)|down|lower(?:ed)?
    |drop(?:ped|ping)?|reduc(?:ed|ing|tion)|contract(?:ed|ing|ion)|slipped|shrank
    |compress(?:ed|ing|ion)
    |dipped|narrowed|off"""
_EITHER = (
    r"improv(?:e|ed|ing|ement)|deteriorat(?:ed|ion)|worsened|changed?|better|(?:de)?lever(?:ag)?ed"
)
_ANY_WAY = f"{_UP}|{_DOWN}|{_EITHER}"
_MOVE_NOUN = r"""(?P<move>increase|decrease|decline|growth|improvement|reduction|drop|rise|expansion
    |contraction|compression|surge|jump)"""
_HELPERS = r"""(?:\b(?:was|were|is|are|has|have|had|been|also|both|each|again|still|now|then|did
    |came(?: in)?|finished|ended|edged|ticked|went|moved|(?!supply|assembly)\w{2,15}ly) ){0,4}"""
UP, DOWN = pattern(rf"\b(?:{_UP})\b"), pattern(rf"\b(?:{_DOWN})\b")
MOVED = pattern(rf"{_HELPERS}\b(?P<move>{_ANY_WAY}) (?:\w+ly |again )?(?:by )?$")
MOVE_OF = pattern(rf"""\b{_MOVE_NOUN}s?(?: rate)?
    (?: (?:in|of) (?P<what>(?:(?!(?:in|de)crease)[^,;]){{3,60}}?))?
    [ ](?:of|was|at|by|came in at|reached|(?:accelerat|slow|decelerat)ed to) $""")
MOVED_IT = pattern(r"""(?P<agent>\b(?:we|we['’]ve|company|us to) (?:\w+ )?)?
    \b(?P<move>grew|grow|growing|increas(?:ed|ing)|reduc(?:e|ed|ing)|lowered|raised|expand(?:ed|ing)
    |improv(?:ed|ing)|decreased) (?!to |from |by )(?P<what>[^,;]{3,50}?) (?:by )?$""")
MOVE_AFTER = pattern(rf"""^ ?(?:(?P<adjective>higher|lower|better|above|below|more|less)\b
    |(?P<what>(?:(?!(?:and|or|of|in|on|to|with|as|an?|the|from|due|driven|by|for)\b)[\w&-]+ )
    {{0,3}}?){_MOVE_NOUN}\b)""")

# What stands between a subject and its level.
IS = pattern(rf"""{_HELPERS}(?:\b(?:was|were|is|are|be|being|of|at|to|total(?:l?ed|l?ing|s)
    |(?:to )?reach(?:ed|ing)?|hit|averaged|equall?ed|exceed(?:s|ed)|surpassed|topped|remain(?:s|ed)
    |represent(?:s|ed|ing)|account(?:s|ed|ing) for|mak(?:e|es|ing) up|made up|comprised|constituted
    |amount(?:s|ed|ing) to|(?:(?:came|coming)(?: in)?|stood|stands|ended|finished|closed|landed
    |held|valued|remain(?:s|ed)?|was|were|is)
    (?: (?:\w+ly |about )?(?:flat|steady|stable|strong|unchanged|healthy|solid|high|low))? at
    |(?:{_ANY_WAY}|(?:more than )?(?:doubled|tripled))(?: \w+ly| again)? to) (?:now )?
    |[:=] )$""")
AGAINST = pattern(rf"""(?:{_HELPERS}\b(?:{_ANY_WAY})(?: \w+ly)? )?
    \b(?:from|(?:as |which |this )?compar(?:ed|es) (?:to|with)|versus|vs\.?|against|than) $""")
RESTATES = pattern(r"^[ ,]*(?:\(|or |(?:which (?:is|was|equates to)|equal to|representing) )$")
LISTS = pattern(r"^[ ,]*(?:and )?$")
RANGE = pattern(r"^ ?(?:to|[-–]) ?$")
PER_SHARE = pattern(r"""^ ?(?:(?:in |of )?(?:(?:basic|diluted|earnings|loss) )*(?:per|a)
    [ ](?:(?:fully|basic|diluted|common|and|ordinary) )*share\b|(?:in )?(?:diluted )?eps\b)""")

# Words around a subject.
PREPOSITIONS = words("of in for from on to at within across per by outside through under")
DETERMINERS = words("the our a an its their company's")
BREAKS = words("""
    it this that which they these those i we you he she there who it's that's there's was were is
    are be been being has have had do does did will would can could should while but as with because
    although though so when where whereas if or than versus vs compared compares despite after
    before since given including excluding inclusive reflecting representing resulting leading
    driving bringing brings brought turning moving starting looking delivering generating achieving
    making helping helped showing driven due delivered achieved posted saw see drove reflects
    reflected includes included resulted led grew rose fell increased decreased declined improved
    totaled reached up down also both only primarily mainly largely partially partly mostly
    respectively offset reflect include means shows announced recorded recognized received produced
    added contributed ended finished remains remained expected finally additionally overall now
    however again then here say note mention got made came climbed jumped delevered deleveraged
    """)
"""A subject reaches as far as one of these."""
ACTIONS = words("""
    paid repaid generated returned repurchased bought opened closed issued invested spent raised
    reported incurred earned sold shipped
    """)
"""Verbs that may also be part of a name: "dividends paid", "cash generated from operations"."""
HAVING = words("""
    with had have has hold held generated generating delivered delivering reported posted achieved
    produced earned funded employ operate serve and our we
    """) | {""}
"""After one of these, "$5 million of cash" is all the cash. After "accrued" it is some of it."""
IDLE = words(f"""
    {_PRAISES} approximately about all-time quarterly reported gaap gap non-cash full annual
    currently and of in for on to at from by
    """)
"""A subject means the same without these at its start."""
BARE_NAMES = words("income loss profit expense gain")
ALSO_MEANS = {
    "other expense": ("other operating expense",),
    "expense": ("operating expenses", "total costs and expenses"),
    "earning": ("net income", "earnings per share"),
    "margin": ("operating margin", "gross margin"),
    "cash": ("cash and investments",),
    "cash flow": ("operating cash flow", "free cash flow"),
    "debt": ("long-term debt",),
    "dividend": ("dividends per share",),
}
"""Names, in the singular, that speakers use for more than one line."""
EARNINGS = pattern(r"\b(?:net )?(?:income|earnings|loss|profit)\b.*")
LOSS = pattern(r"\b(?:loss(?:es)?|deficit|negative|used?|usage|burn|outflows?)\b")
PROFIT = pattern(r"\b(?:income|profit|earnings|eps|ebitda|margin|cash flow)\b")
COST = pattern(r"\b(?:costs?|expenses?|loss(?:es)?|ratio|sg&a|days|debt|leverage|provision)\b")

# What makes a figure another one than the report's.
ADJUSTED = pattern(r"\b(?:non[- ]*(?:gaa?p|ifrs)|adjusted)\b")
GAAP = pattern(r"(?<!non-)(?<!non )(?<!non- )\b(?:gaa?p|ifrs)\b")
REPORTED = pattern(rf"{GAAP.pattern}|\b(?:our|as|an?|on) reported\b|^reported")
ADJUSTABLE = pattern(r"""\b(?:income|profit|earnings|loss|eps|ebit(?:da)?|margins?|costs?|expenses?
    |opex|tax|sg&a|r&d|g&a|research|marketing|administrative|ratio|return)\b""")
RATES_ONLY = pattern(r"""\b(?:organic(?:ally)?|(?:constant|local)[- ](?:currenc(?:y|ies)|dollars?)
    |(?:currency|fx)[- ](?:neutral|adjusted)|like[- ]for[- ]like|operational(?:ly)?|underlying
    |(?:ex|absent)[- ]fx|(?:comparable|same[- ]\w+|\d+[- ]week|per[- ]day|daily) basis
    |annuali[sz]ed(?! (?:rate of )?return))\b""")
OTHER_BASIS = pattern(r"""\b(?:pro[- ]?forma|ex(?:cluding|cludes?|clusive of)?|absent|without|net of
    |adjust(?:ing|ed)? for|(?:after|pre)[- ]?tax(?! (?:income|earnings|profit|margin|loss))
    |apart from|aside|other than|run[- ]rate|annuali[sz]ed (?:revenue|sales)|inclusive of
    |(?:underlying|normali[sz]ed|core|average) basis|before (?!(?:income )?tax))\b""")
BASIS_FOLLOWS = pattern(r"""(?:, ?)?(?:on an? (?:[\w-]+ ){1,3}basis|as (?:reported|adjusted)|absent
    |adjust\w+|(?:which )?exclud\w+|ex\b|net of|(?:in|at) (?:constant|local)|organically|before
    |after)""")
EXPLAINS = pattern(r"""\b(?:driven|due to|because|includ(?:es?|ed|ing)|reflect(?:s|ed|ing)|offset
    |result of|impact(?:s|ed)?|(?<!and )benefit(?:ed|ted|ing)?|contribut\w+|relat(?:ed|es|ing) to
    |of which|attribut(?:able|ed) to(?! (?:the )?(?:common|share|stock|compan|(?-i:[A-Z])))
    |headwinds?|tailwinds?|added|despite|incremental|additional|if|would|consist\w+ of|comprised of
    |one[- ]time|announc\w+|approved|authoriz\w+
    |which (?:generated|resulted)|w(?:as|ere) reduced)\b""")
A_PIECE = pattern(r"""\b(?:impact|contribution|headwind|tailwind|incremental|additional|one[- ]time
    |portion|of which|of (?:that|this|it)|relat(?:ed|es|ing) to)\b""")
NEW_CLAUSE = pattern(r";|\b(?:while|whereas|but)\b|, and\b")
CLAUSE_END = pattern(r"[,;(]|\b(?:and|while|whereas|but|with|driven|due|as|which|on an?)\b")
SPREAD_OUT = pattern(r"""\b(?:since (?!(?:the )?(?:end|start|beginning|last))|(?<!year.)to.date
    |cumulative|over the (?:past|last)|(?:each|per|every) (?:year|month|week|quarter)
    |(?<!return )on average|so far(?! this year)|(?:two|three|four|five|ten|\d+)[- ]years?\b)""")
FORECAST = pattern(r"""\b(?:guid(?:ance|e|ed|ing)|outlook|forecast\w*|expect(?:s|ed|ing|ations?)?
    |target\w*|anticipat\w+|project(?:ed|ing)|we estimate|goal|budget|consensus
    |plan(?:ned)? to)\b""")
AS_FORECAST = pattern(r"""\b(?:as (?:we )?|(?:than|above|below|ahead of|with(?:in)?|exceed\w*
    |beat\w*) (?:[\w'-]+ ){0,5}?)(?:expect\w+|guid\w+|outlook|forecast\w*|anticipated|target\w*)\b
    (?! of| range of)""")
PAST = pattern(r"""\b(?:was|were|had|grew|rose|fell|came|paid|totall?ed|increased|decreased|declined
    |ended(?! \w+ \d)|expanded|improved|reached|delivered|generated|returned|repurchased|finished)\b
    (?! (?:our |the )?(?:[\w-]+ ){0,3}(?:guidance|outlook|forecast))""")

# What a sentence announces for those after it.
WELCOME = pattern(r"\b(?:call|webcast)\b")
TURNS_TO = pattern(r"""\b(?:(?:turn|mov|switch|shift|go)(?:e|ing)?(?: on| now| over| next){0,3}
    [ ](?:to|onto)|(?:start|begin|beginn|finish|continu|wrapp)(?:e|ing)?(?: up| off)? with
    |look(?:ing)?(?: now)? at|now (?:for|on ?to)|as for|let['’]s (?:discuss|review|cover))
    [ ](?P<what>[^,.;:]{2,60})""")
FRONTED = pattern(r"""^(?:(?:and|now|so|next|first|finally),? )?
    (?:(?:in|for|at|within|regarding|on(?= the [^,]+ side,))
    [ ](?!addition|fact|total|summary|particular|turn|contrast|short
    |comparison|general|example|instance|context|reference|terms|closing|conclusion|aggregate|line
    |th(?:is|at)|other|the (?:same|first time|end)|all|an? |our report|light|response|order|regard
    |accordance|both|more|local|constant|your)|(?=(?:international|domestic)\w*ly,))
    (?P<what>[^,]{2,50}?)(?:(?<=al)ly|(?<=ic)ally)?, """)
_UNIT = r"(?:segments?|divisions?|business(?:es| unit)?|group|regions?|brands?|franchise|channel)\b"
A_UNIT = pattern(rf"\b(?:{_UNIT}|markets?\b|where\b)")
A_PART = pattern(rf"""^(?:[\w']+,? ){{0,3}}?(?:our|the)
    [ ](?P<what>(?:(?!of |in |our |the )[\w&.-]+ ){{1,4}}?{_UNIT})""")
STANDING = pattern(r"""\bunless (?:\w+ ){0,3}(?:otherwise|noted|stated|specified)
    |\b(?:all|my|our|following)(?: \w+){0,4}
    [ ](?:comments|remarks|discussion|commentary|comparisons|references)\b
    |\ball (?:\w+ ){0,4}(?:figures|numbers|results|rates|measures|metrics|amounts)\b
    |\b(?:i|we)(?: will|['’]ll)(?: \w+){0,2} (?:refer|speak|discuss|review|focus).{0,80}\bbasis""")
ON_A_BASIS = pattern(r"(?:^|, )on an? (?:[\w-]+ ){1,3}basis\b|\b(?:gaa?p|adjusted) results\b")
WHOLE_COMPANY = pattern(r"\b(?:consolidated|(?:company|firm)(?:[- ]?wide)?|enterprise[- ]wide)\b")
TOTAL = pattern(r"\b(?:total|overall|worldwide)\b")
COMPANY_TOPICS = pattern(r"""\b(?:p&[lo]|income statement|balance sheet|cash|capital|liquidity
    |activities|consolidated|financials?|expenses?|outlook|guidance|company
    |inventor(?:y|ies)|debt|tax\w*|shareholder)\b""")
ANY_TOPIC = words("""
    result highlight review top bottom margin profitability summary overall core more few key next
    side rest first call question overview data takeaway thesis update
    """)
"""Turning to one of these says nothing about which part of the company is meant."""

"""Classes of everyday words. Financial wordings are in the glossary."""

from tieout.text.glossary import keywords

RATE_UNITS = ("fraction", "ratio", "days")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SILENT = _words("""
    i me my mine we our ours you your they them he she his her one ones there here these those
    please pls plz kindly thanks thank thx hi hello hey ok okay so well sorry could would should can
    will shall might must want wanted need needs like love wonder wondering curious know tell give
    gives show shows find get gets got gotten pull grab fetch see check remind let lets help
    calculate calculated calc compute computed figure out whats hows when where who why whether if
    then than too also just only still again now about but not no yes any some very really exactly
    roughly approximately approx around actually quick quickly simply basically anyway being am m im
    ve ll d t dont doesnt didnt isnt wasnt into onto upon over up down back off across through
    between within via vs versus v against compared compare compares comparison relative terms wise
    question answer able possible mind appreciate same instead alone itself themselves each both
    either such thing things something stuff way express expressed provide determine identify
    confirm specify having doing trying try sure likewise ditto right precisely exact grateful
    helpful interested regarding respect concerning thats theyre
    """)
"""They say nothing about which figure is meant."""

WHOLE = _words("""
    total totals consolidated overall company companywide group firm firmwide worldwide global
    globally whole entire aggregate altogether all wide ww
    """)

LOOSE = WHOLE | _words("""
    amount amounts number numbers figures value level size sum dollar dollars usd million millions
    billion billions thousand thousands mm bn balance balances line item row table note section
    statement report reports reported reporting filing release document page disclose disclosed
    stated say says said print printed list listed shown mention mentioned given record recorded
    book booked recognize recognized post posted incur incurred log logged come comes came coming go
    goes went gone going run runs ran running stand stands stood sit sits sat sitting landed end
    ended ending finish finished reach reached hit hold holds held holding carry carries carried
    keep kept make makes made making take takes took taken taking bring brings brought generate
    generates generated produce contribute contributes contributed account accounted represent
    represents represented comprise constitute spend spends spent spending put use using work works
    worked derive derived imply implied infer done perform performed fare fared handled receive
    received achieve achieved manage management operate operates own eat ate eaten absorb absorbed
    consume consumed swallow swallowed tie tied located based attributable related relate relates
    devoted allocated dependent depend reliant rely exposed big large small high low good bad fast
    strong latest recent recently most currently today presently period periods time year years
    quarter fiscal annual annually yearly quarterly date point moment far segment segments division
    region regions geography geographic category piece side part portion slice bucket area arm basis
    measure metric result results headline actual official plain simple straight gaap ifrs net
    expense expenses charge charges outlay bill outstanding left worth money count rate ratio pay
    earn earned sell buy owe owed owes lose lost serve fall fell falls analysis purposes sense idea
    detail breakdown split flowed trend picture look looks looking called named known under
    according specifically flow expensed charged drawn pure later decimal decimals place places
    handle applying consider suppose assume test claim correct true false profitable unprofitable
    turn turned break yet already along inside
    despite door handed restated updated following exposure contribution levels lines overall
    real hard parked assumed assumes calculation computation arrive arrived amounted totalled
    totaled totaling totalling tally clocked notched racked netted shelled forked poured ploughed
    plowed sank sunk stashed aside laid pumped upstreamed sent send threw throw thrown churned
    boast boasts cite cited cites flagged noted indicate indicated indicates describe described
    presents states stating appear appears appeared seem seems considered viewed treat treated
    labelled labeled termed captioned tagged attached ascribed associated involved involving
    arising arise arose resulting stemming exist exists sizeable sizable huge tiny hefty steep
    modest entirely purely solely strictly mainly mostly largely typically usually respectively
    separately namely essentially effectively ultimately eventually finally lately magnitude extent
    tune ballpark rough gist snapshot stat statistic info details overview perspective standpoint
    stub timeframe column caption heading footnote pile pot chunk haul signed belong belongs
    belonged consist consists consisted representing originally
    """)
"""They may help to find a figure, but the right figure need not carry them."""

MODIFIERS = _words("""
    product products business brand franchise platform market markets unit regional operation
    operations cost costs paid sold bought owned model land close performance state used
    """)
"""Loose at the end of a phrase ("the cloud business"), and needed before a noun."""

NEUTRAL = frozenset(
    keywords("""
    total net consolidated loss expense benefit million thousand billion dollar usd amount
    unaudited segment member company inc corp corporation co ltd plc llc gaap reported note end
    ended ending balance period year quarter month fiscal except data provided used we our
    approximately common result condensed number actual
    """)
)
"""Stems that a label may carry unasked and mean the same."""

CONTRASTS = frozenset(
    keywords("""
    cost deferred unearned other accumulated adjusted adjustment nongaap per change increase
    decrease average basic current noncurrent gross tax discontinued noncontrolling minority
    comprehensive before after excluding less intersegment intercompany elimination beginning
    proceeds payment paid payable receivable accrued prepaid allowance amortization impairment
    unrecognized unamortized unused undistributed not excess gain unrealized restricted forma
    percent percentage margin ratio rate interest fair foreign
    effect impact acquired held sale organic constant currency unallocated corporate previously
    """)
)
"""Stems that, unasked, usually mean another figure."""

HEADINGS = frozenset(
    keywords("""
    assets liabilities equity current noncurrent stockholders shareholders shareowners deficit total
    operating investing financing activities cash flows net provided used adjustments reconcile
    income loss earnings statement statements data consolidated balance sheet selected financial
    """)
)
"""Stems of the headings that order a statement without changing what its rows mean."""

PROFITS = (
    "gross_profit",
    "operating_income",
    "ebit",
    "ebitda",
    "pretax_income",
    "net_income",
    "eps",
)
"""Keys of the glossary."""

BASES = _words("adjusted adj nongaap gaap core underlying organic reported comparable normalized")
BASES |= _words("organically operational operationally constant_currency")


def is_silent(token: str) -> bool:
    return token.lower() in SILENT or not keywords(token)


def is_loose(token: str) -> bool:
    return is_silent(token) or token.lower() in LOOSE


def has_any(words: frozenset[str], text: str) -> bool:
    return not words.isdisjoint(text.lower().replace("_", " ").split())

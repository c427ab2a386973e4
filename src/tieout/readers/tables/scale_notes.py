"""Notes such as "(in millions, except per share amounts)"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.readers.tables.counted_things import UNITS_OF_MEASURE
from tieout.readers.tables.currency_marks import first_sign
from tieout.text.number_words import (
    CAPITALS_ONLY,
    CODE_PREFIXES,
    CURRENCIES,
    PREFIXED,
    SCALE_LETTERS,
    SCALE_WORDS,
    currency_of,
    one_of,
)

_CURRENCY = rf"(?<![a-z]){one_of(CURRENCIES)}"
_CODES = (*PREFIXED, *sorted(CAPITALS_ONLY - {"rm"}), "rmb", "rs", "zł")
_CODE = "(?:" + "|".join(map(re.escape, _CODES)) + "|rm(?!b))"
_SHORT_FORM = re.compile(
    rf"(?<![a-z])(?![a-z]{{8}})(?:{_CODE})?(?:[mb](?:[mn]|ln|i[ol]|ill|rd)?|k|tsd|ths|cr|lacs|tr?n)(?![a-z])"
)
_PREFIXED = re.compile(
    rf"(?<![a-z\d])(?:(?<!\d )|(?<=20\d\d ))([{''.join(CODE_PREFIXES)}])({one_of(PREFIXED)})"
    r"(?!\s?[-−(]?(?!(?:19|20)\d\d\b)\d)"
)
# "EUR 1,000" and "x € 1 million" give the unit as an amount.
_ONE_OF = re.compile(
    rf"(?:^\(?|\((?=x|×|in |unit))(?:(?P<says>(?:amounts )?(?:in|x|×|units?:))\s?)?"
    rf"(?P<before>{_CURRENCY})?\s?(?:x\s?)?1(?P<zeros>(?:[,. ]000){{1,2}}| million)\s?"
    rf"(?P<after>{_CURRENCY})?(?:\)|$)"
)
_JOINED = re.compile(rf"(?<![a-z])({_CODE})(?:[mbk]|[mb]n)(?![a-z])")
_SIGN = re.compile(rf"(?<![a-z]){one_of(CURRENCIES.keys() - CAPITALS_ONLY)}")
_IN_PARAGRAPHS = ("in million", "000s", "000’s", "000's")
_IN_JOINED = re.compile(rf"in {_CODE} ?(?:[mk]\b|million|['’]000)")
_IN_PREFIXED = re.compile(rf"in [{''.join(CODE_PREFIXES)}]{one_of(PREFIXED)}")
_LONGEST_LINE = 160
_MOST_CLAUSES = 4
_BEFORE_NOTE, _AFTER_NOTE = 100, 120
_STOP = re.compile(r"(?<!u\.s)(?<!mio|mrd|tsd|ths|mil)(?<!\b[rp]s)\. ")
_SCALE = re.compile(
    rf"(?P<lead>\bin\s+(?:{_CURRENCY}\s?)?|{_CURRENCY}[,.]?\s?|(?<![a-z]){_CODE}"
    r"|\(\s?(?:in\$?)?"
    r"|^|,\s|\bunits?\s?[:：=]\s?|(?<=\d{4}\s)(?=[a-z'‘’])"
    r"|(?<=[a-z]\s)(?=(?:mill|bill|thous)\w+s$))"
    r"(?:(?P<times>100?|(?:one )?hundreds?|tens?)(?: of)?[ -]?(?=million|thousand|mn\b))?"
    rf"(?P<word>{one_of(SCALE_WORDS, SCALE_LETTERS, ['cr', 'crs'])}"
    r"|['‘’`´]?000(?:[,'’]000)?(?:['’]?s)?(?![\d,]|\.\d))"
    rf"(?:\s+of\s+(?P<of>{one_of(CURRENCIES)}|[a-z.$€£]+))?"
)
_SHARES = re.compile(
    r"(?<!per )(?<!per-)(?<!per common )\b(?:shares?|units|options"
    r"|rsus)\b(?![ -](?:based|price|repurchase))"
)
_MONEY = re.compile(rf"{_CURRENCY}|amounts|currenc")
_THINGS = re.compile(
    r"\b(?:vehicles|subscribers|customers|members|accounts|connections|employees|people|gallons"
    r"|tons|tonnes|barrels|miles|square feet|volumes?|[kmg]wh)\b,? (?:are |data )?in\b"
    r"|\bof (?:ton|barrel|cubic|metric|square|gallon)"
)
_EXCEPT = re.compile(r"\bexcept|\bexcluding|\bother than")
_CLAUSE_END = re.compile(r"[,;]| and ")
_SCALE_WORD = re.compile(r"thousand|[mb]illion")
_LIST = re.compile(r"\s*(?:[,;()]|\band\b|\bfor\b|\bamounts\b|^)\s*")
_ORDINARY = re.compile(r"share|percent|ratio|noted|otherwise|unaudited|value|illion|thousand|^\w+$")
_UNSCALED = re.compile(
    r"\bin whole (?!or\b|and\b|loan|life)[a-z]+|\bin (?:actual|full) (?:dollars|numbers|amounts)"
    r"|\(in (?:dollars|ones)\)"
)
_DERIVED = re.compile(r"\b(?:computed|calculated|derived|based) (?:on|from|using|based)\b")
_BARE = re.compile(
    rf"\(|units?\s?[:：]|[x×] |(?:(?:amounts|{_CURRENCY}|{_CODE})[,.]?\s?)?"
    r"(?:in |mill|bill|thous|crore|lakh|mio|mrd|tsd|['‘’]?000|1[,. ]000|100 mill|hundred"
    r"|(?:[mbk]|[mb]l?n|mm|cr|lacs)\.?(?:$|,? (?:\(|except|unless)))"
)
_COUNTED = re.compile(
    r"share|unit|u\.?s|canadian|constant|ton|barrel|pound|cubic|metric|square|gallon|oil|boe"
)
_RUPEES = ("₹", "rs", "inr", "rupees")
_MYRIAD_CURRENCY = re.compile(r"[¥￥₩]|yen|jpy|yuan|rmb|cny|renminbi|won|krw|nt\$|twd|shares")
_LONGEST_MYRIADS = 48
_CHARACTERS = {
    "千": "thousand", "万": "ten thousand", "百万": "million", "億": "100 million",
    "亿": "100 million", "円": "yen", "元": "yuan",
}  # fmt: skip


def _from_characters(match: re.Match[str]) -> str:
    return f"unit: {_CHARACTERS[match[1]]} {_CHARACTERS[match[2]]}"


# Letter case tells some of these apart: "Rm" is millions of rand, and "RM" is the ringgit.
_LOCAL_SPELLINGS = tuple(
    (re.compile(local), usual)
    for local, usual in (
        (r"\bR(?=(?:m|bn)\b(?!['’ ]?(?:000|mil))|['’]000| ?['’]?[mb]illion)", "ZAR"),
        (r"R\$ mil\b", "R$ thousand"),
        (r"(?<=[$€£₦₹A-Z])['’](?=[mbMB](?:illion|n)?\b)", " "),
        (r"\bin Ks?\b(?=\)|$)", "in thousands"),
        # A translation often leaves the caption as it was.
        (r"\b[Ee][nm] (?:milliers|miles|milhares) d(?:e |['’])", "in thousands of "),
        (r"\b[Ee][nm] (?:millions|millones|milhões) d(?:e |['’])", "in millions of "),
        (r"(?:[単单]位[:：] ?)?([千万億亿]|百万)([円元])(?=[)）]|$)", _from_characters),
        (r"\bTh(US\$|Ch\$|\$)", r"\1 thousand"),
        (r"\bMM(US\$|Ch\$|\$)", r"\1 million"),
        (r"\b(?:Mds?|Mrd\.?) ?(€|EUR|kr|SEK)", r"\1 billion"),
        (r"(€|(?i:\beuro?))/(000|ml?n|mil)\b", r"\1 \2"),
        (rf"^((?i:{_CURRENCY})) ?[:(] ?((?i:[kmb]|[mb]n|mm|thousand|[mb]illion)s?)\)?$", r"\1 \2"),
        # A head such as "Shs'000" gives a scale, even in a currency that is not known.
        (
            rf"(^|\(|(?<=\d{{4}} ))(?:[Ii]n )?(?!(?i:{_CURRENCY}|{_CODE}|{UNITS_OF_MEASURE})\W)"
            r"(?:[A-Z]{1,2}|[A-Z]{1,3}[$/]\.?|[KTU]?[Ss]hs?\.?|Tk\.?|Kč|Ft|lei|[GKMUTQOBJ][A-Z]{2}(?=['’]))"
            r"(?:['’ ]{1,2}(000)(?:['’]?s)?|['’ ](thousand|[mb]illion|[mb]n)s?)(\)?)$",
            r"\1in \2\3\4",
        ),
        (r"\b(RMB|CNY|KRW|JPY) ?(?:10,|['’]0,?)000(?=\)|$)", r"\1 ten thousand"),
    )
)
_MAY_BE_LOCAL = re.compile(
    r"[円元]|000|in K|Th[UC$]|M[Mdr]|R[mb]|[Mm](?:il|l?n)|[Bb](?:il|n)|housand|[(:'’] ?(?i:[kmb])"
)
_LONGEST_LOCAL = 64
_OUTCOME = re.compile(r"\b(?:result|invest|bring)\w* $")


@dataclass(frozen=True, slots=True)
class ScaleNote:
    """`amounts` and `shares` are None where the note does not speak of them."""

    amounts: float | None
    shares: float | None
    sign: str | None
    """The currency that it names, as printed and in lower case."""
    source: str
    exceptions: tuple[str, ...] = ()
    """Rows that it leaves out by name, in lower case: "except selling days"."""
    is_for_things: bool = False
    """Whether its amounts are not money: "(vehicles in thousands)"."""
    by_currency: tuple[tuple[str, float], ...] = ()
    """Where currencies differ in scale: "(millions of yen and thousands of U.S. dollars)"."""


@lru_cache(maxsize=1 << 12)
def scale_note(text: str) -> ScaleNote | None:
    """What a caption, head or label says about the scale of the numbers under it."""
    if (usual := _respelled(text)) != text:
        note = scale_note(usual)
        return note and replace(note, source=text)
    lower = text.lower()
    if len(lower) <= _LONGEST_LINE and (note := _as_an_amount(text, lower)):
        return note
    if len(lower) <= _LONGEST_LINE or _IN_PREFIXED.search(lower):
        lower = _PREFIXED.sub(_prefix_as_suffix, lower)
    matches = [m for m in _SCALE.finditer(lower) if _is_note(m)] if _may_state(lower) else []
    if not matches:
        unscaled = (
            _UNSCALED.search(lower)
            if "in whole" in lower or "(in " in lower or "in actual" in lower or "in full" in lower
            else None
        )
        return ScaleNote(1.0, None, None, unscaled[0]) if unscaled else None
    start, end = _extent(lower, matches[0].start("word"), matches[0].end())
    matches = [match for match in matches if match.end() <= end]
    if len(matches) > 1 and _DERIVED.search(lower, matches[0].end(), matches[1].start()):
        # "Amounts in billions are computed from amounts in millions" is about tables in millions.
        matches = matches[1:]
    amounts, shares, things, previous = None, None, None, start
    for match in matches[:_MOST_CLAUSES]:
        scale = _scale(match)
        clause, previous = lower[previous : match.end()], match.end()
        if _SHARES.search(clause):
            shares = shares or scale
            if _covers_money(clause):
                amounts = amounts or scale
        elif _THINGS.search(clause) and not _MONEY.search(clause):
            things = things or scale
        else:
            amounts = amounts or scale
    exception = _EXCEPT.search(lower, start, end)
    if shares is None and exception and _SHARES.search(lower, exception.end(), end):
        shares = 1.0
    source = (text if len(text) == len(lower) else lower)[start:end].strip()
    named = _LIST.split(lower[exception.end() : end]) if exception else []
    exceptions = tuple(name for name in named if len(name) > 4 and not _ORDINARY.search(name))
    sign, is_for_things = _named_sign(source, lower[start:end]), bool(things and not amounts)
    by_currency = _by_currency(lower[start:end])
    return ScaleNote(
        amounts or things, shares, sign, source, exceptions, is_for_things, by_currency
    )


def _by_currency(note: str) -> tuple[tuple[str, float], ...]:
    clauses = (first for first in _CLAUSE_END.split(note) if "share" not in first)
    scales = {
        currency_of(sign): SCALE_WORDS[word[0]]
        for clause in clauses
        if (word := _SCALE_WORD.search(clause)) and (sign := first_sign(clause.upper()))
    }
    return tuple(scales.items()) if len({*scales.values()}) > 1 else ()


def _respelled(text: str) -> str:
    if len(text) <= _LONGEST_LOCAL and _MAY_BE_LOCAL.search(text):
        for local, usual in _LOCAL_SPELLINGS:
            text = local.sub(usual, text)
    return text


def _prefix_as_suffix(match: re.Match[str]) -> str:
    """ "TEUR" is "EURk". The length stays, so that places in the text hold."""
    return match[2] + match[1].replace("t", "k")


def _as_an_amount(text: str, lower: str) -> ScaleNote | None:
    match = _ONE_OF.search(lower) if "000" in lower or "1 m" in lower else None
    sign = match and (match["before"] or match["after"])
    if not match or not (match["says"] or (sign and sign not in ("$", "£"))):
        return None
    scale = 1e3 if len(match["zeros"]) == len(",000") else 1e6
    return ScaleNote(scale, None, sign, text[match.start() :])


def _scale(match: re.Match[str]) -> float:
    word, times = match["word"], match["times"] or ""
    scale = SCALE_WORDS.get(word) or SCALE_LETTERS.get(word)
    scale = scale or (1e7 if word[0] == "c" else 10.0 ** word.count("0"))
    return scale * (100 if "100" in times or "hundred" in times else 10 if times else 1)


@lru_cache(maxsize=1 << 12)
def is_only_a_note(text: str) -> bool:
    """ "(In millions)", and not "Shares in millions" or "Revenue (in millions)"."""
    note = scale_note(text)
    return (
        note is not None
        and _BARE.match(_PREFIXED.sub(_prefix_as_suffix, _respelled(text).lower())) is not None
        and len(text) < len(note.source) + 14
    )


def _named_sign(source: str, lower: str) -> str | None:
    joined = _JOINED.search(lower)
    return first_sign(source) or (joined[1] if joined else None)


def _covers_money(clause: str) -> bool:
    """ "Shares and dollars in millions", but not "share amounts in millions"."""
    before, *_, after = _SHARES.split(clause)
    if _EXCEPT.search(clause):
        return _MONEY.search(after.rpartition(",")[2]) is not None and "," in after
    return bool(_MONEY.search(before) or _SIGN.search(after) or "and amounts" in after)


def _may_state(lower: str) -> bool:
    """A quick test, since most text says nothing of scale."""
    if "illions" in lower or "thous" in lower or "crore" in lower or "lakh" in lower:
        return True
    if len(lower) > _LONGEST_LINE:
        return any(map(lower.__contains__, _IN_PARAGRAPHS)) or _IN_JOINED.search(lower) is not None
    return "illion" in lower or "000" in lower or _SHORT_FORM.search(lower) is not None


def _is_note(match: re.Match[str]) -> bool:
    """Not "millions of customers", "resulted in billions", "$5 million" or the mark "(b)"."""
    word, lead, noun = match["word"], match["lead"].strip(), match["of"]
    if noun and not (noun.rstrip(".") in CURRENCIES or _COUNTED.match(noun)):
        return False
    if _OUTCOME.search(match.string, max(match.start() - 12, 0), match.start()):
        return False
    names_currency = _SIGN.match(match.string[match.end() : match.end() + 24].lstrip(". "))
    if match["times"]:
        return _is_myriads(match, bool(noun or names_currency))
    if word in ("cr", "crs"):
        return lead.removeprefix("in ").strip(" .,") in _RUPEES or lead == "in"
    if word in SCALE_LETTERS:
        return lead not in ("", "(", ",", "in") and lead[-1] != "," and not lead.startswith("unit")
    if not lead and match.start():
        return bool(names_currency) or "000" in word or word.endswith("s")
    return lead != "," or word.endswith("s") or bool(names_currency)


def _is_myriads(match: re.Match[str], names_currency: bool) -> bool:
    """East Asian reports count in ten thousands and hundred millions: "(100 million yen)"."""
    text, lead = match.string, match["lead"].strip()
    is_set_apart = len(text) < _LONGEST_MYRIADS or text.rfind("(", 0, match.end()) > text.rfind(
        ")", 0, match.end()
    )
    if _scale(match) not in (1e4, 1e8) or not is_set_apart:
        return False
    near = text[match.start() : match.end() + 16]
    return (
        lead.startswith("unit")
        or bool(_MYRIAD_CURRENCY.search(near))
        or (lead == "in" and not names_currency and match["times"][0] == "1")
    )


def _extent(text: str, start: int, end: int) -> tuple[int, int]:
    """The brackets around the scale words, or else their sentence."""
    opening = text.rfind("(", max(start - 120, 0), start)
    if opening >= 0 and ")" not in text[opening:start]:
        return opening, text.find(")", end) + 1 or len(text)
    first, last = max(start - _BEFORE_NOTE, 0), min(end + _AFTER_NOTE, len(text))
    stops = [stop.end() for stop in _STOP.finditer(text, max(first - 4, 0), last)]
    first = first and max(text.find(" ", first, start) + 1, first)
    return (
        max((stop for stop in stops if stop <= start), default=first),
        next((stop - 2 for stop in stops if stop > end), last),
    )


def with_brackets_closed(lines: Iterable[str]) -> list[str]:
    """A note that wraps, "(In millions, except shares in" over "thousands)", as one line."""
    whole: list[str] = []
    for line in lines:
        is_open = whole and whole[-1].rfind("(") > whole[-1].rfind(")")
        if is_open and ")" in line.partition("(")[0]:
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole

"""Notes such as "(in millions, except per share amounts)"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tieout.text.number_words import (
    CURRENCIES,
    SCALE_LETTERS,
    SCALE_WORDS,
    one_of,
)

_CURRENCY = rf"(?<![a-z]){one_of(CURRENCIES)}"
_SHORT_FORM = re.compile(r"[mbk](?:[mn]|i[ol])?\b(?<![a-z]{2}[mbk])|(?:usd|eur|gbp|chf)[mbk]")
_SIGN = re.compile(_CURRENCY)
_LONGEST_LINE = 160
_MOST_CLAUSES = 4
_BEFORE_NOTE, _AFTER_NOTE = 100, 120
_STOP = re.compile(r"(?<!u\.s)\. ")
_SCALE = re.compile(
    rf"(?P<lead>\bin\s+(?:{_CURRENCY}\s?)?|{_CURRENCY}\s?|\(\s?(?:in\$?)?|^|,\s"
    r"|(?<=[a-z]\s)(?=(?:mill|bill|thous)\w+s$))"
    rf"(?P<word>{one_of(SCALE_WORDS, SCALE_LETTERS)}|['‘’]?000(?:['’]?s)?(?![\d,.]))"
    r"(?:\s+of\s+(?P<of>[a-z.$€£]+))?"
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
_LIST = re.compile(r"\s*(?:[,;()]|\band\b|\bfor\b|\bamounts\b|^)\s*")
_ORDINARY = re.compile(r"share|percent|ratio|noted|otherwise|unaudited|value|illion|thousand|^\w+$")
_UNSCALED = re.compile(
    r"\bin whole (?!or\b|and\b|loan|life)[a-z]+|\bin (?:actual|full) (?:dollars|numbers|amounts)"
    r"|\(in (?:dollars|ones)\)"
)
_DERIVED = re.compile(r"\b(?:computed|calculated|derived|based) (?:on|from|using|based)\b")
_BARE = re.compile(
    rf"\(|(?:(?:amounts|{_CURRENCY})\s?)?(?:in |mill|bill|thous|['‘’]?000|(?:m|mn|bn|k)$)"
)
_COUNTED = re.compile(
    r"share|unit|u\.?s|canadian|constant|ton|barrel|pound|cubic|metric|square|gallon"
)
_OUTCOME = re.compile(r"\b(?:result|invest|bring)\w* $")


@dataclass(frozen=True, slots=True)
class ScaleNote:
    """`amounts` and `shares` are None where the note does not speak of them."""

    amounts: float | None
    shares: float | None
    currency: str | None
    source: str
    exceptions: tuple[str, ...] = ()
    """Rows that it leaves out by name, in lower case: "except selling days"."""
    is_for_things: bool = False
    """Whether its amounts are not money: "(vehicles in thousands)"."""


@lru_cache(maxsize=1 << 12)
def scale_note(text: str) -> ScaleNote | None:
    """What a caption, head or label says about the scale of the numbers under it."""
    lower = text.lower()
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
        scale = SCALE_WORDS.get(match["word"]) or SCALE_LETTERS.get(match["word"], 1e3)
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
    currency, is_for_things = _named_currency(source), bool(things and not amounts)
    return ScaleNote(amounts or things, shares, currency, source, exceptions, is_for_things)


def is_only_a_note(text: str) -> bool:
    """ "(In millions)", and not "Shares in millions" or "Revenue (in millions)"."""
    note = scale_note(text)
    return (
        note is not None
        and _BARE.match(text.lower()) is not None
        and len(text) < len(note.source) + 14
    )


def _named_currency(text: str) -> str | None:
    match = _SIGN.search(text.lower())
    return CURRENCIES[match[0]] if match else None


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
        return "in million" in lower or "000s" in lower or "000’s" in lower or "000's" in lower
    return "illion" in lower or "000" in lower or _SHORT_FORM.search(lower) is not None


def _is_note(match: re.Match[str]) -> bool:
    """Not "millions of customers", "resulted in billions", "$5 million" or the mark "(b)"."""
    word, lead, noun = match["word"], match["lead"].strip(), match["of"]
    if noun and not (noun.rstrip(".") in CURRENCIES or _COUNTED.match(noun)):
        return False
    if _OUTCOME.search(match.string, max(match.start() - 12, 0), match.start()):
        return False
    if word in SCALE_LETTERS:
        return lead not in ("", "(", ",", "in")
    return lead != "," or word.endswith("s")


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

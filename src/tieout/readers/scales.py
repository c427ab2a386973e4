"""Notes such as "(in millions, except per share amounts)"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tieout.report.number_words import (
    CURRENCY_NAMES,
    CURRENCY_SIGNS,
    SCALE_LETTERS,
    SCALE_WORDS,
    one_of,
)
from tieout.report.numbers import digits_of
from tieout.report.records import Fact

_CURRENCIES = CURRENCY_SIGNS | CURRENCY_NAMES
_CURRENCY = rf"(?<![a-z]){one_of(_CURRENCIES)}"
_SHORT_FORM = re.compile(r"[mbk](?:[mn]|i[ol])?\b(?<![a-z]{2}[mbk])|(?:usd|eur|gbp|chf)[mbk]")
_SIGN = re.compile(_CURRENCY)
_LONGEST_LINE = 160
_MOST_CLAUSES = 4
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
_EXCEPT = re.compile(r"\bexcept|\bexcluding|\bother than")
_LIST = re.compile(r"\s*(?:[,;()]|\band\b|\bfor\b|\bamounts\b|^)\s*")
_ORDINARY = re.compile(r"share|percent|ratio|noted|otherwise|unaudited|value|illion|thousand|^\w+$")
_UNSCALED = re.compile(r"\bin (?:whole|actual) (?:dollars|numbers|amounts)|\(in (?:dollars|ones)\)")
_BARE = re.compile(
    rf"\(|(?:(?:amounts|{_CURRENCY})\s?)?(?:in |mill|bill|thous|['‘’]?000|(?:m|mn|bn|k)$)"
)
_COUNTED = re.compile(r"share|unit|u\.?s|canadian|constant|ton|barrel|pound|cubic|metric|square")


@dataclass(frozen=True, slots=True)
class ScaleNote:
    """`amounts` and `shares` are None where the note does not speak of them."""

    amounts: float | None
    shares: float | None
    currency: str | None
    source: str
    exceptions: tuple[str, ...] = ()
    """Rows that it leaves out by name, in lower case: "except selling days"."""


@lru_cache(maxsize=1 << 12)
def scale_note(text: str) -> ScaleNote | None:
    """What a caption, head or label says about the scale of the numbers under it."""
    lower = text.lower()
    matches = [m for m in _SCALE.finditer(lower) if _is_note(m)] if _may_state(lower) else []
    if not matches:
        unscaled = (
            _UNSCALED.search(lower)
            if "in whole" in lower or "(in " in lower or "in actual" in lower
            else None
        )
        return ScaleNote(1.0, None, None, unscaled[0]) if unscaled else None
    start, end = _extent(lower, matches[0].start("word"), matches[0].end())
    matches = [match for match in matches if match.end() <= end]
    amounts, shares, previous = None, None, start
    for match in matches[:_MOST_CLAUSES]:
        scale = SCALE_WORDS.get(match["word"]) or SCALE_LETTERS.get(match["word"], 1e3)
        clause, previous = lower[previous : match.end()], match.end()
        if _SHARES.search(clause):
            shares = shares or scale
            if _covers_money(clause):
                amounts = amounts or scale
        else:
            amounts = amounts or scale
    exception = _EXCEPT.search(lower, start, end)
    if shares is None and exception and _SHARES.search(lower, exception.end(), end):
        shares = 1.0
    source = (text if len(text) == len(lower) else lower)[start:end].strip()
    named = _LIST.split(lower[exception.end() : end]) if exception else []
    exceptions = tuple(name for name in named if len(name) > 4 and not _ORDINARY.search(name))
    return ScaleNote(amounts, shares, _named_currency(source), source, exceptions)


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
    return _CURRENCIES[match[0]] if match else None


def _covers_money(clause: str) -> bool:
    """ "Shares and dollars in millions", but not "share amounts in millions"."""
    before, *_, after = _SHARES.split(clause)
    if _EXCEPT.search(clause):
        return _MONEY.search(after.rpartition(",")[2]) is not None and "," in after
    return bool(_MONEY.search(before) or _SIGN.search(after))


def _may_state(lower: str) -> bool:
    """A quick test, since most text says nothing of scale."""
    if "illions" in lower or "thous" in lower or "crore" in lower or "lakh" in lower:
        return True
    if len(lower) > _LONGEST_LINE:
        return "in million" in lower or "000s" in lower or "000’s" in lower or "000's" in lower
    return "illion" in lower or "000" in lower or _SHORT_FORM.search(lower) is not None


def _is_note(match: re.Match[str]) -> bool:
    """Not "millions of customers", "$5 million" or the footnote mark "(b)"."""
    word, lead, noun = match["word"], match["lead"].strip(), match["of"]
    if noun and not (noun in _CURRENCIES or _COUNTED.match(noun)):
        return False
    if word in SCALE_LETTERS:
        return lead not in ("", "(", ",", "in")
    return lead != "," or word.endswith("s")


def _extent(text: str, start: int, end: int) -> tuple[int, int]:
    """The brackets around the scale words, or else their sentence."""
    opening = text.rfind("(", max(start - 120, 0), start)
    if opening >= 0 and ")" not in text[opening:start]:
        return opening, text.find(")", end) + 1 or len(text)
    stop = text.find(". ", end)
    return max(text.rfind(". ", 0, start) + 1, start - 80, 0), min(
        stop if stop > 0 else len(text), end + 120
    )


def scaled_figures(facts: Iterable[Fact]) -> dict[float, float]:
    """The scale of each amount in the tables that is too long to be printed twice by chance."""
    return {
        round(abs(fact.value) / fact.scale, 3): fact.scale
        for fact in facts
        if fact.scale > 1 and fact.unit == "money" and fact.location.table is not None
        if _is_distinctive(fact)
    }


def matching_scale(facts: Sequence[Fact], known: dict[float, float]) -> ScaleNote | None:
    """The scale that a table's figures have where the report prints them again."""
    figures = {
        abs(f.value)
        for f in facts
        if f.scale == 1 and f.unit in ("money", None) and _is_distinctive(f)
    }
    found = Counter(known[figure] for figure in figures if figure in known)
    if not found:
        return None
    [(scale, times)] = found.most_common(1)
    if times < 2 or 3 * times < len(figures):
        return None
    return ScaleNote(scale, None, None, "the same figures in another table")


def _is_distinctive(fact: Fact) -> bool:
    return len(digits_of(fact.printed).strip("0")) >= 4

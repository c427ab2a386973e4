"""What a cell's number format says about its value, by the grammar of ECMA-376, 18.8.31."""

import operator
import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache

from tieout.readers.tables.scale_notes import scale_note
from tieout.text.measures import Unit
from tieout.text.number_words import CURRENCIES
from tieout.text.numbers import Number, parse_number
from tieout.text.period import MONTH_NAMES

BY_FORMAT = "the cell's format"
"""The source of a scale that only commas give, as in `#,##0,`."""

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-][0#]+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<>|[<>]?=|[<>])\s*(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\]", re.IGNORECASE)
_TESTS = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
    ">": operator.gt, ">=": operator.ge, "<>": operator.ne,
}  # fmt: skip
_LONGEST_CODE = 255
_MOST_DECIMALS = 12
_SIGN_MARKS = re.compile(r"[-−–+()▲▼△↑↓]")
_MINUS_MARKS = re.compile(r"[-−–(△]")
_PERIOD_BEFORE = re.compile(r"(?:fy|cy|[qh]|year|month|quarter|week|fiscal)\b", re.IGNORECASE)
_ESTIMATE = re.compile(r"[AEFBP]|est\.?|bud\.?|act\.?|fc|pf", re.IGNORECASE)
_UNIT_WORD = re.compile(r"(?![dc]r\b)[^\W\d]{2}", re.IGNORECASE)
# Signs that several currencies share, by the locale's number or its country.
_SHARED_SIGNS = {
    "$": {
        "1009": "CAD", "C0C": "CAD", "CA": "CAD", "C09": "AUD", "AU": "AUD", "1409": "NZD",
        "NZ": "NZD", "80A": "MXN", "MX": "MXN", "1004": "SGD", "4809": "SGD", "SG": "SGD",
        "C04": "HKD", "3C09": "HKD", "HK": "HKD", "2C0A": "ARS", "AR": "ARS", "340A": "CLP",
        "CL": "CLP", "240A": "COP", "CO": "COP", "404": "TWD", "TW": "TWD",
    },
    "¥": {"804": "CNY", "CN": "CNY"},
    "kr": {
        "41D": "SEK", "SE": "SEK", "414": "NOK", "814": "NOK", "NO": "NOK", "406": "DKK",
        "DK": "DKK", "40F": "ISK", "IS": "ISK",
    },
    "r": {"1C09": "ZAR", "436": "ZAR", "ZA": "ZAR"},
    "fr": {"807": "CHF", "100C": "CHF", "CH": "CHF"},
}  # fmt: skip
_OWN_SIGNS = {"zł": "PLN", "kč": "CZK", "ft": "HUF", "₺": "TRY", "₽": "RUB", "₪": "ILS", "฿": "THB"}


@dataclass(frozen=True, slots=True)
class _Section:
    """One of a format's parts between semicolons."""

    condition: tuple[str, float] | None
    before: str
    pattern: str
    """The placeholders of the digits. Empty where the section shows only its words."""
    after: str
    percents: int
    currency: str | None
    is_respelled: bool
    """Whether a point typed among the digits shows another number than the cell holds."""

    @property
    def shows_minus(self) -> bool:
        return _MINUS_MARKS.search(self.before) is not None or self.after.strip() == "-"


def shown_number(value: float, code: str) -> tuple[str, Number | None]:
    """The text of a number, with every digit that the cell holds, and what that text means.

    There is no number where the format hides it, or makes it a head such as "FY2024".
    """
    sections = _sections(code)
    section = _section_for(value, sections)
    before, after = (_SIGN_MARKS.sub("", s).strip() for s in (section.before, section.after))
    if not section.pattern and (value or not section.before.strip()):
        return section.before.strip(), None
    if not section.pattern:
        before = ""
    if _names_a_period(value, before, after):
        return f"{section.before}{int(value):0{section.pattern.count('0')}}{after}".strip(), None
    whole, _, fraction = section.pattern.partition(".")
    commas = 0 if section.is_respelled else _commas(whole) + _commas(fraction)
    exact = Decimal(f"{abs(value):.15g}").scaleb(2 * section.percents - 3 * commas).normalize()
    held = min(max(-int(exact.as_tuple().exponent), 0), _MOST_DECIMALS)
    decimals = held if section.pattern == "general" else len(fraction.rstrip(","))
    places = max(held, fraction.count("0"))
    digits = f"{exact:{',' * (',' in whole.rstrip(','))}.{min(places, _MOST_DECIMALS)}f}"
    # A format may turn the sign, so that credits show as positive.
    is_turned = sections[0].shows_minus and not sections[0].condition
    is_negative = bool(value) and (section.shows_minus if is_turned else value < 0)
    after = "" if section.is_respelled else "%" if section.percents else after
    gap = " " * (len(after) > 1 and after[0].isalpha())
    text = f"{'-' * is_negative}{before}{digits}{gap}{after}"
    size = float(digits.replace(",", ""))
    number = Number(text, -size if is_negative else size, decimals, span=(0, len(text)))
    if before or after or commas:
        number = _with_marks(number, before, after, section.currency, commas)
    return text, number


def shown_date(day: date, code: str) -> str:
    """The whole date, unless the cell stands for a month or a year: "Jun-24" holds 1 June."""
    tokens = _TOKEN.findall(code[:_LONGEST_CODE].partition(";")[0])
    letters = {token.lower() for token in tokens}
    month = MONTH_NAMES[day.month - 1]
    if "y" not in letters or "d" in letters:
        return f"{month} {day.day}, {day.year}"
    mark = _literal(tokens[-1]).strip()
    is_estimate = _ESTIMATE.fullmatch(mark) is not None
    if "m" not in letters and (is_estimate or (day.month, day.day) == (1, 1)):
        return f"{day.year}{mark * is_estimate}"
    return f"{month} {day.year}" if day.day == 1 else f"{month} {day.day}, {day.year}"


def _commas(pattern: str) -> int:
    """Each comma after the last digit divides by a thousand."""
    return len(pattern) - len(pattern.rstrip(","))


def _names_a_period(value: float, before: str, after: str) -> bool:
    is_year = 1900 < value < 2100 and not before and _ESTIMATE.fullmatch(after)
    return value % 1 == 0 and bool(is_year or _PERIOD_BEFORE.match(before))


def _with_marks(
    number: Number, before: str, after: str, currency: str | None, commas: int
) -> Number:
    scale, word, unit, sign = _marks(before, after)
    if currency:
        sign = currency.lower() if currency.lower() in CURRENCIES else None
    elif sign:
        currency = CURRENCIES[sign]
    if scale is None and commas:
        scale, word = 1000.0**commas, BY_FORMAT
    elif scale is None and not currency and _UNIT_WORD.match(after):
        # "120 stores" is in no scale of money.
        scale = 1.0
    unit = unit or ("money" if currency else None)
    return replace(number, scale=scale, scale_word=word, unit=unit, currency=currency, sign=sign)


@lru_cache(maxsize=1 << 10)
def _marks(before: str, after: str) -> tuple[float | None, str | None, Unit | None, str | None]:
    """The scale, its word, the unit and the currency's sign that a format's own words give."""
    if (read := parse_number(f"{before}1 {after}".strip())) and read.number > 0:
        return read.scale, read.scale_word, read.unit, read.sign
    words = re.findall(r"[^\W\d]*\$|[€£¥₹₩]|[^\W\d]+|%", f"{before} {after}")
    sign = next((word.lower() for word in words if word.lower() in CURRENCIES), None)
    for word in words:
        if (read := parse_number(f"1 {word}")) and read.scale:
            return read.scale, word, read.unit, sign
        if (note := scale_note(f"({word})")) and note.amounts:
            return note.amounts, word, None, note.sign or sign
    if sign and after == "T":
        return 1e12, after, None, sign
    return None, None, None, sign


def _section_for(value: float, sections: tuple[_Section, ...]) -> _Section:
    """Without conditions, the sections are for positive numbers, negative ones and zero."""
    usual = [(">", 0.0), ("<", 0.0)] if len(sections) > 2 else [(">=", 0.0)]
    for section, default in zip(sections[:-1], usual, strict=False):
        test, bound = section.condition or default
        if _TESTS[test](value, bound):
            return section
    last = sections[-1]
    fits = last.condition is None or _TESTS[last.condition[0]](value, last.condition[1])
    return last if fits else _sections("")[0]


@lru_cache(maxsize=1 << 10)
def _sections(code: str) -> tuple[_Section, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_CODE]):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    numeric = [part for part in parts[:3] if "@" not in part] if code else []
    return tuple(map(_section, numeric or [["general"]]))


def _section(tokens: list[str]) -> _Section:
    places = [n for n, token in enumerate(tokens) if token.lower() in ("0", "#", "?", "general")]
    first, last = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    first -= bool(places) and tokens[first - 1 : first] == ["."]
    while tokens[last : last + 1] in ([","], ["."]):
        last += 1
    middle = tokens[first:last]
    pattern = "".join(token for token in middle if token in ("0", "#", "?", ".", ","))
    is_plain = "/" in middle or any(t.lower().startswith(("general", "e+", "e-")) for t in tokens)
    conditions = (match for token in tokens if (match := _CONDITION.fullmatch(token)))
    before, after = "".join(map(_literal, tokens[:first])), "".join(map(_literal, tokens[last:]))
    return _Section(
        next(((match[1], float(match[2])) for match in conditions), None),
        before,
        "general" if is_plain else pattern if pattern.strip("?") or "-" not in before else "",
        after,
        tokens.count("%"),
        next(filter(None, map(_currency, tokens)), None),
        any(token != "." and _literal(token) == "." for token in middle),
    )


def _literal(token: str) -> str:
    """What a token prints. Padding, colours, conditions and locales print nothing."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return token.strip('"') if token[0] == '"' else token[1] if token[0] == "\\" else ""


def _currency(token: str) -> str | None:
    """That of `[$$-1009]` or `[$kr-sv-SE]`, where the sign alone does not tell."""
    if not token.startswith("[$"):
        return None
    sign, _, locale = token[2:-1].partition("-")
    if re.fullmatch(r"[A-Z]{3}", sign):
        return CURRENCIES.get(sign.lower(), sign)
    sign = sign.strip(". ").lower().replace("￥", "¥")
    place = locale.rpartition("-")[2].upper()[-4:].lstrip("0")
    return _SHARED_SIGNS.get(sign, {}).get(place) or _OWN_SIGNS.get(sign) or CURRENCIES.get(sign)

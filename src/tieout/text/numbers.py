"""The one number parser: `parse_number` for a cell, `find_numbers` for running text."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.text.measures import Unit
from tieout.text.number_words import (
    CELL_MEASURES,
    CODE_PREFIXES,
    CURRENCIES,
    CURRENCY_NAMES,
    MEASURES,
    PREFIXED,
    REFERENCE_WORDS,
    SCALE_LETTERS,
    SCALE_WORDS,
    SMALL_NUMBERS,
    SUBUNITS,
    in_words,
    one_of,
    one_of_signs,
)
from tieout.text.period import MONTH_PATTERN
from tieout.text.quick_records import quick


@quick
@dataclass(frozen=True, slots=True)
class Number:
    """A number with the marks that stand next to it."""

    printed: str
    number: float
    """Signed, before its scale."""
    decimals: int
    scale: float | None = None
    """From its own marks: 1e9 for "billion", 0.01 for "%", 0.0001 for "basis points"."""
    scale_word: str | None = None
    unit: Unit | None = None
    currency: str | None = None
    span: tuple[int, int] = (0, 0)
    """Where `find_numbers` found it."""
    sign: str | None = None
    """Its currency as printed, in lower case: "$" may be any dollar, and "us$" only one."""
    mark: str | None = None
    """ "▲", "cr" or "dr", whose meaning the rest of the report may change."""

    @property
    def value(self) -> float:
        return scaled(self.number, self.scale or 1.0)


def scaled(number: float, scale: float) -> float:
    """The product without binary noise: 1.1 billion is 1100000000.0 and 12.9% is 0.129."""
    product = number * scale
    return product if scale >= 1 and number.is_integer() else float(f"{product:.15g}")


_SCALED_SIGN = rf"[{''.join(CODE_PREFIXES)}]{one_of(PREFIXED)}"
_SIGN = rf"(?:{one_of_signs()}|{_SCALED_SIGN})"
_MINUS = "-−–‒‐‑"
_TRIANGLES = "△▲▽▼Δ∆"
# East Asian reports set digits and marks at the width of their own characters.
_NARROW = {ord(c): ord(c) - 0xFEE0 for c in "０１２３４５６７８９，．（）－＋％＄"}
_FOOTNOTE = r"(?:\s?(?:\((?:\d{1,2}|[a-z]{1,2})\)|\[\w{1,2}\]|[*†‡#¹²³⁴⁵⁶⁷⁸⁹]+),?)"
_CELL = re.compile(
    rf"(?P<before>(?:(?:{_SIGN}|[{_MINUS}{_TRIANGLES}(+~])\s*){{0,4}})"
    r"(?P<digits>\d(?:[\d,.'’]|\s(?=\d{3}(?!\d)))*(?:e[+-]\d\d)?|\.\d+)"
    r"\s*(?P<close>\)|[-−–]$)?(?:\s*\(?(?P<side>[cd]r)\b\.?\)?)?"
    rf"\s*(?P<word>{one_of(SCALE_WORDS, SCALE_LETTERS, MEASURES, CELL_MEASURES)})?\.?"
    rf"\s*(?P<after>{_SIGN}|{one_of(CURRENCY_NAMES)})?\s*\)?{_FOOTNOTE}{{0,4}}",
    re.IGNORECASE,
)
# Nine cells in ten look like this, and are read without the full grammar.
_PLAIN = re.compile(
    r"(?P<sign>\$)?(?P<open>\()?(?P<digits>[1-9]\d{0,2}(?:,\d{3}){0,4}(?:\.(?P<decimals>\d{1,6}))?)\)?"
)
_NIL = re.compile(rf"(?:{_SIGN})?\s*\(?(?:[{_MINUS}—―]+|nil|-0-)\)?\s*%?", re.IGNORECASE)
_CURRENCY = re.compile(_SIGN, re.IGNORECASE)
_POINT = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,'’\s]\d{3})+))?(?:\.(\d*))?")
_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?")
_DIGIT = re.compile(r"\d")
_SEPARATORS = re.compile(r"\D")
_NEGATIVES = frozenset("(" + _MINUS + _TRIANGLES)
_LONGEST_CELL = 48
_MOST_DIGITS = 24


@lru_cache(maxsize=1 << 14)
def parse_number(text: str, decimal_comma: bool = False) -> Number | None:
    """The number that is the whole of a cell, or None. A dash is not a number: see `is_nil`.

    `decimal_comma` settles only what could be read both ways, such as "1.320".
    """
    text = text.strip()
    if not decimal_comma and (plain := _PLAIN.fullmatch(text)):
        sign, bracket, digits, decimals = plain.groups()
        size = float(digits.replace(",", "")), len(decimals or "")
        return _marked(text, size, bool(bracket), None, sign, (0, len(text)))
    if not _DIGIT.search(text):
        return None
    match = _cell_match(text)
    read = match and _read_digits(match["digits"], decimal_comma)
    if not match or not read:
        return None
    before = match["before"]
    negative = match["close"] not in (None, ")") or not _NEGATIVES.isdisjoint(before)
    sign = _CURRENCY.search(before) if before else None
    currency = sign[0] if sign else match["after"]
    mark = match["side"].lower() if match["side"] else "▲" if "▲" in before else None
    number = _marked(text, read, negative or mark == "cr", match["word"], currency, (0, len(text)))
    return replace(number, mark=mark) if mark else number


def _cell_match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_CELL:
        return None
    if text[:1] == "<" and text[-1] == ">":
        text = f"({text[1:-1]})"
    elif text[:1] == "(" and text[2:3] == ")" and text[1] in _MINUS:
        text = f"-{text[3:]}"
    elif text[:1] == "—" and text[1:2].isdigit():
        text = f"-{text[1:]}"
    return _CELL.fullmatch(text if text.isascii() else text.translate(_NARROW))


@lru_cache(maxsize=1 << 12)
def digits_of(text: str) -> str:
    return _SEPARATORS.sub("", text)


@lru_cache(maxsize=1 << 10)
def is_nil(text: str) -> bool:
    """Whether a cell holds the dash that accountants print for nothing."""
    return len(text) <= 12 and _NIL.fullmatch(text) is not None


def shows_decimal_comma(text: str) -> bool | None:
    """True for "7,04" and "1.320,50", False for "7.04", None where the digits do not tell."""
    match = _cell_match(text)
    if not match:
        return None
    point, comma = (bool(form.fullmatch(match["digits"])) for form in (_POINT, _COMMA))
    return None if point == comma else comma


def _read_digits(digits: str, decimal_comma: bool) -> tuple[float, int] | None:
    if len(digits) > _MOST_DIGITS:
        return None
    if digits.isdecimal():
        return float(digits), 0
    mantissa, _, exponent = digits.lower().partition("e")
    for form in (_COMMA, _POINT) if decimal_comma else (_POINT, _COMMA):
        if match := form.fullmatch(mantissa):
            decimals = len(match[1] or "")
            return float(f"{digits_of(mantissa)}e{int(exponent or 0) - decimals}"), decimals
    return None


def _marked(
    printed: str,
    read: tuple[float, int],
    negative: bool,
    word: str | None,
    currency: str | None,
    span: tuple[int, int],
) -> Number:
    size, decimals = read
    sign, scale = currency.lower() if currency else None, None
    if sign and sign not in CURRENCIES:
        sign, scale = sign[1:], CODE_PREFIXES[sign[0]]
    unit: Unit | None = "money" if sign else None
    code = CURRENCIES[sign] if sign else None
    if word:
        key = CELL_MEASURES.get(word.lower(), word.lower())
        if key in MEASURES:
            scale, unit = MEASURES[key]
            code = code or SUBUNITS.get(key)
        else:
            scale = SCALE_WORDS.get(key) or SCALE_LETTERS.get(key)
    number = -size if negative and size else size
    scale_word = word or (currency if scale else None)
    return Number(printed, number, decimals, scale, scale_word, unit, code, span, sign)


_DIGITS = re.compile(r"\d(?:\d|[,.'’](?=\d))*")
_BEFORE = re.compile(
    rf"(?P<open>\(\s?)?(?P<minus>(?<![\w%)])[{_MINUS}]|[△▲]\s?|\b(?:negative|minus)\s)?"
    rf"(?:(?P<sign>(?<![a-z]){_SIGN}|\$)\s?(?P<inner>\(\s?|[{_MINUS}])?)?(?P<point>(?<![\w.])\.)?$",
    re.IGNORECASE,
)
_SUBUNIT_LETTER = r"(?-i:(?<!\d{4})p\b(?!\.m)|(?:(?<=\.\d)|(?<=\.\d\d))c\b|c(?= (?:per|a) share))"
_AFTER = re.compile(
    rf"(?P<close>\s?\))?(?:(?:\s?|-)(?P<word>{one_of(SCALE_WORDS, MEASURES)})"
    rf"|(?P<letter>{one_of(SCALE_LETTERS)}|{_SUBUNIT_LETTER}))?"
    rf"(?:(?:(?<=mio|mrd|tsd)\.)?\s?(?P<name>(?<![a-z])(?!(?<!llion )won)"
    rf"(?:{one_of(CURRENCY_NAMES)}|(?:{_SCALED_SIGN}|€)(?!\s?\d))))?(?P<last>\s?\))?",
    re.IGNORECASE,
)
_UNITS = one_of(word for word, number in SMALL_NUMBERS.items() if 0 < number < 10)
_TENS = one_of(word for word, number in SMALL_NUMBERS.items() if number >= 20)
_SPELLED_MARK = f"{one_of(SCALE_WORDS)}|percent|basis point"
_SPELLED = re.compile(
    rf"\b(?:{_UNITS} hundred (?:and )?)?(?:{_TENS}[ -]{_UNITS}|{one_of(SMALL_NUMBERS)})"
    rf"(?: point(?P<places>(?: (?:zero|{_UNITS}))+))?"
    r"(?:(?P<half> and a half)"
    rf"(?= (?:to \w+(?: and a half)? )?(?:{_SPELLED_MARK}|point))"
    rf"|(?=\s(?:{_SPELLED_MARK})))",
    re.IGNORECASE,
)
_NAMED_BEFORE = re.compile(
    rf"(?:\b(?:{one_of(REFERENCE_WORDS)}|{MONTH_PATTERN})\.?\s?|[§#]\s?|[a-z]-|\d[/:]|['’])$",
    re.IGNORECASE,
)
_NAMED_AFTER = re.compile(
    rf"[a-z]|[/:]\d|-[a-z]\b|-\d+-\d|-\d{4}\b|\) ?\d{3}[ .-]\d{4}|- (?:or|and) \d|\([a-z]\)"
    rf"|\s?\(k\)|\s(?!may\b(?!\s\d)){MONTH_PATTERN}\b|\s[ap]\.?m\b"
    r"|[\s-](?:months?|weeks?)\s(?:end|period|fiscal)",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
# Most digits in a report's prose are days and years, and these are passed over at once.
_ENDS_A_DATE = re.compile(
    r"(?:(?<=(?:ber|ary|rch|ril|May|une|uly|ust) )\d\d?, |(?<=[a-z,] ))(?:19"
    r"|20)\d\d(?:[,.;:)](?!\d)|$| (?:and|w[ae]|com))"
)
_BY_UNKNOWN = re.compile(r"\ufffd[,.]?\d|\d[,.]?\ufffd")
_RAND = re.compile(r"(?<![\w&-])R$")
_SHORT_SCALE = re.compile(r"\s([mkM]|[Cc]rs?)(?![\w&/²³-])")
"""Only after a currency may these stand apart from the digits: "SEK 1,245 m", "Rs 84 cr"."""
_CODE = re.compile(r"\d-$")
_RANGE = re.compile(rf"\s?(?:to|[{_MINUS}]|(?P<list>,|,?\s?and|or))\s?", re.IGNORECASE)


def find_numbers(text: str, decimal_comma: bool = False, spelled: bool = False) -> list[Number]:
    """The quantities in prose, a question or speech, in order.

    Dates, years and the numbers of forms, notes and footnotes are left out. With `spelled`,
    "five percent" and "two billion" count too.
    """
    found = [
        number
        for match in _DIGITS.finditer(text)
        if not _ENDS_A_DATE.match(text, match.start())
        and (number := _quantity(text, match, _read_digits(match[0], decimal_comma)))
    ]
    if spelled:
        for match in _SPELLED.finditer(text):
            if number := _quantity(text, match, _read_words(match)):
                found.append(number)
        found.sort(key=lambda number: number.span)
    for index in range(len(found) - 2, -1, -1):
        found[index] = _sharing_marks(text, found[index], found[index + 1])
    return found


def _read_words(spelled: re.Match[str]) -> tuple[float, int]:
    """The size and the decimals of "five", "five point seven" or "five and a half"."""
    whole = re.split(" point| and a half", spelled[0].lower())[0]
    places = ["five"] if spelled["half"] else (spelled["places"] or "").split()
    digits = "".join(str(in_words(word)) for word in places)
    return float(f"{in_words(whole) or 0}.{digits}"), len(digits)


def _quantity(text: str, digits: re.Match[str], read: tuple[float, int] | None) -> Number | None:
    start, end = digits.span()
    after = _AFTER.match(text, end)
    # A character that could not be read may have been one more digit.
    near = text[max(start - 2, 0) : end + 2]
    if not read or not after or ("\ufffd" in near and _BY_UNKNOWN.search(near)):
        return None
    word = after["word"] or after["letter"]
    lead = text[max(start - 12, 0) : start]
    is_year = not word and _YEAR.fullmatch(digits[0])
    if is_year and not lead.rstrip("( ").endswith(("$", "€", "£", "¥", "₹", "RMB")):
        return None
    if not (word or after["name"]) and lead[-2:-1].islower() and _is_name(text, start, end):
        return None
    before = _marks_before(lead)
    if not before:
        return None
    currency = before["sign"] or after["name"]
    if not currency and word and word.lower() not in MEASURES and _RAND.search(lead):
        first, last = start - 1, max(after.end("word"), after.end("letter"))
        return _marked(text[first:last], read, False, word, "zar", (first, last))
    if not currency and (lead[-1:].isalpha() or (not word and _is_name(text, start, end))):
        return None
    if not currency and after["letter"] and _NAMED_BEFORE.search(lead):
        return None
    if before["point"]:
        read = float(f"{read[0]:.0f}e-{len(digits[0])}"), len(digits[0])

    # Brackets in prose are an aside, "(5%)", unless a mark stands outside them: "$(5)", "(5)%".
    opens = before["open"] or "(" in (before["inner"] or "")
    bracketed = bool(opens and (after["close"] or after["last"]))
    outside = (after["close"] and word) or not before["open"]
    if before["open"] and after["close"] and not (word or currency) and len(digits[0]) <= 2:
        return None
    if after["close"] and not opens:
        word = None
    negative = bool(before["minus"] or (bracketed and outside) or (before["inner"] and not opens))
    first = (
        start - len(before[0]) + (len(before["open"] or "") if not (bracketed and outside) else 0)
    )
    last = (
        max(after.end("word"), after.end("letter"), after.end("name"), end)
        if word or currency
        else end
    )
    if bracketed and outside:
        last = max(last, after.end("close" if after["close"] else "last"))
    number = _marked(text[first:last], read, negative, word, currency, (first, last))
    if before["sign"] and not number.scale and (apart := _SHORT_SCALE.match(text, last)):
        if len(apart[1]) > 1 and number.currency != "INR":
            return number
        scale, span = SCALE_LETTERS.get(apart[1].lower(), 1e7), (first, apart.end())
        printed = text[first : apart.end()]
        number = replace(number, printed=printed, scale=scale, scale_word=apart[1], span=span)
    return replace(number, mark="▲") if "▲" in before[0] else number


@lru_cache(maxsize=1 << 12)
def _marks_before(lead: str) -> re.Match[str] | None:
    return _BEFORE.search(lead)


def _is_name(text: str, start: int, end: int) -> bool:
    """Whether bare digits name something (a day, a form, a note) instead of counting it."""
    lead = text[max(start - 14, 0) : start]
    return bool(
        _NAMED_AFTER.match(text, end)
        or _NAMED_BEFORE.search(lead)
        or _CODE.search(lead)
        or (text[start] == "0" and text[start + 1 : end].isdigit())
    )


def _sharing_marks(text: str, first: Number, second: Number) -> Number:
    """In "$1.2 to $1.5 billion" and "5-6%", the first number takes the second's marks."""
    if first.scale_word or not second.scale:
        return first
    link = _RANGE.fullmatch(text, first.span[1], second.span[0])
    # The sign need not be repeated in "$5.1 to 5.3 billion".
    is_implied = link and not (link["list"] or second.unit)
    if not link or (first.currency and first.currency != second.currency and not is_implied):
        return first
    # In "the stores numbered 12, and $5 million was spent", the 12 is no amount.
    if link["list"] and not first.currency and second.sign and not second.printed[0].isdigit():
        return first
    low, high = sorted((abs(first.number), abs(second.number)))
    if high > 20 * max(low, 1) or (link["list"] and first.decimals != second.decimals):
        return first
    return replace(
        first,
        scale=second.scale,
        scale_word=second.scale_word,
        unit=second.unit or first.unit,
        currency=second.currency or first.currency,
        sign=second.sign or first.sign,
    )

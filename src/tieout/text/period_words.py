"""The words for time: each rule is a pattern over lower-case text and what a match says."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from tieout.text.number_words import SMALL_NUMBERS
from tieout.text.period import MONTH_NAMES, MONTH_PATTERN, UNEVEN_WEEKS_AS_MONTHS

Said = dict[str, Any]
"""Values for the fields of a `Mention`."""


class Role(Enum):
    WHOLE = auto()
    """Names a period without help: "Q2"."""
    PART = auto()
    """Needs a neighbour: "May", "period"."""
    PREFIX = auto()
    """Qualifies what follows: "end of"."""
    ALONE = auto()
    """Never joins a neighbour: "YoY"."""


class Word(NamedTuple):
    start: int
    end: int
    role: Role
    said: Said


_COUNTS = [word for word, n in SMALL_NUMBERS.items() if 1 <= n <= 17]
_TENS = [word for word, n in SMALL_NUMBERS.items() if 20 <= n <= 50]
_ORDINALS = {"fir": 1, "1st": 1, "sec": 2, "2nd": 2, "thi": 3, "3rd": 3, "fou": 4, "4th": 4}
_MONTHS = {name.lower(): n for n, name in enumerate(MONTH_NAMES, 1)}

_S = r"[\s\-‐‑–]{1,3}"
_O = r"[\s\-‐‑–]{0,3}"
_UNITS = "|".join(_COUNTS)
_COUNT = rf"(?:\d\d?|(?=[efnost][eihlnow])(?:(?:{'|'.join(_TENS)})(?:{_O}(?:{_UNITS}))?|{_UNITS}))"
_ORDINAL = r"(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_MONTH = rf"{MONTH_PATTERN}(?![a-z])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NO_AMOUNT = r"(?!\d|[.,]\d|\s?(?:%|percent|[mb]illion|thousand|basis p|bps|cents|shares))"
_YEAR = rf"(?:19[5-9]\d|20\d\d)(?:{_NO_AMOUNT}|(?=\s%\s?(?:of|ch|inc|var|dec)|,(?:19|20)\d\d))"
_SHORT = rf"\d\d{_NO_AMOUNT}(?!{_S}(?:weeks?|months?|{_MONTH}))"
_ANY_YEAR = rf"(?:{_YEAR}|{_SHORT})"
_SECOND_YEAR = r"(?:/20\d\d|[-–/]\d\d?)(?![\d./-]?\d)"
_TAIL = rf"(?:{_O}(?:fy?\s?)?['’]?({_ANY_YEAR}(?:{_SECOND_YEAR}|[aef])?))?"
_FY = r"(?:f\.?y\.?\s?|fiscal\s(?:year\s)?)"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_DASH = r"\s?[-–—]\s?"
_YR = r"(?:year|yr)"
_QTR = r"(?:quarter|qtr)"
_FISCAL = rf"(?:(?:fiscal|financial){_S})"
_PRIOR = r"(?:prior|previous|preceding)"
_OVER = rf"{_S}(?:over|on|to){_S}"
_BACK = r"(ago|earlier|before(?: that)?|prior|back)"


def _count(text: str) -> int:
    if text.isdigit():
        return int(text)
    words = re.findall(rf"{'|'.join(_TENS)}|[a-z]+", text)
    return int(sum(SMALL_NUMBERS[word] for word in words))


def _year(text: str | None) -> int | None:
    if text is None:
        return None
    return int(text) if len(text) == 4 else int(text) + (2000 if int(text) < 70 else 1900)


def _date(month: str, day: str | None, year: str | None) -> Said:
    number = _MONTHS.get(month[:3]) or int(month)
    if not 1 <= number <= 12:
        return {}
    return {"month": number, "day": day and int(day), "day_year": _year(year)}


def _numeric_date(first: str, mark: str, second: str, last_mark: str, year: str) -> Said:
    if mark + last_mark == ".." and len(year) == 2 and len(first + second) < 4:
        return {}
    day_first = int(first) > 12 or (mark == "." and int(second) <= 12)
    return _date(second, first, year) if day_first else _date(first, second, year)


def _months_between(first: str, last: str, year: str | None) -> Said:
    start, end = _date(first, None, None)["month"], _date(last, None, year)
    return end | {"start": (start, 1), "months": (end["month"] - start) % 12 + 1}


def _days_between(month: str, first: str, last: str, year: str | None) -> Said:
    end = _date(month, last, year)
    return (
        end | {"start": (end["month"], int(first)), "months": 1} if int(first) < int(last) else {}
    )


def _year_ended(month: str, year: str) -> Said:
    """Japan's FY3/2024 is the year to March 2024."""
    end = _date(month, None, year)
    return end and end | {"months": 12, "fiscal": True}


def _tail(text: str | None) -> Said:
    """The year that follows a quarter or the like: "24", "2024E" or "2023-24"."""
    if text is None:
        return {}
    first, *rest = re.split("[-–/]", text.rstrip("aef"))
    return (_fiscal_pair(first, rest[0]) if rest else {}) or {"year": _year(first)}


def _fiscal_pair(first: str, second: str) -> Said:
    """FY23/24 is named for both its years, and FY24/3 and FY03/24 for the month of its end."""
    if len(second) > 1 and len(first) > 1 and (int(second) - int(first)) % 100 == 1:
        return _split_year(str(_year(first)), second)
    if len(first) < 4 and int(first) <= 12 < int(second):
        return _year_ended(first, second)
    return _year_ended(second, first) if len(first) > 1 else {}


def _length(first: str | None, count: str, unit: str) -> Said:
    n = _count(count)
    if n == 0:
        return {}
    if unit.startswith("w"):
        months = UNEVEN_WEEKS_AS_MONTHS.get(n) or max(1, round(n / 4.35))
        return {"weeks": n, "months": months, "year_to_date": bool(first)}
    months = 3 * n if unit.startswith("q") else n
    if first and months == 3:
        return {"quarter": 1}
    return {"months": months, "year_to_date": bool(first)}


def _recent(count: str, unit: str) -> Said:
    n = _count(count)
    if unit.startswith("y"):
        return {"months": 12, "count": n} if n else {}
    if unit.startswith("q") and n != 4:
        return {"months": 3, "count": n} if n else {}
    length = _length(None, count, unit)
    return length and length | {"trailing": True}


def _back(count: str | None, unit: str, direction: str) -> Said:
    n = _count(count) if count else 1
    months = n * {"y": 12, "q": 3, "m": 1}[unit[0]]
    return {"offset": -months, "chained": direction.startswith("before")}


def _relative(which: str, fiscal: str | None, unit: str) -> Said:
    step = {"next": 1, "coming": 1, "this": 0, "current": 0}.get(which, -1)
    said: Said = {"offset": step * (12 if unit[0] == "y" else 3), "last": which in ("last", "past")}
    if unit[0] == "q":
        return said | {"months": 3}
    return said | {"fiscal": bool(fiscal)}


def _split_year(first: str, second: str) -> Said:
    """The year 2023/24 is named for its end, and 2021-24 is the four years to 2024."""
    later = (int(second) - int(first)) % 100
    if later == 1:
        return {"year": int(first) + 1, "fiscal": True, "by_end": True}
    if first[:2] == "20" and 1 < later <= 10 and int(second) > 12:
        return {"year": int(first) + later, "months": 12, "count": later + 1}
    return _date(second, None, first)


def _says(**said: Any) -> Callable[..., Said]:
    return lambda *_: said


# fmt: off
_RULES: tuple[tuple[Role, str, Callable[..., Said]], ...] = (
    # Terms, ages and names that only look like periods.
    (Role.ALONE, rf"(?:next|within|than|after|beyond|every|least|up to)\s(?:the next\s)?{_COUNT}"
                 rf"{_S}(?:months?|weeks?)(?!\sended)", _says()),
    (Role.ALONE, rf"{_COUNT}{_S}(?:months?|weeks?){_S}(?:or\s(?:more|less|longer|greater)|libor"
                 r"|sofr|euribor|term|treasury|high|low)", _says()),
    (Role.ALONE, rf"(?:per|each|every|{_COUNT}){_S}{_FISCAL}?(?:{_YR}|{_QTR})"
                 rf"(?!{_S}(?:{_BACK}|period\sended))", _says()),
    (Role.ALONE, rf"act of {_YEAR}|{_YEAR}\s(?:senior\s|convertible\s)?"
                 rf"(?:notes|converts|bonds|debentures)|(?<=the\s){_YEAR}\sact", _says()),
    (Role.ALONE, r"as (?:of|at),? (?:and|or) for", _says()),
    (Role.ALONE, rf"yoy|y[/-]o[/-]y|y/y|yr/yr|{_YR}{_OVER}{_YR}"
                 r"|(?:(?<=%\s)|(?<=percent\s))on (?:the )?year(?![ -](?:end|ago|earlier|before))",
     _says(comparison="year")),
    (Role.ALONE, rf"qoq|q[/-]o[/-]q|q/q|{_QTR}{_OVER}{_QTR}|sequential(?:ly)?(?!{_S}{_QTR})",
     _says(comparison="quarter")),
    # Dates.
    (Role.WHOLE, r"(20\d\d)年(\d\d?)月(3[01]|[12]\d|0?[1-9])日",
     lambda year, month, day: _date(month, day, year)),
    (Role.WHOLE, r"((?:1[89]|2[01])\d\d)[-/.](\d\d?)[-/.](3[01]|[12]\d|0?[1-9])(?:t[\d:]{5,8}z?)?",
     lambda year, month, day: _date(month, day, year)),
    (Role.WHOLE, r"((?:19[89]|20[0-4])\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?![.,]\d)",
     lambda year, month, day: _date(month, day, year)),
    (Role.WHOLE, rf"({_DAY})\.({_MONTH_NUMBER})\.?(?={_DASH}{_DAY}\.{_MONTH_NUMBER}\.\d\d)",
     lambda day, month: _date(month, day, None)),
    (Role.WHOLE, rf"({_MONTH_NUMBER})[-–]({_MONTH_NUMBER})/({_YEAR})", _months_between),
    (Role.WHOLE, rf"({_DAY})([/.-])({_DAY})([/.-])((?:19|20)?\d\d)"
                 r"(?![./]\d|-\d(?!\d?[./]\d\d?[./]))", _numeric_date),
    (Role.WHOLE, rf"({_MONTH_NUMBER})/({_YEAR})", lambda month, year: _date(month, None, year)),
    (Role.WHOLE, rf"({_MONTH})\.?{_DASH}({_MONTH})(?!\.?\s{_DAY}(?:,|\s\d{{4}}))"
                 rf"(?:\.?,?\s['’]?({_YEAR}|(?!3[01]){_SHORT}))?", _months_between),
    (Role.WHOLE, rf"({_MONTH})\.?\s({_DAY}){_DASH}({_DAY}),?\s({_YEAR})", _days_between),
    (Role.WHOLE, rf"({_DAY}){_DASH}({_DAY})\s({_MONTH}),?\s({_YEAR})",
     lambda first, last, month, year: _days_between(month, first, last, year)),
    (Role.WHOLE, rf"({_MONTH})\.?(?:-|\s?['’])(\d\d)(?![-,]\s?\d)",
     lambda month, year: _date(month, None, year)),
    (Role.WHOLE, rf"({_MONTH})\.?{_O}({_DAY})(?:st|nd|rd|th)?"
                 rf"(?:(?:\s{{0,2}}[,.-]\s{{0,3}}|\s{{1,3}})({_YEAR})|{_NO_AMOUNT})", _date),
    (Role.WHOLE, rf"({_DAY})(?:st|nd|rd|th|\.)?(?:\sof)?{_O}({_MONTH})(?!\.?\s{_DAY}\b,)"
                 rf"(?:\.?,?{_O}['’]?({_YEAR}|(?<=[-'’])\d\d(?!{_O}{_MONTH})"
                 rf"|(?<=[a-z]\s){_SHORT}(?!\s(?!unaud|aud|rest|usd|eur|gbp)[a-z]{{3}}))|(?<!may))",
     lambda day, month, year: _date(month, day, year)),
    (Role.WHOLE, rf"({_MONTH})\.?,?(?:\sof)?{_O}({_YEAR})",
     lambda month, year: _date(month, None, year)),
    (Role.PART, rf"({_MONTH})", lambda month: _date(month, None, None)),
    # Quarters and halves.
    (Role.WHOLE, rf"q1[-–]q?([34])(?=\s?['’/]?\s?{_ANY_YEAR}){_TAIL}",
     lambda last, year: {"months": 3 * int(last), "year_to_date": last == "3"} | _tail(year)),
    (Role.WHOLE, rf"(?:f?q([1-4])|([1-4])f?q){_TAIL}",
     lambda a, b, year: {"quarter": int(a or b)} | _tail(year)),
    (Role.WHOLE, rf"(?:h([12])|([12])h){_TAIL}",
     lambda a, b, year: {"half": int(a or b)} | _tail(year)),
    (Role.WHOLE, r"(?:fy\s?)?((?:19|20)?\d\d)[-:_]?([qh])([1-4])",
     lambda year, part, n: {"year": _year(year)}
     | ({"quarter": int(n)} if part == "q" else {"half": min(int(n), 2)})),
    (Role.WHOLE, rf"({_ORDINAL})(?:{_S}{_FISCAL}?{_QTR}s?|(?=(?:,\s{_ORDINAL}){{0,2}},?"
                 rf"\s(?:and|or|vs\.?|to)\s(?:the\s)?{_ORDINAL}{_S}{_FISCAL}?{_QTR}))",
     lambda n: {"quarter": _ORDINALS[n[:3]]}),
    (Role.WHOLE, rf"{_QTR}\.?\s([1-4]){_NO_AMOUNT}(?!{_S}(?:{_MONTH}|months))",
     lambda n: {"quarter": int(n)}),
    (Role.WHOLE, rf"final {_QTR}|last {_QTR}(?= of (?:fiscal|fy|{_YEAR}))", _says(quarter=4)),
    (Role.WHOLE, rf"(first|1st|second|2nd|back){_S}{_FISCAL}?half(?:{_S}{_YR})?",
     lambda n: {"half": _ORDINALS.get(n[:3], 2)}),
    (Role.WHOLE, rf"half{_O}{_YR}|(?:the|this) half(?!{_S}[a-z]*(?:year|of))", _says(months=6)),
    # Lengths.
    (Role.WHOLE, rf"ytd{_TAIL}|{_FISCAL}?{_YR}{_S}to{_S}date|so far this {_FISCAL}?{_YR}"
                 rf"|this {_YR} so far|fytd",
     lambda year: {"year_to_date": True} | _tail(year)),
    (Role.WHOLE, rf"qtd|{_QTR}{_S}to{_S}date", _says(months=3)),
    (Role.WHOLE, r"[lt]tm|l12m", _says(months=12, trailing=True)),
    (Role.WHOLE, rf"(?:(?:an?|({_COUNT})){_S})?({_YR}|{_QTR}|month)s?{_S}{_BACK}(?!\sto\b)"
                 r"(?!(?<=before)\s(?:tax|income|the|interest))", _back),
    (Role.WHOLE, rf"(?:last|past|trailing|latest|rolling|most recent){_S}({_COUNT}){_S}{_FISCAL}?"
                 rf"(month|week|{_QTR}|{_YR})s?", _recent),
    (Role.WHOLE, rf"({_COUNT}){_S}{_FISCAL}?({_YR})s(?=\sended)", _recent),
    (Role.WHOLE, rf"(first{_S})?({_COUNT}){_O}{_FISCAL}?(month|mo(?=s)|week|wk|{_QTR}(?=s))s?"
                 rf"(?:{_S}periods?)?", _length),
    (Role.WHOLE, rf"(first{_S})?({_COUNT})(?=-?\s(?:and|or|&)\s{_COUNT}{_S}{_FISCAL}?(month|week))",
     _length),
    (Role.WHOLE, rf"(?:([69])m|(3|12)m(?=\s?(?:fy|20\d\d)|\d\d)){_TAIL}",
     lambda a, b, year: _tail(year) | _length("first", a or b, "m")),
    # Years.
    (Role.WHOLE, rf"{_FY}(\d\d?|20\d\d(?=[/.](?:0?\d)\b))[/.](\d\d?|20\d\d)", _fiscal_pair),
    (Role.WHOLE, rf"{_FY}(\d\d)[-–](\d\d)", lambda a, b: _split_year(str(_year(a)), b)),
    (Role.WHOLE, rf"{_FY}?((?:19|20)\d\d)(?:/(?:19|20)?|[-–])(\d\d)", _split_year),
    (Role.WHOLE, r"(20\d\d)-?m(0[1-9]|1[0-2])", lambda year, month: _date(month, None, year)),
    (Role.WHOLE, r"(20\d\d)/([1-9])(?![/.]\d)", lambda year, month: _date(month, None, year)),
    (Role.ALONE, r"transition(?:al)? period(?!\s(?:ended|ending|from|of))", _says(transition=True)),
    (Role.WHOLE, rf"f?ye{_O}['’]?({_ANY_YEAR})",
     lambda year: {"year": _year(year), "at_date": True}),
    (Role.WHOLE, rf"(?:f\.?y\.?{_O}|(?:fiscal|financial){_S}(?:{_YR}s?{_S})?)"
                 rf"['’]?({_ANY_YEAR})[aef]?",
     lambda year: {"year": _year(year), "fiscal": True}),
    (Role.WHOLE, rf"(?:cy{_O}|calendar{_S}(?:{_YR}{_S})?)['’]?({_ANY_YEAR})[aef]?",
     lambda year: {"year": _year(year), "calendar_year": True}),
    (Role.WHOLE, rf"({_YEAR})[aef]?|(?<=['’])({_SHORT})", lambda a, b: {"year": _year(a or b)}),
    (Role.WHOLE, rf"([12]\d)(?=\s(?:vs?\.?|versus)\s(?:fy)?[12]\d{_NO_AMOUNT})", lambda year: {
        "year": _year(year), "abbreviated": True}),
    (Role.WHOLE, rf"(?:(?<=\d\svs\s)|(?<=\d\sv\s)|(?<=\d\svs\.\s)|(?<=\d\sversus\s))([12]\d)"
                 rf"{_NO_AMOUNT}", lambda year: {"year": _year(year), "abbreviated": True}),
    # Relative to the report or to the period named before.
    (Role.WHOLE, rf"({_PRIOR}|last|past|next|coming|this|current|linked|sequential){_S}"
                 rf"((?:fiscal|financial|full){_S})?({_YR}|{_QTR})", _relative),
    (Role.WHOLE, rf"{_PRIOR}{_S}period|py|ly", _says(offset=-12)),
    (Role.WHOLE, rf"(?:latest|most recent){_S}{_FISCAL}?{_YR}",
     _says(months=12, count=1)),
    (Role.WHOLE, rf"{_FISCAL}?{_YR}{_O}end|fye|ye", _says(months=12, at_date=True)),
    (Role.WHOLE, rf"{_QTR}{_O}end", _says(months=3, at_date=True)),
    (Role.WHOLE, rf"period{_O}end", _says(same=True, at_date=True)),
    (Role.WHOLE, rf"(?:full|whole|entire){_S}{_FISCAL}?{_YR}(?!\s\d\d\b)|(?:the\s)?{_FISCAL}{_YR}s?"
                 rf"(?!{_O}(?:end\b|\d|to{_S}date))|fy", _says(months=12)),
    (Role.WHOLE, rf"(?:full|whole|entire){_S}{_YR}\s({_SHORT})",
     lambda year: {"months": 12, "year": _year(year)}),
    (Role.WHOLE, rf"(?:(?<=the\s)|(?:latest|most recent){_S}){_FISCAL}?{_QTR}", _says(months=3)),
    (Role.WHOLE, rf"(?<=the\s){_YR}", _says(months=12)),
    (Role.PART, rf"(?:(?:same|comparable|corresponding){_S})?{_FISCAL}?{_QTR}(?:s|ly period)?",
     _says(months=3)),
    (Role.PART, rf"{_YR}s?", _says(months=12)),
    (Role.PART, r"months?(?=\s(?:ended|ending|of))", _says(months=1)),
    (Role.PART, rf"(?:(?:same|comparable|corresponding){_S})?periods?|(?:same|this) (?:time|point)",
     _says(same=True)),
    (Role.PREFIX, r"(?:end|close) of|as (?:of|at)|at", _says(at_date=True)),
    (Role.PREFIX, r"(?:beginning|start) of", _says(at_date=True, opening=True)),
    (Role.PREFIX, r"since", _says(since=True)),
)
# fmt: on

# Every rule opens with a digit or one of these, which lets the search pass most words at once.
_OPENING = (
    r"a(?:ct |go|n?[\s\-‐‑–]|fter|pr|s |t\b|ug)|b(?:ack|eginning|eyond)"
    r"|c(?:alendar|lose|oming|omparable|orresponding|urrent|y)|dec(?:\b|\d|em)"
    r"|e(?:ach|ight|leven|nd |ntire|very)|f(?:eb|i[frsv]|inal|inancial|orty|our|q|ull|\.?y)"
    r"|h(?:alf|\d)"
    r"|j[au]|l(?:12|a[st]|east|inked|tm|y)|m(?:ar(?:\b|\d|ch)|ay|onth|ost)|n(?:ext|ine|ov)"
    r"|o(?:ct|ne|n (?:the )?y)|p(?:ast|er[\s\-‐‑–i]|receding|revious|rior|y)|q|rolling"
    r"|s(?:ame|e[cpqv]|i[nx]|o |tart)"
    r"|t(?:en|han|he (?:half|fi)|hi[rs]|hree|ra[in]|tm|w)|up to|w(?:hole|ithin)|y"
)
_GROUP = re.compile(r"\((?!\?)")


def _compile() -> tuple[re.Pattern[str], dict[int | None, tuple[Role, range, Callable[..., Said]]]]:
    """One pattern for all rules. An empty group closes each rule, and tells which one matched."""
    rules: dict[int | None, tuple[Role, range, Callable[..., Said]]] = {}
    first = 1
    for role, pattern, read in _RULES:
        closing = first + len(_GROUP.findall(pattern))
        rules[closing] = (role, range(first, closing), read)
        first = closing + 1
    choices = "|".join(f"(?:{pattern})()" for _, pattern, _ in _RULES)
    return re.compile(rf"(?<![\w$€£¥#])(?=\d|{_OPENING})(?<!\d[.,])(?:{choices})(?![^\W_])"), rules


_PATTERN, _RULE_BY_GROUP = _compile()


def time_words(lowered: str) -> Iterator[Word]:
    for match in _PATTERN.finditer(lowered):
        role, groups, read = _RULE_BY_GROUP[match.lastindex]
        said = read(*[match[group] for group in groups])
        said = {name: value for name, value in said.items() if value or name == "offset"}
        if said:
            yield Word(match.start(), match.end(), role, said)

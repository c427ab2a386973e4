"""The figures of a sentence as ranges: "$4 to $5 billion", "at least 8%", "down 1% to flat"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from tieout.text.measures import Unit
from tieout.text.number_words import SMALL_NUMBERS, one_of
from tieout.text.numbers import Number, find_numbers, scaled
from tieout.text.period_parser import find_periods

_REACH = 70
_WIDEST = 8
_NEXT = 1.5
_HEDGE = (
    r"(?:about|approximately|around|roughly|nearly|almost|close to|some|just|well|slightly"
    r"|a little|~)"
)
_HEDGES = rf"(?:{_HEDGE} ?)*"
_FALL = (
    r"(?:down|declin\w+|decreas\w+|fall\w*|drop\w*|contract(?:ion|ing|s)?|lower|reduc\w+"
    r"|headwinds?"
    r"|loss(?:es)?|drag|dilut(?:ion|ive)|compress\w+|deleverage|shrink\w*|pressure|erosion"
    r"|(?:negative|unfavou?rable|adverse)(?:ly)?(?: [\w-]+){0,2}? impact\w*|unfavou?rable|negative)"
)
_RISE = (
    r"(?:up|grow\w*|grew|increas\w+|ris(?:e|ing)|expan\w+|improv\w+|higher|tailwinds?|benefit\w*"
    r"|accreti\w+|positive|plus|gain\w*|income|profit)"
)
_MOVE = re.compile(rf"\b(?:(?P<fall>{_FALL})|{_RISE})\b", re.IGNORECASE)
_LEADS_TO_IT = re.compile(
    r"(?:[ ,]+(?:of|by|in|the|a|an|range|between|from|at|least|more|less|than|over|be|is|will|for"
    r"|to be|up to|expected|sequential(?:ly)?|year.(?:over|on).year|per|share|somewhere|anywhere"
    rf"|modestly|organically|another|further|additional|quarter|year|{_HEDGE}))*[ ,]*",
    re.IGNORECASE,
)
_BY = re.compile(rf"\bby (?:an? \w+ )?{_HEDGES}$", re.IGNORECASE)
_HEDGED = re.compile(rf"\b(?:{_HEDGE}|maybe|like|call it) $", re.IGNORECASE)
_REPAYS = re.compile(r"\b(?:pay|paying|draw|writ\w+)[ -]down$", re.IGNORECASE)
_OBJECT = re.compile(rf"(?: [\w'’&-]+){{1,7}}? by {_HEDGES}(?:between )?", re.IGNORECASE)
_OF_WHAT = re.compile(
    rf" (?:in|from|to)(?: (?!and|with)[\w&-]+){{1,6}} of {_HEDGES}", re.IGNORECASE
)
_FALL_AFTER = re.compile(
    r"(?: (?!and|or|with|to|due|from|on|in|as|but|for|of (?:a|the)\b)[\w-]+){0,3}? (?:declines?"
    r"|decreases?|headwinds?|reduction|drag|drop|loss|dilution|contraction|negative|unfavou?rable"
    r"|deleverage|pressure|compression)\b"
    r"| (?:(?:in |of )?lower|less|below|down)\b(?! (?:on|from|by|\d|\$))",
    re.IGNORECASE,
)
_TURN = (
    r"(?:an? )?(?:up|down|plus|positive|growth of|(?:increase|decrease|decline|gain|profit) of) "
)
_TO = re.compile(rf"\s?(?:to|through|[-–—‑]|up to)\s?(?:{_TURN})?{_HEDGES}", re.IGNORECASE)
_AND = re.compile(rf",? and (?:{_TURN})?{_HEDGES}", re.IGNORECASE)
_PLACED = re.compile(r" (?:in|for|from|on|at)\b")
_AND_ANOTHER = re.compile(rf"{_PLACED.pattern}(?: [\w&'’-]+){{1,6}},? and {_HEDGES}")
_FALL_TO_RISE = re.compile(r" (?:decrease|decline) (?:and|to) an? ", re.IGNORECASE)
_OPENS_RANGE = re.compile(
    rf"\b(?:between|range(?: of)?|(?P<be>be)) (?:{_TURN})?{_HEDGES}$", re.IGNORECASE
)
_REVISED = re.compile(
    r"\b(?:rais|lower|increas|reduc|cut|revis|updat|narrow|mov|tak|bring|go|improv|expand|grow)\w*"
    rf"\b(?:(?!rang|expect\b|anywhere|somewhere).)* from {_HEDGES}$",
    re.IGNORECASE,
)
_TO_THE_NEW = re.compile(r"(?: per share)?,? to (?:a (?:new )?range|between|\W?\d)")
_GROWS_FROM = re.compile(r"\bto (?:grow|increase) from $", re.IGNORECASE)
_TOLERANCE = re.compile(
    r"(?: (?:per|a) (?:diluted )?share)?(?:,? respectively)?[ ,(]*"
    r"(?:plus,? or minus|plus[ /]minus|\+ ?/? ?[-–−]?|±"
    rf"|give or take),? ?{_HEDGES}",
    re.IGNORECASE,
)
RESPECTIVELY = re.compile(r"\brespectively\b", re.IGNORECASE)
_SIGN = re.compile(r"^(?:minus |[-–−])?", re.IGNORECASE)
_FLOOR = re.compile(
    r"\b(?:at least|at or above(?: the)?|(?:more|greater|better|higher|no less) than|over|above"
    r"|beyond|in excess of|north of"
    rf"|exceed\w*|surpass\w*|upwards of|a minimum of) (?:an? )?{_HEDGES}$|[>≥] ?$",
    re.IGNORECASE,
)
_CEILING = re.compile(
    r"\b(?:(?<!flat to )up to|(?:less|lower|no more|not more) than|below|under|at most|as much as"
    rf"|not (?:to )?exceed|south of) (?:an? )?{_HEDGES}$|[<≤] ?$",
    re.IGNORECASE,
)
_ALMOST = re.compile(r"\b(?:just|slightly|a (?:little|bit)|little) \w+ $", re.IGNORECASE)
_OR_MORE = re.compile(
    r",? (?:or|and) (?:slightly |a bit |even )?(?:more|better|higher|greater|above|beyond)\b"
    r"| (?:in|of) \w+ and beyond\b|[- ]plus\b(?! or)|\+(?![ /]*[-\d])",
    re.IGNORECASE,
)
_OR_LESS = re.compile(r",? or (?:less|lower|below)\b", re.IGNORECASE)
_FROM_FLAT = re.compile(
    rf"\b(?:flat|break-?even|unchanged),? (?:to|and) (?:{_TURN})?{_HEDGES}$", re.IGNORECASE
)
_FROM_A_WORD = re.compile(
    rf"\b(?:(?<=between )|(?=\w+ to))({one_of(SMALL_NUMBERS)}) (?:to|and) $", re.IGNORECASE
)
_TO_FLAT = re.compile(rf" to {_HEDGES}(?:flat|break-?even)\b", re.IGNORECASE)
_DURATION = re.compile(
    r"[- ](?:to \d+ )?(?:weeks?|months?|quarters?|years?|hours?)\b(?!.(?:over|on))"
)


@dataclass(frozen=True, slots=True)
class Range:
    """In full units, a fall being negative. A point has equal ends, and an open end is None."""

    low: float | None
    high: float | None
    unit: Unit | None
    currency: str | None
    span: tuple[int, int]
    """From its first figure to its last."""
    scale: float = 1.0
    """The scale that it is said in."""
    is_move: bool = False
    """Whether it is how much something rises or falls, and not where it ends."""


def find_ranges(text: str) -> list[Range]:
    numbers = find_numbers(text, spelled=True)
    years = [mention.span for mention in find_periods(text)] if numbers else []
    sizes = [
        number
        for number in numbers
        if _is_size(text, number)
        and (number.unit or not any(start <= number.span[0] < end for start, end in years))
    ]
    return list(accumulate(_ranges(text, sizes), partial(_in_step, text)))


def _in_step(text: str, last: Range, own: Range) -> Range:
    """In "a headwind of $0.04 in the first quarter and $0.09 for the year", both are falls."""
    is_fall = last.is_move and max(end for end in (last.low, last.high) if end is not None) < 0
    is_listed = _AND_ANOTHER.fullmatch(text, last.span[1], own.span[0])
    if not (is_fall and is_listed and _PLACED.match(text, own.span[1])) or own.is_move:
        return own
    if (own.unit, own.scale) != (last.unit, last.scale):
        return own
    high, low = (end and -abs(end) for end in (own.low, own.high))
    return replace(own, low=low, high=high, is_move=True)


def _is_size(text: str, number: Number) -> bool:
    if number.unit:
        return True
    is_years = (number.scale_word or "").lower().startswith("y")
    return not is_years and not _DURATION.match(text, number.span[1])


def _ranges(text: str, numbers: list[Number]) -> Iterator[Range]:
    at = 0
    while at < len(numbers):
        first, *following = numbers[at : at + 3]
        second = next(iter(following), None)
        # In "73% and 74%, respectively, plus or minus 50 basis points", both have the margin.
        is_list = second and following[1:] and _is_listed(text, first, second)
        if is_list and (last := _around(text, following[0], following[1])):
            yield replace(_spread(first, following[1], 1, is_move=False), span=first.span)
            yield last
            at += 3
            continue
        pair = second and (_around(text, first, second) or _between(text, first, second))
        at += 2 if pair else 1
        yield pair or _alone(text, first)


def _is_listed(text: str, first: Number, second: Number) -> bool:
    link = text[first.span[1] : second.span[0]]
    is_joined = link == ", " or _AND.fullmatch(link)
    return bool(is_joined and RESPECTIVELY.search(text, second.span[1]))


def _around(text: str, middle: Number, margin: Number) -> Range | None:
    # The number parser takes the "minus" of "plus or minus" for the margin's sign.
    digits = margin.span[0] + len(_SIGN.findall(margin.printed)[0])
    if not _TOLERANCE.fullmatch(text, middle.span[1], digits):
        return None
    sign, is_move = _direction(text, middle.span[0], margin.span[1])
    return _spread(middle, margin, sign, is_move)


def _spread(middle: Number, margin: Number, sign: int, is_move: bool) -> Range:
    """A percentage around an amount is a share of it, and around a percentage it is points."""
    is_share = margin.unit == "fraction" and middle.unit != "fraction"
    centre = _signed(middle, sign)
    spread = abs(margin.value * centre if is_share else margin.value)
    low, high = (float(f"{end:.12g}") for end in (centre - spread, centre + spread))
    return _range(low, high, middle, (middle.span[0], margin.span[1]), is_move)


def _between(text: str, first: Number, second: Number) -> Range | None:
    lead, link = _lead(text, first.span[0]), text[first.span[1] : second.span[0]]
    if _FALL_TO_RISE.fullmatch(link) and first.unit == second.unit:
        sign = -1 if _FALL_AFTER.match(text, second.span[1]) else 1
        low, high = sorted((_signed(first, -1), _signed(second, sign)))
        return _range(low, high, second, (first.span[0], second.span[1]), is_move=True)
    opening = _AND.fullmatch(link) and _OPENS_RANGE.search(lead)
    if opening and opening["be"] and _is_listed(text, first, second):
        return None
    # Speakers leave the "to" out: "about $3.6, $3.7 billion".
    is_next = link in (", ", " or ") and 0 < first.value < second.value <= first.value * _NEXT
    is_loose = (
        is_next
        and first.unit == second.unit
        and (_HEDGED.search(lead) or _OPENS_RANGE.search(lead) or first.printed[-1].isdigit())
    )
    if not (opening or is_loose or _TO.fullmatch(link)) or (
        is_loose and _is_listed(text, first, second)
    ):
        return None
    if first.unit and second.unit and (first.unit == "fraction") != (second.unit == "fraction"):
        return None
    is_old_range = lead.endswith("from ") and _TO_THE_NEW.match(text, second.span[1])
    if not is_old_range and _is_a_step(lead, link, first, second):
        return None
    if second.scale and not first.scale and (not first.unit or abs(first.number) < 1000):
        first = replace(first, scale=second.scale, unit=first.unit or second.unit)
    elif first.scale and not second.scale and not second.unit:
        second = replace(second, scale=first.scale)
    sign, is_move = _direction(text, first.span[0], second.span[1])
    turn = _MOVE.search(link.replace("up to", ""))
    last_sign = (-1 if turn["fall"] else 1) if turn else sign
    low, high = sorted((_signed(first, sign), _signed(second, last_sign)))
    marked = second if second.unit or not first.unit else first
    marked = replace(marked, currency=marked.currency or first.currency)
    return _range(low, high, marked, (first.span[0], second.span[1]), is_move)


def _is_a_step(lead: str, link: str, first: Number, second: Number) -> bool:
    """As in "raising it from $4 to $5" or "by $0.25 to $10.85", where only the last is a level."""
    if link.strip().lower() not in ("to", "up to"):
        return False
    is_alike = first.scale == second.scale or not (first.scale and second.scale)
    size = abs(first.number) * (first.scale or second.scale or 1)
    is_far = bool(first.number) and abs(second.value) > _WIDEST * size and second.unit != "fraction"
    if is_far and (not is_alike or lead.lower().endswith(" by ")) and first.unit:
        return True
    return bool(_REVISED.search(lead)) and not _GROWS_FROM.search(lead)


def _alone(text: str, number: Number) -> Range:
    start, end = number.span
    sign, is_move = _direction(text, start, end)
    value, lead = _signed(number, sign), _lead(text, start)
    ends: tuple[float | None, float | None] = (value, value)
    if spelled := _FROM_A_WORD.search(lead):
        first = replace(number, number=SMALL_NUMBERS[spelled[1].lower()])
        span = (start - len(spelled[0]), end)
        sign, is_move = _direction(text, *span)
        low, high = sorted((_signed(first, sign), _signed(number, sign)))
        return _range(low, high, number, span, is_move)
    if flat := _FROM_FLAT.search(lead) or _TO_FLAT.match(text, end):
        span = (start, flat.end()) if flat.re is _TO_FLAT else (start - len(flat[0]), end)
        return _range(min(value, 0), max(value, 0), number, span, number.unit == "fraction")
    if _ALMOST.search(lead):
        pass
    elif _CEILING.search(lead) or _OR_LESS.match(text, end):
        ends = (value, None) if sign < 0 else (None, value)
    elif _FLOOR.search(lead) or _OR_MORE.match(text, end):
        ends = (None, value) if sign < 0 else (value, None)
    return _range(*ends, number, number.span, is_move)


def _direction(text: str, start: int, end: int) -> tuple[int, bool]:
    """The sign that the words give a figure, and whether they make it a movement."""
    lead = _lead(text, start)
    for move in reversed(list(_MOVE.finditer(lead))):
        rest = lead[move.end() :]
        is_from = rest.rstrip().endswith("from") and not _GROWS_FROM.search(lead)
        if is_from or (move[0].lower() == "up" and rest.startswith(" to")):
            continue
        if _REPAYS.search(lead, 0, move.end()):
            break
        if any(each.fullmatch(rest) for each in (_LEADS_TO_IT, _OBJECT, _OF_WHAT)):
            is_level = move[0].lower().startswith(("loss", "income", "profit", "negative"))
            if move["fall"] or not is_level:
                return -1 if move["fall"] else 1, not is_level
    if fall := _FALL_AFTER.match(text, end):
        return -1, not fall[0].endswith("loss")
    return 1, bool(_BY.search(lead))


def _lead(text: str, start: int) -> str:
    return text[max(0, start - _REACH) : start]


def _signed(number: Number, sign: int) -> float:
    return scaled(-abs(number.number) if sign < 0 else number.number, number.scale or 1.0)


def _range(
    low: float | None, high: float | None, marked: Number, span: tuple[int, int], is_move: bool
) -> Range:
    return Range(low, high, marked.unit, marked.currency, span, marked.scale or 1.0, is_move)

"""How a stated figure stands to one answer."""

import math
from typing import Literal

from tieout.answering.answer import Answer
from tieout.checking import idioms
from tieout.checking.rounding import play_of
from tieout.checking.spoken_figure import Spoken
from tieout.report.records import Fact, Report
from tieout.text.measures import Unit
from tieout.text.period import Period

Outcome = Literal["holds", "close", "reversed", "differs", "unlike"]

_LIKE_UNITS: dict[Unit | None, set[Unit | None]] = {
    None: {None, "money", "count", "ratio", "days", "per_share"},
    "money": {None, "money", "per_share"},
    "per_share": {None, "money", "per_share"},
    "ratio": {None, "ratio", "fraction"},
    "days": {None, "days", "count"},
    "fraction": {"fraction"},
}
_NET_LOSS = idioms.pattern(r"\b(?:net|operating) loss\b")
_RESULT = idioms.pattern(r"""\b(?:(?:net|operating) (?:income|earnings|profit)|earnings per|eps
    |ebitda|margin|(?:free|operating) cash flow|comps|comp(?:arable)? sales)\b""")
_EITHER_WAY = idioms.pattern(r"expense|tax|cost|noncontrolling|other|interest")
_SCALE_SLIPS = (1e3, 1e-3)


def compare(spoken: Spoken, answer: Answer, report: Report) -> Outcome:
    said, value = spoken.said, answer.value
    if not isinstance(value, float) or answer.unit not in _LIKE_UNITS[said.unit]:
        return "unlike"
    currency = said.number.currency
    # A bare "$" is whichever dollar the company reports in.
    is_dollar = said.number.printed.lstrip("(-")[0] == "$" and (answer.currency or "")[-1:] == "D"
    if currency and answer.currency and currency != answer.currency and not is_dollar:
        return "unlike"
    play = play_of(answer, said.allowed)
    holds = said.allowed.holds(abs(value), min(play, _most_play(spoken)))
    if not holds and said.allowed.excludes(abs(value), play):
        return "differs"
    sign = -1 if value < 0 else 1
    if said.move:
        sign = _sign_of_change(spoken, answer, sign, report)
    else:
        sign = _sign_of_level(spoken, answer, sign)
    is_turned = sign * _stated_sign(spoken) < 0 and abs(value) > play
    if is_turned and (holds or not said.allowed.hedge):
        return "reversed"
    return "holds" if holds else "close"


def is_balance(answer: Answer) -> bool:
    return all(fact.period and not fact.period.start for fact in answer.operands)


def is_then(own: Period | None, period: Period | None, *, is_named: bool) -> bool:
    """Unless the period was named, one of any length that ends with it will do."""
    if own is None or period is None:
        return True
    is_as_long = not (is_named and own.months and period.months) or own.months == period.months
    return own.ends_with(period) and is_as_long


def is_scale_slip(spoken: Spoken, answer: Answer) -> bool:
    """Millions for billions. A figure that names no scale may only have left it unsaid."""
    value, number = answer.value, spoken.said.number
    if not isinstance(value, float) or not number.scale or number.scale < 1e3:
        return False
    return any(spoken.said.allowed.holds(abs(value) * slip) for slip in _SCALE_SLIPS)


def distance(spoken: Spoken, answer: Answer) -> float:
    """How many times larger the larger of the two is."""
    sizes = (
        abs(spoken.said.number.value),
        abs(answer.value) if isinstance(answer.value, float) else 0,
    )
    return max(sizes) / min(sizes) if min(sizes) else math.inf


def direction_of(fact: Fact, report: Report) -> int:
    """Prose gives the direction of a change in words. 0 where it cannot be told."""
    place = fact.location
    if fact.value < 0 or place.sentence is None or place.span is None:
        return -1 if fact.value < 0 else 1
    text = report.sentences[place.sentence].text
    after = idioms.MOVE_AFTER.match(text[place.span[1] :])
    near = after[0] if after else text[max(place.span[0] - 60, 0) : place.span[0]]
    last = [
        max((m.start() for m in cue.finditer(near)), default=-1) for cue in (idioms.UP, idioms.DOWN)
    ]
    return (last[0] > last[1]) - (last[0] < last[1])


def _most_play(spoken: Spoken) -> float:
    """A report's "$1.9 billion" bears out "$1,876 million", but its "2" bears out little."""
    return max(spoken.said.allowed.step / 4, 0.05 * abs(spoken.said.number.value))


def _stated_sign(spoken: Spoken) -> int:
    """0 where the words give a size and no sign."""
    said = spoken.said
    if said.move:
        return said.sign
    if idioms.LOSS.search(spoken.words):
        return -1 if _NET_LOSS.search(said.subject) and not said.is_earlier else 0
    return said.sign if said.sign < 0 or _RESULT.search(said.subject) else 0


def _sign_of_level(spoken: Spoken, answer: Answer, sign: int) -> int:
    """0 where the report's sign may be a matter of presentation."""
    labels = " ".join(fact.label for fact in answer.operands)
    if sign < 0:
        return 0 if _EITHER_WAY.search(spoken.said.subject) else -1
    is_prose = answer.operands[0].location.table is None
    return 0 if is_prose or (idioms.LOSS.search(labels) and not idioms.PROFIT.search(labels)) else 1


def _sign_of_change(spoken: Spoken, answer: Answer, sign: int, report: Report) -> int:
    facts, subject = answer.operands, spoken.said.subject
    if len(facts) == 1:
        if facts[0].location.table is None:
            return direction_of(facts[0], report)
        # A table's own "change" of a cost or a cash flow may be signed by its effect.
        return 0 if facts[0].unit == "money" or idioms.COST.search(facts[0].label) else sign
    if all(fact.value >= 0 for fact in facts):
        return sign
    # A loss, or a cost in brackets, grows as it falls.
    is_size = idioms.LOSS.search(subject) or not idioms.PROFIT.search(subject)
    ends = {fact.period.end: fact.value for fact in facts if fact.period}
    if is_size and len(ends) == len(facts) == 2 and max(ends.values()) < 0:
        return 1 if ends[max(ends)] < ends[min(ends)] else -1
    return 0

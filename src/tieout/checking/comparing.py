"""How a stated figure stands to one answer."""

import math
import re
from typing import Literal

from tieout.answering.answer import Answer
from tieout.checking import cues
from tieout.checking.rounding import play_of
from tieout.checking.spoken import Spoken
from tieout.report.records import Fact, Report

Outcome = Literal["holds", "close", "reversed", "differs", "unlike"]

_LIKE_UNITS = {
    None: {None, "money", "count", "ratio", "days", "per_share"},
    "money": {None, "money", "per_share"},
    "per_share": {None, "money", "per_share"},
    "ratio": {None, "ratio", "fraction"},
    "days": {None, "days", "count"},
    "fraction": {"fraction"},
}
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
    play = play_of(answer)
    if not said.allowed.holds(abs(value), min(play, _most_play(spoken, answer))):
        return "differs" if said.allowed.excludes(abs(value), play) else "close"
    sign = _sign_of(spoken, answer, report)
    return "reversed" if sign * _stated_sign(spoken) < 0 and abs(value) > play else "holds"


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
    after = cues.MOVE_AFTER.match(text[place.span[1] :])
    near = after[0] if after else text[max(place.span[0] - 60, 0) : place.span[0]]
    last = [
        max((m.start() for m in cue.finditer(near)), default=-1) for cue in (cues.UP, cues.DOWN)
    ]
    return (last[0] > last[1]) - (last[0] < last[1])


def _most_play(spoken: Spoken, answer: Answer) -> float:
    """A report's "$1.9 billion" bears out "$1,876 million", but its "2" bears out little."""
    return max(spoken.said.allowed.step, 0.05 * abs(spoken.said.number.value))


def _stated_sign(spoken: Spoken) -> int:
    said = spoken.said
    if cues.LOSS.search(spoken.words):
        is_net_loss = re.search(r"\b(?:net|operating) loss\b", said.subject, re.I)
        return -1 if is_net_loss and not said.move and not said.is_earlier else 0
    return said.sign if said.move or said.sign < 0 or cues.PROFIT.search(said.subject) else 0


def _sign_of(spoken: Spoken, answer: Answer, report: Report) -> int:
    """0 where the report's sign may be a matter of presentation."""
    facts, value = answer.operands, answer.value
    sign = -1 if isinstance(value, float) and value < 0 else 1
    if len(facts) == 1 and facts[0].location.table is None:
        return direction_of(facts[0], report) if spoken.said.move else sign * (sign < 0)
    if spoken.said.move:
        # A cost printed in brackets, or a loss, grows as it falls.
        is_negative = len(facts) > 1 and any(fact.value < 0 for fact in facts)
        is_printed = len(facts) == 1 and (
            facts[0].unit == "money" or cues.COST.search(facts[0].label)
        )
        return 0 if is_negative or is_printed else sign
    labels = " ".join(fact.label for fact in facts)
    if sign > 0:
        return 0 if cues.LOSS.search(labels) and not cues.PROFIT.search(labels) else 1
    return 0 if re.search(r"expense|tax|cost|noncontrolling", spoken.said.subject, re.I) else -1

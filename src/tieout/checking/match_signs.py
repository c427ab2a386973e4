"""Signs that an answer measures the same thing as a figure that differs from it."""

from collections.abc import Sequence
from enum import Enum, auto

from tieout.answering.answer import Answer
from tieout.checking.asking import PLAUSIBLE, Reply
from tieout.checking.figure_comparison import compare, is_scale_slip, is_then
from tieout.checking.figure_questions import Reading
from tieout.checking.report_names import Landmarks
from tieout.checking.spoken_figure import Spoken
from tieout.report.records import Fact

_MORE_LIKELY_THAN_NOT = 0.5
_TELLING_NAME = 3
"""So many words in common make a line the one that was meant."""


class Support(Enum):
    AGAINST = auto()
    """Another figure with the same subject agrees with some other line of the report."""
    NONE = auto()
    SIZE = auto()
    """The figure is the answer reversed, in another scale, or in another column of its row."""
    LINE = auto()
    """Another figure with the same subject agrees with the same line."""


def support_for(
    spoken: Spoken, answer: Answer, kin: Sequence[Answer], landmarks: Landmarks
) -> Support:
    """`kin` are the answers that other figures with the same subject agree with."""
    if any(_share_a_line(answer, other) for other in kin):
        return Support.LINE
    is_per_share = {each.unit == "per_share" for each in (answer, *kin)}
    if _are_cells(answer) and any(map(_are_cells, kin)) and len(is_per_share) == 1:
        return Support.AGAINST
    if compare(spoken, answer, landmarks.report) == "reversed" or is_scale_slip(spoken, answer):
        return Support.SIZE
    is_cell = len(answer.operands) == 1 and _are_cells(answer) and not spoken.said.move
    twins = landmarks.twins(spoken.said.allowed) if is_cell else []
    is_beside = any(_line_of(fact) == _line_of(answer.operands[0]) for fact in twins)
    return Support.SIZE if is_beside and spoken.said.allowed.is_precise else Support.NONE


def best_supported(
    spoken: Spoken, reading: Reading, reply: Reply, kin: Sequence[Answer], landmarks: Landmarks
) -> Answer:
    """The sentence's numbers may show which line is meant, where the question alone did not."""
    runners_up = (
        each
        for each in reply.candidates
        if each.confidence >= PLAUSIBLE and _is_one_line(each)
        if (each.unit == "fraction") == (spoken.said.unit == "fraction")
        if _has_its_periods(spoken, reading, each)
    )
    known = (a for a in (reply.answer, *runners_up) if any(_share_a_line(a, b) for b in kin))
    return next(known, None) or likeliest(spoken, reading, reply, landmarks)


def likeliest(spoken: Spoken, reading: Reading, reply: Reply, landmarks: Landmarks) -> Answer:
    """`ask` declines where it cannot choose between lines, but a figure may differ from them all.

    The figure's unit also rules out lines that the question alone did not.
    """
    if compare(spoken, reply.answer, landmarks.report) != "unlike":
        return reply.answer
    apt = [each for each in reply.candidates if _is_apt(spoken, reading, each, landmarks)]
    if sum(each.confidence for each in apt) >= _MORE_LIKELY_THAN_NOT:
        return apt[0]
    named = (each for each in apt if _is_said_alike(reading.subject, each, landmarks))
    return next(named, reply.answer)


def _is_apt(spoken: Spoken, reading: Reading, answer: Answer, landmarks: Landmarks) -> bool:
    """Of the figure's name, unit and period, and a change only if the figure is one."""
    if answer.confidence < PLAUSIBLE or compare(spoken, answer, landmarks.report) == "unlike":
        return False
    return landmarks.fits(reading.subject, answer) and _has_its_periods(spoken, reading, answer)


def _has_its_periods(spoken: Spoken, reading: Reading, answer: Answer) -> bool:
    said, facts = spoken.said, answer.operands
    periods = {fact.period for fact in facts}
    wanted = [reading.base if said.is_earlier else reading.period]
    if bool(said.move) != (len(periods) > 1 or any(fact.is_change for fact in facts)):
        return False
    if said.move and (len(periods) > 1 or spoken.timing.base != 12):
        wanted.append(reading.base)
    return all(any(is_then(own, each, is_named=True) for own in periods) for each in wanted)


def _is_said_alike(subject: str, answer: Answer, landmarks: Landmarks) -> bool:
    """Only in prose, since the notes' tables use a statement's names for lesser figures."""
    fact, *others = answer.operands
    if others or fact.location.table is not None:
        return False
    is_long = len(landmarks.naming(subject)) >= _TELLING_NAME
    return landmarks.is_same_name(subject, fact.label) or (
        is_long and landmarks.is_named(subject, fact)
    )


def _line_of(fact: Fact) -> tuple[int | None, ...]:
    return fact.location.table, fact.location.row, fact.location.sentence


def _are_cells(answer: Answer) -> bool:
    return all(fact.location.table is not None and not fact.is_change for fact in answer.operands)


def _is_one_line(answer: Answer) -> bool:
    facts = answer.operands
    is_through_time = len({fact.period for fact in facts}) == len(facts)
    return _are_cells(answer) and is_through_time and len({fact.label for fact in facts}) == 1


def _share_a_line(first: Answer, second: Answer) -> bool:
    """Or a figure, since a report repeats a line in several tables."""
    return any(
        _line_of(one) == _line_of(two)
        or (abs(one.value), one.period) == (abs(two.value), two.period)
        for one in first.operands
        for two in second.operands
    )

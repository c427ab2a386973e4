"""No answer rests on a figure that is in doubt."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.answering.answer import Answer
from tieout.report.records import Fact, last_step

if TYPE_CHECKING:
    from tieout.checking.results import Check


def withheld(answer: Answer) -> Answer:
    """The answer, or a refusal that names the figure. A series with a hole would mislead too."""
    doubted = _doubted(answer)
    if not doubted:
        sound = tuple(other for other in answer.alternatives if not _doubted(other))
        return answer if sound == answer.alternatives else replace(answer, alternatives=sound)
    first = doubted[0]
    how = f"on page {first.location.page} was read by OCR and " if first.recognised else ""
    reason = (
        f'The figure for "{last_step(first.label)}" {how}may be misread: {first.doubt}. '
        "Look at the page."
    )
    return replace(
        answer,
        value=None,
        confidence=0.0,
        unit=None,
        program=None,
        definition=None,
        name=None,
        items=(),
        alternatives=(),
        reason=reason,
        nearest=doubted,
    )


def without_doubted_verdicts(check: "Check") -> "Check":
    statements = (
        replace(each, verdict="not_found", answer=withheld(each.answer))
        if _doubted(each.answer)
        else each
        for each in check.statements
    )
    return replace(check, statements=tuple(statements))


def _doubted(answer: Answer) -> tuple[Fact, ...]:
    own = (fact for fact in answer.operands if fact.doubt)
    return tuple(dict.fromkeys([*own, *(f for item in answer.items for f in _doubted(item))]))

"""What the user gets back."""

from dataclasses import dataclass
from typing import Any, Literal

from tieout.answering.display import spell_value, working
from tieout.answering.question import Question
from tieout.program.execute import execute
from tieout.program.formula import formula
from tieout.program.language import Program
from tieout.program.syntax import sequential
from tieout.program.units import unit_of
from tieout.report.records import Fact
from tieout.text.measures import Unit


@dataclass(frozen=True, slots=True)
class Answer:
    """A value with its calculation, or no value and the reason."""

    question: Question
    value: float | Literal["yes", "no"] | None
    """Unrounded and in full units: 12.5% is 0.125."""
    confidence: float
    unit: Unit | None = None
    program: Program | None = None
    definition: str | None = None
    reason: str | None = None
    nearest: tuple[Fact, ...] = ()
    """For a declined question, the facts that came closest. They are not the answer."""
    earlier: tuple[Program | None, ...] = ()
    """The programs that answered the questions of the history, for follow-ups."""

    @classmethod
    def computed(
        cls,
        question: Question,
        program: Program,
        confidence: float,
        *,
        unit: Unit | None = None,
        definition: str | None = None,
    ) -> "Answer":
        result = execute(program)
        if isinstance(result, bool):
            return cls(question, "yes" if result else "no", confidence, None, program, definition)
        return cls(question, result, confidence, unit or unit_of(program), program, definition)

    @property
    def operands(self) -> tuple[Fact, ...]:
        return self.program.facts if self.program else ()

    @property
    def currency(self) -> str | None:
        if self.unit not in ("money", "per_share"):
            return None
        return next((fact.currency for fact in self.operands if fact.currency), None)

    @property
    def formula(self) -> str | None:
        """Python arithmetic over the operands' full values, which evaluates to the value."""
        return formula(self.program) if self.program else None

    @property
    def text(self) -> str:
        """The value as an analyst would write it, such as "12.9%" or "USD 96,169 million"."""
        if self.value is None or isinstance(self.value, str):
            return self.value or "No answer"
        scales = {fact.scale for fact in self.operands if fact.unit == self.unit}
        return spell_value(self.value, self.unit, self.currency, min(scales, default=1.0))

    @property
    def working(self) -> str | None:
        """The formula in the report's own digits, where one scale lets those stand for it."""
        return working(self.program) if self.program else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "answer": self.value,
            "text": self.text,
            "unit": self.unit,
            "currency": self.currency,
            "confidence": round(self.confidence, 3),
            "formula": self.formula,
            "program": sequential(self.program) if self.program else None,
            "operands": [fact.to_dict() for fact in self.operands],
            "definition": self.definition,
            "reason": self.reason,
            "nearest": [fact.to_dict() for fact in self.nearest],
        }

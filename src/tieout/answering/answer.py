"""What the user gets back."""

from dataclasses import dataclass
from typing import Any, Literal

from tieout.answering.display import is_in_points, spell_value, working
from tieout.answering.question import Question
from tieout.program.execute import execute
from tieout.program.formula import formula
from tieout.program.language import Program
from tieout.program.syntax import sequential
from tieout.program.units import unit_of
from tieout.questions.query import Query
from tieout.report.records import Fact, Location
from tieout.text.measures import Unit


@dataclass(frozen=True, slots=True)
class Quote:
    """A passage of the report. Its location is that of its first sentence."""

    text: str
    location: Location
    section: str = ""

    def to_dict(self) -> dict[str, Any]:
        names = ("page", "table", "row", "column", "sentence", "file")
        place = {name: getattr(self.location, name) for name in names}
        return {"text": self.text, "location": place, "section": self.section}


@dataclass(frozen=True, slots=True)
class Answer:
    """A value with its calculation, several values, quoted reasons, or why there is no answer."""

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
    name: str | None = None
    """What an item is of, such as "FY2024" or "Marine". A ranking has its winner's."""
    items: tuple["Answer", ...] = ()
    """A series (oldest first), a breakdown, several metrics, a range's two ends, or a ranking
    (best first). Only a ranking also has a value of its own, which is its winner's."""
    quotes: tuple[Quote, ...] = ()
    """For "why", the report's own explanations, best first."""
    reading: str | None = None
    """How the question was understood, in words."""
    query: Query | None = None
    """The same as a record."""
    conversation: tuple[Query, ...] = ()
    """The last two queries, this one included, which a follow-up may edit or combine."""
    alternatives: tuple["Answer", ...] = ()
    """Up to three other answers that could be meant, each whole, likeliest first."""
    assistant: str | None = None
    """The language model that chose the operands, if one did. Nothing estimates its confidence."""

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
    def is_declined(self) -> bool:
        return self.value is None and not self.items and not self.quotes

    @property
    def operands(self) -> tuple[Fact, ...]:
        return self.program.facts if self.program else ()

    @property
    def currency(self) -> str | None:
        if self.unit not in ("money", "per_share"):
            return None
        return next((fact.currency for fact in self.operands if fact.currency), None)

    @property
    def in_points(self) -> bool:
        """Whether it is a gap between percentages: 0.015 is then 1.5 points."""
        return self.unit == "fraction" and self.program is not None and is_in_points(self.program)

    @property
    def formula(self) -> str | None:
        """Python arithmetic over the operands' full values, which evaluates to the value."""
        return formula(self.program) if self.program else None

    @property
    def text(self) -> str:
        """The value as an analyst would write it, such as "12.9%" or "USD 96,169 million"."""
        if self.items and self.value is None:
            return "; ".join(f"{item.name}: {item.text}" for item in self.items)
        if self.items:
            return f"{self.name}: {self.items[0].text}"
        if self.quotes:
            return self.quotes[0].text
        if self.value is None or isinstance(self.value, str):
            return self.value or "No answer"
        scales = {fact.scale for fact in self.operands if fact.unit == self.unit}
        scale = min(scales, default=1.0)
        return spell_value(self.value, self.unit, self.currency, scale, in_points=self.in_points)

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
            "in_points": self.in_points,
            "confidence": round(self.confidence, 3),
            "formula": self.formula,
            "program": sequential(self.program) if self.program else None,
            "operands": [fact.to_dict() for fact in self.operands],
            "definition": self.definition,
            "reason": self.reason,
            "nearest": [fact.to_dict() for fact in self.nearest],
            "name": self.name,
            "items": [item.to_dict() for item in self.items],
            "quotes": [quote.to_dict() for quote in self.quotes],
            "reading": self.reading,
            "alternatives": [other.to_dict() for other in self.alternatives],
            "assistant": self.assistant,
        }

"""One row of the guidance table."""

from dataclasses import dataclass
from typing import Any, Literal

from tieout.answering.answer import Answer
from tieout.text.measures import Unit

Basis = Literal["reported", "adjusted"]


@dataclass(frozen=True, slots=True)
class Guidance:
    """What management expects of one metric. Its sentence is `Transcript.text[start:end]`."""

    metric: str
    period: str | None
    """As the company names it: "Q1 FY2026", "FY2026", "long term". None where it is not said."""
    low: float | None
    high: float | None
    """In full units, a fall being negative. A point has equal ends, and an open end is None."""
    unit: Unit | None
    currency: str | None
    basis: Basis | None
    """None where it is not said. Organic and constant-currency figures are adjusted."""
    start: int
    end: int
    text: str
    span: tuple[int, int]
    """Where the figures stand in `text`."""
    confidence: float
    """The model's probability that the figure is guidance."""
    change_of: str | None = None
    """For growth or a change, the metric that moves."""
    is_headline: bool = False
    """Whether the glossary knows the metric by that name alone, as it does not a product's."""
    actual: Answer | None = None
    """What a later report shows for that period."""

    def to_dict(self) -> dict[str, Any]:
        names = ("metric", "period", "low", "high", "unit", "currency", "basis", "start", "end")
        return {name: getattr(self, name) for name in names} | {
            "text": self.text,
            "span": list(self.span),
            "confidence": self.confidence,
        }

"""What a check gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from tieout.answering.answer import Answer
from tieout.guidance.items import Guidance
from tieout.text.measures import Unit

Verdict = Literal["agrees", "disagrees", "not_found"]
Show = Callable[[Answer], dict[str, Any]]
"""How an answer is written in JSON."""


@dataclass(frozen=True, slots=True)
class Statement:
    """One stated figure. Its sentence is `Transcript.text[start:end]`."""

    start: int
    end: int
    text: str
    """The sentence, on one line."""
    span: tuple[int, int]
    """Where the figure stands in `text`."""
    speaker: str | None
    stated: float
    """In full units. A fall is negative: "declined 16 percent" is -0.16."""
    unit: Unit | None
    verdict: Verdict
    answer: Answer
    """The report's side. For not_found it has no value, and a reason."""

    @property
    def printed(self) -> str:
        return self.text[self.span[0] : self.span[1]]

    @property
    def question(self) -> str:
        """What the figure was taken to measure; empty where its sentence does not say."""
        return self.answer.question.text

    def to_dict(self, show: Show = Answer.to_dict) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "speaker": self.speaker,
            "printed": self.printed,
            "span": list(self.span),
            "stated": self.stated,
            "unit": self.unit,
            "verdict": self.verdict,
            "question": self.question,
            "answer": show(self.answer),
        }


@dataclass(frozen=True, slots=True)
class Check:
    file: str
    statements: tuple[Statement, ...]
    """In the order spoken."""
    warning: str | None = None
    """Set where the call and the report seem not to belong together."""
    guidance: tuple[Guidance, ...] = ()
    """Each item has its `actual` where the report covers its period. None has a verdict."""

    @property
    def disagreements(self) -> list[Statement]:
        return [each for each in self.statements if each.verdict == "disagrees"]

    @property
    def counts(self) -> dict[Verdict, int]:
        verdicts = [each.verdict for each in self.statements]
        return {verdict: verdicts.count(verdict) for verdict in get_args(Verdict)}

    def within(self, start: int, end: int) -> list[Statement]:
        """The figures of the sentences that overlap a stretch, such as a claim or a premise."""
        return [each for each in self.statements if each.start < end and start < each.end]

    def to_dict(self, show: Show = Answer.to_dict) -> dict[str, Any]:
        return {
            "file": self.file,
            "counts": self.counts,
            "warning": self.warning,
            "statements": [each.to_dict(show) for each in self.statements],
            "guidance": [
                each.to_dict() | {"actual": each.actual and show(each.actual)}
                for each in self.guidance
            ],
        }


def overall(statements: list[Statement]) -> Verdict | None:
    """One figure that disagrees spoils a sentence. None where it has no figures."""
    verdicts = {each.verdict for each in statements}
    order: tuple[Verdict, ...] = ("disagrees", "agrees", "not_found")
    return next((verdict for verdict in order if verdict in verdicts), None)

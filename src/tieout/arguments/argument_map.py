"""The argument map of a call."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

from tieout.guidance.items import Guidance
from tieout.report.transcript import Section

Role = Literal["claim", "premise"]
Relation = Literal["support", "attack"]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A language model's account of a unit's role. Nobody on the call said it."""

    text: str
    generated: Literal[True] = True


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence of management's, or a clause of one, that makes a claim or gives evidence."""

    id: str
    start: int
    end: int
    text: str
    speaker: str | None
    role: Role
    confidence: float
    """The model's probability for the role."""
    type: str
    """A claim is a fact, opinion or reformulated; a premise a fact, statistic, example or other."""
    forward_looking: bool
    section: Section
    explanation: Explanation | None = None
    """None unless one was asked for, and what was generated passed the checks."""


@dataclass(frozen=True, slots=True)
class Link:
    """The premise `source` supports or attacks the claim `target`. Both are ids of units."""

    source: str
    target: str
    relation: Relation
    confidence: float
    """The model's probability that the source is a premise and that this is its claim."""


@dataclass(frozen=True)
class ArgumentMap:
    file: str
    units: tuple[Unit, ...]
    """In the order spoken."""
    links: tuple[Link, ...]
    speakers_labelled: bool = True
    """False where the file names no speakers, so that analysts' words were found by their cues."""
    guidance: tuple[Guidance, ...] = ()

    @property
    def claims(self) -> list[Unit]:
        return [unit for unit in self.units if unit.role == "claim"]

    def evidence(self, claim: Unit) -> list[tuple[Unit, Link]]:
        """The premises for and against a claim, in the order spoken."""
        return list(self._evidence.get(claim.id, ()))

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "speakers_labelled": self.speakers_labelled,
            "units": [asdict(unit) for unit in self.units],
            "links": [asdict(link) for link in self.links],
            "guidance": [item.to_dict() for item in self.guidance],
        }

    @cached_property
    def _evidence(self) -> dict[str, list[tuple[Unit, Link]]]:
        units = {unit.id: unit for unit in self.units}
        evidence: dict[str, list[tuple[Unit, Link]]] = {}
        for link in self.links:
            evidence.setdefault(link.target, []).append((units[link.source], link))
        return evidence

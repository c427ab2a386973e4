"""What footing finds: each printed figure that was tested, and what it was tested against."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tieout.financials.sums import tolerance
from tieout.program.formula import in_full
from tieout.report.records import Fact, Report

Kind = Literal["sum", "cross_sum", "balance", "cash", "printing", "prose", "comparative"]
KIND_NAMES: dict[Kind, str] = {
    "sum": "Totals down",
    "cross_sum": "Totals across",
    "balance": "Balance sheet's two sides",
    "cash": "Cash against cash flows",
    "printing": "Repeated figures",
    "prose": "Prose against tables",
    "comparative": "Against earlier filings",
}


class Suspect(NamedTuple):
    """The cell that most likely causes a difference."""

    fact: Fact
    value: float
    """What it would have to be, in full units."""
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """A printed figure against the signed sum of others, which may be just one."""

    kind: Kind
    fact: Fact
    terms: tuple[tuple[int, Fact], ...]
    suspect: Suspect | None = None
    expected: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        total = sum([sign * fact.value for sign, fact in self.terms])
        object.__setattr__(self, "expected", round(total, 9))

    @classmethod
    def of_pair(cls, kind: Kind, fact: Fact, other: Fact) -> "Finding":
        """Two printings of a figure. Tables differ in the sign that they print on a cost."""
        return cls(kind, fact, ((-1 if fact.value * other.value < 0 else 1, other),))

    @property
    def operands(self) -> tuple[Fact, ...]:
        return tuple([fact for _, fact in self.terms])

    @property
    def figures(self) -> tuple[Fact, ...]:
        return (self.fact, *self.operands)

    @property
    def gap(self) -> float:
        return round(self.fact.value - self.expected, 9)

    @property
    def tolerance(self) -> float:
        return tolerance(self.figures)

    @property
    def differs(self) -> bool:
        gap = self.gap
        return gap != 0 and abs(gap) > self.tolerance

    @property
    def verdict(self) -> Literal["ties", "differs"]:
        return "differs" if self.differs else "ties"

    @property
    def formula(self) -> str:
        """Python arithmetic over the operands' full values."""
        signed = (f"{'+' if sign > 0 else '-'} {in_full(fact)}" for sign, fact in self.terms)
        return " ".join(signed).removeprefix("+ ")

    def repairs(self) -> list[tuple[Fact, float]]:
        """Each figure, with the value that would make the check tie if it alone were wrong."""
        gap = self.gap
        return [(self.fact, self.expected), *((f, f.value + sign * gap) for sign, f in self.terms)]

    def to_dict(self, record: Callable[[Fact], object] = Fact.to_dict) -> dict[str, Any]:
        suspect = self.suspect
        return {
            "kind": self.kind,
            "verdict": self.verdict,
            "fact": record(self.fact),
            "expected": self.expected,
            "gap": self.gap,
            "tolerance": self.tolerance,
            "formula": self.formula,
            "operands": list(map(record, self.operands)),
            "suspect": suspect
            and {
                "fact": record(suspect.fact),
                "value": suspect.value,
                "reasons": list(suspect.reasons),
            },
        }


class Tally(NamedTuple):
    checks: int
    differences: int
    figures: int
    """How many of the footed report's table figures stand in these checks."""


@dataclass(frozen=True, slots=True, eq=False)
class Footing:
    """All the checks of one report, differences first."""

    report: Report
    checks: tuple[Finding, ...]
    earlier: tuple[str, ...] = ()
    """The names of the filings that its comparatives were checked against."""

    @property
    def differences(self) -> tuple[Finding, ...]:
        return tuple(check for check in self.checks if check.differs)

    @property
    def figures_in_tables(self) -> int:
        return len(self._table_figures())

    def coverage(self) -> dict[Kind | Literal["all"], Tally]:
        """For each kind of check, and for all together. Nils are not counted as figures."""
        own = self._table_figures()
        groups: dict[Kind | Literal["all"], list[Finding]] = {kind: [] for kind in KIND_NAMES}
        groups["all"] = list(self.checks)
        for check in self.checks:
            groups[check.kind].append(check)
        return {
            kind: Tally(
                len(checks),
                sum(check.differs for check in checks),
                len(own & {fact.id for check in checks for fact in check.figures}),
            )
            for kind, checks in groups.items()
        }

    def summary(self) -> dict[str, Any]:
        return {
            "file": self.report.name,
            "earlier": list(self.earlier),
            "figures_in_tables": self.figures_in_tables,
            "coverage": {kind: tally._asdict() for kind, tally in self.coverage().items()},
        }

    def to_dict(self) -> dict[str, Any]:
        """What `tieout foot --json` gives."""
        return self.summary() | {"checks": [check.to_dict() for check in self.checks]}

    def _table_figures(self) -> set[str]:
        return {fact.id for fact in self.report.facts if is_cell(fact) and fact.value}


def is_cell(fact: Fact) -> bool:
    """Not a number in prose, or inside a label."""
    return fact.location.table is not None and fact.location.span is None

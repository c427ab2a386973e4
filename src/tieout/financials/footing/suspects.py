"""Which cell most likely causes a difference."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tieout.financials.footing.findings import Finding, Suspect
from tieout.financials.footing.keystroke_slips import slip
from tieout.financials.precision import TELLING_DIGITS, last_digit
from tieout.report.records import Fact, Report, last_step
from tieout.text.glossary import keywords

_SLIP_WEIGHTS = {"one digit differs": 0.5, "two digits are swapped": 2.0}
_CLEAR_LEAD = 1.0
_UNMISTAKABLE = 5
"""With fewer digits, a value found elsewhere must be worded alike too."""


def with_suspects(findings: Sequence[Finding], report: Report) -> list[Finding]:
    """A difference is left without one where nothing sets one of its figures apart."""
    witnesses = _Witnesses(findings, report)
    return [replace(f, suspect=witnesses.suspect(f)) if f.differs else f for f in findings]


class _Witnesses:
    def __init__(self, findings: Sequence[Finding], report: Report) -> None:
        self.ties: Counter[str] = Counter()
        self.repairs: dict[str, list[tuple[Finding, float]]] = defaultdict(list)
        for finding in findings:
            if not finding.differs:
                self.ties.update(fact.id for fact in finding.figures)
                continue
            for fact, value in finding.repairs():
                self.repairs[fact.id].append((finding, value))
        printed: dict[float, list[Fact]] = defaultdict(list)
        for fact in report.facts if self.repairs else ():
            printed[round(abs(fact.value), 6)].append(fact)
        self.printed: Mapping[float, list[Fact]] = printed

    def suspect(self, finding: Finding) -> Suspect | None:
        # The earlier filing's figure is the standard, and a restatement is no slip.
        if finding.kind == "comparative" and len(self.repairs[finding.fact.id]) == 1:
            return None
        weighed = (self._weighed(finding, *repair) for repair in finding.repairs())
        (best, suspect), (second, _), *_ = sorted(weighed, key=lambda each: -each[0])
        return suspect if best - second >= _CLEAR_LEAD and best > 0 else None

    def _weighed(self, finding: Finding, fact: Fact, value: float) -> tuple[float, Suspect]:
        weight, reasons = 0.0, []
        others = [
            other
            for other, own in self.repairs[fact.id]
            if other is not finding and abs(own - value) <= finding.tolerance + other.tolerance
        ]
        if others:
            weight += 3.0 * len(others)
            reasons.append(f"it would settle {len(others) + 1} differences")
        if self._is_printed_elsewhere(finding, fact, value):
            weight += 2.0
            reasons.append("that value is printed elsewhere")
        if how := "its sign is turned" if fact.value == -value else slip(fact, value):
            weight += _SLIP_WEIGHTS.get(how, 1.5)
            reasons.append(how)
        if self.ties[fact.id]:
            weight -= 3.0
        elif all(self.ties[each.id] for each in finding.figures if each.value and each is not fact):
            weight += 1.0
            reasons.append("the other figures tie elsewhere")
        return weight - (not fact.value), Suspect(fact, round(value, 9), tuple(reasons))

    def _is_printed_elsewhere(self, finding: Finding, fact: Fact, value: float) -> bool:
        digits = str(round(abs(value) / last_digit(fact))).strip("0")
        words = set(keywords(last_step(fact.label)))
        return len(digits) >= TELLING_DIGITS and any(
            other not in finding.figures
            and (len(digits) >= _UNMISTAKABLE or words & set(keywords(last_step(other.label))))
            and (not (fact.period and other.period) or fact.period.ends_with(other.period))
            for other in self.printed.get(round(abs(value), 6), ())
        )

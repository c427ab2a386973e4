"""Programs for a question, from its wording and the glossary's formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.catalog import Catalog
from tieout.answering.formulas.chooser_signals import signals_of
from tieout.answering.formulas.filling import Filler
from tieout.answering.formulas.followups import Readings, follow
from tieout.answering.formulas.planning import plan_for
from tieout.answering.formulas.plans import Either, Plan, Slot
from tieout.answering.formulas.reading import read
from tieout.answering.formulas.refusal_reasons import doubt_of
from tieout.answering.formulas.shape_audit import Shape
from tieout.answering.formulas.slot_features import Describer
from tieout.answering.formulas.slot_picks import Filling, Pick
from tieout.answering.formulas.word_audit import Accounts
from tieout.answering.question import Doubt, Proposal, Question
from tieout.answering.trees import Trees
from tieout.financials import LineItem
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Program, Result, flatten
from tieout.program.units import unit_of
from tieout.report.records import Report
from tieout.text.glossary import Glossary
from tieout.text.measures import Unit

MOST_PROPOSALS = 8
_MOST_TURNS = 8
_LONGEST_QUESTION = 1200
_SURE = 0.9
_USUAL = 0.7


@dataclass(frozen=True, slots=True)
class Outcome:
    filling: Filling
    program: Program
    result: Result
    unit: Unit | None


@dataclass(frozen=True, slots=True)
class Attempt:
    proposals: list[Proposal]
    """Programs with different results, best first."""
    doubt: Doubt | None
    """Why there may be no answer, unless the best is sure."""
    ask: Ask
    filler: Filler


def outcomes(plan: Plan, filler: Filler) -> Iterator[Outcome]:
    """The fillings that can be computed and make sense, best first."""
    for filling in filler.fill(plan):
        if not filling.values or not filling.picks:
            continue
        program = flatten(filling.values[0])
        try:
            yield Outcome(filling, program, execute(program), _unit(filling, program))
        except ProgramError:
            continue


def _unit(filling: Filling, program: Program) -> Unit | None:
    unit = unit_of(program)
    if program.steps[-1].operator in ("greater", "lookup"):
        return unit
    is_plain_quotient = not filling.unit and filling.notes & {"quotient", "guessed_quotient"}
    if is_plain_quotient and unit == "fraction" and abs(execute(program)) > 1:
        return "ratio"
    return filling.unit or unit


class FormulaProposer:
    def __init__(self, report: Report, glossary: Glossary, scorer: Trees) -> None:
        self.report, self.glossary, self.scorer = report, glossary, scorer
        self._rank = lru_cache(maxsize=256)(self._ranked)

    @cached_property
    def describer(self) -> Describer:
        return Describer(Catalog(self.report, self.glossary))

    def propose(self, question: Question) -> "Attempt":
        filler = Filler(self.describer.catalog, self._rank)
        readings = self.readings(question)
        # A reading that drops earlier words is a last resort, so it is not the one to audit by.
        ask = self._likeliest([each for each in readings if each[0] > _USUAL] or readings)
        distinct: dict[str, Outcome] = {}
        for outcome in outcomes(self.plan(readings), filler):
            distinct.setdefault(f"{outcome.result:.4g}", outcome)
        best = list(distinct.values())[:MOST_PROPOSALS]
        scores = [outcome.filling.score for outcome in best]
        proposals = []
        for rank, outcome in enumerate(best):
            filling = outcome.filling
            rival = max(scores[:rank] + scores[rank + 1 :], default=0)
            signals = signals_of(filling, outcome.program, outcome.result, readings[0][1], filler)
            signals |= {
                "rank": rank,
                "margin": filling.score - rival,
                "is_follow_up": bool(question.history),
            }
            definition = "; ".join(dict.fromkeys(filling.definitions)) or None
            numbers = {name: float(value) for name, value in signals.items()}
            proposals.append(
                Proposal(outcome.program, filling.score, outcome.unit, definition, numbers)
            )
        doubt = None if scores and scores[0] >= _SURE else doubt_of(filler)
        return Attempt(proposals, doubt, ask, filler)

    def audit(self, attempt: "Attempt", proposals: Sequence[Proposal]) -> list[dict[str, float]]:
        """How well each proposal, from either proposer, fits the question as it was read here."""
        facts = {fact for each in proposals for fact in each.program.facts}
        if not facts:
            return []
        catalog = self.describer.catalog
        accounts, shape = Accounts(attempt.ask, facts, self.describer), Shape(attempt.ask, catalog)
        chances: dict[LineItem, float] = {}
        for pick in (pick for picks in attempt.filler.ranked.values() for pick in picks[:20]):
            chances[pick.line] = max(chances.get(pick.line, 0), pick.score)
        best = {
            fact: max((chances.get(catalog.lines[n], 0) for n in catalog.copies(fact)), default=1)
            for fact in facts
        }
        return [
            accounts.of(each.program.facts)
            | shape.of(each.program, each.unit or unit_of(each.program))
            | {"operands_as_slots": min(best[fact] for fact in each.program.facts)}
            for each in proposals
        ]

    def readings(self, question: Question) -> Readings:
        """What the last turn may ask, given the likeliest reading of each turn before it."""
        speller = self.describer.speller
        first, *later = (
            text[:_LONGEST_QUESTION] for text in (*question.history[-_MOST_TURNS:], question.text)
        )
        readings: Readings = [(1, read(first, speller))]
        for text in later:
            readings = follow(self._likeliest(readings), text, self.describer) or readings
        return readings

    def plan(self, readings: Readings) -> Plan:
        return Either(
            tuple((odds, plan_for(ask, self.describer.speller)) for odds, ask in readings)
        )

    def _likeliest(self, readings: Readings) -> Ask:
        return readings[0][1] if len(readings) == 1 else max(readings, key=self._strength)[1]

    def _strength(self, reading: tuple[float, Ask]) -> float:
        found = Filler(self.describer.catalog, self._rank).fill(self.plan([reading]))
        return min(found[0].score, 0.6) if found else 0

    def _ranked(self, slot: Slot) -> list[Pick]:
        candidates = self.describer.candidates(slot)
        if candidates is None:
            return []
        scores = self.scorer.predict(candidates.matrix(self.scorer.names))
        order = np.argsort(-scores, kind="stable").tolist()
        return [Pick(slot, candidates, at, float(scores[at])) for at in order]

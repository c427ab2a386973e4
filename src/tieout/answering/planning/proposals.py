"""Programs for a question's readings, each with the evidence for and against it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tieout.answering.matching.candidates import Describer, Pick
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import SETTLED, Filler, Filling
from tieout.answering.planning.planner import Planner
from tieout.answering.question import Proposal
from tieout.answering.trees import Trees
from tieout.financials.precision import rounds_to
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Program, Result, flatten
from tieout.program.units import unit_of
from tieout.questions.query import Query, Reading
from tieout.text.measures import Unit

MOST_PROPOSALS = 8
_SURE_OF_THE_ITEM = 0.98
_NOTES = """level change growth cagr average sum rise metric item_formula share share_of_total
    divide add subtract including excluding one_side rivals defined definition_dropped
    clause_dropped subject_from_remark listed derived printed_change label_says_change
    year_in_label periods closing_balance fallback apart stands_alone operand new_scope new_item
    new_subject narrowed both_terms remark_dropped shown_apart alias"""
_LEAST = """cover cover_own weakest_need weakest_qualifier weakest_name weakest_segment weakest_item
    lead twins digits asked_unit usual_unit same_item twin_at_home twin_is_the_item likeness
    label_likeness unmet_likeness in_statement"""
_MOST = """under_other_item missing missing_weight missing_nouns missing_absent_words is_zero
    missing_label_words distant_label_words unasked_head unasked_own contrasts_head segments_own
    other_items_in_head segments_around basis_differs outlook_differs explains_change is_prose
    is_unprinted_total fit_behind likeness_behind is_range_end in_cash_flows"""


@dataclass(frozen=True, slots=True)
class Outcome:
    query: Query
    filling: Filling
    program: Program
    result: Result
    unit: Unit | None


@dataclass(frozen=True, slots=True)
class Attempt:
    proposals: list[Proposal]
    """Programs with different results, best first."""
    query: Query
    """The reading that fared best."""
    filler: Filler


def outcomes(readings: Sequence[Reading], filler: Filler) -> list[Outcome]:
    """Those that make sense, best first. A reading gets the belief that earlier ones leave."""
    found: list[Outcome] = []
    left = before = 1.0
    for reading in readings:
        if left < SETTLED and not reading.is_rival:
            break
        before = before if reading.is_rival else left
        own = list(_computed(reading, filler))
        weight = reading.odds * before
        found += [replace(o, filling=o.filling.weighted(weight, *reading.notes)) for o in own]
        left *= 1 - reading.odds * max((each.filling.strength for each in own), default=0)
    return sorted(found, key=lambda each: -each.filling.score)


def _computed(reading: Reading, filler: Filler) -> Iterator[Outcome]:
    for filling in Planner(reading.query, filler).fillings():
        if filling.values and filling.picks:
            program = flatten(filling.values[0])
            try:
                result = execute(program)
                yield Outcome(
                    reading.query, filling, program, result, _unit(filling, program, result)
                )
            except ProgramError:
                continue


def _unit(filling: Filling, program: Program, result: Result) -> Unit | None:
    unit = unit_of(program)
    if program.steps[-1].operator == "greater":
        return None
    if program.steps[-1].operator == "lookup":
        return unit or filling.unit
    is_plain_quotient = not filling.unit and "divide" in filling.notes and unit == "fraction"
    return "ratio" if is_plain_quotient and abs(result) > 1 else filling.unit or unit


class FormulaProposer:
    def __init__(self, describer: Describer, scorer: Trees) -> None:
        self.describer, self.scorer = describer, scorer
        self.rank = lru_cache(maxsize=128)(self._ranked)

    def propose(self, readings: Sequence[Reading]) -> Attempt:
        filler = Filler(self.describer.index, self.rank)
        distinct: dict[str, Outcome] = {}
        for outcome in outcomes(readings, filler):
            distinct.setdefault(f"{outcome.result:.4g}", outcome)
        best = list(distinct.values())[:MOST_PROPOSALS]
        scores = [outcome.filling.score for outcome in best]
        proposals = []
        for rank, each in enumerate(best):
            filling, rival = each.filling, max(scores[:rank] + scores[rank + 1 :], default=0)
            signals = _signals(each, filler) | {"rank": rank, "margin": filling.score - rival}
            signals["has_opposite"] = bool(each.result) and f"{-each.result:.4g}" in distinct
            definition = "; ".join(dict.fromkeys(filling.definitions)) or None
            lines = tuple(pick.line for pick in filling.picks)
            proposal = Proposal(each.program, filling.score, each.unit, definition, signals)
            proposals.append(
                replace(proposal, query=each.query, periods=filling.periods, lines=lines)
            )
        is_whole = bool(best) and not any("dropped" in note for note in best[0].filling.notes)
        query = best[0].query if is_whole and scores[0] > SETTLED else readings[0].query
        return Attempt(proposals, query, filler)

    def _ranked(self, slot: Slot) -> list[Pick]:
        found = self.describer.candidates(slot)
        if found is None:
            return []
        scores = self.scorer.predict(found.matrix(self.scorer.names))
        is_item = found.features["is_the_item"] > 0
        if found.is_bare and is_item.any():
            # A bare "net income" is the consolidated statement's, whatever else is so called.
            scores = np.where(is_item, np.maximum(scores, _SURE_OF_THE_ITEM), scores / 2)
        order = np.argsort(-scores, kind="stable").tolist()
        return [Pick(slot, found, at, float(scores[at])) for at in order]


def _signals(outcome: Outcome, filler: Filler) -> dict[str, float]:
    filling, result, picks = outcome.filling, outcome.result, outcome.filling.picks
    signals = {f"plan_{note}": float(note in filling.notes) for note in _NOTES.split()}
    signals |= {f"least_{n}": min(pick.feature(n) for pick in picks) for n in _LEAST.split()}
    signals |= {f"most_{n}": max(pick.feature(n) for pick in picks) for n in _MOST.split()}
    return signals | {
        "weakest_slot": min(pick.score for pick in picks),
        "least_bare": all(pick.candidates.is_bare for pick in picks),
        "plan_odds": filling.odds,
        "slots": len(picks),
        "better_line_lacks_period": max(filler.ranked[p.slot][0].score - p.score for p in picks),
        "period_any": any(None in pick.periods for pick in picks),
        "printed_agrees": _is_printed(outcome, filler),
        "result_is_negative": result < 0,
        "result_size": math.log10(abs(result) + 1e-6),
    }


def _is_printed(outcome: Outcome, filler: Filler) -> bool:
    """Whether an operand's table prints the result too, to its own rounding."""
    facts = outcome.program.facts
    tables = {fact.location.table for fact in facts}
    lines = (
        line for table in tables if table is not None for line in filler.index.tables.get(table, ())
    )
    rates = (line for line in lines if line.first.unit == "fraction" or line.first.is_change)
    printed = (fact for line in rates for fact in line.facts if fact.value)
    return len(facts) > 1 and any(rounds_to(outcome.result, fact) for fact in printed)

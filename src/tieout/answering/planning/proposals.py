"""Programs for a question's readings, each with the evidence for and against it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tieout.answering.matching.candidates import Describer, Pick
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import SETTLED, Filler, Filling
from tieout.answering.planning.planner import Planner
from tieout.answering.planning.roundings import agree, only_quotes
from tieout.answering.question import Proposal
from tieout.answering.trees import Trees
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Program, Result, flatten
from tieout.program.units import unit_of
from tieout.questions.query import Query, Reading
from tieout.text.measures import Unit

MOST_PROPOSALS = 8
_SURE_OF_THE_ITEM, _SOUND = 0.98, 0.1
_LEAST = """cover cover_head last_need weakest_need weakest_name lead twins digits asked_unit
    usual_unit likeness unmet_likeness"""
_MOST = """missing missing_weight unasked_head unasked_own segments_own segments_around is_prose
    other_item fit_behind likeness_behind"""


@dataclass(frozen=True, slots=True)
class Outcome:
    query: Query
    filling: Filling
    program: Program
    result: Result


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
            with suppress(ProgramError):
                unit_of(program)
                yield Outcome(reading.query, filling, program, execute(program))


def _distinct(found: Sequence[Outcome]) -> list[Outcome]:
    """The first of each result. An exact value takes the place and the score of its rounding."""
    kept: list[Outcome] = []
    for each in found:
        is_sound = not each.program.facts[1:] or all(p.score > _SOUND for p in each.filling.picks)
        for at, first in enumerate(kept):
            if only_quotes(each.program, first.program):
                break
            if is_sound and only_quotes(first.program, each.program):
                filling = each.filling.weighted(first.filling.score / each.filling.score, "exact")
                kept[at] = replace(each, filling=filling)
                break
            if agree(first.result, each.result):
                break
        else:
            kept.append(each)
    return kept


def _unit(outcome: Outcome) -> Unit | None:
    filling, last = outcome.filling, outcome.program.steps[-1].operator
    unit = unit_of(outcome.program)
    if last in ("greater", "lookup"):
        return unit or filling.unit if last == "lookup" else None
    is_plain_quotient = not filling.unit and "divide" in filling.notes and unit == "fraction"
    return "ratio" if is_plain_quotient and abs(outcome.result) > 1 else filling.unit or unit


class FormulaProposer:
    def __init__(self, describer: Describer, scorer: Trees) -> None:
        self.describer, self.scorer = describer, scorer
        self.rank = lru_cache(maxsize=128)(self._ranked)

    def propose(self, readings: Sequence[Reading]) -> Attempt:
        filler = Filler(self.describer.index, self.rank)
        best = _distinct(outcomes(readings, filler))[:MOST_PROPOSALS]
        scores = [outcome.filling.score for outcome in best]
        proposals = []
        for rank, each in enumerate(best):
            filling, rival = each.filling, max(scores[:rank] + scores[rank + 1 :], default=0)
            signals = _signals(each, filler) | {"rank": rank, "margin": filling.score - rival}
            definition = "; ".join(dict.fromkeys(filling.definitions)) or None
            proposal = Proposal(each.program, filling.score, _unit(each), definition, signals)
            lines = tuple(pick.line for pick in filling.picks)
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
        scores = self.scorer.predict(found.matrix(self.scorer.names), cues=found.cues)
        is_item = found.features["is_the_item"] > 0
        if found.is_bare and is_item.any():
            # A bare "net income" is the consolidated statement's, whatever else is so called.
            scores = np.where(is_item, np.maximum(scores, _SURE_OF_THE_ITEM), scores / 2)
        order = np.argsort(-scores, kind="stable").tolist()
        return [Pick(slot, found, at, float(scores[at])) for at in order]


def _signals(outcome: Outcome, filler: Filler) -> dict[str, float]:
    filling, result, picks = outcome.filling, outcome.result, outcome.filling.picks
    signals = {f"plan_{note}": 1.0 for note in filling.notes}
    signals |= {f"least_{n}": min(pick.feature(n) for pick in picks) for n in _LEAST.split()}
    signals |= {f"most_{n}": max(pick.feature(n) for pick in picks) for n in _MOST.split()}
    return signals | {
        "weakest_slot": min(pick.score for pick in picks),
        "least_bare": all(pick.candidates.is_bare for pick in picks),
        "plan_odds": filling.odds,
        "slots": len(picks),
        "segments": len({pick.line.segment for pick in picks}),
        "mixes_tenses": len({not f.period.start for f in outcome.program.facts if f.period}) > 1,
        "better_line_lacks_period": max(filler.ranked[p.slot][0].score - p.score for p in picks),
        "result_is_negative": result < 0,
        "result_size": math.log10(abs(result) + 1e-6),
    }

"""The metrics and breakdowns of Lim et al. (2024), in percent."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tieout.evaluation.gold import gold_program
from tieout.evaluation.official import (
    arguments,
    equivalent,
    literal_program,
    official_result,
    text_of,
)
from tieout.evaluation.predict import Prediction
from tieout.program.execute import ProgramError
from tieout.program.language import Figure, Program


@dataclass(frozen=True, slots=True)
class Outcome:
    executes: bool
    is_equivalent: bool
    jaccard: float
    recall: float
    """The share of the gold operands that were retrieved. One that no reader saw is a miss."""
    steps: int
    source: str
    candidates: int
    operands: int
    fault: str | None


def judge(prediction: Prediction) -> Outcome:
    conversation, turn = prediction.conversation, prediction.turn
    text = text_of(prediction.tokens)
    gold, predicted = (_parsed(each or "", prediction) for each in (turn.program, text))
    wanted, given = (arguments(each) if each else set() for each in (gold, predicted))
    executes = official_result(text, conversation.table) == turn.answer
    pointers = prediction.evidence.pointers if prediction.evidence else ()
    shown = {abs(each.fact.number) for each in pointers if isinstance(each, Figure)}
    placed = gold_program(conversation, turn)
    facts = placed.facts if placed else ()
    sources = {"text" if fact.location.table is None else "table" for fact in facts}
    retrieved = [any(math.isclose(abs(fact.number), size) for size in shown) for fact in facts]
    return Outcome(
        executes=executes,
        is_equivalent=bool(gold and predicted and equivalent(predicted, gold)),
        jaccard=len(wanted & given) / max(len(wanted | given), 1),
        recall=fmean(retrieved) if retrieved else float(placed is not None),
        steps=len(gold.steps) if gold else 0,
        source="both" if len(sources) > 1 else min(sources, default="neither"),
        candidates=len(pointers),
        operands=len(wanted),
        fault=None if executes else _fault(gold, predicted, wanted == given),
    )


def _parsed(text: str, prediction: Prediction) -> Program | None:
    try:
        return literal_program(text, prediction.conversation.table)
    except ProgramError:
        return None


def _fault(gold: Program | None, predicted: Program | None, same_operands: bool) -> str:
    first, second = ([s.operator for s in each.steps] if each else [] for each in (gold, predicted))
    if first == second:
        return "operand order" if same_operands else "operands"
    return "operations" if same_operands else "both"


_BREAKDOWNS: dict[str, Callable[[Outcome], str]] = {
    "steps": lambda each: str(each.steps) if each.steps < 3 else "3 or more",
    "source": lambda each: each.source,
    "candidates": lambda each: ("0-10", "11-20", "21-30", "31 or more")[
        min(max(each.candidates - 1, 0) // 10, 3)
    ],
    "operands": lambda each: "1-2" if each.operands < 3 else "3 or more",
}


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    summary: dict[str, Any] = _figures(outcomes)
    for name, group_of in _BREAKDOWNS.items():
        groups = defaultdict(list)
        for outcome in outcomes:
            groups[group_of(outcome)].append(outcome)
        summary[f"by_{name}"] = {group: _figures(groups[group]) for group in sorted(groups)}
    return summary | {"wrong": dict(Counter(each.fault for each in outcomes if each.fault))}


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    def percent(measure: Callable[[Outcome], float]) -> float:
        return round(100 * fmean(map(measure, outcomes)), 2)

    return {
        "questions": len(outcomes),
        "execution": percent(lambda each: each.executes),
        "program": percent(lambda each: each.is_equivalent),
        "jaccard": percent(lambda each: each.jaccard),
        "recall": percent(lambda each: each.recall),
    }

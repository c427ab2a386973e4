"""Both proposers' programs as one list of possible answers, each with the evidence for it."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.answering.generator import Pool, pool
from tieout.answering.planning.roundings import agree, only_quotes
from tieout.answering.question import Proposal
from tieout.program.execute import ProgramError, full_value
from tieout.program.language import Program
from tieout.program.units import unit_of, without_rescaling

_LEAST_PROBABILITY = 0.02
_LIKELY = 0.4

Generated = Sequence[tuple[Program | None, float]]
"""The generator's programs with their probabilities, best first. None is its "no answer"."""


def options_of(planned: Sequence[Proposal], generated: Generated | None) -> list[Proposal]:
    """Where both proposers reach a result, the formula stands for it: it states its definition.

    A rounded figure of the prose counts for the exact one.
    """
    likely = [each for each in planned if each.score >= _LIKELY]

    def exact(program: Program) -> Program:
        return next((each.program for each in likely if _stands_for(each, program)), program)

    plain = ((p and without_rescaling(p), chance) for p, chance in generated or ())
    sensible = ((p and exact(p), chance) for p, chance in plain if not p or _makes_sense(p))
    pools = pool(sensible, full_value)
    options = list(planned)
    for each in pools:
        is_new = not any(agree(each.result, proposal.result) for proposal in planned)
        if each.program and is_new and each.probability >= _LEAST_PROBABILITY:
            options.append(Proposal(each.program, 0))
    return [replace(o, signals={**o.signals, **_support(o, planned, pools)}) for o in options]


def _stands_for(planned: Proposal, program: Program) -> bool:
    """The generator does not know that a charge which is left out of a profit is added back."""
    is_alike = "plan_excluding" in planned.signals and planned.program.facts == program.facts
    return is_alike or only_quotes(program, planned.program)


def _makes_sense(program: Program) -> bool:
    try:
        unit_of(program)
    except ProgramError:
        return False
    return bool(program.facts)


def _support(
    proposal: Proposal, planned: Sequence[Proposal], pools: Sequence[Pool]
) -> dict[str, float]:
    result, sizes = proposal.result, {abs(fact.value) for fact in proposal.program.facts}

    def shared(program: Program) -> float:
        others = {abs(fact.value) for fact in program.facts}
        return len(sizes & others) / len(sizes | others)

    programs = [(each, each.program) for each in pools if each.program]
    agreeing = [each.probability for each, _ in programs if agree(each.result, result)]
    rivals = [each.probability for each, _ in programs if not agree(each.result, result)]
    return {
        "formula_score": proposal.score,
        "formula_rival": max((each.score for each in planned if each is not proposal), default=0),
        "has_generator": bool(pools),
        "generator_score": sum(agreeing),
        "generator_rival": max(rivals, default=0),
        "generator_declines": sum(each.probability for each in pools if each.program is None),
        "generator_shares_operands": sum(each.probability * shared(p) for each, p in programs),
        "formula_shares_operands": max((e.score * shared(e.program) for e in planned), default=0),
        "steps": len(proposal.program.steps),
        "operands": len(sizes),
        "is_comparison": isinstance(result, bool),
    }

"""Both proposers' programs as one list of possible answers, each with the evidence for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tieout.answering.encoder_input import POINTER_FEATURES, Evidence
from tieout.answering.generator import Generator, Pool, pool
from tieout.answering.planning.roundings import is_rounded_from
from tieout.answering.question import Proposal
from tieout.answering.question_terms import Query as QuestionTerms
from tieout.answering.word_index import Index
from tieout.program.execute import ProgramError, execute, full_value
from tieout.program.language import Figure, Program, Result
from tieout.program.units import unit_of, without_rescaling

# Reports print one figure to several precisions, as in "96,169" and "$96.2 billion".
_AGREEMENT = 0.001
_LEAST_PROBABILITY = 0.02
_LIKELY = 0.4
_OPERAND_FEATURES = ("score", "coverage", "name_precision", "period_asked", "in_table", "repeats")
ABSENT = -1.0


@dataclass(frozen=True, slots=True)
class Option:
    proposal: Proposal
    result: Result
    signals: Mapping[str, float]

    @property
    def is_a_favourite(self) -> bool:
        """Whether either proposer puts it first."""
        pairs = ((f"{name}_score", f"{name}_rival") for name in ("formula", "generator"))
        return any(self.signals[own] > self.signals[rival] for own, rival in pairs)

    @property
    def support(self) -> float:
        """A rough ranking, for where no chooser is at hand."""
        return self.signals["formula_score"] + self.signals["generator_score"]


@dataclass(frozen=True, slots=True)
class Generated:
    """What the generator made of a question."""

    programs: Sequence[tuple[Program | None, float]]
    retrieved: Mapping[float, list[float]]
    """The retriever's features by the size of a fact, since a copy is the same operand."""

    @classmethod
    def of(cls, generator: Generator, index: Index, terms: QuestionTerms) -> "Generated":
        evidence = generator.retrieve(index, terms)
        return cls(
            generator.propose(evidence), _retrieved(evidence, generator.layout.feature_names)
        )


def options_of(planned: Sequence[Proposal], generated: Generated | None) -> list[Option]:
    """Where both proposers reach a result, the formula stands for it: it states its definition.

    A rounded figure of the prose counts for the exact one.
    """
    likely = [each.program for each in planned if each.score >= _LIKELY]

    def exact(program: Program) -> Program:
        return next((each for each in likely if is_rounded_from(program, each)), program)

    beams = generated.programs if generated else ()
    plain = ((program and without_rescaling(program), chance) for program, chance in beams)
    sensible = ((p and exact(p), chance) for p, chance in plain if not p or _makes_sense(p))
    pools = pool(sensible, full_value)
    planned = [each for each in planned if exact(each.program) is each.program]
    by_formula = [(proposal, execute(proposal.program)) for proposal in planned]
    by_generator = [
        (Proposal(each.program, 0), each.result)
        for each in pools
        if each.program and each.result is not None and each.probability >= _LEAST_PROBABILITY
        if not any(_agree(each.result, result) for _, result in by_formula)
    ]
    options = []
    for proposal, result in by_formula + by_generator:
        signals = {
            **proposal.signals,
            **_support(proposal, result, planned, pools),
            **_operand_signals(proposal.program, generated.retrieved if generated else {}),
            "has_generator": generated is not None,
        }
        options.append(Option(proposal, result, signals))
    return options


def _makes_sense(program: Program) -> bool:
    try:
        unit_of(program)
    except ProgramError:
        return False
    return bool(program.facts)


def _agree(first: Result | None, second: Result) -> bool:
    if first is None or isinstance(first, bool) or isinstance(second, bool):
        return first is second
    return math.isclose(first, second, rel_tol=_AGREEMENT)


def _support(
    proposal: Proposal, result: Result, planned: Sequence[Proposal], pools: Sequence[Pool]
) -> dict[str, float]:
    sizes = {abs(fact.value) for fact in proposal.program.facts}

    def shared(program: Program) -> float:
        others = {abs(fact.value) for fact in program.facts}
        return len(sizes & others) / len(sizes | others)

    programs = [(each, each.program) for each in pools if each.program]
    agreeing = [each.probability for each, _ in programs if _agree(each.result, result)]
    rivals = [each.probability for each, _ in programs if not _agree(each.result, result)]
    return {
        "formula_score": proposal.score,
        "formula_rival": max((each.score for each in planned if each is not proposal), default=0),
        "generator_score": sum(agreeing),
        "generator_rival": max(rivals, default=0),
        "generator_declines": sum(each.probability for each in pools if each.program is None),
        "generator_shares_operands": sum(each.probability * shared(p) for each, p in programs),
        "formula_shares_operands": max((e.score * shared(e.program) for e in planned), default=0),
        "steps": len(proposal.program.steps),
        "operands": len(sizes),
        "is_comparison": isinstance(result, bool),
    }


def _retrieved(evidence: Evidence | None, feature_names: Sequence[str]) -> dict[float, list[float]]:
    if evidence is None:
        return {}
    names = [*feature_names, *POINTER_FEATURES]
    rows = evidence.features[:, [names.index(name) for name in _OPERAND_FEATURES]].tolist()
    return {
        abs(pointer.fact.value): row
        for row, pointer in sorted(zip(rows, evidence.pointers, strict=True), key=lambda p: p[0])
        if isinstance(pointer, Figure)
    }


def _operand_signals(program: Program, known: Mapping[float, list[float]]) -> dict[str, float]:
    absent = [ABSENT] * len(_OPERAND_FEATURES)
    rows = [known.get(abs(fact.value), absent) for fact in program.facts]
    columns = zip(_OPERAND_FEATURES, zip(*rows, strict=True), strict=True)
    return {f"least_retrieved_{name}": min(values) for name, values in columns}

"""Examples as the generator's inputs and targets, after retrieval."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.answering.encoder_input import POINTER_FEATURES, Evidence, Layout
from tieout.answering.fact_features import Candidates, describe
from tieout.answering.question_terms import Convention, Query
from tieout.answering.retrieve import Retriever
from tieout.answering.trees import Trees
from tieout.answering.word_index import Index
from tieout.program.execute import ProgramError, execute
from tieout.program.grammar import END, NONE, RESERVED, Grammar, operator_token
from tieout.program.language import Constant, Figure, Operand, Program, Result, Row
from tieout.text.glossary import Glossary
from tieout.training.answerer.examples import Example, canonical, interchangeable, reading
from tieout.training.boosting import fit_trees

FOLDS = 2
_NEGATIVES_KEPT = 24
_RIVALRY = ("row_rank", "sentence_rank", "coverage")

Targets = tuple[tuple[int, ...], ...]
"""For each position, the gold token and then any that would do as well."""


@dataclass(frozen=True, slots=True)
class Described:
    """An example with its candidates, among which `operands` lists the choices for each operand."""

    example: Example
    index: Index
    query: Query
    candidates: Candidates
    operands: tuple[tuple[int, ...], ...]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.example.report.name.encode()) % FOLDS


@dataclass(frozen=True, slots=True)
class Sample:
    evidence: Evidence
    targets: Targets
    """Empty in a dev sample whose operands were not retrieved."""
    result: Result | None


def describe_all(examples: Iterable[Example], glossary: Glossary) -> list[Described]:
    index_of = cache(Index)
    described = []
    for example in examples:
        index = index_of(example.report)
        query = Query.read(example.question, index, glossary, example.convention, example.earlier)
        if not (candidates := describe(index, query)):
            continue
        candidates = replace(candidates, matrix=candidates.matrix.astype(np.float16))
        described.append(
            Described(example, index, query, candidates, _choices(example, candidates))
        )
    return described


def _choices(example: Example, candidates: Candidates) -> tuple[tuple[int, ...], ...]:
    facts = [fact for line in candidates.lines for fact in line.facts]
    sizes = np.abs([candidates.traits.value, candidates.traits.value / candidates.traits.scale])
    choices: list[tuple[int, ...]] = []
    for operand in example.program.operands() if example.program else ():
        if isinstance(operand, Row):
            choices += [(facts.index(fact),) for fact in operand.facts if fact in facts]
        elif isinstance(operand, Figure):
            wanted = np.abs([[operand.fact.value], [operand.fact.number]])
            alike = np.flatnonzero((np.abs(sizes - wanted) <= 1e-9 * wanted).any(0)).tolist()
            choices.append(
                tuple(
                    at
                    for at in alike
                    for bare in (False, True)
                    if interchangeable(operand, Figure(facts[at], bare), example.convention)
                )
            )
    return tuple(choices)


def fit_ranker(described: Sequence[Described], seed: int) -> Trees:
    """Trees that score a fact for being an operand. Most negatives are left out, by weight."""
    draw = np.random.default_rng(seed)
    rows, labels, weights = [], [], []
    for each in described:
        matrix, names = each.candidates.matrix, each.candidates.names
        positive = np.zeros(len(matrix), bool)
        positive[[at for choices in each.operands for at in choices]] = True
        # Facts that match the question's words are the ones that the trees learn from.
        rivalry = 0.2 + matrix[:, [names.index(name) for name in _RIVALRY]].sum(1)
        chance = np.where(positive, 1, np.minimum(1, rivalry * _NEGATIVES_KEPT / rivalry.sum()))
        kept = draw.random(len(matrix)) < chance
        rows.append(matrix[kept])
        labels.append(positive[kept])
        weights.append(1 / chance[kept])
    return fit_trees(
        names,
        np.concatenate(rows),
        np.concatenate(labels),
        weights=np.concatenate(weights),
        rounds=260,
        leaves=95,
        learning_rate=0.09,
        min_leaf=40,
        seed=seed,
    )


def sample_of(each: Described, retriever: Retriever, layout: Layout, *, training: bool) -> Sample:
    """In training, the gold operands are shown even where retrieval missed them."""
    example = each.example
    scores = retriever.score(example.question, each.candidates)
    required = [max(some, key=scores.__getitem__) for some in each.operands if some and training]
    evidence = layout.arrange(each.index, each.query, each.candidates, scores, required)
    evidence = replace(evidence, features=evidence.features.astype(np.float16))
    if example.program is None:
        return Sample(evidence, ((END,),), None)
    try:
        result = execute(example.program, reading(example.convention))
    except ProgramError:
        return Sample(evidence, (), None)
    return Sample(
        evidence, targets_of(canonical(example.program, example.report), evidence), result
    )


def targets_of(program: Program, evidence: Evidence) -> Targets:
    """Empty if the evidence or the grammar cannot express the program."""
    grammar = Grammar(evidence.pointers)
    scores: NDArray[np.floating] = evidence.features[:, -len(POINTER_FEATURES)]

    def tokens_for(gold: Operand) -> tuple[int, ...]:
        fits = [at for at, each in enumerate(evidence.pointers) if _serves(gold, each, evidence)]
        return (
            *(at for at, each in enumerate(grammar.operands[:RESERVED]) if each == gold),
            *(RESERVED + at for at in sorted(fits, key=lambda at: -scores[at])),
        )

    targets: list[tuple[int, ...]] = []
    for step in program.steps:
        operands = [*map(tokens_for, step.operands), (NONE,)]
        targets += [(operator_token(step.operator),), *operands[:2]]
    targets.append((END,))
    path: list[int] = []
    for tokens in targets:
        if not tokens or not grammar.allowed(path)[tokens[0]]:
            return ()
        path.append(tokens[0])
    return tuple(targets)


def _serves(gold: Operand, pointer: Figure | Row, evidence: Evidence) -> bool:
    if isinstance(gold, Constant) and isinstance(pointer, Figure):
        # The benchmarks write const_1000 even where the question or the page prints 1000.
        is_benchmark = evidence.convention != Convention.REPORT
        return is_benchmark and reading(evidence.convention)(pointer) == gold.value
    if isinstance(gold, Figure) and isinstance(pointer, Figure):
        return interchangeable(gold, pointer, evidence.convention)
    return isinstance(gold, Row) and isinstance(pointer, Row) and gold.facts == pointer.facts

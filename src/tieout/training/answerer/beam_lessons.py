"""Fitting the reranker to the generator's beams on the benchmarks' training questions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tieout.answering.choose import signal_matrix
from tieout.answering.encoder_input import Evidence
from tieout.answering.generator import Generator, Pool
from tieout.answering.question_terms import Query
from tieout.answering.trees import Trees
from tieout.answering.word_index import Index
from tieout.evaluation.official import printed_value
from tieout.evaluation.predict import candidates
from tieout.evaluation.reranker import SAYS, Signals, described
from tieout.program.execute import ProgramError, execute, same_result
from tieout.training.answerer.datasets import Corpus
from tieout.training.boosting import fit_trees

_DATA_SETS = ("finqa", "convfinqa", "written")
_WORDINGS = 400


@dataclass(frozen=True, slots=True)
class Beam:
    evidence: Evidence
    pools: list[Pool]
    are_right: list[bool]


def beams_of(generator: Generator, corpus: Corpus) -> Iterator[Beam]:
    """Those that hold a right program and a wrong one."""
    index_of = lru_cache(maxsize=4)(Index)
    names = (name for name in _DATA_SETS if name in corpus.recipe.data_sets)
    for each in (example for name in names for example in corpus.examples(name, "train")):
        index = index_of(each.report)
        query = Query.read(each.question, index, corpus.glossary, each.convention, each.earlier)
        if not each.program or not (evidence := generator.retrieve(index, query)):
            continue
        pools = candidates(generator, evidence)
        with suppress(ProgramError):
            wanted = execute(each.program, printed_value)
            are_right = [same_result(own.result, wanted) for own in pools]
            if any(are_right) and not all(are_right):
                small = replace(evidence, features=evidence.features.astype(np.float16))
                yield Beam(small, pools, are_right)


def fit_reranker(beams: Sequence[Beam], feature_names: Sequence[str], seed: int) -> Trees:
    def signals(beam: Beam) -> list[Signals]:
        return list(described(beam.evidence, beam.pools, feature_names))

    # Each beam is described twice, since all their signals at once would take gigabytes.
    uses = Counter(name for beam in beams for name in set().union(*signals(beam)))
    ranked = sorted(uses, key=lambda name: (-uses[name], name))
    names = [name for name in ranked if not name.startswith(SAYS)]
    names += [name for name in ranked if name.startswith(SAYS)][:_WORDINGS]
    return fit_trees(
        names,
        np.concatenate([signal_matrix(signals(beam), names) for beam in beams]),
        np.concatenate([beam.are_right for beam in beams]),
        groups=np.repeat(np.arange(len(beams)), [len(beam.pools) for beam in beams]),
        rounds=800,
        leaves=80,
        feature_share=0.25,
        random_splits=True,
        seed=seed,
    )

"""The paper's way to a program: retrieve the evidence, then decode over it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tieout.answering.beam_search import Arrays, Network, beam_search
from tieout.answering.encoder_input import Evidence, Layout, Speller
from tieout.answering.fact_features import describe
from tieout.answering.question_terms import Query
from tieout.answering.retrieve import CrossEncoder, Retriever
from tieout.answering.settings import Settings
from tieout.answering.trees import Trees
from tieout.answering.word_index import Index
from tieout.modelfolder import ModelFolder
from tieout.program.execute import ProgramError, execute, same_result
from tieout.program.language import Figure, Program, Result

ENCODER_FILE, DECODER_FILE, RANKER_FILE = "encoder.onnx", "decoder.onnx", "ranker.onnx"


class OnnxNetwork:
    def __init__(self, folder: ModelFolder) -> None:
        self._encoder, self._decoder = folder.session(ENCODER_FILE), folder.session(DECODER_FILE)

    def encode(self, inputs: Arrays) -> Arrays:
        feed = {each.name: inputs[each.name] for each in self._encoder.get_inputs()}
        names = [each.name for each in self._encoder.get_outputs()]
        return dict(zip(names, self._encoder.run(names, feed), strict=True))

    def decode(self, inputs: Arrays) -> NDArray[np.float32]:
        return np.asarray(self._decoder.run(None, inputs)[0])


@dataclass(frozen=True, slots=True)
class Generator:
    retriever: Retriever
    layout: Layout
    network: Network
    relation_names: Sequence[str]

    @classmethod
    def load(cls, folder: ModelFolder) -> "Generator":
        with folder.loading():
            settings = Settings(**folder.config["settings"])
            retriever = Retriever(
                Trees.load(folder.file(RANKER_FILE)) if settings.tree_ranker else None,
                CrossEncoder(folder) if settings.cross_encoder else None,
            )
            layout = Layout(Speller(folder.tokenizer), settings, folder.config["features"])
            return cls(retriever, layout, OnnxNetwork(folder), folder.config["relations"])

    def retrieve(self, index: Index, query: Query) -> Evidence | None:
        """None where no line of the report has a word in common with the question."""
        if not (candidates := describe(index, query)):
            return None
        scores = self.retriever.score(query.question, candidates)
        return self.layout.arrange(index, query, candidates, scores)

    def propose(self, evidence: Evidence | None) -> list[tuple[Program | None, float]]:
        if evidence is None:
            return [(None, 1.0)]
        return beam_search(self.network, evidence, self.relation_names, self.layout.settings.beam)


@dataclass(frozen=True, slots=True)
class Pool:
    """Programs with one result, under the likeliest of them. No program means "no answer"."""

    program: Program | None
    result: Result | None
    probability: float


def pool(
    programs: Iterable[tuple[Program | None, float]], read: Callable[[Figure], float]
) -> list[Pool]:
    """Add up the probabilities of programs, given best first, that have equal results."""
    pools: list[Pool] = []
    for program, probability in programs:
        try:
            result = execute(program, read) if program else None
        except ProgramError:
            continue
        for at, each in enumerate(pools):
            if same_result(each.result, result):
                pools[at] = replace(each, probability=each.probability + probability)
                break
        else:
            pools.append(Pool(program, result, probability))
    return sorted(pools, key=lambda each: -each.probability)

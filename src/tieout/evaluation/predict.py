"""Running a model over a benchmark. It sees the page and the questions, and never a label."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tieout.answering.encoder_input import Evidence
from tieout.answering.generator import Generator, Pool, pool
from tieout.answering.question import Question
from tieout.answering.question_terms import Query
from tieout.answering.word_index import Index
from tieout.evaluation.benchmark_pages import Conversation, Turn
from tieout.evaluation.official import printed_value, tokens
from tieout.evaluation.reranker import Reranker
from tieout.modelfolder import ModelFolder
from tieout.program.language import Program
from tieout.text.glossary import Glossary


@dataclass(frozen=True, slots=True)
class Prediction:
    conversation: Conversation
    turn: Turn
    evidence: Evidence | None
    tokens: list[str]
    """The program in the official format."""


def candidates(generator: Generator, evidence: Evidence | None) -> list[Pool]:
    """Every benchmark question has an answer, so "no answer" is never among them."""
    return [each for each in pool(generator.propose(evidence), printed_value) if each.program]


@dataclass(frozen=True, slots=True)
class Predictor:
    generator: Generator
    reranker: Reranker | None
    glossary: Glossary

    @classmethod
    def load(cls, model: Path | None = None) -> "Predictor":
        folder = ModelFolder(model, "answerer")
        return cls(Generator.load(folder), Reranker.load(folder), Glossary.load())

    def predict(self, conversation: Conversation) -> Iterator[Prediction]:
        index = Index(conversation.report)
        history: tuple[str, ...] = ()
        earlier: tuple[Program | None, ...] = ()
        for turn in conversation.turns:
            question = Question(turn.question, history)
            query = Query.read(question, index, self.glossary, conversation.convention, earlier)
            evidence = self.generator.retrieve(index, query)
            program = self._program(evidence)
            yield Prediction(conversation, turn, evidence, tokens(program, conversation.table))
            history, earlier = (*history, turn.question), (*earlier, program)

    def _program(self, evidence: Evidence | None) -> Program | None:
        pools = candidates(self.generator, evidence)
        if self.reranker and evidence and pools[1:]:
            return self.reranker.best(evidence, pools).program
        return pools[0].program if pools else None

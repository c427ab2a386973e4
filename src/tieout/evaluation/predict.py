"""Running a model over a benchmark. It sees the page and the questions, and never a label."""

from collections.abc import Iterator
from dataclasses import dataclass

from tieout.answering.encoder_input import Evidence
from tieout.answering.generator import Generator, pool
from tieout.answering.question import Question
from tieout.answering.question_terms import Query
from tieout.answering.word_index import Index
from tieout.evaluation.benchmark_pages import Conversation, Turn
from tieout.evaluation.official import printed_value, tokens
from tieout.program.language import Program
from tieout.text.glossary import Glossary


@dataclass(frozen=True, slots=True)
class Prediction:
    conversation: Conversation
    turn: Turn
    evidence: Evidence | None
    tokens: list[str]
    """The program in the official format."""


def predict(
    conversation: Conversation, generator: Generator, glossary: Glossary
) -> Iterator[Prediction]:
    index = Index(conversation.report)
    history: tuple[str, ...] = ()
    earlier: tuple[Program | None, ...] = ()
    for turn in conversation.turns:
        question = Question(turn.question, history)
        query = Query.read(question, index, glossary, conversation.convention, earlier)
        evidence = generator.retrieve(index, query)
        pools = pool(generator.propose(evidence), printed_value)
        # Every benchmark question has an answer, so "no answer" is never the best guess.
        program = next((each.program for each in pools if each.program), None)
        yield Prediction(conversation, turn, evidence, tokens(program, conversation.table))
        history, earlier = (*history, turn.question), (*earlier, program)

"""The answering model, and its work on one report."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.answering.answer import Answer
from tieout.answering.causes import Causes
from tieout.answering.choose import Chooser
from tieout.answering.generator import Generator
from tieout.answering.matcher import Matcher
from tieout.answering.matching.candidates import Describer
from tieout.answering.matching.line_index import OWN
from tieout.answering.objections import is_foreign
from tieout.answering.planning.proposals import FormulaProposer
from tieout.answering.pooling import Generated
from tieout.answering.question import Proposal, Question
from tieout.answering.question_terms import Query as QuestionTerms
from tieout.answering.refusals import FLAWS, FOREIGN, UNEXPLAINED, UNREAD
from tieout.answering.several_values import SeveralValues
from tieout.answering.single_values import SingleValues, Weighing
from tieout.answering.trees import Trees
from tieout.answering.word_index import Index
from tieout.errors import InputError
from tieout.financials import Financials
from tieout.modelfolder import ModelFolder
from tieout.program.language import Program
from tieout.questions.paraphrase import paraphrase
from tieout.questions.query import SINGLE_SHAPES, Query, Reading
from tieout.report.records import Report
from tieout.text.glossary import Glossary

SLOTS_FILE, CHOOSER_FILE = "slots.onnx", "chooser.onnx"
_CERTAIN = 0.95
TREES_VERSION = 4
"""Goes up when the features of the slot scorer or the chooser change their meaning."""
MAX_TURNS = 8
"""How many earlier questions a follow-up may lean on."""
_MOST_PERIODS = 400


@dataclass(frozen=True, slots=True)
class Model:
    generator: Generator
    matcher: Matcher
    slot_scorer: Trees
    chooser: Chooser
    part_weights: Mapping[str, float]

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Model":
        folder = ModelFolder(path, "answerer")
        if "choice" not in folder.config:
            raise InputError(
                f"{folder.path} has no chooser, so it serves benchmarks only. Resume its training, "
                "or train with a recipe that has `held_out_questions`."
            )
        if folder.config.get("trees_version", 1) != TREES_VERSION:
            raise InputError(
                f"{folder.path} has the trees of another version of tieout. Run "
                f"`tieout train trees {folder.path} -o NEW_FOLDER`, which keeps its networks."
            )
        with folder.loading():
            chooser = Chooser(Trees.load(folder.file(CHOOSER_FILE)), **folder.config["choice"])
            slot_scorer, parts = Trees.load(folder.file(SLOTS_FILE)), folder.config["parts"]
            return cls(Generator.load(folder), Matcher.load(), slot_scorer, chooser, parts)


class Answerer:
    """Keeps one report's indexes, so that only the first question pays for them."""

    def __init__(
        self, report: Report, model: Model, glossary: Glossary, financials: Financials | None = None
    ) -> None:
        self.report, self.model, self.glossary = report, model, glossary
        self.describer = Describer.of(report, glossary, model.matcher, financials)
        formulas = FormulaProposer(self.describer, model.slot_scorer)
        self.single = SingleValues(formulas, model.chooser)

    def answer(self, text: str, after: Answer | None = None) -> Answer:
        history = (*after.question.history, after.question.text)[-MAX_TURNS:] if after else ()
        earlier = (*after.earlier, after.program)[-MAX_TURNS:] if after else ()
        queries = after.conversation if after else ()
        question, readings = Question(text, history), self.describer.readings(text, queries)
        answer = self._answer(question, readings, earlier)

        def in_turn(each: Answer) -> Answer:
            conversation = (*queries, *filter(None, [each.query]))[-2:]
            return replace(each, earlier=earlier, conversation=conversation)

        return replace(in_turn(answer), alternatives=tuple(map(in_turn, answer.alternatives)))

    def evaluate(self, query: Query) -> Answer:
        """The answer to a query that was built, and not read. No English is involved."""
        question = Question(paraphrase(query, self.report.calendar))
        return self._answer(question, [Reading(query)], None)

    def weigh(
        self,
        question: Question,
        readings: Sequence[Reading],
        earlier: tuple[Program | None, ...] | None,
    ) -> Weighing | None:
        """Without `earlier`, the programs of the conversation, the generator is not asked."""
        singles = [each for each in readings if each.query.shape in SINGLE_SHAPES]
        if not readings or readings[0].query.shape not in SINGLE_SHAPES:
            return None
        return self.single.weigh(singles, self.generate(question, readings, earlier))

    def generate(
        self,
        question: Question,
        readings: Sequence[Reading],
        earlier: tuple[Program | None, ...] | None,
    ) -> Generated | None:
        # The generator was not taught the ends of a range.
        if earlier is None or self._is_ledger or readings[0].query.end in ("low", "high"):
            return None
        if not readings[0].follows:
            question, earlier = Question(question.text), ()
        terms = QuestionTerms.read(question, self._words, self.glossary, earlier=earlier)
        return self.model.generator.propose(self.model.generator.retrieve(self._words, terms))

    def _answer(
        self,
        question: Question,
        readings: Sequence[Reading],
        earlier: tuple[Program | None, ...] | None,
    ) -> Answer:
        if is_foreign(question.text, self.describer.index.names):
            return Answer(question, None, 0.0, reason=FOREIGN)
        if not readings:
            return Answer(question, None, 0.0, reason=UNREAD.reason)
        if flaw := next((FLAWS[note] for note in readings[0].notes if note in FLAWS), None):
            return Answer(question, None, 0.0, reason=flaw)
        query = readings[0].query
        several = SeveralValues(self.single, self.model.part_weights, question)
        if query.shape == "why":
            return self._why(question, query)
        first = None if query.shape in SINGLE_SHAPES else several.answer(query)
        others = () if first and first.items else readings[bool(first) :]
        weighing = self.weigh(question, others, None)
        if weighing is None:
            return first or several.answer(query)
        answer = self.single.choose(question, weighing)
        # The generator takes most of the time, and does not overturn a certain formula.
        if answer.confidence < _CERTAIN and (generated := self.generate(question, others, earlier)):
            answer = self.single.choose(question, self.single.audited(weighing.attempt, generated))
        answer = several.whole_range(answer)
        # "Revenue and net income" are two figures, unless one line has all of those words.
        listed = next((each for each in readings if each.query.shape == "several"), None)
        if listed and not any(map(_is_one_name, weighing.attempt.proposals)):
            apart = several.answer(listed.query)
            is_joined = any(_is_joined(fact.label) for fact in answer.operands[:1])
            # In "EPS growth, diluted" the comma parts nothing.
            is_aside = "parted_by_commas" in listed.notes and answer.confidence > _CERTAIN
            is_surer = is_aside or (is_joined and answer.confidence > apart.confidence)
            if not is_surer and len({item.operands for item in apart.items}) > 1:
                return apart
        return first if first and answer.is_declined else answer

    def _why(self, question: Question, query: Query) -> Answer:
        quotes, fit = self._causes.quotes(query)
        reading = paraphrase(query, self.report.calendar)
        answer = Answer(question, None, float(fit), quotes=quotes, reading=reading, query=query)
        return answer if quotes else replace(answer, reason=UNEXPLAINED)

    @cached_property
    def _is_ledger(self) -> bool:
        """The generator weighs every fact of a line, which is too slow for a row for each day."""
        return any(len(line.facts) > _MOST_PERIODS for line in self.describer.index.lines)

    @cached_property
    def _words(self) -> Index:
        return Index(self.report)

    @cached_property
    def _causes(self) -> Causes:
        return Causes(self.describer.needs)


def _is_joined(name: str) -> bool:
    return any(link in name for link in (" and ", "&", ",", "/"))


def _is_one_name(proposal: Proposal) -> bool:
    is_joined, signals = any(_is_joined(line.name) for line in proposal.lines), proposal.signals
    return is_joined and signals["least_weakest_need"] > OWN and signals["most_unasked_head"] < 1

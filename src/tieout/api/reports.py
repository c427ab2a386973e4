"""Opening a report and asking about it."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.api.loading import Path, glossary_at, model_at
from tieout.api.withholding import withheld, without_doubted_verdicts
from tieout.errors import InputError
from tieout.financials import Financials, MixedBases
from tieout.financials.history import (
    Combined,
    Restatement,
    combine,
    in_one_currency,
    restatements,
    vetted,
)
from tieout.program.execute import ProgramError
from tieout.program.fact_ids import FactIds
from tieout.program.language import Program
from tieout.readers.named_reports import read_reports
from tieout.report.currencies import own_currency, translation_asked, translations
from tieout.report.records import Fact, Report

if TYPE_CHECKING:
    from tieout.answering.model import Answerer
    from tieout.assistant.endpoint import Assistant
    from tieout.checking.checker import Checker, Progress
    from tieout.checking.results import Check
    from tieout.financials.footing import Footing
    from tieout.questions.query import Query
    from tieout.report.transcript import Transcript
    from tieout.searching.fact_search import FactSearch, Found
    from tieout.text.glossary import Glossary

MAX_QUESTION_CHARACTERS = 1200


def open(
    path: Path,
    *more: Path,
    model: Path | None = None,
    glossary: Path | None = None,
    assistant: "Assistant | None" = None,
) -> "Document":
    """Read a report (HTML, PDF, XLSX, CSV or text), and any more of the same company's with it.

    A folder stands for the reports in and under it.
    `model` is a folder that `tieout train answerer` wrote, and `glossary` a file of your own terms.
    An `assistant` is sent the questions that would be declined, and the facts that it looks up.
    """
    return document_of(read_reports([path, *more]), model, glossary, assistant)


def document_of(
    reports: list[Report], model: Path | None, glossary: Path | None, assistant: "Assistant | None"
) -> "Document":
    report = combine(reports, glossary_at(glossary)) if len(reports) > 1 else reports[0]
    return Document(report, model=model, glossary=glossary, assistant=assistant)


class Document:
    """An open report. It may be shared between threads."""

    def __init__(
        self,
        report: Report,
        *,
        model: Path | None = None,
        glossary: Path | None = None,
        assistant: "Assistant | None" = None,
    ) -> None:
        self.report, self._model, self._glossary = vetted(report), model, glossary
        self._assistant = assistant
        self._lock = threading.Lock()
        self._translated: dict[str, Answerer] = {}

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self.report.facts

    @cached_property
    def financials(self) -> Financials:
        """The statements, segments and other line items."""
        return Financials(self.report, self._terms)

    def ask(self, question: str, *, after: Answer | Sequence[str] | None = None) -> Answer:
        """Answer a question, or decline with a reason.

        For a follow-up, `after` is the last answer, or the earlier questions, oldest first.
        """
        from tieout.answering.model import MAX_TURNS

        earlier = (
            [after] if isinstance(after, str) else after if isinstance(after, Sequence) else []
        )
        texts = [_checked(text) for text in (*earlier[-MAX_TURNS:], question)]
        last = after if isinstance(after, Answer) else None
        with self._lock:
            for text in texts[:-1]:
                last = self._answerer_for(text, last).answer(text, last)
            answer = self._answerer_for(texts[-1], last).answer(texts[-1], last)
        return withheld(self._assisted(answer))

    def check(self, call: "Transcript", *, progress: "Progress | None" = None) -> "Check":
        """As `tieout.check`, for a transcript that has been read."""
        from tieout.drafts.whole_text import check_whole

        with self._lock:
            check = check_whole(
                call,
                self.report,
                lambda prose: self._checker.check(prose, progress),
                self._evaluate,
            )
        return without_doubted_verdicts(check)

    def _evaluate(self, query: "Query") -> Answer:
        return withheld(self._answerer.evaluate(query))

    def foot(self) -> "Footing":
        """As `tieout.foot`. Of several reports, the latest is footed."""
        from tieout.financials.footing import foot

        return foot(self.report, self._terms)

    def restatements(self, answer: Answer) -> list[Restatement]:
        """The values that an earlier report gave for the answer's operands, where they differ."""
        return restatements(self.report, answer.operands)

    def search(
        self,
        words: str = "",
        *,
        period: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> "Found":
        """Find facts by words, jargon, periods and values: "capex FY24", or "4.3 billion"."""
        from tieout.searching.search_terms import one_period

        wanted = None if period is None else one_period(period, self.report)
        return self._search.find(words, wanted, limit, offset)

    def calculate(self, program: str | Program) -> Answer:
        """Run a program over fact ids, such as `divide(subtract(t3r1c1, t3r1c2), t3r1c2)`."""
        text = program if isinstance(program, str) else ""
        try:
            if isinstance(program, str):
                program = self._ids.parse(program)
                if isinstance(self.report, Combined):
                    program = self.financials.on_one_basis(program)
            return withheld(Answer.computed(Question(text), program, 1.0))
        except ProgramError as error:
            raise InputError(f"Cannot calculate this: {error}. Correct the program.") from error
        except MixedBases as error:
            raise InputError(str(error)) from error

    def _assisted(self, answer: Answer) -> Answer:
        """The assistant only points at figures, so it is not asked for reasons."""
        is_why = answer.query is not None and answer.query.shape == "why"
        if self._assistant is None or not answer.is_declined or is_why:
            return answer
        from tieout.assistant.consultation import consult

        offered = (fact for other in answer.alternatives for fact in other.operands)
        leads = (*offered, *answer.nearest, *self._search.near(answer.question.text))
        return consult(self._assistant, self, answer, list(dict.fromkeys(leads)))

    @cached_property
    def _search(self) -> "FactSearch":
        from tieout.searching.fact_search import FactSearch

        return FactSearch(self.financials)

    @cached_property
    def _ids(self) -> FactIds:
        return FactIds(self.facts)

    def _answerer_for(self, text: str, last: Answer | None) -> "Answerer":
        """A report's translation into another currency is seen only by a question that names it."""
        currency = translation_asked(text, *self._currencies, last.currency if last else None)
        if currency and currency not in self._translated:
            self._translated[currency] = self._answerer_in(currency)
        return self._translated[currency] if currency else self._answerer

    def _answerer_in(self, currency: str | None) -> "Answerer":
        from tieout.answering.model import Answerer

        report = in_one_currency(self.report, currency, self._terms)
        return Answerer(report, model_at(self._model), self._terms)

    @cached_property
    def _answerer(self) -> "Answerer":
        return self._answerer_in(None)

    @cached_property
    def _currencies(self) -> tuple[str | None, set[str]]:
        translated = {fact.currency for fact in translations(self.report) if fact.currency}
        return own_currency(self.facts), translated

    @cached_property
    def _checker(self) -> "Checker":
        from tieout.checking.checker import Checker

        return Checker(self.financials)

    @cached_property
    def _terms(self) -> "Glossary":
        return glossary_at(self._glossary)


def _checked(question: str) -> str:
    if not question.strip():
        raise InputError('The question is empty. Ask one, such as "Revenue growth last year?"')
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise InputError(f"The question is over {MAX_QUESTION_CHARACTERS} characters. Shorten it.")
    return question

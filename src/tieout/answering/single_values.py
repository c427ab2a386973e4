"""Answering with one number, or a yes or no: both proposers, the audit, and the choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.answering.answer import Answer
from tieout.answering.audit import Audit
from tieout.answering.choose import Chooser
from tieout.answering.objections import objection
from tieout.answering.planning.proposals import Attempt, FormulaProposer
from tieout.answering.pooling import Generated, options_of
from tieout.answering.question import Doubt, Proposal, Question
from tieout.answering.refusals import doubt_of
from tieout.financials import MixedBases
from tieout.questions.paraphrase import paraphrase
from tieout.questions.query import Query, Reading
from tieout.report.records import Report

MOST_ALTERNATIVES = 3
_PLAUSIBLE = 0.05
"""The least confidence at which an answer is worth offering as an alternative."""
_SURE = 0.9
_STATEMENTS = {
    "income": "income statement",
    "balance": "balance sheet",
    "cash_flow": "cash flow statement",
}


@dataclass(frozen=True, slots=True)
class Weighing:
    """A question's possible answers. `doubt` is set where an objection rules them all out."""

    attempt: Attempt
    options: list[Proposal]
    doubt: Doubt | None = None


def _settled(options: list[Proposal], chances: list[float]) -> Iterator[tuple[Proposal, float]]:
    """A bare name is the consolidated line, so doubt between it and another line is no doubt."""
    if options and options[0].signals.get("least_bare") and options[0].score >= _SURE:
        programs = (each.program for each in options)
        forms = [([f.period for f in p.facts], [s.operator for s in p.steps]) for p in programs]
        for at in (at for at in range(1, len(options)) if forms[at] == forms[0]):
            kept = min(chances[at], _PLAUSIBLE)
            chances[0], chances[at] = min(chances[0] + chances[at] - kept, 1), kept
    return zip(options, chances, strict=True)


@dataclass(frozen=True, slots=True)
class SingleValues:
    formulas: FormulaProposer
    chooser: Chooser

    def weigh(self, readings: Sequence[Reading], generated: Generated | None = None) -> Weighing:
        return self.audited(self.formulas.propose(readings), generated)

    def audited(self, attempt: Attempt, generated: Generated | None) -> Weighing:
        found, describer = options_of(attempt.proposals, generated), self.formulas.describer
        audit, kept, doubts = Audit(attempt, describer), [], []
        for each in found:
            signals = {**each.signals, **audit.of(each)}
            reason = objection(attempt.query, each.program, signals)
            try:
                program = describer.index.financials.on_one_basis(each.program)
            except MixedBases as error:
                reason = str(error)
            if reason:
                doubts.append(Doubt(reason, each.program.facts))
            else:
                kept.append(replace(each, program=program, signals=signals))
        return Weighing(attempt, kept, doubts[0] if doubts and not kept else None)

    def choose(self, question: Question, weighing: Weighing, leniency: float = 1.0) -> Answer:
        confidences = self.chooser.confidences([each.signals for each in weighing.options])
        rated = sorted(_settled(weighing.options, confidences), key=lambda pair: -pair[1])
        found = [self._answer(question, each, sure, weighing.attempt) for each, sure in rated]
        others = [each for each in found if each.confidence >= _PLAUSIBLE]
        if found and found[0].confidence >= leniency * self.chooser.threshold:
            return replace(found[0], alternatives=tuple(others[1 : 1 + MOST_ALTERNATIVES]))
        doubt, query = weighing.doubt or doubt_of(weighing.attempt), weighing.attempt.query
        return Answer(
            question,
            None,
            found[0].confidence if found else 0.0,
            reason=doubt.reason,
            nearest=doubt.nearest,
            reading=paraphrase(query, self._report.calendar),
            query=query,
            alternatives=tuple(others[:MOST_ALTERNATIVES]),
        )

    def _answer(
        self, question: Question, chosen: Proposal, sure: float, attempt: Attempt
    ) -> Answer:
        query = chosen.query or attempt.query
        answer = Answer.computed(
            question, chosen.program, sure, unit=chosen.unit, definition=chosen.definition
        )
        return replace(answer, query=query, reading=self._reading(query, chosen))

    def _reading(self, query: Query, chosen: Proposal) -> str:
        """With the periods that were used, and the line that a lone phrase was taken for."""
        used = tuple(filter(None, chosen.periods))
        facts = chosen.program.facts
        is_due = chosen.signals.get("plan_year_in_label")
        if not is_due and all(fact.period and not fact.period.start for fact in facts):
            used = tuple(replace(period, start=None) for period in used)
        if used:
            is_paired = len(used) > 1 or query.trend == "level"
            when = replace(query.when, periods=used, base=None if is_paired else query.when.base)
            query = replace(query, when=when)
        text = paraphrase(query, self._report.calendar)
        if len(chosen.lines) != 1:
            return text
        line = chosen.lines[0]
        place = f" in the {_STATEMENTS[line.statement]}" if line.statement else ""
        return f'{text}, taken as "{line.label if line.statement else line.name}"{place}'

    @property
    def _report(self) -> Report:
        return self.formulas.describer.index.report

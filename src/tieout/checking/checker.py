"""Checking a call, sentence by sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.answering.model import Answerer
from tieout.checking.asking import Asker
from tieout.checking.figure_questions import is_company_level
from tieout.checking.judge import Finding, Judge, not_found
from tieout.checking.number_gaps import stated_numbers
from tieout.checking.report_names import Landmarks
from tieout.checking.results import Check, Statement
from tieout.checking.spoken_figure import Spoken, read_figures
from tieout.checking.stretches import sentences_of
from tieout.checking.topic import Topic, period_of_call
from tieout.errors import InputError
from tieout.report.records import Report
from tieout.report.transcript import Transcript, Turn, Utterance
from tieout.text.glossary import Glossary

Progress = Callable[[int, int], None]
"""Called with the figures done, and their number."""

MAX_FIGURES = 5000
_LONGEST_PART = 3
_MANY = 8
_MISMATCH = (
    "Most figures differ from the report's, so none is marked as disagreeing. "
    "Make sure that both files are about the same company and period."
)


class Checker:
    """Keeps a report's answers, so that a second draft costs only its new questions."""

    def __init__(self, report: Report, answerer: Answerer, glossary: Glossary) -> None:
        self.report, self.landmarks = report, Landmarks(report, glossary)
        self.judge = Judge(Asker(answerer), self.landmarks)

    def check(self, call: Transcript, progress: Progress | None = None) -> Check:
        turns = [turn for turn in call.turns if turn.side == "management"]
        total = sum(len(stated_numbers(s.text)) for turn in turns for s in sentences_of(turn, call))
        if total > MAX_FIGURES:
            raise InputError(f"{call.name} states over {MAX_FIGURES:,} figures. Check it in parts.")
        opening = [sentence.text for turn in call.turns for sentence in turn.sentences]
        topic = Topic(period_of_call(opening, self.report))
        statements: list[Statement] = []
        for turn in turns:
            topic = replace(topic, part="", period=None, subject="")
            for sentence in sentences_of(turn, call):
                topic = topic.hearing(sentence.text, self.landmarks)
                figures = read_figures(sentence.text, topic, self.landmarks)
                if turn.section == "qa":
                    figures = [_as_an_answer(each) for each in figures]
                judged = list(zip(figures, self.judge.findings(figures), strict=True))
                statements += (_statement(turn, sentence, *each) for each in judged)
                topic = self._after(topic.heard(sentence.text, self.landmarks), judged)
                if progress and figures:
                    progress(len(statements), total)
        return _unless_mismatched(Check(call.name, tuple(statements)))

    def _after(self, topic: Topic, judged: Sequence[tuple[Spoken, Finding]]) -> Topic:
        """What the next sentence may take from this one's figures."""
        if not judged or judged[0][0].is_forecast:
            return replace(topic, subject="")
        first = judged[0][0]
        subject, entries = first.said.subject, self.landmarks.entries(first.said.subject)
        topic = replace(topic, subject=subject)
        if bases := [spoken.timing.base for spoken, _ in judged if spoken.timing.base]:
            topic = topic.comparing(bases[-1])
        # "The gain on the sale of a rope factory" does not turn to the rope business.
        is_about_it = entries or len(subject.split()) <= _LONGEST_PART
        named = self.landmarks.parts.named_in(subject) if is_about_it else []
        for spoken, found in judged:
            if spoken.said.group == first.said.group and found.reading:
                return topic.about(found.reading.part or next(iter(named), ""))
        if named and entries:
            return topic.about(named[0])
        return topic.about("") if is_company_level(first, self.landmarks) else topic


def _as_an_answer(spoken: Spoken) -> Spoken:
    """An answer takes its subject and period from a question, in ways too free to follow."""
    is_cut = spoken.said.is_cut or not spoken.timing.period
    return replace(spoken, said=replace(spoken.said, is_cut=is_cut))


def _statement(turn: Turn, sentence: Utterance, spoken: Spoken, finding: Finding) -> Statement:
    said = spoken.said
    return Statement(
        sentence.start,
        sentence.end,
        sentence.text,
        said.number.span,
        turn.speaker,
        said.stated,
        finding.answer.unit if said.unit in (None, "money") and finding.answer.unit else said.unit,
        finding.verdict,
        finding.answer,
    )


def _unless_mismatched(check: Check) -> Check:
    counts = check.counts
    if counts["disagrees"] < max(_MANY, 2 * counts["agrees"]):
        return check
    kept = (
        replace(each, verdict="not_found", answer=not_found(each.answer, _MISMATCH).answer)
        if each.verdict == "disagrees"
        else each
        for each in check.statements
    )
    return Check(check.file, tuple(kept), _MISMATCH)

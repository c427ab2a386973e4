"""Checking a call or a note against a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tieout.answering.matcher import Matcher
from tieout.checking.evidence import evidence
from tieout.checking.figure_clauses import stated_numbers
from tieout.checking.judge import Finding, Judge, not_found
from tieout.checking.neighbour_signs import FAR
from tieout.checking.other_company import other_company
from tieout.checking.passages import sentences_in, turns_of
from tieout.checking.results import Check, Statement
from tieout.checking.shortlists import Candidates
from tieout.checking.stated_figures import FigureReader, StatedFigure, period_of_call
from tieout.errors import InputError
from tieout.financials import Financials
from tieout.report.records import Report
from tieout.report.transcript import Transcript, Turn, Utterance

Progress = Callable[[int, int], None]
"""Called with the figures done, and their number."""

MAX_FIGURES = 5000
_SPEAKERS = {"analyst": "an analyst", "operator": "the operator"}


class Placed(NamedTuple):
    figure: StatedFigure
    sentence: Utterance
    turn: Turn


def read_figures(text: Transcript, report: Report) -> list[Placed]:
    turns = [(turn, list(sentences_in(turn))) for turn in turns_of(text)]
    sentences = [sentence.text for _, own in turns for sentence in own]
    if sum(len(stated_numbers(each)) for each in sentences) > MAX_FIGURES:
        raise InputError(f"{text.name} states over {MAX_FIGURES:,} figures. Check it in parts.")
    reader, placed = FigureReader(report, period_of_call(sentences, report)), []
    for turn, own in turns:
        reader.new_speaker()
        cues = ["answer"] if turn.section == "qa" else []
        placed += [Placed(f, each, turn) for each in own for f in reader.read(each.text, *cues)]
    return placed


class Checker:
    """Keeps a report's quantities, so that a second draft costs only its own figures."""

    def __init__(self, financials: Financials, judge: Judge | None = None) -> None:
        self.report, self._judge = financials.report, judge or Judge.load()
        self._index = Candidates(financials, Matcher.load())

    def findings(self, figures: Sequence[StatedFigure]) -> Iterator[Finding]:
        """In the order of the text, as each figure is read with its neighbours."""
        index = self._index
        # A shortlist has a score for every line of the report, so only the nearest are kept.
        listed = lru_cache(2 * FAR)(
            lambda at: index.shortlist(figures[at], index.hear(figures[at]))
        )
        for at in range(len(figures)):
            near = range(max(at - FAR, 0), min(at + FAR, len(figures)))
            rows = evidence(index, [*map(listed, near)], at - near.start)
            yield self._judge.finding(index, listed(at), rows)

    def check(self, text: Transcript, progress: Progress | None = None) -> Check:
        placed = read_figures(text, self.report)
        findings = self.findings([each.figure for each in placed if each.turn.side == "management"])
        statements = []
        for each in placed:
            speaker = _SPEAKERS.get(each.turn.side)
            reason = f"This seems to be said by {speaker}, and not by the company."
            statements.append(_statement(each, not_found(reason) if speaker else next(findings)))
            if progress:
                progress(len(statements), len(placed))
        return self._with_warning(Check(text.name, tuple(statements)), text)

    def _with_warning(self, check: Check, text: Transcript) -> Check:
        counts = check.counts
        if counts["agrees"] <= counts["disagrees"] and (
            other := other_company(text.text, self.report)
        ):
            reason = (
                f"{text.name} seems to be about {other}, and the report is {self.report.company}'s."
            )
            answer = not_found(reason).answer
            kept = (replace(each, verdict="not_found", answer=answer) for each in check.statements)
            return Check(check.file, tuple(kept), f"{reason} Give that company's report.")
        return check


def _statement(placed: Placed, finding: Finding) -> Statement:
    figure, sentence, turn = placed
    said, found = figure.number.unit, finding.answer.unit
    return Statement(
        sentence.start,
        sentence.end,
        sentence.text,
        figure.number.span,
        turn.speaker,
        figure.stated,
        found if found and said in (None, "money") else said,
        *finding,
    )

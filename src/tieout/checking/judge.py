"""From the chance that each candidate was meant to a verdict, with its working or its reason."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.checking.quantities import Quantity, month_of
from tieout.checking.results import Verdict
from tieout.checking.shortlists import Candidates, Scores, Shortlist, Signs
from tieout.checking.stated_figures import StatedFigure
from tieout.modelfolder import ModelFolder
from tieout.program.language import flatten

TREES = "trees.onnx"

_WORTH_NAMING = 0.3
_TRUST = 4
_OPEN = "The words leave it open whether the nearest line is what was meant."
_UNLIKE = "The nearest line is on another basis, or only just outside the rounding stated."
_OTHER_WAY = "The report has this figure, but shows it moving the other way."
_ASKED = {
    "level": "{name}, {period}?",
    "change": "Change in {name}, {period}?",
    "growth": "Percent change in {name}, {period}?",
    "share": "{name} as a share of {whole}, {period}?",
    "share change": "Change in {name} as a share of {whole}, {period}?",
}


class Finding(NamedTuple):
    verdict: Verdict
    answer: Answer


def not_found(reason: str, question: str = "") -> Finding:
    return Finding("not_found", Answer(Question(question), None, 0.0, reason=reason))


@dataclass(frozen=True, slots=True)
class Judge:
    trees: Trees
    agrees: float
    """The least chance that an equal candidate was meant, for a figure to agree."""
    disagrees: float

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Judge":
        """The shipped model, or the one that `tieout train checker` wrote to a folder."""
        folder = ModelFolder(path, "checker")
        with folder.loading():
            trees = Trees.load(folder.file(TREES))
            return cls(trees, folder.config["agrees"], folder.config["disagrees"])

    def chances(self, rows: Sequence[Signs]) -> Scores:
        """What they leave of 1 is the chance that the report lacks what was meant."""
        matrix = np.array([[row[name] for name in self.trees.names] for row in rows], np.float32)
        alone = np.minimum(self.trees.predict(matrix).astype(np.float64), 1 - 1e-7)
        odds = alone / (1 - alone)
        return np.asarray(odds / (1 + odds.sum()))

    def finding(self, index: Candidates, own: Shortlist, rows: Sequence[Signs]) -> Finding:
        figure, quantities = own.figure, [index[place] for place in own.places]
        chances = self.chances(rows) if rows else np.zeros(0)
        if chances.sum() < _WORTH_NAMING:
            return not_found(_why_absent(index, figure))
        equal, differs = own.equal[own.places], [contradicts(each, figure) for each in quantities]
        for_it = chances * equal
        # The model saw slips far more often than people make them.
        against = chances * ~equal * differs / (1 + _TRUST * for_it.sum())
        if for_it.sum() >= self.agrees:
            best = quantities[np.argmax(for_it)]
            answer = _answer(index, figure, best, float(for_it.sum()))
            if _went_the_other_way(index, figure, best):
                return _undecided(_OTHER_WAY, answer)
            return Finding("agrees", answer)
        at = int(np.argmax(against))
        is_wrong = against.sum() >= self.disagrees
        if is_wrong and not (index.quotes(figure) or index.is_to_date(own, own.places[at])):
            answer = _answer(index, figure, quantities[at], float(against.sum()))
            return Finding("disagrees", answer)
        at = int(np.argmax(chances))
        nearest = _answer(index, figure, quantities[at], float(chances[at]))
        return _undecided(_OPEN if equal[at] or differs[at] else _UNLIKE, nearest)


def _undecided(reason: str, nearest: Answer) -> Finding:
    declined = not_found(reason, nearest.question.text).answer
    return Finding("not_found", replace(declined, nearest=nearest.operands))


def _went_the_other_way(index: Candidates, figure: StatedFigure, level: Quantity) -> bool:
    """As "fell to $15 million" does, if the line rose on every earlier period in the report.

    That is no disagreement, since the text may compare with a period that the report lacks.
    """
    said = ("went up" in figure.cues) - ("went down" in figure.cues)
    if not said or level.worked.value <= 0:
        return False
    own = (q for q in index.quantities if q.source is level.source and q.period == level.period)
    kind = "share change" if level.whole else "change"
    signs = {q.sign for q in own if q.kind == kind and q.whole is level.whole}
    return signs == {-said}


def contradicts(quantity: Quantity, figure: StatedFigure) -> bool:
    """Whether the figure is wrong if it means this quantity. Only its like can show that."""
    cues, theirs = figure.cues, quantity.source.cues
    said, period = figure.period, quantity.period
    if "forecast" in theirs:
        is_like = not cues.isdisjoint({"forecast", "maybe forecast"})
    else:
        is_like = cues.isdisjoint({"forecast", "ahead"})
    if not cues.isdisjoint({"adjusted", "recast"}):
        is_like &= not theirs.isdisjoint({"adjusted", "recast"})
    if "recast" in cues and not quantity.is_printed:
        is_like &= "recast" in theirs
    # A dividend is raised on the last one declared, and not on what was paid a year before.
    is_like &= not ("declared" in cues and quantity.step)
    # A quarterly report sets a balance against the year's end, which a speaker would say.
    is_like &= quantity.step not in (6, 9) or "step said" in cues or bool(period and period.start)
    if "period said" in cues and said and period and period.start and quantity.is_dated:
        is_like &= month_of(said) == month_of(period)
    worked = quantity.worked
    is_beyond = figure.allowed.excludes(abs(worked.value), worked.play, quantity.is_printed)
    return is_like and (is_beyond or quantity.sign * figure.sign < 0)


def _why_absent(index: Candidates, figure: StatedFigure) -> str:
    subject, period = figure.words[0], figure.period
    if "estimate" in figure.cues:
        return "An estimate or a price target is not in a report."
    if figure.query.basis == "guidance":
        return "This is guidance or a forecast, and the report gives none like it."
    if period and period.start and not index.covers(period):
        return f"The report has no statements for {index.financials.report.calendar.name(period)}."
    if not figure.cues.isdisjoint({"adjusted", "recast"}):
        return "This figure is adjusted, and none was found on that basis in the report."
    if "no subject" in figure.cues or not subject:
        return "The sentence does not say what this figure measures."
    return f'No line of the report was found to give this figure for "{subject}".'


def _answer(index: Candidates, figure: StatedFigure, best: Quantity, chance: float) -> Answer:
    source, calendar = best.source, index.financials.report.calendar
    name = source.line.name if source.line and not source.sentence else source.names[0]
    if source.line and source.line.segment and source.line.segment not in name:
        name = f"{source.line.segment} > {name}"
    period = calendar.name(best.period) if best.period else "undated"
    if best.period and best.step:
        period += f" vs {calendar.name(calendar.shifted(best.period, -best.step))}"
    whole = best.whole.name if best.whole else "its whole"
    asked = _ASKED[best.kind].format(name=name or "The figure", period=period, whole=whole)
    answer = Answer.computed(
        Question(asked[0].upper() + asked[1:]),
        flatten(best.worked.expression),
        min(chance, 1.0),
        unit=best.unit or figure.number.unit,
    )
    return replace(answer, query=figure.query)

"""From the chance that each candidate was meant to a verdict, with its working or its reason."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.checking.candidates import Candidates, Scores, Shortlist
from tieout.checking.doubts import doubt, is_related, why_absent
from tieout.checking.evidence import Signs
from tieout.checking.quantities import Quantity
from tieout.checking.results import Verdict
from tieout.checking.rounding import PRECISE
from tieout.checking.stated_figures import StatedFigure
from tieout.modelfolder import ModelFolder
from tieout.program.language import flatten

TREES = "trees.onnx"

_WORTH_NAMING = 0.3
_RIVAL = 5
_MARGIN = 1.5
_POSSIBLY_TRUE = 0.15
_OPEN = "The words leave it open whether the nearest line is what was meant."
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
        figure = own.figure
        if not rows:
            return not_found(why_absent(index, figure))
        chances, quantities = self.chances(rows), [index[place] for place in own.places]
        equal = own.equal[own.places]
        chances *= [not row["equal"] or is_related(row) for row in rows]
        chance, others = float(chances[equal].sum()), float(chances[~equal].sum())
        # Three equal digits are seldom a coincidence, and the labels overlook some that are not.
        needed = self.agrees / (2 if figure.allowed.width < PRECISE else 1)
        if chance >= max(needed, _MARGIN * others):
            best = quantities[int(np.argmax(chances * equal))]
            return Finding("agrees", _answer(index, figure, best, chance))
        if chances.sum() < _WORTH_NAMING:
            return not_found(why_absent(index, figure))
        # The same line is often printed twice, and only one printing may be on the right basis.
        likely = [int(at) for at in np.argsort(-chances) if chances[at] * _RIVAL >= chances.max()]
        doubts = {at: _OPEN if equal[at] else doubt(index, own, rows, at) for at in likely}
        at = likely[0] if equal[likely[0]] else min(likely, key=lambda at: bool(doubts[at]))
        answer = _answer(index, figure, quantities[at], others)
        if not doubts[at] and others >= self.disagrees and chance < _POSSIBLY_TRUE:
            return Finding("disagrees", answer)
        declined = not_found(doubts[at] or _OPEN, answer.question.text).answer
        return Finding("not_found", replace(declined, nearest=answer.operands))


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

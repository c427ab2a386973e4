"""The lessons of the scorer that says which line a slot means.

Questions are labelled with answers, not with lines. A line is right for a slot when it takes part
in a filling that reproduces the answer, or prints the same values as a line that does.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np

from tieout.answering.matching.candidates import Candidates, Describer, Pick
from tieout.answering.matching.cues import Cues
from tieout.answering.matching.line_index import NEAR, Flags, Floats
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import Filler
from tieout.answering.planning.proposals import outcomes
from tieout.answering.planning.timings import Periods
from tieout.answering.planning.trend_programs import value_of
from tieout.evaluation.question_scores import Label
from tieout.financials.line_items import LineItem
from tieout.questions.query import SINGLE_SHAPES, Query, Reading

_FULL_FIT = 0.85
_SCALES = {0.01, 100, 1e3, 1e6, 1e9}
_NEAR_MISSES = 0.3
_ITEMS = ["revenue", "operating income", "net income", "gross profit", "capex", "total assets"]
_STRANGERS = ["brazil", "japan", "texas", "online", "wholesale", "larkspur", "zenith", "aviation"]
_CONTRASTS = ["deferred", "unrecognized", "accrued", "restricted", "discontinued", "recurring"]


@dataclass(frozen=True, slots=True)
class Lesson:
    """The candidates of one slot, and which of them are right."""

    names: tuple[str, ...]
    matrix: Floats
    cues: Cues
    labels: Flags

    @classmethod
    def of(cls, found: Candidates, labels: dict[int, bool]) -> "Lesson":
        """`labels` are by the candidates' places. The others teach nothing."""
        names, places = tuple(found.features), list(labels)
        are_right = np.array(list(labels.values()), np.bool_)
        return cls(names, found.matrix(names)[places], found.cues[places], are_right)


class Teacher:
    """The lessons of one labelled question."""

    def __init__(self, describer: Describer, label: Label) -> None:
        self.describer, self.label, self.operands = describer, label, label.operands
        self.chance = Random(label.id)
        self.candidates = cache(describer.candidates)
        self.filler = Filler(describer.index, self._oracle)

    def lessons(self) -> Iterator[Lesson]:
        picks = self._right_picks()
        for pick in picks:
            yield from self._lesson(pick.slot, pick.periods, pick)
        if picks and self.chance.random() < _NEAR_MISSES:
            yield from self._other_name(self.chance.choice(picks))
        if picks and self.chance.random() < _NEAR_MISSES:
            yield from self._other_item(self.chance.choice(picks))
        taught = {pick.slot.words for pick in picks}
        for slot, periods in list(self.filler.filled):
            if slot.words not in taught and self._must_stay_empty(slot, is_solved=bool(picks)):
                taught.add(slot.words)
                spares_operands = not picks or not slot.is_whole
                yield from self._lesson(slot, periods, None, spares_operands=spares_operands)

    def _must_stay_empty(self, slot: Slot, *, is_solved: bool) -> bool:
        """Whether a slot that led nowhere was wrong itself, and not merely part of a wrong plan."""
        found = self.candidates(slot)
        if slot.is_whole or found is None or not is_solved:
            return slot.is_whole
        is_computed = len(self.operands - _SCALES) > 1
        return is_computed and any(need.entry and need.entry.formulas for need in found.needs)

    def _other_name(self, pick: Pick) -> Iterator[Lesson]:
        """The same slot narrowed by a name, so that the lines that lack the name are wrong."""
        index = self.describer.index
        rare = [word for word in index.label_words if word.isalpha() and index.rarity(word) > 0.75]
        names = self.chance.choice([_STRANGERS, _CONTRASTS, rare, index.segment_words])
        name = self.chance.choice(sorted(names or _STRANGERS))
        words = f"{self.chance.choice([name, name.title()])} {pick.slot.words}"
        found = self.candidates(replace(pick.slot, words=words))
        if found and not found.needs[0].entry and len(found.needs) > len(pick.candidates.needs):
            yield self._all_wrong(found, found.needs[0].closeness[found.rows] < NEAR)

    def _other_item(self, pick: Pick) -> Iterator[Lesson]:
        """The same segment with another item, so that the lines that lack the item are wrong."""
        scope = [need.text for need in pick.candidates.needs if not need.entry]
        if scope and len(scope) < len(pick.candidates.needs):
            words = " ".join([*scope, self.chance.choice(_ITEMS)])
            if found := self.candidates(replace(pick.slot, words=words)):
                yield self._all_wrong(found, found.needs[-1].closeness[found.rows] < 0.55)

    def _all_wrong(self, found: Candidates, wrong: Flags) -> Lesson:
        return Lesson.of(found, dict.fromkeys(np.flatnonzero(wrong)[:20].tolist(), False))

    def _right_picks(self) -> tuple[Pick, ...]:
        readings = [each for each in self._readings() if each.query.shape in SINGLE_SHAPES]
        for reading in readings[: 1 if self.label.answer is None else 6]:
            for outcome in outcomes([reading], self.filler):
                if self.label.accepts(outcome.result):
                    return outcome.filling.picks
        return ()

    def _readings(self) -> list[Reading]:
        earlier: tuple[Query, ...] = ()
        for text in self.label.question.history:
            earlier += tuple(each.query for each in self.describer.readings(text, earlier)[:1])
        return self.describer.readings(self.label.question.text, earlier)

    def _oracle(self, slot: Slot) -> list[Pick]:
        """The lines that print an operand. Later readings are tried unless the words fit well."""
        found = self.candidates(slot)
        if found is None:
            return []
        fits = np.clip(found.features["fit"], 0.2, 1) ** 3 * _FULL_FIT
        printing = (at for at, line in enumerate(found.lines) if self._prints_operand(line))
        return [Pick(slot, found, at, float(fits[at])) for at in printing]

    def _prints_operand(self, line: LineItem) -> bool:
        facts = (fact for part in line.parts or [line] for fact in part.facts)
        return any({abs(fact.number), abs(fact.value)} & self.operands for fact in facts)

    def _lesson(
        self, slot: Slot, periods: Periods, right: Pick | None, *, spares_operands: bool = False
    ) -> Iterator[Lesson]:
        found = self.candidates(slot)
        if found is None:
            return
        wanted = self._sizes(right, periods) if right else []
        labels = {}
        for at, line in enumerate(found.lines):
            sizes = self._sizes(Pick(slot, found, at, 0), periods)
            if not sizes or (spares_operands and self._prints_operand(line)):
                continue
            pairs = zip(sizes, wanted, strict=False)
            is_right = bool(wanted) and all(math.isclose(*pair, rel_tol=0.001) for pair in pairs)
            if is_right or not self._is_rounding(sizes[0], wanted):
                labels[at] = is_right
        if labels:
            yield Lesson.of(found, labels)

    def _sizes(self, pick: Pick, periods: Periods) -> list[float]:
        return [abs(value_of(value)) for value in self.filler.values(pick, periods)]

    def _is_rounding(self, size: float, wanted: list[float]) -> bool:
        """A rounded printing of the right figure is neither right nor wrong."""
        answer = wanted[0] if wanted else self.label.answer
        is_number = isinstance(answer, int | float)
        return is_number and math.isclose(
            size, abs(float(answer or 0)), rel_tol=0.02, abs_tol=0.005
        )

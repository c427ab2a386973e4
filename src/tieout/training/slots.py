"""Training the scorer that fills the slots of formulas.

Questions are labelled with answers, not with lines. A line is right for a slot when it takes part
in a filling that reproduces the answer, or prints the same values as a line that does.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from random import Random

import numpy as np

from tieout.answering.formulas.catalog import NEAR, Catalog, Flags, Floats
from tieout.answering.formulas.filling import Filler
from tieout.answering.formulas.followups import Readings, follow
from tieout.answering.formulas.planning import plan_for
from tieout.answering.formulas.plans import Periods, Slot
from tieout.answering.formulas.proposer import outcomes
from tieout.answering.formulas.reading import read
from tieout.answering.formulas.slot_features import Candidates, Describer
from tieout.answering.formulas.slot_picks import Pick
from tieout.answering.formulas.values import size_of
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Example, Label
from tieout.financials import LineItem
from tieout.report.records import Report
from tieout.text.glossary import Glossary
from tieout.training.boosting import fit_trees

_RAISING = """cover cover_leaf cover_own cover_near cover_literal weakest_need weakest_qualifier
    weakest_modifier weakest_contrast weakest_item weakest_name weakest_breakdown last_need
    word_pairs loose_cover hint_cover fit
    same_item item_in_head concept_match at_home asked_unit usual_unit asked_statement right_side
    twin_fit twin_cover twin_concept_match twin_at_home lead digits"""
_LOWERING = """missing missing_weight missing_nouns missing_label_words missing_absent_words
    distant_label_words avoided unasked_head unhinted_head unasked_leaf unasked_own unasked_column
    unasked_members contrasts_head contrasts_parents contrasts_column breakdowns_own is_zero
    breakdowns_around basis_differs outlook_differs exclusion_differs other_item wrong_tense
    other_items_in_head fit_behind fit_behind_tables twin_fit_behind cover_behind hints_behind
    under_other_item literal_behind span_for_date fit_behind_its_total fit_behind_neighbours
    home_behind size_behind"""
MONOTONE = dict.fromkeys(_RAISING.split(), 1) | dict.fromkeys(_LOWERING.split(), -1)

_FULL_FIT = 0.85
_SCALES = {0.01, 100, 1e3, 1e6, 1e9}
_NEAR_MISSES = 0.3
_ITEMS = ["revenue", "operating_income", "net_income", "gross_profit", "capex", "total_assets"]
_STRANGERS = ["brazil", "japan", "texas", "online", "wholesale", "larkspur", "zenith", "aviation"]

_CONTRASTS = ["deferred", "unrecognized", "accrued", "restricted", "discontinued", "recurring"]


@dataclass(frozen=True, slots=True)
class Lesson:
    """The candidates of one slot, and which of them are right."""

    file: str
    names: tuple[str, ...]
    matrix: Floats
    labels: Flags


def train_slot_scorer(examples: Iterable[Example], glossary: Glossary) -> Trees:
    return fit_slot_scorer(list(lessons(examples, glossary)))


def fit_slot_scorer(taught: Sequence[Lesson]) -> Trees:
    """For folds by report, gather the lessons once and pass those of each fold's files."""
    matrix = np.concatenate([lesson.matrix for lesson in taught])
    labels = np.concatenate([lesson.labels for lesson in taught])
    return fit_trees(
        taught[0].names,
        matrix,
        labels,
        rounds=320,
        learning_rate=0.05,
        min_leaf=100,
        monotone=MONOTONE,
    )


def lessons(examples: Iterable[Example], glossary: Glossary) -> Iterator[Lesson]:
    for report, own in groupby(examples, lambda example: example.report):
        labels = [example.label for example in own]
        courses = [(report, labels)]
        if any(fact.concept for fact in report.facts):
            courses.append((_untagged(report), labels[::2]))
        for version, asked in courses:
            describer = Describer(Catalog(version, glossary))
            for label in asked:
                yield from _Teacher(describer, label).lessons()


def _untagged(report: Report) -> Report:
    """Most reports to learn from carry XBRL tags, and PDFs, releases and older filings do not."""
    facts = tuple(replace(fact, concept=None, members=(), axes=()) for fact in report.facts)
    return replace(report, facts=facts)


class _Teacher:
    def __init__(self, describer: Describer, label: Label) -> None:
        self.describer, self.label, self.operands = describer, label, label.operands
        self.chance = Random(label.id)
        self.candidates = cache(describer.candidates)
        self.filler = Filler(describer.catalog, self._oracle)

    def lessons(self) -> Iterator[Lesson]:
        picks = self._right_picks()
        for pick in picks:
            yield from self._lesson(pick.slot, pick.periods, pick.line)
        if picks and self.chance.random() < _NEAR_MISSES:
            yield from self._other_name(self.chance.choice(picks))
        if picks and self.chance.random() < _NEAR_MISSES:
            yield from self._other_item(self.chance.choice(picks))
        taught = {pick.slot.words for pick in picks}
        for slot, periods in list(self.filler.filled):
            if slot.words not in taught and self._must_stay_empty(slot, is_solved=bool(picks)):
                taught.add(slot.words)
                yield from self._lesson(
                    slot, periods, None, spares_operands=not picks or not slot.is_whole
                )

    def _must_stay_empty(self, slot: Slot, *, is_solved: bool) -> bool:
        """Whether a slot that led nowhere was wrong itself, and not merely part of a wrong plan."""
        found = self.candidates(slot)
        if slot.is_whole or found is None or not is_solved:
            return slot.is_whole
        is_computed = len(self.operands - _SCALES) > 1
        has_formula = any(need.entry and need.entry.formulas for need in found.needs)
        return is_computed and has_formula

    def _other_name(self, pick: Pick) -> Iterator[Lesson]:
        """The same slot narrowed by a name, so that the lines that lack the name are wrong."""
        catalog = self.describer.catalog
        rare = [
            word for word in catalog.label_words if word.isalpha() and catalog.rarity(word) > 0.75
        ]
        names = self.chance.choice([_STRANGERS, _CONTRASTS, rare, catalog.breakdowns])
        name = self.chance.choice(sorted(names or _STRANGERS))
        words = f"{self.chance.choice([name, name.title()])} {pick.slot.words}"
        found = self.candidates(replace(pick.slot, words=words))
        if found and not found.needs[0].entry and len(found.needs) > len(pick.candidates.needs):
            yield self._all_wrong(found, found.needs[0].closeness[found.rows] < NEAR)

    def _other_item(self, pick: Pick) -> Iterator[Lesson]:
        """The same segment with another item, so that the lines that lack the item are wrong."""
        scope = [need.text for need in pick.candidates.needs if not need.entry]
        if not scope or len(scope) == len(pick.candidates.needs):
            return
        item = self.chance.choice(_ITEMS)
        if found := self.candidates(replace(pick.slot, words=" ".join([*scope, item]))):
            yield self._all_wrong(found, found.needs[-1].closeness[found.rows] < 0.55)

    def _all_wrong(self, found: Candidates, wrong: Flags) -> Lesson:
        names = tuple(found.features)
        matrix = found.matrix(names)[wrong][:20]
        return Lesson(self.label.file, names, matrix, np.zeros(len(matrix), np.bool_))

    def _right_picks(self) -> tuple[Pick, ...]:
        for _, ask in self._readings():
            for outcome in outcomes(plan_for(ask, self.describer.speller), self.filler):
                if self.label.accepts(outcome.result):
                    return outcome.filling.picks
            if self.label.answer is None:
                break
        return ()

    def _readings(self) -> Readings:
        first, *later = *self.label.question.history, self.label.question.text
        readings: Readings = [(1, read(first, self.describer.speller))]
        for text in later:
            readings = follow(readings[0][1], text, self.describer) or readings
        return readings

    def _oracle(self, slot: Slot) -> list[Pick]:
        """The lines that print an operand. Later readings are tried unless the words fit well."""
        found = self.candidates(slot)
        if found is None:
            return []
        fits = np.clip(found.features["fit"], 0.05, 1) ** 3 * _FULL_FIT
        printing = (at for at, line in enumerate(found.lines) if self._prints_operand(line))
        return [Pick(slot, found, at, float(fits[at])) for at in printing]

    def _prints_operand(self, line: LineItem) -> bool:
        facts = (fact for part in line.parts or [line] for fact in part.facts)
        return any({abs(fact.number), abs(fact.value)} & self.operands for fact in facts)

    def _lesson(
        self, slot: Slot, periods: Periods, right: LineItem | None, *, spares_operands: bool = False
    ) -> Iterator[Lesson]:
        found = self.candidates(slot)
        if found is None:
            return
        wanted = self._sizes(right, periods, found) if right else []
        labels = {}
        for at, line in enumerate(found.lines):
            if not (sizes := self._sizes(line, periods, found)) or (
                spares_operands and self._prints_operand(line)
            ):
                continue
            labels[at] = bool(wanted) and all(
                _close(*pair, 0.001) for pair in zip(sizes, wanted, strict=True)
            )
            is_rounding = (
                self._rounds_answer(sizes[0]) if not wanted else _close(sizes[0], wanted[0], 0.02)
            )
            if is_rounding and not labels[at]:
                del labels[at]
        if labels:
            names = tuple(found.features)
            yield Lesson(
                self.label.file,
                names,
                found.matrix(names)[list(labels)],
                np.array(list(labels.values())),
            )

    def _sizes(self, line: LineItem, periods: Periods, found: Candidates) -> list[float]:
        return [size_of(value) for value in self.filler.values(line, periods, found)]

    def _rounds_answer(self, size: float) -> bool:
        answer = self.label.answer
        return isinstance(answer, int | float) and math.isclose(
            size, abs(answer), rel_tol=0.02, abs_tol=0.005
        )


def _close(first: float, second: float, tolerance: float) -> bool:
    return math.isclose(first, second, rel_tol=tolerance)

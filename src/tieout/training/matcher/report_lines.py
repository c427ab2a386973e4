"""A report's lines, and which of them a labelled question or a figure's value points at."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tieout.answering.matcher_input import LineText, words_of
from tieout.evaluation.question_scores import Cited
from tieout.report.records import Fact, Report
from tieout.text.numbers import Number, find_numbers, parse_number

_SURE_DIGITS = 3
_MOST_PRINTINGS = 8
_MOST_SPOKEN_RIVALS = 4


@dataclass(frozen=True, slots=True)
class Mention:
    """A figure in a text, and the lines that print its value."""

    span: tuple[int, int]
    lines: frozenset[int]


class ReportLines:
    """Lines of tables come first, and figures in prose after them."""

    def __init__(self, report: Report) -> None:
        facts: dict[LineText, list[Fact]] = defaultdict(list)
        for fact in sorted(report.facts, key=lambda fact: fact.location.table is None):
            facts[LineText.of(fact, report)].append(fact)
        self.texts, self.facts = list(facts), list(facts.values())
        self.in_tables = sum(own[0].location.table is not None for own in self.facts)
        every = [(line, fact) for line, own in enumerate(self.facts) for fact in own]
        self._lines = np.array([line for line, _ in every], int)
        self._values = np.array([abs(fact.value) for _, fact in every])
        self._numbers = np.array([abs(fact.number) for _, fact in every])
        digits = (re.sub(r"\D", "", fact.printed).strip("0") for _, fact in every)
        self._is_long = np.array([len(each) > _SURE_DIGITS for each in digits], bool)
        self._is_fraction = np.array([fact.unit == "fraction" for _, fact in every], bool)

    def holding(self, value: float, tolerance: float, is_fraction: bool) -> frozenset[int]:
        """The lines of tables that print a value."""
        near = (abs(self._values - abs(value)) <= tolerance) & (self._is_fraction == is_fraction)
        return frozenset(self._lines[near & (self._lines < self.in_tables)].tolist())

    def cited(self, cited: Cited) -> frozenset[int]:
        """The lines that print an operand. Few digits may be chance, so words must agree too."""
        number = parse_number(cited.printed) or next(iter(find_numbers(cited.printed)), None)
        if not number:
            return frozenset()
        lines: set[int] = set(self._lines[self._numbers == abs(number.number)].tolist())
        if _digits(number) > _SURE_DIGITS:
            return frozenset(lines)
        words = set(words_of(cited.row or cited.quote))
        said = {line: self.texts[line] for line in lines}
        shared = {
            line: len(words.intersection(words_of(text.label if cited.row else text.title)))
            for line, text in said.items()
        }
        most = max(shared.values(), default=0)
        return frozenset(line for line in lines if shared[line] >= max(1, most / 2))

    def printings(self, lines: frozenset[int]) -> frozenset[int]:
        """With the lines that repeat one of their long figures, perhaps among other periods."""
        own = np.isin(self._lines, list(lines)) & self._is_long
        repeats = np.isin(self._values, self._values[own]) & self._is_long
        return lines.union(self._lines[repeats].tolist())

    def mentions(self, text: str, spoken: bool) -> Iterator[Mention]:
        """The figures of a text that are unlikely to equal a cell by chance."""
        for number in find_numbers(text):
            if not (number.unit or number.scale) or (digits := _digits(number)) < _SURE_DIGITS - 1:
                continue
            step = (number.scale or 1) * 10.0**-number.decimals
            lines = self.holding(number.value, step / 2, number.unit == "fraction")
            labels = {self.texts[line].label.lower() for line in lines}
            # Speakers round nearly every amount to two digits, so a few rivals must be borne.
            most = _MOST_SPOKEN_RIVALS if spoken and number.unit == "money" else 1
            is_sure = digits >= _SURE_DIGITS or len(labels) <= most
            if is_sure and 0 < len(lines) <= _MOST_PRINTINGS:
                yield Mention(number.span, lines)


def _digits(number: Number) -> int:
    return len(f"{abs(number.number):.{number.decimals}f}".replace(".", "").strip("0"))

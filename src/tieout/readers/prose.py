"""Facts from sentences, whether in a paragraph or in a table's cell."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tieout.readers.basis import basis_of
from tieout.readers.blocks import Tag
from tieout.readers.cover import Cover
from tieout.readers.scales import ScaleNote
from tieout.readers.tagging import pair_tags, tagged
from tieout.readers.units import share_measure
from tieout.readers.wording import Reading, read_numbers
from tieout.report.numbers import Number, find_numbers, scaled
from tieout.report.period import Period
from tieout.report.records import Basis, Fact, Location
from tieout.report.sentences import split_sentences

_LONGEST_SENTENCE = 2_000
_EXPECTS = re.compile(
    r"\b(?:expect|anticipat|guidance|outlook|forecast)(?!ed (?:term|volatility|life|credit|loss"
    r"|return|long|dividend))"
)


@dataclass(frozen=True, slots=True)
class Passage:
    """Some text, with what its place in the report says about its numbers."""

    text: str
    tags: tuple[Tag, ...]
    basis: Basis
    note: ScaleNote | None
    """The scale of amounts that state none."""
    periods: Sequence[Period | None] = ()
    """In a table's stub, the periods of the columns, which "$5 and $6" follow."""


@dataclass(frozen=True, slots=True)
class Stated:
    """A sentence with its numbers, whose spans count from the sentence's start."""

    text: str
    start: int
    numbers: list[Number]


Place = Callable[[int, Number], tuple[str, Location]]
"""Gives the id and location of a sentence's nth number."""


def stated_sentences(text: str, decimal_comma: bool) -> Iterator[Stated]:
    if not re.search(r"\d", text):
        return
    for first, last in split_sentences(text):
        # Text with no full stops is cut, so that the work on each number stays bounded.
        while first < last:
            end = (
                last
                if last - first <= _LONGEST_SENTENCE
                else text.rfind(" ", first + 1, first + _LONGEST_SENTENCE)
            )
            end = end if end > 0 else first + _LONGEST_SENTENCE
            sentence = text[first:end]
            if numbers := find_numbers(sentence, decimal_comma):
                yield Stated(sentence, first, numbers)
            first = end


class PassageReader:
    """Reads a passage sentence by sentence. One that names no period continues the one before."""

    def __init__(self, passage: Passage, cover: Cover) -> None:
        self.passage, self.cover = passage, cover
        self.tags = list(passage.tags)
        self.period = passage.periods[0] if passage.periods else cover.clock.period

    def facts(self, sentence: Stated, place: Place, prefix: str = "") -> list[Fact]:
        passage, clock = self.passage, self.cover.clock
        expects = passage.basis == "guidance" or _EXPECTS.search(sentence.text.lower()) is not None
        readings = read_numbers(sentence.text, sentence.numbers, clock, expects)
        tags = pair_tags(sentence.numbers, self.tags)
        self.period = readings[0].period or self.period
        facts = []
        for index, (number, reading) in enumerate(zip(sentence.numbers, readings, strict=True)):
            period = reading.period or self._implied_period(readings, index)
            ahead = expects and (
                passage.basis == "guidance"
                or reading.period is None
                or clock.is_future(reading.period)
            )
            scale, source = self._scale(number, reading)
            name, location = place(index, number)
            is_money = reading.unit in ("money", "per_share")
            fact = Fact(
                name,
                number.printed,
                scaled(number.number, scale),
                scale,
                reading.unit,
                (number.currency or self.cover.currency) if is_money else None,
                prefix + reading.label,
                "",
                period,
                location,
                "guidance" if ahead else basis_of(reading.label),
                source,
                reading.is_change,
            )
            tag = tags[index]
            facts.append(tagged(fact, tag, number) if tag else fact)
        return facts

    def _implied_period(self, readings: list[Reading], index: int) -> Period | None:
        columns = self.passage.periods
        if len(columns) > 1:
            alike = [i for i, other in enumerate(readings) if other.label == readings[index].label]
            if len(alike) == len(columns):
                return columns[alike.index(index)]
        if readings[index].is_comparative and self.period:
            return self.cover.clock.calendar.shifted(self.period, -12)
        return self.period

    def _scale(self, number: Number, reading: Reading) -> tuple[float, str | None]:
        note = self.passage.note
        if number.scale or note is None:
            return number.scale or 1.0, number.scale_word
        if reading.unit == "money" and note.amounts and number.decimals < 2:
            return note.amounts, note.source
        if (
            self.passage.periods
            and reading.unit in ("count", None)
            and re.search(r"(?i)shares|class|authori|issued|outstanding", reading.label)
        ):
            measure = share_measure(note, abs(number.number), True)
            return measure.scale, measure.source
        return 1.0, None

"""Facts from sentences, whether in a paragraph or in a table's cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.readers.basis import basis_of
from tieout.readers.blocks import Tag
from tieout.readers.outline.cover import Cover
from tieout.readers.prose.number_context import Reading, read_numbers
from tieout.readers.tables.cell_units import share_measure
from tieout.readers.tables.scale_notes import ScaleNote, scale_note
from tieout.readers.tag_overrides import TaggedText, tagged
from tieout.report.records import Basis, Box, Fact, Location
from tieout.text.number_words import currency_of
from tieout.text.numbers import Number, scaled
from tieout.text.period import Period
from tieout.text.sentences import split_sentences

_LONGEST_SENTENCE = 2_000
_LARGEST = 1e12
_EXPECTS = re.compile(
    r"expect(?:s|ing| |ed(?:(?<=is expected)|(?<=(?:are|now) expected)))|anticipat|outlook"
    r"|forecasts? |guidance(?<!accounting guidance)(?<!new guidance)"
)
# "Advertising costs were (in millions): 2024, $347.2; 2023, $334.5."
_OPENS_A_LIST = re.compile(r"(\((?:dollars )?in (?:thousand|[mb]illion)s\))[:–—]")
_STOCK = re.compile(r"shares|class|authori|issued|outstanding", re.IGNORECASE)


class Passage(NamedTuple):
    """What the place of some text says about its numbers."""

    basis: Basis
    note: ScaleNote | None
    """The scale of amounts that state none."""
    periods: Sequence[Period | None] = ()
    """In a table's stub, the periods of the columns, which "$5 and $6" follow.

    Under an outlook's heading, the period that it names.
    """
    page: int | None = None
    box: Box | None = None
    is_in_table: bool = False


class Stated(NamedTuple):
    """A sentence with its numbers, whose spans count from the sentence's start."""

    text: str
    start: int
    numbers: list[Number]
    tags: list[Tag | None]


def has_digits(text: str) -> bool:
    """Ten searches for one character take less time than one for any of ten."""
    return any(map(text.__contains__, "0123456789"))


def stated_sentences(text: str, tags: Sequence[Tag], decimal_comma: bool) -> Iterator[Stated]:
    if not (tags or has_digits(text)):
        return
    marked = TaggedText(text, tags, decimal_comma)
    for start, end in split_sentences(text):
        for first, last in _pieces(text, start, end):
            numbers, own_tags = marked.numbers(first, last)
            if numbers:
                yield Stated(text[first:last], first, numbers, own_tags)


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text with no full stops is cut, so that the work on each number stays bounded."""
    while end - start > _LONGEST_SENTENCE:
        limit = start + _LONGEST_SENTENCE
        cut = text.rfind(" ", start + _LONGEST_SENTENCE // 2, limit) + 1 or limit
        yield start, cut
        start = cut
    yield start, end


class PassageReader:
    """Reads a passage sentence by sentence. One that names no period continues the one before."""

    def __init__(self, passage: Passage, cover: Cover) -> None:
        self.passage, self.cover = passage, cover
        self.period = passage.periods[0] if passage.periods else cover.clock.period

    def facts(self, sentence: Stated, index: int | None = None) -> list[Fact]:
        """One for each number. `index` is the sentence's among those of the report."""
        passage = self.passage
        expects = passage.basis == "guidance" or _EXPECTS.search(sentence.text.lower()) is not None
        readings = read_numbers(sentence.text, sentence.numbers, self.cover.clock, expects)
        self.period = readings[0].period or self.period
        own = _OPENS_A_LIST.search(sentence.text)
        note = (own and scale_note(own[1])) or passage.note
        facts = []
        for nth, (printed, reading) in enumerate(zip(sentence.numbers, readings, strict=True)):
            number = self._settled(printed, reading)
            scale, source = self._scale(number, reading, note)
            is_money = reading.unit in ("money", "per_share")
            fact = Fact(
                f"s{index}n{nth}",
                number.printed,
                scaled(number.number, scale),
                scale,
                reading.unit,
                self._currency(number) if is_money else None,
                reading.label,
                "",
                reading.period or self._implied_period(readings, nth),
                Location(passage.page, sentence=index, span=number.span, box=passage.box),
                self._basis(reading, expects),
                source,
                reading.is_change,
            )
            tag = sentence.tags[nth]
            facts.append(tagged(fact, tag, number) if tag else fact)
        return facts

    def _settled(self, number: Number, reading: Reading) -> Number:
        if number.mark:
            return self.cover.notation.settled(number, reading.label, reading.is_change)
        if reading.unit == "fraction" and number.scale is None:
            return replace(number, scale=0.01)
        return number

    def _currency(self, number: Number) -> str | None:
        note, home = self.passage.note, self.cover.notation.currency
        stated = currency_of(note.sign, home) if note and note.sign else None
        if number.sign:
            return currency_of(number.sign, stated, home)
        return number.currency or stated or home

    def _basis(self, reading: Reading, expects: bool) -> Basis:
        """What a company expects is guidance, unless it is said of a period that is over."""
        clock = self.cover.clock
        is_past = clock.period and reading.period and not clock.is_future(reading.period)
        return "guidance" if expects and not is_past else basis_of(reading.label)

    def _implied_period(self, readings: list[Reading], nth: int) -> Period | None:
        columns = self.passage.periods
        if len(columns) > 1:
            alike = [n for n, other in enumerate(readings) if other.label == readings[nth].label]
            if len(alike) == len(columns):
                return columns[alike.index(nth)]
        if readings[nth].is_comparative and self.period:
            return self.cover.clock.calendar.shifted(self.period, -12)
        return self.period

    def _scale(
        self, number: Number, reading: Reading, note: ScaleNote | None
    ) -> tuple[float, str | None]:
        if number.scale or note is None:
            return number.scale or 1.0, number.scale_word
        # "$250,000" under a note that says millions is not a quarter of a trillion.
        is_whole_dollars = (note.amounts == 1e6 and number.number % 5000 == 0) or abs(
            number.number
        ) * (note.amounts or 1) > _LARGEST
        if (
            reading.unit == "money"
            and note.amounts
            and number.decimals < 2
            and not reading.is_price
            and not is_whole_dollars
        ):
            return note.amounts, note.source
        if (
            self.passage.is_in_table
            and reading.unit in ("count", None)
            and _STOCK.search(reading.label)
        ):
            measure = share_measure(note, abs(number.number), is_all_shares=True)
            return measure.scale, measure.source
        return 1.0, None

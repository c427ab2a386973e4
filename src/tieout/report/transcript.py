"""An earnings call or a written note: who said what, and where it stands in the file."""

from dataclasses import dataclass
from typing import Literal

from tieout.report.records import Fact

Side = Literal["management", "analyst", "operator"]
Section = Literal["prepared", "qa"]

MARKUP = "\u2060"
"""Stands in for a character that is only markup, so that the others keep their offsets."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """One spoken sentence, found at `Transcript.text[start:end]`."""

    start: int
    end: int
    text: str
    """That stretch on one line, in plain spaces, without any page footer that interrupts it."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker says before another speaks."""

    speaker: str | None
    """None where the transcript names nobody."""
    title: str | None
    side: Side
    section: Section
    paragraphs: tuple[tuple[Utterance, ...], ...]

    @property
    def sentences(self) -> tuple[Utterance, ...]:
        return tuple(sentence for paragraph in self.paragraphs for sentence in paragraph)

    @property
    def start(self) -> int:
        return self.paragraphs[0][0].start

    @property
    def end(self) -> int:
        return self.paragraphs[-1][-1].end


@dataclass(frozen=True, slots=True)
class PlacedCell:
    """A cell whose words are `Transcript.text[start:end]`, and the facts that were read in it."""

    start: int
    end: int
    column: int
    span: int
    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class WrittenTable:
    """A table of figures. It has no empty rows or cells."""

    rows: tuple[tuple[PlacedCell, ...], ...]
    title: str

    @property
    def start(self) -> int:
        return self.rows[0][0].start

    @property
    def end(self) -> int:
        return self.rows[-1][-1].end


@dataclass(frozen=True, slots=True)
class Transcript:
    name: str
    text: str
    """The decoded file, line endings as they are. For Word, PowerPoint, HTML, PDF and a call held
    in one JSON string, the text taken from it."""
    turns: tuple[Turn, ...]
    labelled: bool
    """Whether the file names its speakers. If not, turns and sides are inferred from the words."""
    tables: tuple[WrittenTable, ...] = ()
    """They are no part of any turn."""
    headings: tuple[tuple[int, int], ...] = ()
    visible: str | None = None
    """The text with `MARKUP` for its Markdown, where it has any."""

    @property
    def prose(self) -> str:
        """The text at the same length, with its tables blank and its markup as `MARKUP`."""
        return without_tables(self.visible or self.text, self.tables)


def without_tables(text: str, tables: tuple[WrittenTable, ...]) -> str:
    pieces, read = [], 0
    for table in tables:
        start = max(read, text.rfind("\n", 0, table.start) + 1)
        end = text.find("\n", table.end) % (len(text) + 1)
        pieces += [text[read:start], " " * (end - start)]
        read = end
    return "".join([*pieces, text[read:]])

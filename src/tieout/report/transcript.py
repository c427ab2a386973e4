"""An earnings call: who said what, and where it stands in the file."""

from dataclasses import dataclass
from typing import Literal

Side = Literal["management", "analyst", "operator"]
Section = Literal["prepared", "qa"]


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
class Transcript:
    name: str
    text: str
    """The decoded file, line endings as they are. For HTML, PDF and a call held in one JSON
    string, the text taken from it."""
    turns: tuple[Turn, ...]
    labelled: bool
    """Whether the file names its speakers. If not, turns and sides are inferred from the words."""

"""A call's or a draft's text in reading order, cut at each figure that has a verdict."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.checking.passages import turns_of
from tieout.export.answer_records import Record
from tieout.export.figure_marks import Mark, carried
from tieout.report.transcript import MARKUP, PlacedCell, Transcript, Utterance
from tieout.web.text_marks import cut

_MOST_SENTENCES, _SENTENCES_A_PIECE = 14, 6


class MarkedText:
    def __init__(self, transcript: Transcript, marks: Sequence[Mark]) -> None:
        self._transcript, self._text = transcript, transcript.visible or transcript.text
        self._figures = sorted((mark.place, at) for at, mark in enumerate(marks) if mark.place)

    def blocks(self) -> list[Record]:
        """Paragraphs, of which a turn's first names its speaker, and tables."""
        tables = [
            {"start": table.start, "rows": [list(map(self._cell, row)) for row in table.rows]}
            for table in self._transcript.tables
        ]
        blocks: list[Record] = [*self._paragraphs(), *tables]
        return sorted(blocks, key=lambda block: block["start"])

    def _paragraphs(self) -> Iterator[Record]:
        heading_starts = {start for start, _ in self._transcript.headings}
        # A draft with "Q:" and "A:" in it has words outside its turns, which are checked too.
        for turn in turns_of(replace(self._transcript, text=self._transcript.prose)):
            for at, paragraph in enumerate(_readable(turn.paragraphs)):
                first, *rest = paragraph
                if is_heading := first.start in heading_starts:
                    first = replace(first, text=first.text.lstrip("# "))
                yield {
                    "start": first.start,
                    "speaker": None if at else turn.speaker,
                    "title": turn.title,
                    "side": turn.side,
                    "is_heading": is_heading,
                    "sentences": list(map(self._sentence, (first, *rest))),
                }

    def _cell(self, cell: PlacedCell) -> Record:
        words = Utterance(cell.start, cell.end, self._text[cell.start : cell.end])
        return self._sentence(words) | {"column": cell.column, "span": cell.span}

    def _sentence(self, said: Utterance) -> Record:
        first, last = (bisect_left(self._figures, ((at, 0), 0)) for at in (said.start, said.end))
        written, shown = self._text[said.start : said.end], said.text.replace(MARKUP, "")
        spans = (
            (carried((start - said.start, end - said.start), written, shown), number)
            for (start, end), number in self._figures[first:last]
        )
        parts = cut(shown, [(span, number) for span, number in spans if span])
        return {"start": said.start, "end": said.end, "parts": parts}


def _readable(paragraphs: Sequence[Sequence[Utterance]]) -> Iterator[Sequence[Utterance]]:
    """Speech recognition gives a whole turn as one paragraph."""
    for paragraph in paragraphs:
        size = _SENTENCES_A_PIECE if len(paragraph) > _MOST_SENTENCES else _MOST_SENTENCES
        yield from (paragraph[at : at + size] for at in range(0, len(paragraph), size))

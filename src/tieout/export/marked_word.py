"""A Word draft with a comment on each figure. Its text and formatting stay as they are."""

import io
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.run import Run

from tieout.export.figure_marks import SIGNS, WORDS, Mark
from tieout.readers.word import runs_in
from tieout.report.transcript import Transcript
from tieout.text.characters import plain

_TOKEN = re.compile(r"\d+|[^\W\d]+|\S")
_TEXT, _PROPERTIES = qn("w:t"), qn("w:rPr")


@dataclass(frozen=True, slots=True)
class _Character:
    """Where one character of the document is."""

    run: Any
    offset: int
    """Among the run's characters."""
    host: Any
    """For a footnote or a text box, the run of the body that cites or holds it."""


def marked_word(data: bytes, draft: Transcript, marks: Sequence[Mark], note: str) -> bytes:
    """`note` is a comment on the whole, at the start."""
    document = docx.Document(io.BytesIO(data))
    text, characters = _characters(document)
    places = _aligned(draft.text, text)
    opening = next((c.host if c.host is not None else c.run for c in characters if c), None)
    anchors: list[tuple[list[Any], Mark, bool]] = []
    # From the end, so that cutting a run leaves the offsets before the cut as they were.
    for mark in sorted(marks, key=lambda each: each.place or (0, 0), reverse=True):
        found = (
            [places.get(at) for at in range(*mark.place) if not draft.text[at].isspace()]
            if mark.place
            else []
        )
        own = [c for at in found if at is not None and (c := characters[at])]
        if own and len(own) == len(found) and own[0].host is None:
            anchors.append((_cut_out(own[0], own[-1]), mark, True))
        else:
            anchors.append(
                ([own[0].host if own and own[0].host is not None else opening], mark, False)
            )
    _comment(document, [opening], "tieout", "", [note])
    for runs, mark, is_on_it in reversed(anchors):
        said, verdict = mark.statement, mark.statement.verdict
        quoted = [] if is_on_it else [plain(f"{said.printed} in “{said.text}”")]
        author = f"tieout: {WORDS[verdict].lower()}"
        _comment(document, runs, author, SIGNS[verdict], [*quoted, *mark.lines])
    written = io.BytesIO()
    document.save(written)
    return written.getvalue()


def _characters(document: Any) -> tuple[str, list[_Character | None]]:
    pieces: list[str] = []
    characters: list[_Character | None] = []
    paragraph = None
    for run, host in runs_in(document):
        own = next(run.iterancestors(qn("w:p")), None)
        words = "".join(map(_characters_of, run))
        # A raised note mark must not join the figure beside it.
        is_raised = run.find(f"{_PROPERTIES}/{qn('w:vertAlign')}") is not None
        before, after = " " * (own is not paragraph or is_raised), " " * is_raised
        pieces += [before, words, after]
        characters += [None] * len(before)
        characters += (_Character(run, at, host) for at in range(len(words)))
        characters += [None] * len(after)
        paragraph = own
    return "".join(pieces), characters


def _characters_of(part: Any) -> str:
    if part.tag == _TEXT:
        return str(part.text or "")
    return {qn("w:noBreakHyphen"): "-", _PROPERTIES: ""}.get(part.tag, " ")


def _aligned(read: str, stored: str) -> dict[int, int]:
    """For each character that was read, its place among the document's."""
    ours, theirs = list(_TOKEN.finditer(read)), list(_TOKEN.finditer(stored))
    matcher = SequenceMatcher(None, [x[0] for x in ours], [x[0] for x in theirs])
    pairs = (
        pair
        for a, b, size in matcher.get_matching_blocks()
        for pair in zip(ours[a : a + size], theirs[b : b + size], strict=True)
    )
    return {x.start() + at: y.start() + at for x, y in pairs for at in range(len(x[0]))}


def _cut_out(first: _Character, last: _Character) -> list[Any]:
    """The first and last of the runs that hold exactly these characters."""
    _split(last.run, last.offset + 1)
    opening = _split(first.run, first.offset)
    return [opening, opening if first.run is last.run else last.run]


def _split(run: Any, offset: int) -> Any:
    """The run that starts at the offset: a new one with the same formatting, unless that is 0."""
    parts = [part for part in run if part.tag != _PROPERTIES]
    if not 0 < offset < sum(len(_characters_of(part)) for part in parts):
        return run
    tail = run.makeelement(run.tag, run.attrib)
    tail.extend(deepcopy(part) for part in run.findall(_PROPERTIES))
    for part, cut in _cuts(parts, offset):
        if cut <= 0:
            tail.append(part)
        elif cut < len(_characters_of(part)):
            part.set(qn("xml:space"), "preserve")
            tail.append(rest := deepcopy(part))
            part.text, rest.text = part.text[:cut], part.text[cut:]
    run.addnext(tail)
    return tail


def _cuts(parts: Sequence[Any], offset: int) -> Iterator[tuple[Any, int]]:
    for part in parts:
        length = len(_characters_of(part))
        yield part, offset
        offset -= length


def _comment(document: Any, runs: list[Any], author: str, initials: str, lines: list[str]) -> None:
    if runs[0] is not None:
        anchors = [Run(run, document) for run in runs]
        document.add_comment(anchors, "\n".join(lines), author, initials)

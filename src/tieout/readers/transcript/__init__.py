"""Reading a call or a draft: text, Markdown, captions, JSON, Word, PowerPoint, HTML or PDF."""

import re
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tieout.errors import InputError, showable
from tieout.readers import read_blocks
from tieout.readers.blocks import Block
from tieout.readers.containers.members import ZIP_MARK, members, zip_names
from tieout.readers.files import decode, is_pdf, load, suffix_of, too_large
from tieout.readers.limits import MEGABYTE
from tieout.readers.transcript.layouts import parse_transcript
from tieout.readers.transcript.markdown import blocks_in, headings_in, without_markup
from tieout.readers.transcript.placed_lines import is_hard_wrapped, paragraphs_of, split_lines
from tieout.readers.transcript.written_tables import flattened, read_tables
from tieout.report.transcript import Transcript, Turn, without_tables

__all__ = ["parse_transcript", "read_transcript", "read_transcript_bytes"]

# An hour's call has about 60,000 characters, and an investor day ten times that.
_MOST_CHARACTERS = 2 * MEGABYTE
_OFFICE_MARKS = (ZIP_MARK, b"\xd0\xcf\x11\xe0", b"{\\rtf")
_NOT_WRITING = re.compile(r'\ufeff?\s*(?:WEBVTT|\d+\s+[\d:,.]+ -->|\{\s*"|\[\s*[{\["])')
_MARKUP = re.compile(
    r"\s*<(?:[!?]|(?:document|html|xbrl|table|head|meta|body|article|div|p|h[1-6])[\s>])", re.I
)


def read_transcript(path: str | PathLike[str]) -> Transcript:
    return read_transcript_bytes(load(path), Path(path).name)


def read_transcript_bytes(data: bytes, name: str) -> Transcript:
    """`name` is what messages and the transcript call the file."""
    name = showable(name)
    data = members(data, name)[0].data
    blocks = _laid_out(data, name)
    is_plain = blocks is None
    if blocks is not None:
        text, blocks, headings = flattened(blocks)
        visible = _within_limit(text, name)
    else:
        text = _within_limit(decode(data, name), name)
        if _NOT_WRITING.match(text):
            return parse_transcript(text, name)
        visible = without_markup(text)
        blocks, headings = blocks_in(visible), headings_in(visible)
    tables = read_tables(blocks, name)
    prose = without_tables(visible, tables)
    spoken = None
    if not tables:
        spoken = parse_transcript(prose, name)
    else:
        with suppress(InputError):
            spoken = parse_transcript(prose, name)
    if spoken is None or (tables and all(turn.side != "operator" for turn in spoken.turns)):
        # In a release or a note, what looks like a speaker is a byline, a contact or a heading.
        lines = split_lines(prose)
        paragraphs = paragraphs_of(lines, is_plain and is_hard_wrapped(lines))
        turns = (Turn(None, None, "management", "prepared", paragraphs),) if paragraphs else ()
        spoken = Transcript(name, text, turns, labelled=False)
    shown = None if visible == text else visible
    return replace(spoken, text=text, tables=tables, headings=tuple(headings), visible=shown)


def _laid_out(data: bytes, name: str) -> list[Block] | None:
    """None for plain text."""
    parts = zip_names(data, name) if data.startswith(ZIP_MARK) else []
    if "ppt/presentation.xml" in parts:
        from tieout.readers.slides import read_slides

        return read_slides(data, name)
    if "word/document.xml" in parts or is_pdf(data):
        return read_blocks(data, name)
    if data.startswith(_OFFICE_MARKS):
        raise InputError(f"{name} is an Office file. Save it as DOCX, PPTX, plain text or PDF.")
    is_page = suffix_of(name) != ".md" and _MARKUP.match(decode(data, name))
    return read_blocks(data, name) if is_page else None


def _within_limit(text: str, name: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise too_large(name, f"{_MOST_CHARACTERS:,} characters for a call or a draft")
    return text

"""Reading the transcript of a call: text in any common layout, captions, JSON, HTML or PDF."""

import re
from os import PathLike
from pathlib import Path

from tieout.errors import InputError, showable
from tieout.readers import read_blocks
from tieout.readers.blocks import Block, Text
from tieout.readers.containers.members import ZIP_MARK, members, zip_names
from tieout.readers.files import decode, is_pdf, load, too_large
from tieout.readers.limits import MEGABYTE
from tieout.readers.transcript.layouts import parse_transcript
from tieout.report.transcript import Transcript

__all__ = ["parse_transcript", "read_transcript", "read_transcript_bytes"]

# An hour's call has about 60,000 characters, and an investor day ten times that.
_MOST_CHARACTERS = 2 * MEGABYTE
_OFFICE_MARKS = (ZIP_MARK, b"\xd0\xcf\x11\xe0", b"{\\rtf")
_MARKUP = re.compile(r"\s*<(?:[!?]|(?:html|head|meta|body|article|div|p|h[1-6])[\s>])", re.I)


def read_transcript(path: str | PathLike[str]) -> Transcript:
    return read_transcript_bytes(load(path), Path(path).name)


def read_transcript_bytes(data: bytes, name: str) -> Transcript:
    """`name` is what messages and the transcript call the file."""
    name = showable(name)
    data = members(data, name)[0].data
    is_word = data.startswith(ZIP_MARK) and "word/document.xml" in zip_names(data, name)
    if data.startswith(_OFFICE_MARKS) and not is_word:
        raise InputError(f"{name} is an Office file. Save it as DOCX, plain text or PDF.")
    if is_word or is_pdf(data) or _MARKUP.match(text := decode(data, name)):
        text = "\n\n".join(map(_text_of, read_blocks(data, name)))
    if len(text) > _MOST_CHARACTERS:
        raise too_large(name, f"{_MOST_CHARACTERS:,} characters for a call")
    return parse_transcript(text, name)


def _text_of(block: Block) -> str:
    """Some transcripts are laid out as a table, with the speaker in the first column."""
    if isinstance(block, Text):
        return block.text
    return "\n".join(cell.text for row in block.rows for cell in row)

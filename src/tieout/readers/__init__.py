"""Reading a file of any supported format into a `Report`.

The content chooses the format, since downloads are often misnamed. A format's reader is imported
when it is first needed.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from tieout.errors import InputError, NoFiguresError, showable
from tieout.readers.blocks import Block, Text
from tieout.readers.containers.members import ZIP_MARK, members, zip_names
from tieout.readers.containers.submission import is_submission, read_submission
from tieout.readers.files import cut_short, decode, is_pdf, load, suffix_of, unpack, within_limit
from tieout.readers.limits import MAX_TEXT_BYTES
from tieout.readers.ocr.extra import INSTALL, model_path
from tieout.readers.own_outputs import is_own_output
from tieout.report.records import Report

__all__ = ["decode", "load", "read", "read_blocks", "read_bytes", "unpack"]

_OPENING = 8192
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_ANY_FORMAT = "Give the report as HTML, PDF, XLSX, Word, CSV or plain text."
_IMAGE_MARKS = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_HTML = re.compile(
    r"<(?:!doctype html|(?:\w+:)?html|body|div|p|tr|font|pre|h[1-6])[\s>]", re.IGNORECASE
)
_HTML_START = re.compile(r"<(?:\w+:)?html[\s>]", re.IGNORECASE)
_HTML_END = re.compile(r"</(?:\w+:)?(?:html|body)\s*>", re.IGNORECASE)
_FINISHED = re.compile(r"(?:>|[a-z)%][.!?])$", re.IGNORECASE)
_DATA = re.compile(r'\s*(?:<\?xml|\{\s*"|\[\s*[{\[])')


def read(path: str | PathLike[str]) -> Report:
    return read_bytes(load(path), Path(path).name)


def read_bytes(data: bytes, name: str) -> Report:
    """`name` is what messages and the report call the file."""
    from tieout.readers.interpret import interpret

    name = showable(name)
    try:
        with _no_collections():
            report = interpret(read_blocks(data, name), name)
    except MemoryError:
        raise InputError(
            f"{name} does not fit in memory. Save the part you need on its own."
        ) from None
    if not report.facts:
        raise NoFiguresError(
            f"{name} holds no figures. If it is a cover page or an index, "
            "open the exhibit with the statements (often 99.1 or 13)."
        )
    return report


@contextmanager
def _no_collections() -> Iterator[None]:
    """Reading keeps nearly all that it makes, and Python would search it for garbage many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_blocks(data: bytes, name: str) -> list[Block]:
    """A file's paragraphs and grids, before they are interpreted."""
    (name, data), *others = files = members(data, name)
    if others:
        from tieout.readers.html.markup import read_html

        return read_html(*(decode(file.data, file.name) for file in files))
    if is_submission(data):
        return read_submission(data, name)
    if data.startswith(ZIP_MARK) and "word/document.xml" in zip_names(data, name):
        from tieout.readers.word import read_word

        return read_word(data, name)
    if is_own_output(data):
        raise InputError(f"{name} is an export of tieout. Give the report that it came from.")
    if is_pdf(data):
        from tieout.readers.pdf import read_pdf

        return read_pdf(data, name)
    if data.startswith((ZIP_MARK, _OLD_OFFICE_MARK)):
        from tieout.readers.sheets.workbook import read_workbook

        return read_workbook(data, name)
    if data.startswith(_IMAGE_MARKS):
        if not model_path():
            raise InputError(f"{name} is an image. To read it, {INSTALL}")
        from tieout.readers.ocr.image_files import read_image

        return read_image(data, name)
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is rich text. Save it as PDF or plain text.")
    return _read_text(data, name)


def _read_text(data: bytes, name: str) -> list[Block]:
    text = decode(data, name)
    suffix = suffix_of(name)
    if _HTML.search(text, 0, _OPENING) or suffix in (".htm", ".html", ".xhtml"):
        from tieout.readers.html.markup import read_html

        # A download that stopped early would pass off a part of a row, or a number, as the whole.
        if _stops_early(text):
            raise cut_short(name)
        return read_html(text)
    if _DATA.match(text):
        raise InputError(f"{name} is XML or JSON data. {_ANY_FORMAT}")
    if suffix in (".pdf", ".xlsx"):
        raise InputError(f"{name} is not the {suffix[1:].upper()} its name says. {_ANY_FORMAT}")
    within_limit(data, name, MAX_TEXT_BYTES)

    if "-->" in text[:_OPENING]:
        from tieout.readers.transcript.captions import is_captions, read_captions

        if is_captions(text):
            return [Text(said.text) for turn in read_captions(text) for said in turn.sentences]

    from tieout.readers.sheets.delimited import find_delimiter, read_delimited

    if delimiter := find_delimiter(text, named_csv=suffix in (".csv", ".tsv")):
        return read_delimited(text, delimiter, name)

    from tieout.readers.plain_text import read_plain

    return read_plain(text)


def _stops_early(text: str) -> bool:
    """Closing tags may be left out, but a page ends in no table, tag or sentence."""
    if _HTML_END.search(text, max(len(text) - _OPENING, 0)):
        return False
    lowered = text.lower()
    in_tag, in_table, in_xml = (
        lowered.rfind(opening) > lowered.rfind(closing)
        for opening, closing in (("<", ">"), ("<table", "</table"), ("<?xml", "</html"))
    )
    in_words = not _FINISHED.search(text.rstrip()[-2:])
    if _HTML_START.search(text, 0, _OPENING):
        return in_tag or in_table or in_xml or in_words
    return in_table and in_words

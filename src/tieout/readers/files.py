"""From a path to bytes, and from bytes to text."""

import gzip
import io
import zlib
from os import PathLike
from pathlib import Path

from tieout.errors import InputError
from tieout.readers.limits import MAX_FILE_BYTES, MEGABYTE

_SUFFIXES = (
    ".htm .html .xhtml .pdf .xlsx .xls .ods .csv .tsv .txt .docx "
    ".zip .xbri .mht .mhtml .webarchive .eml"
)
REPORT_SUFFIXES = frozenset(_SUFFIXES.split())
"""Of the files that count as reports in a folder, an archive or an e-mail."""

_GZIP_MARK = b"\x1f\x8b"
_MOST_NULS = 0.02
"""Of a text's bytes. Fixed-width exports leave a few; binary files have many."""
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
"""Strictest first: almost any bytes are valid Windows-1252."""


def load(path: str | PathLike[str]) -> bytes:
    """A file's bytes, read no further than the limit."""
    try:
        with Path(path).open("rb") as file:
            return within_limit(_read_to_limit(file), Path(path).name, MAX_FILE_BYTES)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{path} cannot be read ({reason}). Check the path and its rights."
        ) from None


def unpack(data: bytes, name: str) -> bytes:
    """The content of a file that may be gzipped. An empty or oversized one is refused."""
    if within_limit(data, name, MAX_FILE_BYTES).startswith(_GZIP_MARK):
        try:
            data = _read_to_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (EOFError, OSError, zlib.error):
            raise cut_short(name) from None
        within_limit(data, f"{name}, unpacked,", MAX_FILE_BYTES)
    if not data or data.isspace():
        raise InputError(f"{name} is empty. Download or export it again.")
    return data


def suffix_of(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def decode(data: bytes, name: str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with its line ends as they are."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or str(match).count("\0") > _MOST_NULS * len(data):
        from mimetypes import guess_type

        if (guess_type(name)[0] or "").startswith(("audio/", "video/")):
            raise InputError(f"{name} is a recording. Give its transcript or its captions.")
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(match)


def within_limit(data: bytes, name: str, limit: int) -> bytes:
    if len(data) > limit:
        raise too_large(name, f"{limit // MEGABYTE} MB")
    return data


def too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name} is over the limit of {limit}. Save the part you need on its own.")


def cut_short(name: str) -> InputError:
    return InputError(f"{name} is cut short or damaged. Download or export it again.")


def _read_to_limit(file: io.BufferedIOBase) -> bytes:
    data = io.BytesIO()
    while data.tell() <= MAX_FILE_BYTES and (chunk := file.read(MEGABYTE)):
        data.write(chunk)
    return data.getvalue()

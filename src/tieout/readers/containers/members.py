"""The report inside a zip archive, an e-mail or a web archive. Nothing is written to disk."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

from tieout.errors import InputError, showable
from tieout.readers.files import REPORT_SUFFIXES, cut_short, decode, suffix_of, too_large, unpack
from tieout.readers.limits import MAX_ARCHIVE_FILES, MAX_FILE_BYTES, MAX_WRAPPINGS, MEGABYTE

ZIP_MARK = b"PK\x03\x04"
_SAFARI_MARK = b"bplist00"
_OFFICE_PARTS = ("xl/workbook.xml", "word/document.xml", "[Content_Types].xml", "mimetype")
_HEADERS = re.compile(rb"(?:From \S.*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_MIME = re.compile(rb"^(?:mime-version: ?1|content-type:\s*\w+/)", re.IGNORECASE | re.MULTILINE)
_NO_REPORT = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|read_?me\b|licen[cs]e\b)|_files/", re.I)
_STATEMENTS_EXHIBIT = re.compile(r"ex(?:hibit)?[-_x]?(?:13|99)", re.IGNORECASE)
_INLINE = b"/inlineXBRL"
_LONGEST_HEADERS = 200_000


class Member(NamedTuple):
    name: str
    data: bytes


def members(data: bytes, name: str) -> list[Member]:
    """The file itself, the one report that it holds, or the pages of one inline XBRL filing."""
    member = Member(name, data)
    for _ in range(MAX_WRAPPINGS + 1):
        member = Member(member.name, unpack(member.data, member.name))
        inside = _opened(member)
        if not inside:
            return [member]
        inside = [Member(showable(f"{name}/{each.name}"), each.data) for each in inside]
        if len(inside) > 1:
            return inside
        member = inside[0]
    raise too_large(name, f"{MAX_WRAPPINGS} archives, one inside another")


def zip_names(data: bytes, name: str) -> list[str]:
    from zipfile import ZipFile

    with _undamaged(name), ZipFile(io.BytesIO(data)) as archive:
        files = archive.infolist()
    if len(files) > MAX_ARCHIVE_FILES:
        raise too_large(name, f"{MAX_ARCHIVE_FILES:,} files")
    if sum(file.file_size for file in files) > MAX_FILE_BYTES:
        raise too_large(f"{name}, unpacked,", f"{MAX_FILE_BYTES // MEGABYTE} MB")
    if any(file.flag_bits & 1 for file in files):
        raise InputError(f"{name} is encrypted. Unpack it with its password.")
    return [file.filename for file in files if not file.is_dir()]


def _opened(member: Member) -> list[Member]:
    name, data = member
    if data.startswith(ZIP_MARK):
        return _from_zip(data, name)
    if data.startswith(_SAFARI_MARK):
        import plistlib

        with _undamaged(name):
            return [Member("page.html", plistlib.loads(data)["WebMainResource"]["WebResourceData"])]
    opening = data[:_LONGEST_HEADERS].lstrip(b"\xef\xbb\xbf \r\n")
    headers = _HEADERS.match(opening)
    if headers and (_MIME.search(headers[0]) or suffix_of(name) == ".eml"):
        with _undamaged(name):
            return [_from_mail(data.lstrip(b"\xef\xbb\xbf \r\n"), name)]
    return []


def _from_zip(data: bytes, name: str) -> list[Member]:
    from zipfile import ZipFile

    names = zip_names(data, name)
    if any(part in names for part in _OFFICE_PARTS):
        return []
    reports = [n for n in names if suffix_of(n) in REPORT_SUFFIXES and not _NO_REPORT.search(n)]
    with _undamaged(name), ZipFile(io.BytesIO(data)) as archive:
        found = []
        for report in reports:
            with archive.open(report) as file:
                found.append(Member(report, file.read(archive.getinfo(report).file_size + 1)))
    is_package = any(n.endswith(".xsd") or "META-INF/" in n for n in names)
    return (is_package and _filing(found, name)) or [_only(found, name)]


def _filing(files: list[Member], name: str) -> list[Member]:
    """In a report package, each file directly in "reports" is a report, as is each folder there."""
    tagged = [file for file in files if _INLINE in file.data]
    placed = [f for f in tagged if "reports" in PurePosixPath(f.name).parts]
    apart = {PurePosixPath(f.name.rpartition("reports/")[2]).parts[0]: f for f in placed}
    if apart:
        _only(list(apart.values()), name)
        return sorted(placed)
    pages = (file for file in files if suffix_of(file.name) in (".htm", ".html"))
    exhibits = [f for f in pages if f not in tagged and _STATEMENTS_EXHIBIT.search(f.name)]
    return tagged and [*sorted(tagged, key=lambda f: b":DocumentType" not in f.data), *exhibits]


def _from_mail(data: bytes, name: str) -> Member:
    """The attached report, or else the body."""
    from email import errors, message_from_bytes, policy

    message = message_from_bytes(data, policy=policy.default)
    parts = list(message.walk())
    if any(isinstance(d, errors.CloseBoundaryNotFoundDefect) for p in parts for d in p.defects):
        raise cut_short(name)
    attached, pages, texts, styles = [], [], [], ""
    for part in parts:
        content, kind = part.get_payload(decode=True), part.get_content_type()
        if not isinstance(content, bytes) or not content.strip():
            continue
        if part.get_content_maintype() == "text" and (charset := part.get_content_charset()):
            content = content.decode(charset, "replace").encode()
        file_name = part.get_filename() or ""
        if suffix_of(file_name) in REPORT_SUFFIXES - {".txt"}:
            attached.append(Member(file_name, content))
        elif kind == "text/css":
            styles += decode(content, name)
        elif kind in ("text/html", "application/xhtml+xml"):
            pages.append(content)
        elif kind == "text/plain":
            texts.append(content)
    if attached or not (pages or texts):
        return _only(attached, name)
    if not pages:
        return Member("body.txt", max(texts, key=len))
    # A viewer keeps the report in a frame, and a browser saves style sheets as parts.
    page = decode(max(pages, key=len), name) + (styles and f"<style>{styles}</style></html>")
    return Member("page.html", page.encode())


def _only(reports: Sequence[Member], name: str) -> Member:
    if len(reports) == 1:
        return reports[0]
    if not reports:
        raise InputError(f"{name} holds no report. Give the report's own file.")
    some = showable(", ".join(report.name[-60:] for report in reports[:3]))
    raise InputError(f"{name} holds {len(reports)} files ({some}). Unpack it, and name the report.")


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    from zipfile import BadZipFile

    try:
        yield
    except InputError:
        raise
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ):
        raise cut_short(name) from None

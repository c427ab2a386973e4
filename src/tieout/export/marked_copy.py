"""Writing a draft's marked-up copy, in Word for a Word draft and otherwise as a page."""

from pathlib import Path

from tieout.checking.results import Check
from tieout.errors import InputError
from tieout.export.figure_marks import marks_of, summary
from tieout.export.marked_page import marked_page
from tieout.export.safe_writing import replacing
from tieout.readers.containers.members import ZIP_MARK, members, zip_names
from tieout.readers.files import load
from tieout.report.records import Report
from tieout.report.transcript import Transcript
from tieout.text.characters import plain


def check_format(copy: Path, original: Path) -> None:
    """Call it before the work starts."""
    suffix = copy.suffix.lower()
    if suffix not in (".docx", ".html", ".htm"):
        raise InputError(f"{copy} must end in .html, or in .docx for a Word draft. Rename it.")
    if suffix == ".docx" and word_bytes(load(original), original.name) is None:
        raise InputError(f"{original} is not a Word file, so its copy is a page. Name it .html.")


def save_marked(
    copy: Path, original: Path, draft: Transcript, check: Check, report: Report
) -> None:
    word = word_bytes(load(original), original.name) if copy.suffix.lower() == ".docx" else None
    content = marked_copy(draft, check, report, word)
    with replacing(copy) as file:
        file.write(content)


def marked_copy(draft: Transcript, check: Check, report: Report, word: bytes | None) -> bytes:
    """The Word file with comments, or without one, a page."""
    marks = marks_of(check, draft, report)
    if word is None:
        return marked_page(draft, check, report, marks).encode()
    from tieout.export.marked_word import marked_word

    note = f"Checked against {report.name}: {summary(check)}. {check.warning or ''}"
    return marked_word(word, draft, marks, plain(note).strip())


def word_bytes(content: bytes, name: str) -> bytes | None:
    """The Word file that the content is or holds."""
    data = members(content, name)[0].data
    is_word = data.startswith(ZIP_MARK) and "word/document.xml" in zip_names(data, name)
    return data if is_word else None

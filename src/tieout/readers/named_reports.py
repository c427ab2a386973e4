"""The reports in the files and folders that a user names."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tieout.errors import InputError, NoFiguresError, showable
from tieout.readers import load, read
from tieout.readers.files import REPORT_SUFFIXES, suffix_of
from tieout.readers.limits import MAX_REPORTS
from tieout.readers.own_outputs import is_own_output
from tieout.report.records import Report

_OUTPUT_SUFFIXES = {".xlsx", ".csv", ".tsv", ".txt"}
_Name = str | os.PathLike[str]

logger = logging.getLogger(__name__)


def find_reports(paths: Iterable[Path], but: Iterable[Path] = ()) -> list[Path]:
    """The files named, and the reports in and under each folder, except those in `but`."""
    unwanted = set(map(os.path.realpath, but))
    found: dict[str, Path] = {}
    for path in paths:
        files = [path]
        # Unlike Path.is_dir, this is false for a name that the system rejects.
        if os.path.isdir(path):  # noqa: PTH112
            files = [file for file in _walk(path) if os.path.realpath(file) not in unwanted]
        if not files:
            raise InputError(
                f"{path} holds no HTML, PDF, XLSX, CSV or text report. Check the path."
            )
        for file in files:
            found.setdefault(os.path.abspath(file), file)  # noqa: PTH100
    return list(found.values())


def read_reports(paths: Iterable[_Name], but: Iterable[_Name] = ()) -> list[Report]:
    """One company's reports. A folder's calls, drafts and files without figures are left out."""
    named = list(map(Path, paths))
    files = find_reports(named, map(Path, but))
    if len(files) > MAX_REPORTS:
        raise InputError(f"That is over {MAX_REPORTS} reports. Give the ones that you need.")
    reports = [read(file) if file in named else _read_if_report(file) for file in files]
    if not any(reports):
        raise InputError(f"{named[0]} holds no report with figures. Check the path.")
    found = {file: report for file, report in zip(files, reports, strict=True) if report}
    return list(found.values()) if files == named else _without_drafts(found, named)


def _without_drafts(found: dict[Path, Report], named: list[Path]) -> list[Report]:
    """A note about the company would vouch for its own figures. Alone, it is the report."""
    from tieout.readers.report_or_call import is_draft

    drafts = [file for file, report in found.items() if file not in named and is_draft(report)]
    for file in drafts if len(drafts) < len(found) else ():
        logger.warning(
            "%s seems to be a draft, and was left out. Name it to have it read.",
            showable(str(file)),
        )
        del found[file]
    return list(found.values())


def _read_if_report(file: Path) -> Report | None:
    from tieout.readers.report_or_call import read_report_or_call

    try:
        if isinstance(content := read_report_or_call(load(file), file.name), Report):
            return content
        reason = "is a call"
    except NoFiguresError:
        reason = "holds no figures"
    logger.warning("%s %s, and was left out.", showable(str(file)), reason)
    return None


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # A browser saves a page's pictures and frames beside it, in a folder named so.
        folders[:] = sorted(f for f in folders if f[0] != "." and not f.endswith("_files"))
        yield from filter(_is_report, (Path(parent, name) for name in sorted(names)))


def _is_report(path: Path) -> bool:
    suffix = suffix_of(path.name)
    if suffix not in REPORT_SUFFIXES or path.name.startswith((".", "~$")):
        return False
    # Reading says what is wrong with a file that cannot be loaded.
    with suppress(InputError, OSError):
        return not (suffix in _OUTPUT_SUFFIXES and path.is_file() and is_own_output(load(path)))
    return True

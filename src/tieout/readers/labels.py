"""The label of each row, under the headings that it belongs to."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tieout.readers.layout import Row
from tieout.readers.scales import is_only_a_note
from tieout.report.records import PATH_SEPARATOR

Path = tuple[str, ...]

_SAME_INDENT = 2.0
_COLUMN_INDENT = 10.0
_DEEPEST = 6
_MARKS = re.compile(
    r"(?:\s?(?:\((?:\d{1,2}|[a-h])\)|\[\w{1,2}\]|\(notes? [^()]{1,16}\)|[*†‡:]"
    r"|\.\s?\.[. ]*),?){1,6}$",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(?:sub-?)?totals?\b", re.IGNORECASE)
_ACTIVITY = r"(?:operating|investing|financing) activities|from operations"
_CASH_TOTAL = re.compile(rf"(?:net |total )?cash\b.{{0,60}}(?:{_ACTIVITY})", re.IGNORECASE)
_ACTIVITIES = re.compile(
    rf"{_ACTIVITY}|^(?:operations|operating|investing|financing)$", re.IGNORECASE
)
# Lines of a balance sheet that are left without an amount.
_NO_HEADING = re.compile(r"^commitments|^contingenc|\bpar value|shares authorized", re.IGNORECASE)
_DEPENDENT = re.compile(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of|change|growth|increase)|of which|"
    r"(?:%|(?:y/y |yoy |year.over.year )?(?:change|growth)(?: %| rate)?|margin(?: %)?)$",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"(?:,|\b(?:and|of|to|for|in|on|from|by|the|or|before|with))$")
_BALANCE = re.compile(r"balance|beginning|\b(?:at|as of) \w+ \d", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{3,}")
_FILLER = frozenset({"and", "the", "from", "total", "cash", "flow", "net"})


@dataclass(slots=True)
class _Line:
    name: str
    indent: float
    is_heading: bool
    is_total: bool
    look: tuple[bool, bool, bool]
    """Bold, capitals, closing colon."""


@dataclass(slots=True)
class _Group:
    head: _Line
    first: _Line | None = None
    size: int = 0

    @property
    def is_flat(self) -> bool:
        return self.first is None or self.first.indent < self.head.indent + _SAME_INDENT


@lru_cache(maxsize=1 << 13)
def tidy(text: str) -> str:
    """Without footnote marks, leader dots, bullets and a closing colon."""
    marks = _MARKS.search(text, max(len(text) - 200, 0))
    return (text[: marks.start()] if marks else text).strip(" •·▪●◦")


def label_paths(rows: list[Row], header_rows: int) -> list[Path]:
    """For each row, its parents and then its own name. Heads have an empty path."""
    lines = _lines(rows)
    lines[: max(header_rows - 1, 0)] = [None] * max(header_rows - 1, 0)
    paths: list[Path] = []
    groups: list[_Group] = []
    above: Path = ()
    for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if line is None or (line.is_heading and _NO_HEADING.search(line.name)):
            if row.kind == "head" and any(group.size for group in groups):
                groups.clear()
            paths.append(())
            continue
        ahead = (
            [other for other in lines[index + 1 : index + 25] if other]
            if groups or not line.is_total
            else []
        )
        if _CASH_TOTAL.match(line.name) and not line.is_heading:
            groups = _outside_activities(groups)
        if line.is_total:
            groups = _within_total(groups, line)
        while groups and _ends(groups[-1], line, row.after_blank, ahead):
            groups.pop()
        parents = tuple(group.head.name for group in groups)
        if groups:
            groups[-1].first = groups[-1].first or line
            groups[-1].size += 1
        if above and not line.is_heading and _DEPENDENT.match(line.name):
            paths.append((*above, line.name))
            continue
        paths.append(_path(parents, line))
        above = () if line.is_heading else paths[-1]
        if (line.is_heading or _has_parts(line, ahead)) and len(groups) < _DEEPEST:
            groups.append(_Group(line))
        elif line.is_total:
            _close(groups, line, ahead)
    return paths


def _outside_activities(groups: list[_Group]) -> list[_Group]:
    """A cash flow statement's total ends its section, however many groups are open within it."""
    sections = (depth for depth, group in enumerate(groups) if _ACTIVITIES.search(group.head.name))
    return groups[: next(sections, len(groups))]


def _within_total(groups: list[_Group], total: _Line) -> list[_Group]:
    """ "Total assets" stands under "Assets", and no longer under "Other assets"."""
    words = _words(total.name)
    named = (
        depth for depth, group in enumerate(groups) if words and _words(group.head.name) == words
    )
    return groups[: max(named, default=len(groups)) + 1]


def _lines(rows: list[Row]) -> list[_Line | None]:
    lines: list[_Line | None] = []
    carried = None
    # A second stub column is a level of its own where the first is left blank beside it.
    seconds = {row.stub[1].column for row in rows if row.kind == "data" and len(row.stub) > 1}
    is_nested = any(
        row.kind == "data" and row.stub and row.stub[0].column in seconds for row in rows
    )
    separator = PATH_SEPARATOR if is_nested else ", "
    for row in rows:
        if (row.kind == "head" and not _names_a_group(row)) or (
            row.kind == "heading" and is_only_a_note(row.stub_text)
        ):
            lines.append(None)
            continue
        names = [name for cell in row.stub if (name := tidy(cell.text))]
        if not names:
            lines.append(_Line("", 0.0, False, True, (False,) * 3) if row.kind == "data" else None)
            continue
        first = row.stub[0]
        if len(names) > 1 and (not carried or first.column <= carried.column):
            carried = first
        elif carried and first.column >= carried.column + carried.span:
            names.insert(0, tidy(carried.text))
            first = carried
        else:
            carried = None
        name = separator.join(names)
        look = first.bold, name.isupper(), row.stub[-1].text.endswith(":")
        indent = first.indent + _COLUMN_INDENT * first.column
        line = _Line(name, indent, row.kind != "data", bool(_TOTAL.match(name)), look)
        previous = lines[-1] if lines else None
        if previous and _runs_on(previous, line):
            line.name, line.indent = f"{previous.name} {name}", previous.indent
            line.is_total = previous.is_total
            lines[-1] = None
        lines.append(line)
    return lines


def _names_a_group(row: Row) -> bool:
    return bool(row.stub) and row.stub[-1].text.endswith(":")


def _runs_on(first: _Line, second: _Line) -> bool:
    """Whether a long label was wrapped onto a second row."""
    if not first.is_heading or first.look[2] or len(first.name) > 300:
        return False
    lower_case = (
        second.name[:1].islower() and second.name[:2].islower() and not first.name.islower()
    )
    return lower_case or _UNFINISHED.search(first.name[-8:]) is not None


def _ends(group: _Group, line: _Line, after_blank: bool, ahead: list[_Line]) -> bool:
    """Whether `line` stands outside the group."""
    head, first = group.head, group.first
    if not line.name:
        return not head.is_heading
    if first is None:
        return line.is_heading and line.indent < head.indent - _SAME_INDENT
    if line.is_total and head.is_heading and _totals(line, head):
        return False
    if line.indent > head.indent + _SAME_INDENT:
        return False
    if not group.is_flat or line.indent < min(head.indent, first.indent) - _SAME_INDENT:
        return True
    if not line.is_heading:
        return (
            after_blank
            and not first.is_heading
            and not line.is_total
            and not _total_follows(head, ahead)
        )
    if first.is_heading:
        return bool(ahead and ahead[0].is_heading) or line.look == head.look != first.look
    outranks = head.look[0] > line.look[0] or head.look[1] > line.look[1]
    return not outranks


@lru_cache(maxsize=1 << 13)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.rstrip("s") for word in _WORD.findall(name.lower())) - _FILLER


def _totals(line: _Line, head: _Line) -> bool:
    """Whether a total names the heading, or names nothing else."""
    total, heading = _words(line.name), _words(head.name)
    return total <= heading or bool(heading and heading <= total)


def _total_follows(head: _Line, ahead: list[_Line]) -> bool:
    for line in ahead:
        if line.is_heading and line.indent < head.indent + _SAME_INDENT:
            return False
        if line.is_total and _words(line.name) and _totals(line, head):
            return True
    return False


def _close(groups: list[_Group], total: _Line, ahead: list[_Line]) -> None:
    if not groups or _total_follows(groups[-1].head, ahead):
        return
    group = groups[-1]
    # "Total revenue" does not end a segment's lines, which stand under the segment's name.
    continues = bool(ahead) and not ahead[0].is_heading and not group.head.look[2]
    if _totals(total, group.head) or (
        group.is_flat and not (continues and group.head.look[0] > total.look[0])
    ):
        groups.pop()


def _has_parts(line: _Line, ahead: list[_Line]) -> bool:
    """Whether a row with numbers has its own breakdown indented below it."""
    parts = [
        p
        for p in ahead[:2]
        if p.indent > line.indent + _SAME_INDENT and not p.is_total and not p.is_heading
    ]
    return (
        len(parts) == 2
        and abs(parts[0].indent - parts[1].indent) < _SAME_INDENT
        and bool(line.name)
        and not (line.is_total or _BALANCE.search(line.name))
    )


def _path(parents: Path, line: _Line) -> Path:
    if not line.name:
        return (*parents, "Total")
    if (
        parents
        and line.is_total
        and _words(parents[-1])
        and _words(parents[-1]) <= _words(line.name)
    ):
        return (*parents[:-1], line.name)
    return (*parents, line.name)

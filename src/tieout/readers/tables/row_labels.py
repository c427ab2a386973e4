"""The label of each row, under the headings that it belongs to."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.row_stubs import Stub, read_stubs
from tieout.readers.tables.scale_notes import scale_note
from tieout.text.characters import singular

Path = tuple[str, ...]

_SAME_INDENT = 2.0
_DEEPEST = 6
_LOOK_AHEAD = 24
_ACTIVITY = r"(?:operating|investing|financing) activities|(?:from|by|in) operations"
_CASH_TOTAL = re.compile(rf"(?:net |total )?cash\b.{{0,60}}(?:{_ACTIVITY})", re.IGNORECASE)
_ACTIVITIES = re.compile(
    rf"{_ACTIVITY}|^(?:operations|operating|investing|financing)$", re.IGNORECASE
)
_WITHIN_ACTIVITIES = re.compile(r"adjust|reconcil|non.?cash|supplement|change|discontinued", re.I)
_SIDE_TOTAL = re.compile(r"total (?:(?:non-?)?current )?(?:assets|liabilities)", re.IGNORECASE)
_PER_SHARE = re.compile(r"\bper (?:\w+ ){0,2}share", re.IGNORECASE)
_RESULT = re.compile(
    r"gross (?:profit|margin)|operating (?:income|profit|loss|earnings)"
    r"|net (?:income|loss|earnings)"
    r"|(?:income|loss|earnings|profit)\b.{0,12} (?:before|from operations)",
    re.IGNORECASE,
)
_INPUTS = re.compile(
    r"(?:\w+ ){0,3}(?:revenues?|sales|expenses?|costs?|\(expenses?\))", re.IGNORECASE
)
_DEPENDENT = re.compile(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of|change|growth|increase)|of which"
    r"|(?:%|(?:y/y |yoy |year.over.year )?(?:change|growth)(?: %| rate)?|margin(?: %)?)$",
    re.IGNORECASE,
)
_BALANCE = re.compile(r"balance|beginning|\b(?:at|as of) \w+ \d", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{3,}")
_FILLER = frozenset({"and", "the", "from", "total", "subtotal", "sub", "cash", "flow", "net"})


@dataclass(slots=True)
class _Group:
    head: Stub
    is_held: bool = False
    """Whether the total that names it is still to come. Until then no indent or blank ends it."""
    members: list[Stub] = field(default_factory=list)

    @property
    def is_flat(self) -> bool:
        """Whether its rows stand at the heading's own indent."""
        return not self.members or self.members[0].indent < self.head.indent + _SAME_INDENT


def label_paths(rows: list[Row], header_rows: int) -> list[Path]:
    """For each row, its parents and then its own name. Heads have an empty path."""
    stubs = read_stubs(rows, header_rows)
    paths: list[Path] = []
    groups: list[_Group] = []
    above: Path = ()
    totals = _totals_by_heading(rows, stubs)
    for index, (row, stub) in enumerate(zip(rows, stubs, strict=True)):
        if row.kind == "head" and any(group.members for group in groups):
            groups = []
        if stub is None:
            paths.append(())
        elif above and not stub.is_heading and _DEPENDENT.match(stub.name):
            paths.append((*above, stub.name))
        else:
            ahead = [other for other in stubs[index + 1 : index + 1 + _LOOK_AHEAD] if other]
            for group in groups:
                group.is_held = totals.get(id(group.head), 0) > index or _scales(group.head, stub)
            groups = _still_open(groups, stub, row.after_blank, ahead)
            paths.append(_path(groups, stub))
            above = () if stub.is_heading else paths[-1]
            _enter(groups, stub, ahead)
    _name_by_totals(stubs, paths)
    return paths


def _totals_by_heading(rows: list[Row], stubs: list[Stub | None]) -> dict[int, int]:
    """For each heading, by its id, the row of the total that repeats its words."""
    found: dict[int, int] = {}
    later: dict[frozenset[str] | None, int] = {}
    for index, stub in reversed([*enumerate(stubs)]):
        if stub and stub.is_heading:
            is_section = _ACTIVITIES.search(stub.name) and not _WITHIN_ACTIVITIES.search(stub.name)
            found[id(stub)] = later.pop(None if is_section else _words(stub.name), 0)
        elif stub and _CASH_TOTAL.match(stub.name):
            later[None] = index
        elif stub and stub.is_total and _words(stub.name):
            later[_words(stub.name)] = index
        if rows[index].kind == "head":
            later = {}
    return found


def _still_open(
    groups: list[_Group], stub: Stub, after_blank: bool, ahead: list[Stub]
) -> list[_Group]:
    """The groups that a row belongs to."""
    depths = range(len(groups))
    if not stub.is_heading and _CASH_TOTAL.match(stub.name):
        # A cash flow total ends its section, however many groups are open within it.
        sections = [depth for depth in depths if _ACTIVITIES.search(groups[depth].head.name)]
        groups = groups[: min(sections, default=len(groups))]
    elif stub.is_total and (words := _words(stub.name)):
        named = [depth for depth in depths if _words(groups[depth].head.name) == words]
        groups = groups[: max(named, default=_side_of(stub, groups)) + 1]
    while groups and not groups[-1].is_held and _ends(groups[-1], stub, after_blank, ahead):
        groups.pop()
    return groups


def _side_of(total: Stub, groups: list[_Group]) -> int:
    """The depth of "Liabilities and equity" for "Total liabilities", which no part of it holds."""
    side = _words(total.name) - {"current", "non", "noncurrent"}
    if not _SIDE_TOTAL.fullmatch(total.name):
        return len(groups)
    return next((n for n, g in enumerate(groups) if side <= _words(g.head.name)), len(groups))


def _enter(groups: list[_Group], stub: Stub, ahead: list[Stub]) -> None:
    """Add a row to its group, which it may close, or open a group of its own."""
    closes = bool(groups) and not stub.is_heading and _closes(groups[-1], stub, ahead)
    if groups:
        groups[-1].members.append(stub)
    if closes:
        groups.pop()
    elif (stub.is_heading or _has_parts(stub, ahead)) and len(groups) < _DEEPEST:
        groups.append(_Group(stub))


def _ends(group: _Group, stub: Stub, after_blank: bool, ahead: list[Stub]) -> bool:
    """Whether the row stands outside the group."""
    head = group.head
    if not stub.name:
        return not head.is_heading
    if not group.members:
        return stub.is_heading and stub.indent < head.indent - _SAME_INDENT
    if stub.is_total and head.is_heading and _totals(stub, head):
        return False
    if _RESULT.match(stub.name) and _INPUTS.fullmatch(head.name) and not _RESULT.match(head.name):
        return True
    if _PER_SHARE.search(stub.name) and "comprehensive" in head.name.lower():
        return True
    first = group.members[0]
    if stub.indent > head.indent + _SAME_INDENT:
        return False
    if not group.is_flat or stub.indent < min(head.indent, first.indent) - _SAME_INDENT:
        return True
    if not stub.is_heading:
        return after_blank and not (
            first.is_heading or stub.is_total or _total_follows(head, ahead)
        )
    if first.is_heading:
        return bool(ahead and ahead[0].is_heading) or stub.look == head.look != first.look
    return head.bold <= stub.bold and head.name.isupper() <= stub.name.isupper()


def _closes(group: _Group, stub: Stub, ahead: list[Stub]) -> bool:
    """Whether the row is the group's total, and so its last."""
    head = group.head
    if group.is_held:
        return False
    if stub.is_total and _words(stub.name) and _words(stub.name) == _words(head.name):
        return not (ahead and ahead[0].is_total and _words(ahead[0].name) == _words(head.name))
    if not stub.is_total:
        is_sum = (
            group.is_flat
            and _words(head.name) & _words(stub.name)
            and _adds_up(group.members, stub)
        )
        return bool(is_sum) and not _total_follows(head, ahead)
    if _total_follows(head, ahead):
        return False
    # "Total revenue" does not end a segment's lines, which stand under the segment's bold name.
    goes_on = bool(ahead) and not ahead[0].is_heading and not head.colon and head.bold > stub.bold
    return _totals(stub, head) or (group.is_flat and not goes_on)


def _scales(head: Stub, stub: Stub) -> bool:
    """A bold heading with a scale of its own covers the plain rows below, whatever their indent."""
    is_plain = head.is_heading and head.bold and not (stub.bold or stub.is_heading)
    return is_plain and scale_note(head.name) is not None


@lru_cache(maxsize=1 << 13)
def _words(name: str) -> frozenset[str]:
    return frozenset(singular(word) for word in _WORD.findall(name.lower())) - _FILLER


def _totals(stub: Stub, head: Stub) -> bool:
    """Whether a total names the heading, or names nothing else."""
    total, heading = _words(stub.name), _words(head.name)
    return total <= heading or bool(heading and heading <= total)


def _total_follows(head: Stub, ahead: list[Stub]) -> bool:
    for stub in ahead:
        if stub.is_heading and stub.indent < head.indent + _SAME_INDENT:
            return False
        if stub.is_total and _words(stub.name) and _totals(stub, head):
            return True
    return False


def _adds_up(parts: list[Stub], total: Stub) -> bool:
    """To within the rounding of each part."""
    if not total.amount or not 2 <= len(parts) <= 2 * _LOOK_AHEAD:
        return False
    gap = total.amount.number - sum(part.amount.number for part in parts if part.amount)
    slack = len(parts) * 0.5 / 10.0**total.amount.decimals
    return abs(gap) <= slack < abs(total.amount.number) / 10


def _has_parts(stub: Stub, ahead: list[Stub]) -> bool:
    """Whether a row with numbers has its own breakdown indented below it."""
    if len(ahead) < 2 or ahead[0].indent <= stub.indent + _SAME_INDENT:
        return False
    deeper = [*takewhile(lambda part: part.indent > stub.indent + _SAME_INDENT, ahead)]
    if (
        stub.is_total
        or _BALANCE.search(stub.name)
        or any(p.is_total or p.is_heading for p in deeper)
    ):
        return False
    if not _adds_up(deeper, stub) and (
        _CASH_TOTAL.match(stub.name)
        or any(_adds_up(deeper, below) for below in ahead[len(deeper) :][:1])
    ):
        return False
    part, whole = ahead[0].amount, stub.amount
    is_larger = part and whole and abs(part.number) > 2 * abs(whole.number)
    return abs(ahead[0].indent - ahead[1].indent) < _SAME_INDENT and not is_larger


def _path(groups: list[_Group], stub: Stub) -> Path:
    parents = tuple(group.head.name for group in groups)
    if not stub.name:
        return (*parents, "Total")
    heading = _words(parents[-1]) if parents else None
    if heading and stub.is_total and heading <= _words(stub.name) and not groups[-1].is_held:
        return (*parents[:-1], stub.name)
    return (*parents, stub.name)


def _name_by_totals(stubs: list[Stub | None], paths: list[Path]) -> None:
    """Rows with no heading that add up to "Total net sales" are parts of net sales."""
    run: dict[int, Stub] = {}
    for index, stub in enumerate(stubs):
        if stub is None or _DEPENDENT.match(stub.name):
            continue
        if not (stub.is_heading or stub.is_total) and len(paths[index]) == 1:
            run[index] = stub
            continue
        words, whole = _words(stub.name), stub.name.partition(" ")[2]
        if words and stub.is_total and whole[:1].isalpha() and _adds_up([*run.values()], stub):
            parent = whole if stub.name.islower() else whole[0].upper() + whole[1:]
            for row, part in run.items():
                paths[row] = paths[row] if words <= _words(part.name) else (parent, *paths[row])
        run = {}

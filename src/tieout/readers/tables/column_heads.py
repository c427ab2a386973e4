"""The heads above each column, including heads that start again part-way down a table."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import compress, groupby

from tieout.readers.basis import is_change_column
from tieout.readers.tables.grid_shape import Layout, Row
from tieout.readers.tables.head_times import is_only_a_period, timing_of
from tieout.readers.tables.row_stubs import tidy
from tieout.readers.tables.scale_notes import scale_note

Head = tuple[str, ...]

_DEEPEST = 16


@dataclass(frozen=True, slots=True)
class Heads:
    """The words over each column, top to bottom. Column 0 is the stub."""

    columns: tuple[Head, ...]


def sections(layout: Layout, before: Heads | None) -> list[tuple[Heads, range]]:
    """Each run of body rows, with the heads that stand over it.

    A table with no heads of its own keeps those `before` it, if it has as many columns.
    """
    rows = layout.rows
    heads = Heads(_stack(rows[: layout.header_rows], layout.width))
    if before and not layout.header_rows and len(before.columns) == layout.width:
        heads = before
    found = []
    body = range(layout.header_rows, len(rows))
    for is_head, run in groupby(body, key=lambda index: _is_head(rows, index)):
        indexes = list(run)
        if is_head:
            heads = _restart(heads, _stack([rows[index] for index in indexes], layout.width))
        else:
            found.append((heads, range(indexes[0], indexes[-1] + 1)))
    return found


def _is_head(rows: list[Row], index: int) -> bool:
    """A date on a line of its own, right above new heads, is one of them."""
    row = rows[index]
    if row.kind == "heading" and index + 1 < len(rows) and rows[index + 1].kind == "head":
        return is_only_a_period(row.stub_text)
    return row.kind == "head"


def _stack(rows: list[Row], width: int) -> tuple[Head, ...]:
    rows = rows[-_DEEPEST:]
    tiers: list[dict[int, str]] = []
    for row in reversed(rows):
        tier = {column: tidy(entry.cell.text) for column, entry in row.values.items()}
        if len(row.entries) == 1 and not tier and scale_note(row.entries[0].cell.text):
            tier = dict.fromkeys(range(1, width), row.entries[0].cell.text)
        elif tiers and len(row.values) <= len(row.entries):
            tier = _spread(tier, [tidy(entry.cell.text) for entry in row.entries], tiers[0])
        if tier:
            tiers.insert(0, tier)
    stub = tuple(row.stub_text for row in rows if row.stub)
    return (stub, *(tuple(t[c] for t in tiers if t.get(c)) for c in range(1, width)))


def _spread(tier: dict[int, str], texts: list[str], below: dict[int, str]) -> dict[int, str]:
    """Carry heads over their columns, where the file does not say how far they span."""
    columns = sorted(below)
    if not texts or len(texts) >= len(columns):
        return tier
    size, rest = divmod(len(columns), len(texts))
    groups = [columns[start : start + size] for start in range(0, len(columns), size)]
    repeats = len(texts) > 1 and len({tuple(below[c] for c in group) for group in groups}) == 1
    if rest and (ragged := _over_ragged_groups(tier, below)):
        return ragged
    if len(set(below.values())) == 1:
        # One note over every column shows no groups, so each head must stand in its own.
        repeats &= all(not tier.keys().isdisjoint(group) for group in groups)
    # "Percent" over each "Change" is the first half of that head.
    is_wrapped = len(set(texts)) == 1 and all(is_change_column(below.get(c, "")) for c in tier)
    if repeats and not rest and not (is_wrapped and not timing_of(texts[0]).says_anything):
        return {c: text for text, group in zip(texts, groups, strict=True) for c in group}
    if len(texts) == 1 and all(is_only_a_period(text) for text in below.values()):
        if len(set(below.values())) < len(below) and not timing_of(texts[0]).says_anything:
            # The head is what tells its "2024" from the other.
            return tier
        return dict.fromkeys(columns, texts[0]) if not timing_of(texts[0]).has_year else tier
    if not all(timing_of(text).says_anything or scale_note(text) for text in texts):
        return tier
    spread, current = dict(tier), texts[0]
    for column in columns:
        current = tier.get(column, current)
        if not timing_of(below[column]).is_complete:
            spread[column] = current
    return spread


def _over_ragged_groups(tier: dict[int, str], below: dict[int, str]) -> dict[int, str] | None:
    """Years over "Amount, Change, Amount, Change, Amount", each somewhere over its own group."""
    columns = sorted(below)
    starts = [column for column in columns if below[column] == below[columns[0]]]
    if [bisect(starts, column) for column in sorted(tier)] != [*range(1, len(starts) + 1)]:
        return None
    heads = [tier[column] for column in sorted(tier)]
    spread = {column: heads[bisect(starts, column) - 1] for column in columns}
    return spread if len(set(heads)) == len(heads) > 1 else None


def _restart(old: Heads, new: tuple[Head, ...]) -> Heads:
    """New heads replace the old, but a banner across the columns replaces only its own kind."""
    banners = {head for head in new[1:] if head}
    stub = new[0] or old.columns[0]
    if new[0] and not any(map(scale_note, new[0])):
        stub = (*filter(scale_note, old.columns[0]), *new[0])
    if len(banners) != 1 or len(new) == 2:
        own = [*map(_inherit, old.columns[1:], new[1:])]
        pairs = zip(old.columns[1:], own, strict=True)
        # One head may span several columns, but one that comes back after another is repeated.
        runs = Counter(head for head, _ in groupby(compress(own, new[1:])))
        own = [_told_apart(above, head) if runs[head] > 1 else head for above, head in pairs]
        return Heads((stub, *own))
    (banner,) = banners
    shared = set.intersection(
        *(set(head) for head in old.columns[1:] if head), set(old.columns[-1] or old.columns[1])
    )
    timing = timing_of(" ".join(banner))
    columns = []
    for head in old.columns[1:]:
        if timing.has_year:
            kept = [part for part in head if not timing_of(part).has_year]
            if timing.has_length:
                kept = [part for part in kept if not timing_of(part).says_anything]
        elif timing.says_anything:
            kept = [p for p in head if timing_of(p).has_year or not timing_of(p).says_anything]
        else:
            kept = [
                p
                for p in head
                if p not in shared
                or timing_of(p).says_anything
                or (scale_note(p) and not any(map(scale_note, banner)))
            ]
        columns.append((*banner, *kept))
    return Heads((stub, *columns))


def _inherit(old: Head, new: Head) -> Head:
    """Years repeated alone keep the "Three months ended" that stood over them before."""
    if not new:
        return old
    timing = timing_of(" ".join(new))
    if timing.has_year and not timing.has_day and not timing.has_length and len(new) < len(old):
        return (*(p for p in old if timing_of(p).says_anything and not timing_of(p).has_year), *new)
    return new


def _told_apart(old: Head, new: Head) -> Head:
    """Heads that recur across the columns stay under the years or the names that stood above."""
    is_dated = timing_of(" ".join(new)).says_anything
    kept = (
        part
        for depth, part in enumerate(old)
        if (not is_dated if timing_of(part).says_anything else depth < len(old) - len(new))
    )
    return (*kept, *new)

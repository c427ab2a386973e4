"""Which columns each head stands over, judged by alignment since rules may be missing."""

import re
from dataclasses import dataclass, field

from tieout.readers.pdf.phrases import PERIOD_WORDS, YEAR, Phrase
from tieout.readers.pdf.table_columns import Column, nearest_column
from tieout.readers.pdf.wrapped_heads import is_note

# A span's cost is how far the head stands from its centre, in heights, plus these.
FLUSH_COST = 0.8
"""Heads are more often centred than set flush with an edge."""
WIDER_COST = 0.15
CLASH_COST = 3.0
BELONGS_GAIN = 1.2
"""For each further column whose own head reads as if it belonged under this one."""
MOST_COLUMNS = 40

_CHANGE = re.compile(r"(?i)change|incr|decr|variance|growth|better|\bvs\b|^[%$]$")

Span = tuple[int, int]
"""First and last column."""


@dataclass(slots=True)
class Beneath:
    """What is known of the columns from the rows below a head."""

    columns: list[Column]
    texts: list[str]
    groups: list[Span] = field(default_factory=list)
    """The spans of lower heads, which no higher head may cut."""
    cycles: list[Span] = field(default_factory=list)
    """Runs of heads that come again, as in 2024 2023 | 2024 2023."""

    def add(self, head: Phrase, span: Span) -> None:
        first, last = span
        self.groups.append(span)
        for index in range(first, last + 1):
            self.texts[index] = f"{head.text} {self.texts[index]}".strip()
        if first == last:
            self.columns[first] = _widened(self.columns, first, head)


def place_heads(rows: list[list[Phrase]], columns: list[Column]) -> list[list[Span]]:
    """Work upwards: what stands beneath a head shows how far its columns reach."""
    beneath = Beneath(list(columns), [""] * len(columns))
    placed: list[list[Span]] = []
    for row in reversed(rows):
        spans = _best_spans(row, beneath)
        for head, span in zip(row, spans, strict=True):
            if not is_note(head):
                beneath.add(head, span)
        beneath.cycles = _cycles(beneath.texts)
        placed.append(spans)
    return placed[::-1]


def _widened(columns: list[Column], index: int, head: Phrase) -> Column:
    """Figures are set to the right of their column. A head centred on it shows its left edge."""
    column = columns[index]
    right = max(column.right, head.right)
    left = min(column.left, head.left, max(2 * head.centre - right, head.left - 3 * head.height))
    return Column(max(left, columns[index - 1].right) if index else left, right, column.figures)


def _cycles(texts: list[str]) -> list[Span]:
    if len(texts) > MOST_COLUMNS:
        return []
    texts = [YEAR.sub("", text) if len(text) > 12 else text for text in texts]
    for length in range(len(texts) // 2, 1, -1):
        for start in range(len(texts) - 2 * length + 1):
            run = texts[start : start + length]
            if all(run) and len(set(run)) == length:
                starts = [at for at in range(len(texts)) if texts[at : at + length] == run]
                if len(starts) > 1:
                    return [(at, at + length - 1) for at in starts]
    return []


def _best_spans(row: list[Phrase], beneath: Beneath) -> list[Span]:
    """The spans, in order and apart, that fit the heads best."""
    count = len(beneath.columns)
    homes = [nearest_column(head, beneath.columns) for head in row]
    if count > MOST_COLUMNS:
        return [(home, home) for home in homes]
    best: dict[int, tuple[float, list[Span]]] = {-1: (0.0, [])}
    for head, lowest, home, highest in zip(
        row, [0, *homes], homes, [*homes[1:], count - 1], strict=False
    ):
        unique = sum(other.text == head.text for other in row) == 1
        belongs = _belonging(head, home, beneath, unique)
        extended: dict[int, tuple[float, list[Span]]] = {}
        for first in range(lowest, home + 1):
            earlier = min((entry for end, entry in best.items() if end < first), default=None)
            for last in range(home, highest + 1):
                if earlier:
                    total = earlier[0] + _cost(head, (first, last), beneath, belongs)
                    if last not in extended or total < extended[last][0]:
                        extended[last] = total, [*earlier[1], (first, last)]
        if not extended:
            return [(home, home) for home in homes]
        best = extended
    return min(best.values())[1]


def _belonging(head: Phrase, home: int, beneath: Beneath, unique: bool) -> list[bool]:
    """For each column, whether the words suggest that the head is meant for it too."""
    texts = beneath.texts
    if is_note(head):
        return [True] * len(texts)
    if not texts[home]:
        return [False] * len(texts)
    dated = [bool(PERIOD_WORDS.search(text)) for text in texts]
    recurs = [any(a <= at <= b for a, b in beneath.cycles) for at in range(len(texts))]
    if _CHANGE.search(head.text) and not dated[home]:
        return [again and not date for again, date in zip(recurs, dated, strict=True)]
    if YEAR.search(head.text):
        return [bool(text) for text in texts]
    if PERIOD_WORDS.search(head.text):
        return [
            dated[at] or recurs[at] or bool(_CHANGE.search(text)) for at, text in enumerate(texts)
        ]
    return [
        unique and (again or (date and dated[home]))
        for again, date in zip(recurs, dated, strict=True)
    ]


def _cost(head: Phrase, span: Span, beneath: Beneath, belongs: list[bool]) -> float:
    first, last = span
    columns = beneath.columns
    left, right = columns[first].left, columns[last].right
    misfit = abs(head.centre - (left + right) / 2) / head.height
    texts = beneath.texts[first : last + 1]
    if first == last or span in beneath.cycles or all(map(YEAR.search, texts)):
        flush = min(abs(head.right - right), abs(head.left - left)) / head.height
        misfit = min(misfit, flush + FLUSH_COST)
    neighbours = columns[max(first - 1, 0) : first] + columns[last + 1 : last + 2]
    clashes = sum(column.overlap(head) > head.height / 2 for column in neighbours)
    if not is_note(head):
        clashes += sum(a < first <= b or a <= last < b for a, b in beneath.groups)
        clashes += sum(a < first <= b < last or first < a <= last < b for a, b in beneath.cycles)
        clashes += any(texts) and len(set(filter(None, texts))) < len(list(filter(None, texts)))
    gain = BELONGS_GAIN * max(sum(belongs[first : last + 1]) - 1, 0)
    return misfit + CLASH_COST * clashes + WIDER_COST * (last - first) - gain

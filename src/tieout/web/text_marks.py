"""Marking stretches of a text. It is cut here, since JavaScript counts offsets differently."""

import re
from collections.abc import Iterable

from tieout.export.answer_records import Record
from tieout.report.transcript import MARKUP

Span = tuple[int, int]


def cut(text: str, marks: Iterable[tuple[Span, str | int]]) -> list[Record]:
    parts: list[Record] = []
    at = 0
    for (start, end), mark in sorted(marks, key=lambda pair: pair[0]):
        if start >= at:
            parts += [{"text": text[at:start]}, {"text": text[start:end], "mark": mark}]
            at = end
    return [*parts, {"text": text[at:]}]


def carried(span: Span, source: str, target: str) -> Span | None:
    """Where a stretch stands in a copy of its text that has other spacing or markup."""
    if source == target:
        return span
    characters = re.findall(rf"[^\s{MARKUP}]", source[slice(*span)])
    pattern = re.compile(rf"[\s{MARKUP}]*".join(map(re.escape, characters)))
    earlier = sum(match.start() < span[0] for match in pattern.finditer(source))
    spans = [match.span() for match in pattern.finditer(target)]
    return spans[earlier] if characters and earlier < len(spans) else None

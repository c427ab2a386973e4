"""Marking stretches of a text. It is cut here, since JavaScript counts offsets differently."""

from collections.abc import Iterable

from tieout.export.answer_records import Record

Span = tuple[int, int]


def cut(text: str, marks: Iterable[tuple[Span, str | int]]) -> list[Record]:
    parts: list[Record] = []
    at = 0
    for (start, end), mark in sorted(marks, key=lambda pair: pair[0]):
        if start >= at:
            parts += [{"text": text[at:start]}, {"text": text[start:end], "mark": mark}]
            at = end
    return [*parts, {"text": text[at:]}]

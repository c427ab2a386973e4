"""Mark the facts that were recognised in pictures, and those that could not be read for sure."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from tieout.readers.blocks import ScanMarks, Text
from tieout.report.records import Fact, Report

UNCLEAR = "it is not clearly legible"
UNCLEAR_HEAD = "a date in the heads of its table is not clearly legible"
_DATED = re.compile(r"\d{4}")


def marked(report: Report, marks: ScanMarks) -> Report:
    unclear: dict[int | None, list[Text]] = defaultdict(list)
    for figure in marks.unclear:
        unclear[figure.page].append(figure)

    @cache
    def has_unclear_head(table: int, page: int) -> bool:
        heads = report.tables[table].rows[: report.tables[table].header_rows]
        words = {word for row in heads for cell in row for word in cell.split()}
        return any(_DATED.search(each.text) and each.text in words for each in unclear[page])

    def with_marks(fact: Fact) -> Fact:
        page = fact.location.page or 0
        if page not in marks.pages:
            return fact
        if (table := fact.location.table) is not None and has_unclear_head(table, page):
            return replace(fact, recognised=True, doubt=UNCLEAR_HEAD)
        if table is None:
            # A paragraph has one box, on the page where it starts.
            near = (*unclear[page], *unclear[page + 1])
            is_unclear = any(_has_digits_of(figure, fact) for figure in near)
        else:
            is_unclear = any(_lies_in(figure, fact) for figure in unclear[page])
        return replace(fact, recognised=True, doubt=UNCLEAR if is_unclear else None)

    return replace(report, facts=tuple(map(with_marks, report.facts)))


def _lies_in(figure: Text, fact: Fact) -> bool:
    if not (figure.box and fact.location.box):
        return _has_digits_of(figure, fact)
    left, top, right, bottom = fact.location.box
    x, y = (figure.box[0] + figure.box[2]) / 2, (figure.box[1] + figure.box[3]) / 2
    return left <= x <= right and top <= y <= bottom


def _has_digits_of(figure: Text, fact: Fact) -> bool:
    read = set(re.findall(r"\d+", figure.text))
    return bool(own := set(re.findall(r"\d+", fact.printed))) and own <= read

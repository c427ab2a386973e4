"""Small reports written as text: a line with "|" is a table row, and any other is a paragraph."""

from itertools import groupby

from tieout.readers.blocks import Cell, Grid, Text
from tieout.readers.interpret import interpret

ANNUAL = "Form 10-K\nFor the fiscal year ended December 31, 2024\n"
QUARTERLY = "Form 10-Q\nFor the quarterly period ended September 30, 2024\n"


def report_of(text):
    """A cell of "<" extends the one before it, "#" opens a heading, and stubs keep their indent."""
    blocks = []
    for is_table, lines in groupby(text.strip("\n").split("\n"), key=lambda line: "|" in line):
        if is_table:
            blocks.append(Grid([_cells(line) for line in lines]))
        else:
            blocks += [Text(s.lstrip("# "), s.startswith("#")) for s in lines if s.strip()]
    return interpret(blocks, "test")


def _cells(line):
    cells = []
    for column, field in enumerate(line.split("|")):
        if field.strip() == "<":
            cells[-1].span += 1
        elif field.strip():
            indent = 0 if column else 5 * (len(field) - len(field.lstrip()))
            cells.append(Cell(field.strip(), column, indent=indent))
    return cells


def facts_of(text):
    """By what is printed, so every number of a test should differ."""
    return {fact.printed: fact for fact in report_of(text).facts}


def each(text, name):
    return {printed: getattr(fact, name) for printed, fact in facts_of(text).items()}


def periods(text):
    return {key: period and period.describe() for key, period in each(text, "period").items()}

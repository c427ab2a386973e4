"""FinQA and ConvFinQA in their official schemas. A page becomes a small report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tieout.answering.question_terms import Convention
from tieout.evaluation.dataset_files import records_of
from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.interpret import interpret
from tieout.report.records import Report

RawTable = tuple[tuple[str, ...], ...]

# The data set's tokeniser echoed negatives and percentages in brackets, and spelled curly quotes
# and dashes by their code points.
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=%) \( [\d.+\- ]*% \)", ""),
        (r"(-[\d.]+) \( [\d.]+ \)", r"\1"),
        (r" 2019s\b", "'s"),
        (r" ?\b201[cd](?=\D|$)", " "),
        (r"\b20(?:1[349]|22)(?=[a-z]{2})", " "),
        (
            r"\b((?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*[ .]+[0-3]?\d)((?:19|20)\d\d)",
            r"\1 \2",
        ),
        (r"(?<=[($]) | (?=[),;:%]|\.(?!\d))", ""),
    )
]
# In a heading, a year may have lost the space to the word before it or the footnote mark after it.
_GLUED_YEAR = re.compile(r"(?<![\d/$.])((?:199|20[012])\d)(?:\d\b|(?=[a-z]))|(?<=[a-z])(?=20\d\d)")
_SHORT_YEAR = re.compile(r"(?<=\d)/([01]\d)(?![\d/])")
_DASH = re.compile(r"\$?201[34]%?")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    question: str
    program: str | None
    answer: float | str | None


@dataclass(frozen=True, slots=True)
class Conversation:
    """A FinQA example is a conversation of one turn."""

    report: Report
    table: RawTable
    turns: tuple[Turn, ...]
    convention: Convention
    page: str | None = None
    """The data set's name for the page."""


def load_conversations(path: Path, convention: Convention) -> list[Conversation]:
    read_page = cache(_read_page)
    schema = "FinQA" if convention == Convention.FINQA else "ConvFinQA"
    with records_of(path, schema) as records:
        conversations = []
        for record in records:
            table = tuple(map(tuple, record["table"]))
            report = read_page(tuple(record["pre_text"]), table, tuple(record["post_text"]))
            turns = _turns(record) if convention == Convention.CONVFINQA else _only_turn(record)
            conversations.append(
                Conversation(report, table, turns, convention, record.get("filename"))
            )
        return conversations


def _only_turn(record: dict[str, Any]) -> tuple[Turn, ...]:
    qa = record["qa"]
    return (Turn(record["id"], repaired(qa["question"]), qa.get("program"), qa.get("exe_ans")),)


def _turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    labels = record["annotation"]
    questions = labels["dialogue_break"]
    programs, answers = (
        labels.get(name) or [None] * len(questions) for name in ("turn_program", "exe_ans_list")
    )
    return tuple(
        Turn(f"{record['id']}_{turn}", repaired(question), programs[turn], answers[turn])
        for turn, question in enumerate(questions)
    )


def repaired(text: str) -> str:
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    return text.strip()


def _read_page(before: tuple[str, ...], table: RawTable, after: tuple[str, ...]) -> Report:
    rows = [[repaired(cell) for cell in row] for row in table]
    for row in rows[:1]:
        row[:] = [_SHORT_YEAR.sub(r"/20\1", _GLUED_YEAR.sub(r" \1 ", cell)).strip() for cell in row]
    for row in rows[1:]:
        years = {cell for cell in row[1:] if _YEAR.fullmatch(cell)}
        if len(years) < 2 or (years == {"2013", "2014"} and len(row) > 3):
            row[1:] = ["—" if _DASH.fullmatch(cell) else cell for cell in row[1:]]
    return page_report([*map(repaired, before)], rows, [*map(repaired, after)])


def page_report(
    before: Sequence[str], rows: Sequence[Sequence[str]], after: Sequence[str]
) -> Report:
    grid = Grid([[Cell(text, at) for at, text in enumerate(row) if text] for row in rows])
    blocks: list[Block] = [*map(Text, before), grid, *map(Text, after)]
    # Pages have no names in common across the data sets, so they are known by their content.
    return interpret(blocks, " ".join(rows[-1]) if rows else "page")

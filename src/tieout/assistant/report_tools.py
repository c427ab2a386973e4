"""The tools that any language model gets for one report, over MCP or as the assistant.

Their docstrings are what the model reads.
"""

from typing import Protocol

from tieout.answering.answer import Answer
from tieout.export.answer_records import Record, fact_record, shown_answer
from tieout.financials import Financials
from tieout.report.records import Fact, Report
from tieout.searching.fact_search import Found

WORDS = 'Such as "capex FY24" or "4.3 billion". Jargon, periods and values are understood.'
PERIOD = "Like FY24, Q2 2023, 2024-06-30."
OFFSET = "How many to skip, for the next page."

_AROUND_A_FIGURE = 200


class OpenDocument(Protocol):
    report: Report

    @property
    def financials(self) -> Financials: ...

    def search(
        self, words: str, *, period: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Found: ...

    def calculate(self, program: str) -> Answer: ...


def search_facts(
    document: OpenDocument, words: str, period: str | None, limit: int, offset: int
) -> Record:
    """Find numbers in a report, best match first, with their period, scale and place.

    Each has an id that calculate accepts. Check the period, basis and heading before using one.
    `more` counts further matches. Where nothing matches, `near` holds what came closest.
    """
    found = document.search(words, period=period or None, limit=limit, offset=offset)
    return {
        "total": found.total,
        "more": found.more,
        "facts": [found_record(fact, document.report) for fact in found.facts],
        "near": [found_record(fact, document.report) for fact in found.near],
    }


def calculate(document: OpenDocument, program: str) -> Record:
    """Run a program over fact ids, such as `divide(subtract(t3r1c1, t3r1c2), t3r1c2)`.

    add, subtract, multiply, divide, exp and greater take two operands: a fact id, a number or
    another operation. table_sum, table_average, table_max and table_min take the id of any
    cell, and work over its row. Scales and share splits are applied for you, and signs are as
    printed.
    """
    return shown_answer(document.calculate(program), document.report)


def found_record(fact: Fact, report: Report) -> Record:
    """A figure in prose comes with the words around it, which say what it is."""
    place, record = fact.location, fact_record(fact, report)
    if place.table is not None or place.sentence is None:
        return record
    start, end = place.span or (0, 0)
    text = report.sentences[place.sentence].text
    return record | {"sentence": text[max(start - _AROUND_A_FIGURE, 0) : end + _AROUND_A_FIGURE]}

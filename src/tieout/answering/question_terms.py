"""A question read against one report: its terms, periods and numbers."""

import re
from dataclasses import dataclass
from enum import IntEnum

from tieout.answering.question import Question
from tieout.answering.word_index import Index, Line
from tieout.program.language import QUESTION_ID_PREFIX, Program
from tieout.report.records import Fact, Location
from tieout.text.glossary import Glossary
from tieout.text.numbers import find_numbers
from tieout.text.period import Period
from tieout.text.period_parser import periods_in
from tieout.text.words import terms

YEAR = re.compile(
    r"""
    (?<![\d.,$])                # not the tail of an amount
    (?:19[6-9]|20[0-5])\d       # 1960 to 2059
    (?![.,]?\d)(?!%)            # nor the head of one
    """,
    re.VERBOSE,
)
_EXPANSION_WEIGHT = 0.7
_HISTORY_WEIGHT = 0.8


class Convention(IntEnum):
    """Whose habits a program should follow. The benchmarks differ on scales, signs and percents."""

    REPORT = 0
    FINQA = 1
    CONVFINQA = 2
    TATQA = 3


@dataclass(frozen=True, slots=True)
class Query:
    question: Question
    convention: Convention
    earlier: tuple[Program | None, ...]
    """The programs that answered the conversation's earlier questions."""
    wordings: tuple[str, ...]
    """What the glossary says a report may call the things asked about."""
    weights: dict[str, float]
    periods: tuple[Period, ...]
    """Those of the latest question that names any, or else the report's own."""
    names_period: bool
    years: tuple[int, ...]
    all_years: tuple[int, ...]
    given: Line | None
    """The numbers that the conversation itself supplies."""

    @classmethod
    def read(
        cls,
        question: Question,
        index: Index,
        glossary: Glossary,
        convention: Convention = Convention.REPORT,
        earlier: tuple[Program | None, ...] = (),
    ) -> "Query":
        report, texts = index.report, (*question.history, question.text)
        periods = [report.period] if report.period else []
        named: list[Period] = []
        years: list[int] = []
        all_years: list[int] = []
        for turn, text in enumerate(texts):
            anchor = max(periods, key=lambda period: period.end, default=None)
            named = periods_in(text, report.calendar, anchor, first_question=not turn)
            periods = named or periods
            years = (
                [int(year) for year in YEAR.findall(text)]
                or [report.calendar.fiscal_year(period.end) for period in named]
                or years
            )
            all_years += years
        wordings = tuple(dict.fromkeys(w for text in texts[:-4:-1] for w in glossary.expand(text)))
        weights = dict.fromkeys(terms(" ".join(wordings)), _EXPANSION_WEIGHT)
        weights |= dict.fromkeys(terms(" ".join(question.history)), _HISTORY_WEIGHT)
        weights |= dict.fromkeys(terms(question.text), 1.0)
        return cls(
            question,
            convention,
            earlier,
            wordings,
            weights,
            tuple(periods),
            bool(named),
            tuple(years),
            tuple(all_years),
            given_in(question.text),
        )


def given_in(text: str) -> Line | None:
    facts = tuple(
        Fact(
            id=f"{QUESTION_ID_PREFIX}{count}",
            printed=number.printed,
            value=number.value,
            scale=number.scale or 1.0,
            unit=number.unit,
            currency=number.currency,
            label="",
            column="",
            period=None,
            location=Location(span=number.span),
        )
        for count, number in enumerate(find_numbers(text))
    )
    return Line(-1, facts, text, "", "") if facts else None

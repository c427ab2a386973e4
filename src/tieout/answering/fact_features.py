"""What an analyst sees at a glance about each fact, as named features.

A model stores the names of the features it was trained on, so a feature may be added at any time,
but not removed or redefined.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.answering.fact_relations import QUARTER_DAYS, UNKNOWN, YEAR_DAYS, Traits, near
from tieout.answering.overlap_features import overlap_features
from tieout.answering.question_terms import YEAR, Convention, Query
from tieout.answering.word_index import Index, Line
from tieout.program.language import Program
from tieout.report.records import PATH_SEPARATOR, Fact

Features = Mapping[str, ArrayLike]

_CUES = {
    "percent": r"percent|%|pct",
    "change": r"chang|chg|differen|varia",
    "growth": r"grow|grew|yoy|y/y",
    "increase": r"increas|\bup\b|rise|rose",
    "decrease": r"decreas|declin|\bdown\b|drop|fell",
    "ratio": r"\bratio",
    "average": r"average|avg",
    "total": r"total",
    "portion": r"portion|share of|fraction|percent(age)? of|% of",
    "net": r"\bnet\b",
    "scale": r"million|billion|thousand",
    "per_share": r"per share|\beps\b",
    "return": r"return|\broi\b",
    "sum": r"\bsum\b|combined|plus|together",
    "comparison": r"greater|\bthan\b|exceed|outperform",
    "rate": r"\brate",
    "future": r"after|next|\bdue\b|expect|guid|plan",
    "extreme": r"highest|lowest|largest|maximum|minimum",
    "margin": r"margin",
    "count": r"how many|number of",
    "adjusted": r"\badj|non.?gaap",
    "sequential": r"qoq|q/q|sequential",
    "balance": r"\bend|balance|as of",
    "lowest": r"lowest|smallest|minimum|least|\bmin\b",
    "highest": r"highest|largest|maximum|greatest|biggest|\bmax\b",
    "excluding": r"exclud|without|other than|\bnot\b|net of|before",
    "supposing": r"\bif\b|assum|would",
    "reference": r"\b(it|that|this|those|these|same)\b",
}
_STATEMENTS = {
    "income": r"statements? of (consolidated )?(operations|income|earnings)|income statement",
    "balance": r"balance sheet|financial (position|condition)",
    "cash_flow": r"cash flows?",
}


@dataclass(frozen=True, slots=True)
class Candidates:
    """The facts of some lines, in order, with a row of `matrix` for each."""

    lines: Sequence[Line]
    traits: Traits
    names: tuple[str, ...]
    matrix: NDArray[np.floating]

    def select(self, names: Sequence[str]) -> NDArray[np.floating]:
        if tuple(names) == self.names:
            return self.matrix
        return self.matrix[:, [self.names.index(name) for name in names]]


def describe(index: Index, query: Query) -> Candidates | None:
    """The question's own numbers and the report's shortlisted facts, if there are any."""
    cited = (fact for program in query.earlier if program for fact in program.facts)
    if not (shortlist := index.shortlist(query.weights, cited)):
        return None
    lines = [query.given, *shortlist] if query.given else shortlist
    facts = [fact for line in lines for fact in line.facts]
    overlap = overlap_features(lines, index, query)
    traits = Traits.of(lines, index, overlap["side_leaning"])
    features = {
        **_number_features(facts, traits, index),
        **_place_features(lines, traits, index),
        **overlap,
        **_year_features(lines, traits, query),
        **_period_features(traits, index, query),
        **_conversation_features(facts, query),
        **_question_features(query),
        **_arithmetic_features(facts, traits, query),
    }
    matrix = np.empty((len(facts), len(features)), np.float32)
    for at, values in enumerate(features.values()):
        matrix[:, at] = values
    return Candidates(lines, traits, tuple(features), matrix)


def _number_features(facts: Sequence[Fact], traits: Traits, index: Index) -> Features:
    printed = np.abs(traits.value / traits.scale)
    units = np.array([fact.unit or "" for fact in facts])
    return {
        **{f"is_{unit}": units == unit for unit in ("money", "per_share", "fraction", "count")},
        "in_thousands": traits.scale == 1e3,
        "in_millions": traits.scale == 1e6,
        "in_billions": traits.scale == 1e9,
        "percent_sign": ["%" in fact.printed for fact in facts],
        "negative": traits.value < 0,
        "zero": traits.value == 0,
        "whole": np.abs(printed - printed.round()) < 1e-6,
        "hundred": np.abs(printed - 100) < 1e-6,
        "printed_size": np.log10(printed + 1) / 6,
        "full_size": np.log10(np.abs(traits.value) + 1) / 10,
        "repeats": [min(index.repeats[abs(fact.value)], 6) / 6 for fact in facts],
        "is_change": [fact.is_change for fact in facts],
        "adjusted": [fact.basis in ("adjusted", "pro_forma") for fact in facts],
        "guidance": [fact.basis == "guidance" for fact in facts],
        "total_column": [_says("total|consolidated", fact.column) for fact in facts],
    }


@lru_cache(maxsize=1 << 14)
def _says(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.I))


def _place_features(lines: Sequence[Line], traits: Traits, index: Index) -> Features:
    sizes = [len(line.facts) for line in lines]

    def each(measure: Callable[[Line], float]) -> NDArray[np.float64]:
        return np.repeat([float(measure(line)) for line in lines], sizes)

    def table_at(number: int) -> int | None:
        return index.lines[number].table if 0 <= number < len(index.lines) else None

    def is_edge(line: Line, step: int) -> bool:
        return line.table is not None and table_at(line.number + step) != line.table

    def closeness(line: Line) -> float:
        steps = (s for s in (1, -1, 2, -2, 3, -3) if table_at(line.number + s) is not None)
        return 1 / next(steps, math.inf) if line.table is None and line.number >= 0 else 0

    def height(line: Line) -> int:
        return 0 if line.table is None else len(index.report.tables[line.table].rows)

    in_table = traits.table != UNKNOWN
    return {
        "in_table": in_table,
        "in_question": traits.line < 0,
        "total_row": in_table * each(lambda line: _says("total", line.leaf)),
        "closing_row": in_table * each(lambda line: _says(r"\bend|dec\w* 31", line.leaf)),
        "opening_row": in_table * each(lambda line: _says(r"beginning|jan\w* 1\b", line.leaf)),
        "first_row": each(lambda line: is_edge(line, -1)),
        "last_row": each(lambda line: is_edge(line, 1)),
        "label_depth": each(lambda line: min(line.text.count(PATH_SEPARATOR), 3) / 3),
        "table_height": each(lambda line: min(height(line), 45) / 15),
        "line_width": each(lambda line: min(len(line.facts), 12) / 6),
        "first_in_line": traits.place == 0,
        "second_in_line": traits.place == 1,
        "last_in_line": traits.place == np.repeat(sizes, sizes) - 1,
        "next_to_table": each(closeness),
        "position": traits.line / len(index.lines),
        **{f"in_{name}_statement": each(_titled(pattern)) for name, pattern in _STATEMENTS.items()},
    }


def _titled(pattern: str) -> Callable[[Line], bool]:
    return lambda line: _says(pattern, line.title)


def _arithmetic_features(facts: Sequence[Fact], traits: Traits, query: Query) -> Features:
    given = [abs(fact.number) for fact in query.given.facts] if query.given else []
    printed = np.abs([fact.number for fact in facts])
    return {
        "adds_up_down": traits.total_down != UNKNOWN,
        "adds_up_across": traits.total_across != UNKNOWN,
        "sums_its_column": np.isin(traits.cell, traits.total_down),
        "sums_its_row": np.isin(traits.cell, traits.total_across),
        "quoted_in_question": np.isin(printed, given) & (traits.line >= 0),
        "thousand": printed == 1000,
    }


def _year_features(lines: Sequence[Line], traits: Traits, query: Query) -> Features:
    year, known = traits.year, traits.year != UNKNOWN
    first, last = min(query.years, default=math.nan), max(query.years, default=math.nan)
    tabled = year[known & (traits.table != UNKNOWN)].tolist()
    nearest = np.array([year for line in lines for year in _nearest_years(line)])
    return {
        "has_year": known,
        "year_asked": np.isin(year, query.years),
        "year_asked_earlier": np.isin(year, query.all_years),
        "year_asked_first": year == (query.years or (math.nan,))[0],
        "latest_year_asked": year == last,
        "earliest_year_asked": year == first,
        "year_between": (first < year) & (year < last),
        "year_before_asked": year == first - 1,
        "year_after_asked": year > last,
        "latest_year": year == max(tabled, default=math.nan),
        "second_latest_year": year == max(tabled, default=math.nan) - 1,
        "earliest_year": year == min(tabled, default=math.nan),
        "nearest_year_asked": np.isin(nearest, query.years),
        "nearest_year_latest_asked": nearest == last,
        "asked_year_in_tables": bool(set(query.years) & set(tabled)),
        "years_asked": min(len(set(query.years)), 3) / 3,
        "years_spanned": min(last - first, 6) / 3 if query.years else 0,
    }


def _nearest_years(line: Line) -> Iterable[int]:
    """For each fact, the year printed closest to it."""
    found = [(year.start(), int(year[0])) for year in YEAR.finditer(line.text)]
    for fact in line.facts:
        if fact.location.span:
            distances = [(abs(at - fact.location.span[1]), year) for at, year in found]
            yield min(distances, default=(0, UNKNOWN))[1]
        else:
            named = YEAR.findall(fact.column) or YEAR.findall(line.text)
            yield int(named[-1]) if named else UNKNOWN


def _period_features(traits: Traits, index: Index, query: Query) -> Features:
    end, months = traits.end, traits.months
    asked = [(period.end.toordinal(), period.months) for period in query.periods]
    last, first = max(asked, default=(math.nan, 0)), min(asked, default=(math.nan, 0))
    own = index.report.period.end.toordinal() if index.report.period else math.nan
    calendar = index.report.calendar
    latest = max((period.end for period in query.periods), default=None)
    opening = (
        calendar.year(calendar.fiscal_year(latest) - 1).end.toordinal() if latest else math.nan
    )

    def fits(day: float, length: int) -> NDArray[np.bool_]:
        return np.asarray(near(end, day) & ((months == length) | (months == 0) | (length == 0)))

    exact = np.any([np.zeros(len(end), bool), *(fits(*period) for period in asked)], axis=0)
    return {
        "has_period": end != UNKNOWN,
        **{f"lasts_{length}_months": months == length for length in (0, 3, 6, 9, 12)},
        "period_asked": exact,
        "latest_period_asked": fits(*last),
        "earliest_period_asked": fits(*first),
        "ends_as_asked": near(end, last[0]),
        "length_asked": months == last[1],
        "ends_year_before_asked": near(end, last[0] - YEAR_DAYS),
        "ends_quarter_before_asked": near(end, last[0] - QUARTER_DAYS),
        "ends_quarter_after_asked": near(end, last[0] + QUARTER_DAYS),
        "ends_at_last_year_end": near(end, opening),
        "ends_with_report": near(end, own),
        "period_named": query.names_period,
        "periods_asked": min(len(asked), 3) / 3,
        "months_asked": last[1] / 12,
        "asked_period_is_held": exact.mean() if len(exact) else 0,
    }


def _conversation_features(facts: Sequence[Fact], query: Query) -> Features:
    @cache
    def cited(back: int) -> tuple[Fact, ...]:
        program: Program | None = query.earlier[-back] if back <= len(query.earlier) else None
        return program.facts if program else ()

    def shares(key: Callable[[Fact], object], others: Iterable[Fact]) -> ArrayLike:
        keys = {key(fact) for fact in others}
        return [key(fact) in keys for fact in facts] if keys else False

    def itself(fact: Fact) -> object:
        return fact.id

    def line(fact: Fact) -> object:
        return fact.location.table, fact.location.row, fact.location.sentence

    def column(fact: Fact) -> object:
        return fact.column or fact.id

    ever = [fact for back in range(len(query.earlier)) for fact in cited(back + 1)]
    return {
        "last_turn_first": shares(itself, cited(1)[:1]),
        "last_turn_second": shares(itself, cited(1)[1:2]),
        "last_turn_other": shares(itself, cited(1)[2:]),
        "two_turns_ago_first": shares(itself, cited(2)[:1]),
        "two_turns_ago_other": shares(itself, cited(2)[1:]),
        "three_turns_ago": shares(itself, cited(3)),
        "cited_before": shares(itself, ever),
        "line_of_last_turn": shares(line, cited(1)),
        "line_cited_before": shares(line, ever),
        "column_of_last_turn": shares(column, cited(1)),
        "table_of_last_turn": shares(lambda fact: fact.location.table, cited(1)),
        "turns_before": min(len(query.question.history), 4) / 4,
    }


def _question_features(query: Query) -> Features:
    return {
        **{f"asks_{name}": _says(cue, query.question.text) for name, cue in _CUES.items()},
        **{f"follows_{each.name.lower()}": query.convention == each for each in Convention},
    }

"""Several reports of one company, as one report."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import combinations
from typing import Any

from tieout.errors import InputError
from tieout.report.counterparts import Row, counterparts, plain_words, same_periods, same_size
from tieout.report.records import Fact, Report, Sentence, Table, last_step

MAX_REPORTS = 24

_LEGAL_FORMS = frozenset(
    plain_words(
        "inc incorporated corp corporation co company companies ltd limited plc llc lp nv sa ag "
        "holdings group international american united general national first new"
    )
)
_TELLING = re.compile(r"(?:\d\D?){4}")
_ENOUGH_SHARED_FIGURES = 5
_ENOUGH_TO_COMPARE = 8
_LEAST_AGREEMENT = 0.1


@dataclass(frozen=True, slots=True)
class Restatement:
    """A figure for which a later report gives another value."""

    earlier: Fact
    later: Fact

    def to_dict(self) -> dict[str, Any]:
        return {"earlier": self.earlier.to_dict(), "later": self.later.to_dict()}


@dataclass(frozen=True, slots=True, eq=False)
class Combined(Report):
    """Each fact's location names its file. A figure that was restated is not among the facts."""

    restated: tuple[Restatement, ...] = ()
    leading: Mapping[str, Fact] = field(default_factory=dict)
    """By a fact's id, a fact of the row that it carries on in a file given before its own."""


def combine(reports: Sequence[Report]) -> Report:
    """The first report's ids stay as they are; the second's gain "f2", and so on."""
    if len(reports) == 1:
        return reports[0]
    if len(reports) > MAX_REPORTS:
        raise InputError(f"That is over {MAX_REPORTS} reports. Give the ones that you need.")
    names = _distinct_names(reports)
    tables: list[Table] = []
    sentences: list[Sentence] = []
    files: list[list[Fact]] = []
    for nth, (report, name) in enumerate(zip(reports, names, strict=True), 1):
        files.append([_moved(f, nth, name, len(tables), len(sentences)) for f in report.facts])
        tables += report.tables
        sentences += report.sentences
    leading: dict[str, Fact] = {}
    restated: dict[str, Restatement] = {}
    for one, two in combinations(range(len(reports)), 2):
        pairs = list(counterparts(files[one], files[two], tables))
        _refuse_strangers(reports[one], reports[two], pairs)
        for known, added in pairs:
            lead = leading.get(known[0].id, known[0])
            leading |= {fact.id: lead for fact in added if fact.id not in leading}
        is_in_order = _recency(reports[one]) <= _recency(reports[two])
        ordered = pairs if is_in_order else [(added, known) for known, added in pairs]
        restated |= _restatements(ordered, files[one if is_in_order else two])
    latest = max(reports, key=lambda report: _recency(report)[0])
    return Combined(
        " + ".join(names),
        tuple(fact for facts in files for fact in facts if fact.id not in restated),
        tuple(tables),
        tuple(sentences),
        latest.calendar,
        latest.period,
        next((each.company for each in (latest, *reports) if each.company), None),
        next((each.ticker for each in (latest, *reports) if each.ticker), None),
        restated=tuple(restated.values()),
        leading=leading,
        paragraphs=tuple(
            each._replace(location=replace(each.location, file=name))
            for report, name in zip(reports, names, strict=True)
            for each in report.paragraphs
        ),
    )


def leading_fact(report: Report, fact: Fact) -> Fact:
    """A fact of the row that this one carries on from another file, or else the fact itself."""
    return report.leading.get(fact.id, fact) if isinstance(report, Combined) else fact


def restatements(report: Report, facts: Iterable[Fact]) -> list[Restatement]:
    """The earlier values that these facts, or their copies in other tables, replace."""
    if not isinstance(report, Combined):
        return []
    marks = {_mark(fact) for fact in facts}
    found = (each for each in reversed(report.restated) if _mark(each.later) in marks)
    return list({_mark(each.earlier): each for each in found}.values())


def _distinct_names(reports: Sequence[Report]) -> list[str]:
    names = [report.name for report in reports]
    return [n if names.count(n) == 1 else f"{n} ({at})" for at, n in enumerate(names, 1)]


def _moved(fact: Fact, nth: int, file: str, tables: int, sentences: int) -> Fact:
    place = fact.location
    location = replace(
        place,
        table=None if place.table is None else place.table + tables,
        sentence=None if place.sentence is None else place.sentence + sentences,
        file=file,
    )
    return replace(fact, id=fact.id if nth == 1 else f"f{nth}{fact.id}", location=location)


def _recency(report: Report) -> tuple[date, bool]:
    """For one period, the tagged filing comes after the release."""
    end = report.period.end if report.period else date.min
    return end, any(fact.concept for fact in report.facts)


def _restatements(pairs: list[tuple[Row, Row]], earlier: list[Fact]) -> dict[str, Restatement]:
    """By the id of the earlier fact. A restated figure goes from every table that repeats it."""
    compared = [pair for rows in pairs for pair in same_periods(*rows)]
    confirmed = {_mark(old) for old, new in compared if same_size(old, new)}
    newer = {_mark(old): new for old, new in reversed(compared) if _mark(old) not in confirmed}
    return {f.id: Restatement(f, newer[_mark(f)]) for f in earlier if _mark(f) in newer}


def _mark(fact: Fact) -> tuple[object, ...]:
    """What the copies of one figure have in common. Four digits need no label to tell them."""
    label = "" if _TELLING.search(fact.printed) else last_step(fact.label)
    leaf = plain_words(label)
    return abs(fact.value), fact.period, fact.location.file, frozenset(leaf) - {"total"}


def _refuse_strangers(first: Report, second: Report, pairs: list[tuple[Row, Row]]) -> None:
    currencies = _currency(first), _currency(second)
    if all(currencies) and currencies[0] != currencies[1]:
        raise InputError(
            f"{first.name} is in {currencies[0]} and {second.name} in {currencies[1]}. "
            "Give reports in one currency."
        )
    equal = Counter(
        same_size(one, two)
        for rows in pairs
        for one, two in same_periods(*rows)
        if _TELLING.search(one.printed)
    )
    if equal[True] >= _ENOUGH_SHARED_FIGURES and equal[True] >= _LEAST_AGREEMENT * equal.total():
        return
    named_alike = _named_alike(first, second)
    if named_alike is False or (named_alike is None and equal[False] >= _ENOUGH_TO_COMPARE):
        who = (f"{r.name} ({r.company})" if r.company else r.name for r in (first, second))
        raise InputError(
            f"{' and '.join(who)} seem to be reports of different companies. "
            "Give one company's reports, or open each on its own."
        )


def _named_alike(first: Report, second: Report) -> bool | None:
    """None where one of them does not say whose it is."""
    if first.ticker and second.ticker:
        return first.ticker == second.ticker
    one, two = (set(plain_words(each.company or "")) - _LEGAL_FORMS for each in (first, second))
    return (one <= two or two <= one) if one and two else None


def _currency(report: Report) -> str | None:
    counts = Counter(fact.currency for fact in report.facts if fact.currency)
    return max(counts, key=counts.__getitem__, default=None)

"""What a marked-up copy says of each figure, and where the figure stands in the draft."""

import re
from dataclasses import dataclass

from tieout.checking.results import Check, Statement, Verdict
from tieout.export.citations import column_words, heading_of, measure_of, place_of, shortened
from tieout.report.records import Fact, Report
from tieout.report.transcript import MARKUP, Transcript
from tieout.text.characters import plain

SIGNS: dict[Verdict, str] = {"agrees": "✓", "disagrees": "✗", "not_found": "?"}
WORDS: dict[Verdict, str] = {
    "agrees": "Agrees",
    "disagrees": "Disagrees",
    "not_found": "Not checked",
}


@dataclass(frozen=True, slots=True)
class Mark:
    statement: Statement
    place: tuple[int, int] | None
    """In `Transcript.text`. None where the figure is written with escapes."""
    lines: tuple[str, ...]
    """The verdict, and then the working and the cells."""


def marks_of(check: Check, draft: Transcript, report: Report) -> list[Mark]:
    text = draft.visible or draft.text
    return [Mark(each, _place(each, text), _lines(each, report)) for each in check.statements]


def summary(check: Check) -> str:
    counts = check.counts
    agree, disagree = ("agree" + "s" * (counts[v] == 1) for v in ("agrees", "disagrees"))
    return (
        f"{counts['agrees']} {agree}, {counts['disagrees']} dis{disagree}, "
        f"{counts['not_found']} not checked"
    )


def citation(fact: Fact, report: Report) -> str:
    """Such as "412,600 (USD thousands): Total revenue, year to 31 Dec 2024; page 3, table 2"."""
    measure = measure_of(fact).removeprefix("%").strip()
    what = (fact.label, column_words(fact), fact.period.describe() if fact.period else "")
    where = (fact.location.file, place_of(fact), shortened(heading_of(fact, report)))
    return (
        f"{fact.printed}{f' ({measure})' if measure else ''}: {', '.join(filter(None, what))}; "
        + ", ".join(filter(None, where))
    )


def _lines(statement: Statement, report: Report) -> tuple[str, ...]:
    answer, verdict = statement.answer, statement.verdict
    opening = f"{SIGNS[verdict]} {WORDS[verdict]}."
    if verdict == "not_found":
        return (plain(f"{opening} {answer.reason or ''}".strip()),)
    working = f" = {answer.working}" if len(answer.operands) > 1 else ""
    lines = [f"{opening} The report gives {answer.text}{working}."]
    return tuple(map(plain, [*lines, *(citation(fact, report) for fact in answer.operands)]))


def _place(statement: Statement, text: str) -> tuple[int, int] | None:
    """A sentence is shown on one line and without markup, so its offsets are not the draft's."""
    written = text[statement.start : statement.end]
    found = carried(statement.span, statement.text, written)
    return found and (statement.start + found[0], statement.start + found[1])


def carried(span: tuple[int, int], source: str, target: str) -> tuple[int, int] | None:
    """Where a stretch stands in a copy of its text that has other spacing or markup."""
    if source == target:
        return span
    characters = re.findall(rf"[^\s{MARKUP}]", source[slice(*span)])
    pattern = re.compile(rf"[\s{MARKUP}]*".join(map(re.escape, characters)))
    earlier = sum(match.start() < span[0] for match in pattern.finditer(source))
    spans = [match.span() for match in pattern.finditer(target)]
    return spans[earlier] if characters and earlier < len(spans) else None

"""What a spreadsheet shows of an answer or a verdict, whether it is XLSX or CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tieout.answering.answer import Answer
from tieout.checking.results import Check
from tieout.export.answer_records import Record, answer_record
from tieout.report.records import Report

NO_ANSWER, FAILED = "no answer", "error"


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the sheet of answers."""

    about: Mapping[str, str | float | None]
    """The columns before the answer, by their heads. A float is in the answer's unit."""
    record: Record
    """From `answer_record`, or only an `error`."""
    file: str = ""
    """Tells apart two reports that have one name."""

    @property
    def value(self) -> float | str:
        value: float | str | None = self.record.get("answer", FAILED)
        return NO_ANSWER if value is None else value

    @property
    def after(self) -> dict[str, str | None]:
        """The columns after the answer."""
        record = self.record
        unit = {"money": None, "per_share": "per share"}.get(
            record.get("unit") or "", record.get("unit")
        )
        return {
            "Unit": " ".join(filter(None, (record.get("currency"), unit))),
            "Formula": record.get("formula"),
            "Note": record.get("error") or record["reason"] or record["definition"],
        }


@dataclass(frozen=True, slots=True)
class Grid:
    """Entries laid out with a report on each line, and a question in each column."""

    heads: Sequence[str]
    lines: Sequence[tuple[Sequence[str | None], Sequence[int]]]
    """For each report: its descriptive cells, then the positions of its entries."""


def answer_entries(answers: Iterable[Answer], report: Report) -> Iterator[Entry]:
    for answer in answers:
        about = {"Report": report.name, "Question": answer.question.text}
        yield Entry(about, answer_record(answer, report))


def check_entries(check: Check, report: Report) -> Iterator[Entry]:
    for each in check.statements:
        about = {
            **({"Warning": check.warning} if check.warning else {}),
            "Speaker": each.speaker,
            "Statement": each.text,
            "Question": each.question,
            "Verdict": each.verdict.replace("_", " "),
            "Stated": float(each.stated),
        }
        yield Entry(about, answer_record(each.answer, report) | {"unit": each.unit})


def entry_table(entries: Iterable[Entry]) -> Iterator[Sequence[object]]:
    for at, entry in enumerate(entries):
        if at == 0:
            yield [*entry.about, "Answer", *entry.after]
        yield [*entry.about.values(), entry.value, *entry.after.values()]


def grid_table(grid: Grid, values: Sequence[float | str]) -> list[Sequence[object]]:
    """`values` has one item for each entry."""
    return [grid.heads, *([*about, *(values[at] for at in own)] for about, own in grid.lines)]

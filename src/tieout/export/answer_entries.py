"""What a spreadsheet shows of an answer or a verdict, whether it is XLSX or CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.answering.answer import Answer
from tieout.checking.results import Check
from tieout.export.answer_notes import assistant_note, quote_place
from tieout.export.answer_records import Record, answer_record
from tieout.report.records import Report

NO_ANSWER, FAILED, QUOTED = "no answer", "error", "quoted"

_UNIT_WORDS = {"money": None, "per_share": "per share"}


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the sheet of answers: a value, one of several values, or a quote."""

    about: Mapping[str, str | float | None]
    """The columns before the answer, by their heads. A float is in the answer's unit."""
    record: Record
    """From `answer_record`, of this version or an earlier one, or only an `error`."""
    file: str = ""
    """Tells apart two reports that have one name."""
    item: str | None = None
    """Which of several values it is, or where its quote stands."""
    quote: str | None = None

    @property
    def value(self) -> float | str:
        value: float | str | None = self.record.get("answer", FAILED)
        return QUOTED if self.quote else NO_ANSWER if value is None else value

    @property
    def unit(self) -> str | None:
        return "points" if self.record.get("in_points") else self.record.get("unit")

    @property
    def after(self) -> dict[str, str | None]:
        """The columns after the answer."""
        record = self.record
        unit = _UNIT_WORDS.get(self.unit or "", self.unit)
        notes = (
            self.quote or record.get("error") or record["reason"] or record["definition"],
            *record.get("splits", ()),
            assistant_note(record.get("assistant")),
        )
        return {
            "Unit": " ".join(filter(None, (record.get("currency"), unit))),
            "Formula": record.get("formula"),
            "Note": "; ".join(filter(None, notes)),
            "Read as": record.get("reading"),
        }

    def lines(self) -> list["Entry"]:
        """An entry for each of its values or quotes. A ranking's are numbered."""
        record = self.record
        if quotes := record.get("quotes"):
            return [replace(self, item=quote_place(each), quote=each["text"]) for each in quotes]
        is_ranking = record.get("answer") is not None
        return [
            replace(
                self,
                record=item | {"reading": item["reading"] or record["reading"]},
                item=f"{at}. " * is_ranking + (item["name"] or ""),
            )
            for at, item in enumerate(record.get("items", ()), 1)
        ] or [self]


def answer_entries(answers: Iterable[Answer], report: Report) -> Iterator[Entry]:
    for answer in answers:
        about = {"Report": report.name, "Question": answer.question.text}
        yield from Entry(about, answer_record(answer, report)).lines()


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
            yield [*entry.about, "Answer", *entry.after, "Item"]
        yield [*entry.about.values(), entry.value, *entry.after.values(), entry.item]

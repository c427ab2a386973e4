"""The files that are open on the page. They are held in memory, and known only by random ids."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeVar

import tieout
from tieout.answering.answer import Answer
from tieout.arguments.argument_map import ArgumentMap
from tieout.checking.results import Check
from tieout.errors import InputError
from tieout.program.language import Figure, Operand, Program, Row, Step
from tieout.readers import read_bytes
from tieout.readers.containers.members import members
from tieout.readers.files import is_pdf
from tieout.readers.report_or_call import read_report_or_call
from tieout.readers.transcript import read_transcript_bytes
from tieout.report.records import Fact, Report
from tieout.report.transcript import Transcript
from tieout.text.characters import plain

Kind = Literal["report", "call"]

MAX_OPEN_FILES = 40
MAX_ANSWERS = 2_000
_GONE = "That is no longer open. Reload the page."
_EDITED = "an operand was swapped by hand"


@dataclass(frozen=True, slots=True)
class Turn:
    """A question's answer as it was given, and as it stands after any swaps."""

    given: Answer
    current: Answer

    @property
    def is_edited(self) -> bool:
        return self.current.program != self.given.program


@dataclass(slots=True)
class OpenReport:
    document: "tieout.Document"
    pdf: bytes | None
    turns: list[Turn] = field(default_factory=list)

    @property
    def report(self) -> Report:
        return self.document.report

    def fact(self, fact_id: str) -> Fact:
        return _found(next((fact for fact in self.report.facts if fact.id == fact_id), None))

    def turn(self, number: int) -> Turn:
        return _found(self.turns[number] if 0 <= number < len(self.turns) else None)

    def ask(self, question: str, after: int | None) -> int:
        if len(self.turns) >= MAX_ANSWERS:
            raise InputError(f"That makes over {MAX_ANSWERS:,} answers. Export them and reopen.")
        earlier = None if after is None else self.turn(after).current
        answer = self.document.ask(question, after=earlier)
        self.turns.append(turn := Turn(answer, answer))
        return next(at for at, each in enumerate(self.turns) if each is turn)

    def swap(self, number: int, old_id: str, new_id: str) -> None:
        turn, old, new = self.turn(number), self.fact(old_id), self.fact(new_id)
        before = turn.current
        if before.program is None or old not in before.operands:
            raise InputError("That figure is not an operand of this answer. Reload the page.")
        program = _swapped(before.program, old, new)
        try:
            after = self.document.calculate(program)
        except InputError as error:
            cause = error.__cause__
            raise InputError(f"That swap has no result: {cause}. Pick another figure.") from error
        unit = before.unit if new.unit == old.unit else after.unit
        edited = replace(before, value=after.value, program=program, unit=unit, definition=_EDITED)
        self.turns[number] = Turn(
            turn.given, turn.given if program == turn.given.program else edited
        )

    def restore(self, number: int) -> None:
        given = self.turn(number).given
        self.turns[number] = Turn(given, given)


@dataclass(frozen=True, slots=True)
class Checked:
    check: Check
    report_id: str


@dataclass(slots=True)
class OpenCall:
    transcript: Transcript
    arguments: ArgumentMap
    checked: Checked | None = None


class Desk:
    def __init__(
        self,
        model: Path | None = None,
        glossary: Path | None = None,
        assistant: "tieout.Assistant | None" = None,
    ) -> None:
        self._model, self._glossary, self.assistant = model, glossary, assistant
        self.files: dict[str, OpenReport | OpenCall] = {}
        self._reading = threading.Lock()

    def open(self, data: bytes, name: str, kind: Kind | None = None) -> str:
        """`name` is only a label. Without a `kind`, the content decides."""
        name = plain(name.replace("\\", "/").rpartition("/")[2])[-200:] or "upload"
        with self._reading:
            if len(self.files) >= MAX_OPEN_FILES:
                raise InputError(f"{MAX_OPEN_FILES} files are open already. Close one first.")
            content = _read(data, name, kind)
            file_id = secrets.token_hex(8)
            if isinstance(content, Transcript):
                self.files[file_id] = OpenCall(content, tieout.mine(content))
            else:
                document = tieout.Document(
                    content, model=self._model, glossary=self._glossary, assistant=self.assistant
                )
                self.files[file_id] = OpenReport(document, _pdf(data, name))
        return file_id

    def close(self, file_id: str) -> None:
        self.files.pop(file_id, None)
        for file in list(self.files.values()):
            if isinstance(file, OpenCall) and file.checked and file.checked.report_id == file_id:
                file.checked = None

    def file(self, file_id: str) -> OpenReport | OpenCall:
        return _found(self.files.get(file_id))

    def report(self, file_id: str) -> OpenReport:
        file = self.file(file_id)
        return _found(file if isinstance(file, OpenReport) else None)

    def check(self, call_id: str, report_id: str) -> None:
        file = self.file(call_id)
        call = _found(file if isinstance(file, OpenCall) else None)
        check = tieout.check(call.transcript, self.report(report_id).document)
        call.checked = Checked(check, report_id)
        # The report may have been closed while the check ran.
        if report_id not in self.files:
            self.close(report_id)


def _read(data: bytes, name: str, kind: Kind | None) -> Report | Transcript:
    if kind:
        return (read_bytes if kind == "report" else read_transcript_bytes)(data, name)
    return read_report_or_call(data, name)


def _pdf(data: bytes, name: str) -> bytes | None:
    content = members(data, name)[0].data
    return content if is_pdf(content) else None


def _swapped(program: Program, old: Fact, new: Fact) -> Program:
    def swap(operand: Operand) -> Operand:
        if isinstance(operand, Figure) and operand.fact == old:
            return replace(operand, fact=new)
        if isinstance(operand, Row):
            return replace(operand, facts=tuple(new if f == old else f for f in operand.facts))
        return operand

    return Program(tuple(Step(s.operator, tuple(map(swap, s.operands))) for s in program.steps))


_Thing = TypeVar("_Thing")


def _found(thing: _Thing | None) -> _Thing:
    if thing is None:
        raise InputError(_GONE)
    return thing

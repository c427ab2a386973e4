"""What is open on the page. It is held in memory, and known only by random ids."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

import tieout
from tieout.api.loading import glossary_at
from tieout.arguments.argument_map import ArgumentMap
from tieout.checking.results import Check
from tieout.errors import InputError
from tieout.financials.history import combine
from tieout.financials.same_company import named_alike, telling_words
from tieout.report.transcript import Transcript
from tieout.text.characters import plain
from tieout.web.conversation import Conversation
from tieout.web.histories import History, Kind, ReportFile, found, is_prose, new_id, nth, read_as

MAX_OPEN_FILES = 40
MAX_CLOSED = 10


@dataclass(slots=True, eq=False)
class Company:
    history: History
    conversation: Conversation = field(default_factory=Conversation)
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Checked:
    check: Check
    history: History


@dataclass(slots=True, eq=False)
class Call:
    """A call or a draft."""

    transcript: Transcript
    arguments: ArgumentMap
    data: bytes = field(repr=False)
    checks: dict[str, Checked] = field(default_factory=dict)
    """By the company's id, the latest last."""
    running: list[str] = field(default_factory=list)
    """The companies that it is being checked against."""
    id: str = field(default_factory=new_id)


Entry = Company | Call


class Desk:
    def __init__(
        self,
        model: Path | None = None,
        glossary: Path | None = None,
        assistant: "tieout.Assistant | None" = None,
    ) -> None:
        self._model, self._glossary, self.assistant = model, glossary, assistant
        self.entries: dict[str, Entry] = {}
        self.closed: dict[str, Entry] = {}
        self._histories: WeakValueDictionary[str, History] = WeakValueDictionary()
        self._reading = threading.RLock()

    @property
    def companies(self) -> list[Company]:
        return [each for each in list(self.entries.values()) if isinstance(each, Company)]

    def entry(self, entry_id: str) -> Entry:
        return found(self.entries.get(entry_id))

    def company(self, entry_id: str) -> Company:
        return found(entry if isinstance(entry := self.entry(entry_id), Company) else None)

    def call(self, entry_id: str) -> Call:
        return found(entry if isinstance(entry := self.entry(entry_id), Call) else None)

    def history(self, history_id: str) -> History:
        return found(self._histories.get(history_id))

    def open(self, data: bytes, name: str, kind: Kind | None = None) -> str:
        """`name` is only a label. A file that is open already is not opened twice."""
        name = plain(name.replace("\\", "/").rpartition("/")[2])[-200:] or "upload"
        with self._reading:
            files = [(each, held) for each in list(self.entries.values()) for held in _data(each)]
            for entry, held in files:
                if held == data and kind in (None, "call" if isinstance(entry, Call) else "report"):
                    return entry.id
            if len(files) >= MAX_OPEN_FILES:
                raise InputError(f"{MAX_OPEN_FILES} files are open already. Close one first.")
            content = read_as(data, name, kind)
            if isinstance(content, Transcript):
                return self._add(Call(content, tieout.mine(content), data))
            return self._add(Company(self._history([ReportFile(content, data)])))

    def gather(self, ids: Sequence[str]) -> tuple[list[str], list[str]]:
        """Join new reports to those of their company. Returns their ids now, and any refusals."""
        homes, refusals = {each: each for each in ids}, []
        with self._reading:
            groups = [[each] for each in self.companies if each.id not in homes]
            for new in (each for each in self.companies if each.id in homes):
                if group := next((g for g in groups if _belong_together(g[0], new)), None):
                    group.append(new)
                else:
                    groups.append([new])
            for first, *others in (group for group in groups if len(group) > 1):
                try:
                    self.join(first.id, [each.id for each in others])
                    homes |= {each.id: first.id for each in others}
                except InputError as error:
                    refusals.append(f"The files were left apart. {error}")
        return list(homes.values()), refusals

    def join(self, company_id: str, other_ids: Sequence[str]) -> None:
        with self._reading:
            company = self.company(company_id)
            others = [self.company(each) for each in other_ids if each != company_id]
            files = [file for each in (company, *others) for file in each.history.files]
            company.history = self._history(files)
            for other in others:
                company.conversation.turns += other.conversation.turns
                self.entries.pop(other.id, None)

    def separate(self, company_id: str, number: int) -> str:
        """Take a file out of a history. Returns the id under which it stands alone."""
        with self._reading:
            company = self.company(company_id)
            file = nth(company.history.files, number)
            if not (rest := [each for each in company.history.files if each is not file]):
                return company_id
            company.history = self._history(rest)
            return self._add(Company(self._history([file])))

    def switch(self, entry_id: str) -> str:
        """Read a lone report as a call or a draft, or the other way round."""
        entry = self.entry(entry_id)
        if isinstance(entry, Call):
            switched = self.open(entry.data, entry.transcript.name, "report")
        else:
            file = entry.history.files[0]
            switched = self.open(file.data, file.report.name, "call")
        self.close(entry_id)
        return switched

    def close(self, entry_id: str) -> None:
        if entry := self.entries.pop(entry_id, None):
            self.closed = dict([*self.closed.items(), (entry_id, entry)][-MAX_CLOSED:])

    def reopen(self, entry_id: str) -> None:
        self._add(found(self.closed.pop(entry_id, None)))

    def check(self, call_id: str, company_id: str) -> None:
        call, history = self.call(call_id), self.company(company_id).history
        call.running.append(company_id)
        try:
            check = tieout.check(call.transcript, history.document)
            call.checks.pop(company_id, None)
            call.checks[company_id] = Checked(check, history)
        finally:
            call.running.remove(company_id)

    def suggestion(self, call: Call) -> Company | None:
        """The company that the text names most often, or else the only one."""
        companies = [each for each in self.companies if call.data not in _data(each)]
        text = f"{call.transcript.name} {call.transcript.text}"
        words = telling_words(text)

        def mentions(company: Company) -> int:
            report = company.history.report
            by_name = sum(map(words.count, telling_words(report.company or "")[:1]))
            ticker = len(report.ticker or "") > 1 and rf"\b{re.escape(report.ticker or '')}\b"
            return by_name + (len(re.findall(ticker, text)) if ticker else 0)

        best = max(companies, key=mentions, default=None)
        return best if best and (len(companies) == 1 or mentions(best)) else None

    def _add(self, entry: Entry) -> str:
        self.entries[entry.id] = entry
        return entry.id

    def _history(self, files: Sequence[ReportFile]) -> History:
        report = combine([file.report for file in files], glossary_at(self._glossary))
        document = tieout.Document(
            report, model=self._model, glossary=self._glossary, assistant=self.assistant
        )
        history = History(tuple(files), document)
        self._histories[history.id] = history
        return history


def _data(entry: Entry) -> list[bytes]:
    return [entry.data] if isinstance(entry, Call) else [f.data for f in entry.history.files]


def _belong_together(first: Company, second: Company) -> bool:
    """Prose may be a draft about the company, which would then agree with itself."""
    reports = first.history.report, second.history.report
    return bool(named_alike(*reports)) and all(r.form or not is_prose(r) for r in reports)

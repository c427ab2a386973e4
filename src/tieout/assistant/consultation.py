"""One question put to the assistant, within bounds on its requests, bytes and time."""

import json
import logging
import time
from collections.abc import Sequence
from typing import Any

from tieout.answering.answer import Answer
from tieout.assistant import report_tools
from tieout.assistant.audited_answer import audited_answer
from tieout.assistant.briefing import MOST_PROGRAMS, TASK, TOOLS, brief_fact, opening
from tieout.assistant.chat_client import ChatError, Message
from tieout.assistant.endpoint import Assistant
from tieout.errors import InputError, showable
from tieout.export.answer_records import Record
from tieout.program.execute import ProgramError
from tieout.program.fact_ids import FactIds
from tieout.report.records import Fact

_LARGEST_REQUEST = 96_000
_MOST_CALLS_AT_ONCE, _FACTS_A_PAGE, _MOST_LEADS = 6, 12, 18
_CALL_A_TOOL = "Words are not shown to the analyst. Call answer, decline or search_facts."

logger = logging.getLogger(__name__)


def consult(
    assistant: Assistant,
    document: report_tools.OpenDocument,
    declined: Answer,
    leads: Sequence[Fact],
) -> Answer:
    """The assistant's audited answer, or else the refusal as it was. `leads` are shown first."""
    try:
        return _Consultation(assistant, document, declined).outcome(leads[:_MOST_LEADS])
    except ChatError as error:
        logger.warning("The assistant %s, so the question stays declined.", showable(str(error)))
        return declined


class _Consultation:
    def __init__(
        self, assistant: Assistant, document: report_tools.OpenDocument, declined: Answer
    ) -> None:
        self.assistant, self.document, self.declined = assistant, document, declined
        self.shown: set[str] = set()

    def outcome(self, leads: Sequence[Fact]) -> Answer:
        report, deadline = self.document.report, time.monotonic() + self.assistant.seconds
        self.shown.update(fact.id for fact in leads)
        records = (report_tools.found_record(fact, report) for fact in leads)
        messages: list[Message] = [
            {"role": "system", "content": TASK},
            {"role": "user", "content": _text(opening(self.declined.question, report, records))},
        ]
        was_reminded = False
        for _ in range(self.assistant.requests):
            reply = self._reply(messages, deadline, must_call=was_reminded)
            calls = _calls(reply)
            said = {"role": "assistant", "content": reply.get("content") or ""}
            if not calls and was_reminded:
                raise ChatError("replied in words and called no tool")
            if not calls:
                messages += [said, {"role": "user", "content": _CALL_A_TOOL}]
                was_reminded = True
                continue
            messages.append(said | {"tool_calls": calls})
            for call in calls:
                result = self._result(**call["function"])
                if isinstance(result, Answer):
                    return result
                messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": _text(result)}
                )
        raise ChatError(f"gave no answer that passed the audit in {self.assistant.requests} tries")

    def _reply(self, messages: Sequence[Message], deadline: float, must_call: bool) -> Message:
        if len(json.dumps(messages)) > _LARGEST_REQUEST:
            raise ChatError(f"asked for over {_LARGEST_REQUEST:,} bytes")
        if (seconds := deadline - time.monotonic()) <= 0:
            raise ChatError("took too long")
        # Some endpoints refuse "required", so it is kept for a model that has strayed into words.
        choice = "required" if must_call else "auto"
        return self.assistant.client.reply(messages, seconds, tools=TOOLS, tool_choice=choice)

    def _result(self, name: str, arguments: str) -> Answer | Record:
        """A mistake is explained to the assistant, which may then mend it."""
        try:
            return self._run(name, json.loads(arguments or "{}"))
        except ProgramError as error:
            return {"error": f"Refused: {error}. Correct the program, or decline."}
        except InputError as error:
            return {"error": str(error)}
        except (ValueError, RecursionError):
            return {"error": "The arguments are not JSON."}

    def _run(self, name: str, arguments: Any) -> Answer | Record:
        match name, arguments:
            case "search_facts", {"words": str(words)}:
                return self._search(words, arguments.get("period"), arguments.get("offset"))
            case "calculate", {"program": str(program)}:
                result = report_tools.calculate(self.document, program)
                return {field: result[field] for field in ("answer", "text", "working")}
            case "answer", {"programs": str(program)}:
                return self._answer([program], arguments.get("is_multiple") is True)
            case "answer", {"programs": [_, *_] as texts} if all(isinstance(t, str) for t in texts):
                return self._answer(texts, arguments.get("is_multiple") is True)
            case "decline", _:
                return self.declined
        return {"error": "No tool has that name and those arguments."}

    def _search(self, words: str, period: object, offset: object) -> Record:
        period = period if isinstance(period, str) else None
        offset = offset if isinstance(offset, int) else 0
        found = report_tools.search_facts(self.document, words, period, _FACTS_A_PAGE, offset)
        for kind in ("facts", "near"):
            self.shown.update(record["id"] for record in found[kind])
            found[kind] = list(map(brief_fact, found[kind]))
        return found

    def _answer(self, texts: Sequence[str], is_multiple: bool) -> Answer:
        if len(texts) > MOST_PROGRAMS:
            raise ProgramError(f"an answer has at most {MOST_PROGRAMS} values")
        ids = FactIds(self.document.report.facts)
        return audited_answer(
            self.declined,
            list(dict.fromkeys(map(ids.parse, texts))),
            self.shown,
            self.document.financials,
            is_multiple=is_multiple,
            model=self.assistant.model,
        )


def _calls(reply: Message) -> list[Message]:
    """In the standard form. Some servers leave out the id, or give the arguments parsed."""
    given = reply.get("tool_calls")
    calls = []
    for at, call in enumerate(given[:_MOST_CALLS_AT_ONCE] if isinstance(given, list) else ()):
        match call:
            case {"function": {"name": str(name)} as function}:
                arguments = function.get("arguments") or {}
                text = arguments if isinstance(arguments, str) else json.dumps(arguments)
                standard = {"name": name, "arguments": text}
                calls.append(
                    {"id": f"call{at}", "type": "function"} | call | {"function": standard}
                )
    return calls


def _text(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))

"""Explanations of gold labels, from any endpoint that speaks OpenAI's chat completions."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tieout.assistant.chat_client import ChatClient, ChatError
from tieout.errors import InputError
from tieout.training.ppef.finarg1 import Example, read_explanations
from tieout.training.ppef.prompts import concluded_label, teacher_prompt

KEY_VARIABLE = "TIEOUT_TEACHER_KEY"
_ATTEMPTS = 5
_TIMEOUT_SECONDS = 120
_LONGEST_WAIT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Teacher:
    endpoint: str
    """The address that `/chat/completions` is added to."""
    model: str
    first_wait_seconds: float = 1.0

    def complete(self, prompt: str) -> str:
        client = ChatClient(self.endpoint, self.model, KEY_VARIABLE)
        for attempt in range(_ATTEMPTS):
            try:
                reply = client.reply([{"role": "user", "content": prompt}], _TIMEOUT_SECONDS)
                return " ".join((reply.get("content") or "").split())
            except ChatError as error:
                failure = error
            if not failure.may_pass or attempt == _ATTEMPTS - 1:
                break
            wait = self.first_wait_seconds * 2**attempt if failure.wait is None else failure.wait
            time.sleep(min(wait, _LONGEST_WAIT_SECONDS))
        raise InputError(
            f"The teacher {failure}. Check --endpoint, --model and {KEY_VARIABLE}, "
            "then run the same command to resume."
        )


def collect_explanations(
    examples: Sequence[Example], teacher: Teacher, output: Path, log: Callable[[str], None]
) -> int:
    """Adds to `output` the explanations that it lacks, and returns how many are still missing.

    One that does not close with the gold label is left out, and asked for again on the next run.
    """
    if examples[0].task != "units":
        raise InputError("Explanations are for units only. Give a file of units.")
    done = set(_resume(output))
    missing = 0
    for number, example in enumerate(examples):
        text, label = example.texts[0], example.label
        if text in done:
            continue
        explanation = teacher.complete(teacher_prompt(example))
        if concluded_label(explanation) != label:
            missing += 1
            log(f"sentence {number}: the explanation does not close with its label")
            continue
        row = {"index": number, "text": text, "label": label, "explanation": explanation}
        with output.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
        done.add(text)
        if len(done) % 100 == 0:
            log(f"{len(done)} explained")
    return missing


def _resume(output: Path) -> dict[str, str]:
    try:
        with output.open("a+b") as file:
            file.seek(0)
            last = file.read().rpartition(b"\n")[2]
            # An interrupted run may have left part of a row.
            if last.startswith(b'{"index"'):
                file.truncate(file.tell() - len(last))
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Choose another.") from error
    return read_explanations(output)

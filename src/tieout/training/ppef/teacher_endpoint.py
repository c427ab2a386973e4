"""Explanations of gold labels, from any endpoint that speaks OpenAI's chat completions."""

import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from tieout.errors import InputError
from tieout.training.ppef.finarg1 import Example, read_explanations
from tieout.training.ppef.prompts import concluded_label, teacher_prompt

KEY_VARIABLE = "TIEOUT_TEACHER_KEY"
_ATTEMPTS = 5
_TIMEOUT_SECONDS = 120
_LONGEST_WAIT_SECONDS = 60
_LARGEST_REPLY = 1 << 20
_PASSING = (408, 409, 429, 500, 502, 503, 504)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class Teacher:
    endpoint: str
    """The address that `/chat/completions` is added to."""
    model: str
    first_wait_seconds: float = 1.0

    def complete(self, prompt: str) -> str:
        request = self._request(prompt)
        for attempt in range(_ATTEMPTS):
            wait = self.first_wait_seconds * 2**attempt
            try:
                with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                    return _content(response.read(_LARGEST_REPLY))
            except urllib.error.HTTPError as error:
                # The body is never shown, because some servers quote the key in it.
                error.close()
                failure = f"answered with status {error.code}"
                if error.code not in _PASSING:
                    break
                asked = error.headers.get("Retry-After", "")
                wait = int(asked) if asked.isdecimal() else wait
            except (OSError, HTTPException):
                failure = "could not be reached"
            if attempt < _ATTEMPTS - 1:
                time.sleep(min(wait, _LONGEST_WAIT_SECONDS))
        raise InputError(
            f"The teacher {failure}. Check --endpoint, --model and {KEY_VARIABLE}, "
            "then run the same command to resume."
        )

    def _request(self, prompt: str) -> urllib.request.Request:
        try:
            address = urlsplit(self.endpoint)
        except ValueError:
            address = urlsplit("")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise InputError("The endpoint is not a web address. Give one like https://HOST/v1.")
        body = {"model": self.model, "messages": [{"role": "user", "content": prompt}]}
        url = address._replace(path=address.path.rstrip("/") + "/chat/completions").geturl()
        request = urllib.request.Request(
            url, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            if address.scheme == "http" and address.hostname not in _THIS_MACHINE:
                raise InputError(f"http would expose the key. Use https, or unset {KEY_VARIABLE}.")
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{KEY_VARIABLE} holds more than a key. Set it to the key alone.")
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        return request


def _content(reply: bytes) -> str:
    try:
        return " ".join((json.loads(reply)["choices"][0]["message"]["content"] or "").split())
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            "The teacher's reply is not a chat completion. Give an OpenAI-compatible endpoint."
        ) from error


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

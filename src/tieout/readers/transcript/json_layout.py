"""Transcripts saved as JSON: objects with a speaker and a speech, at any depth."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tieout.readers.transcript.placed_lines import Piece, sentences_of
from tieout.readers.transcript.script import Speech
from tieout.readers.transcript.speaker_labels import Label, parse_label
from tieout.report.transcript import Utterance

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_RUN_OR_ESCAPE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u....|\\u....|\\.")
_SPEAKER_KEYS = ("speaker", "name")
_SPEECH_KEYS = ("speech", "text", "content")
_TITLE_KEYS = ("title", "role")
_QA_KEY = re.compile(r"q_?(and_|&|n)?a|question", re.IGNORECASE)


def read_structured(text: str) -> list[Speech]:
    """Raises ValueError or RecursionError for text that is not JSON."""
    json.loads(text)
    # Each string is swapped for its number, so that its place in the file survives parsing.
    strings: list[re.Match[str]] = []

    def number(match: re.Match[str]) -> str:
        strings.append(match)
        return f'"{len(strings) - 1}"'

    return list(_speeches(json.loads(_STRING.sub(number, text)), strings, key="", in_qa=False))


def _speeches(node: Any, strings: list[re.Match[str]], key: str, in_qa: bool) -> Iterator[Speech]:
    def value(number: str) -> str:
        return _unescape(strings[int(number)][1]).strip()

    if isinstance(node, str) and key == "participants":
        yield Speech(parse_label(value(node)))
    elif isinstance(node, list):
        for item in node:
            yield from _speeches(item, strings, key, in_qa)
    elif isinstance(node, dict):
        fields = {value(name).lower(): item for name, item in node.items()}
        speaker, speech, title = (
            next((fields[k] for k in keys if isinstance(fields.get(k), str)), None)
            for keys in (_SPEAKER_KEYS, _SPEECH_KEYS, _TITLE_KEYS)
        )
        name = value(speaker) if speaker else ""
        label = Label(name, value(title) if title else None) if name else None
        if label or speech:
            yield Speech(label, _paragraphs(strings[int(speech)]) if speech else (), None, in_qa)
        for name, item in fields.items() if speech is None else ():
            yield from _speeches(item, strings, name, in_qa or bool(_QA_KEY.match(name)))


def _paragraphs(string: re.Match[str]) -> tuple[tuple[Utterance, ...], ...]:
    groups: list[list[Piece]] = [[]]
    for part in _RUN_OR_ESCAPE.finditer(string.string, *string.span(1)):
        if part[0] == "\\n":
            groups.append([])
        else:
            groups[-1].append(Piece(_unescape(part[0]), *part.span()))
    return tuple(filter(None, map(sentences_of, groups)))


def _unescape(literal: str) -> str:
    # JSON allows half of a surrogate pair, which no terminal or tokenizer accepts.
    return str(json.loads(f'"{literal}"')).encode(errors="replace").decode()

"""WebVTT and SRT captions as speeches. A sentence runs on over cues, without their times."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from tieout.readers.transcript.placed_lines import Line, Piece, sentences_of, split_lines
from tieout.readers.transcript.script import Speech
from tieout.readers.transcript.speaker_labels import Label, names_a_role, parse_label

_TIME = r"(?:\d+:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"{_TIME}[ \t]*-->[ \t]*{_TIME}")
_START = re.compile(rf"\ufeff?\s*+(?:WEBVTT\b|(?:\d+\s+)?{_TIMING.pattern})")
_LEAD = re.compile(r"(?:(?:>>|&gt;&gt;|- )\s*|<(?!v[ .])[^<>]*>)*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>\s][^<>]*)>")
_PART = re.compile(r"(</?[\w:.]+(?:\s[^<>]*)?>|\{\\[^{}]*\})|&#?\w+;|[^<&{]+|.")


def is_captions(text: str) -> bool:
    return _START.match(text) is not None


def read_captions(text: str) -> list[Speech]:
    lines = [line.tail(len(_match(_LEAD, line.text))) for line in _spoken_lines(text)]
    labels = [label if (label := parse_label(x.text)) and label.speech_at else None for x in lines]
    counts = Counter(label.key for label in labels if label)
    turns: list[tuple[Label | None, list[Piece]]] = [(None, [])]
    for line, label in zip(lines, labels, strict=True):
        speaker = None
        if voice := _VOICE.match(line.text):
            name = html.unescape(voice[1]).strip()
            speaker = parse_label(name) or (Label(name) if name else None)
        elif label and (" " in label.name or names_a_role(label.name) or counts[label.key] > 1):
            speaker, line = label, line.tail(label.speech_at or 0)
        last = turns[-1][0]
        if speaker and not (last and last.key == speaker.key):
            turns.append((speaker, []))
        pieces = turns[-1][1]
        if pieces and not pieces[-1].text.endswith(" "):
            pieces.append(Piece(" ", pieces[-1].end, line.start))
        pieces += _pieces(line)
    return [Speech(who, (said,)) for who, pieces in turns if (said := sentences_of(pieces))]


def _match(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""


def _spoken_lines(text: str) -> Iterator[Line]:
    """A cue's lines run from its times to a gap. Rolling captions repeat the line before."""
    in_cue, last = False, ""
    for line in split_lines(text):
        if _TIMING.match(line.text):
            in_cue = True
        elif in_cue := in_cue and not line.after_gap:
            words = "".join(piece.text for piece in _pieces(line))
            if words != last:
                yield line
            last = words


def _pieces(line: Line) -> list[Piece]:
    return [
        Piece(words, line.start + part.start(), line.start + part.end())
        for part in _PART.finditer(line.text)
        if not part[1] and (words := html.unescape(part[0]))
    ]

"""The sentences of a call or a note, in the order in which they are checked."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.readers.transcript import stock_phrases
from tieout.readers.transcript.placed_lines import Line, is_hard_wrapped, paragraphs_of, split_lines
from tieout.report.transcript import MARKUP, Transcript, Turn, Utterance

_LONGEST = 2000
_NEW_POINT = re.compile(r"[-*•▪#|]+ |\d{1,2}[.)] |[A-Z][\w &/-]{0,40}: ")
_NOT_PLAIN_TEXT = re.compile(r"\A\W{0,2}\s*[\[{]\s*[\[{\"]|\d --> \d")


def turns_of(text: Transcript) -> tuple[Turn, ...]:
    """A note is one turn, whatever in it looks like a speaker: a byline, "Q:" or "Revenue:"."""
    if is_call(text):
        return text.turns
    points: list[list[Line]] = []
    lines = split_lines(text.text)
    headings = {x.start for x in lines if x.text.startswith("#")} | {a for a, _ in text.headings}
    for at, line in enumerate(lines):
        is_new = not at or line.after_gap or _NEW_POINT.match(line.text.replace(MARKUP, ""))
        if is_new or lines[at - 1].start in headings:
            points.append([])
        points[-1].append(line)
    wrapped = is_hard_wrapped(lines)
    paragraphs = tuple(each for point in points for each in paragraphs_of(point, wrapped))
    return (Turn(None, None, "management", "prepared", paragraphs),) if paragraphs else ()


def is_call(text: Transcript) -> bool:
    if _NOT_PLAIN_TEXT.search(text.text):
        return True
    if not text.labelled:
        return any(turn.side == "operator" for turn in text.turns) and len(text.turns) > 2
    roles = (f"{turn.speaker or ''}, {turn.title or ''}" for turn in text.turns)
    officers = sum(bool(stock_phrases.MANAGEMENT_TITLE.search(role)) for role in roles)
    return any(turn.side == "operator" for turn in text.turns) or 2 * officers >= len(text.turns)


def sentences_in(turn: Turn) -> Iterator[Utterance]:
    """Speech with no full stops is cut, so that the work on each figure stays bounded."""
    for sentence in turn.sentences:
        text, start = sentence.text, 0
        while len(text) - start > _LONGEST:
            limit = start + _LONGEST
            cut = text.rfind(" ", start + _LONGEST // 2, limit) + 1 or limit
            yield replace(sentence, text=text[start:cut])
            start = cut
        yield replace(sentence, text=text[start:])

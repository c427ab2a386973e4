"""The ways in which transcripts name a speaker."""

import re
from dataclasses import dataclass

from tieout.readers.transcript import stock_phrases

_LONGEST_LABEL = 220
_CLOCK = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?"
_BEFORE_LABEL = re.compile(rf"(?:[*•]\s+|{_CLOCK}\s+)?")
_AFTER_LABEL = re.compile(rf"\s+(?:\[\d+\]|{_CLOCK})$")
_COLON = re.compile(r":(?:\s+|$)")
_ASKS_OR_ANSWERS = re.compile(r"<?([QA]) [-–—] (.+?)>?")
_BEFORE_TITLE = re.compile(r"\s*(?:--|—|\s[-–|]\s|,(?! [JS]r\b)|\()\s*")
_NAME_WORD = re.compile(r"[^\W\d_][\w'’.-]*,?|\d{1,2}")
_LONGEST_NAME = 6


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    title: str | None = None
    speech_at: int | None = None
    """Where the words start when the label ends in a colon. None for a label on its own line."""

    @property
    def key(self) -> str:
        """The same for "Ann Lee", "ANN LEE" and "Ann B. Lee"."""
        words = self.name.casefold().split()
        return self.name.casefold() if names_a_role(self.name) else f"{words[0]} {words[-1]}"


def parse_label(line: str) -> Label | None:
    """The speaker that a line would name, judging by its form alone."""
    head = line[:_LONGEST_LABEL]
    colon = _COLON.search(head)
    if colon and (label := _name_and_title(head[: colon.start()])):
        return Label(label.name, label.title, colon.end())
    return _name_and_title(line) if len(line) < _LONGEST_LABEL else None


def names_a_role(text: str) -> bool:
    patterns = (
        stock_phrases.ANALYST_TITLE,
        stock_phrases.MANAGEMENT_TITLE,
        stock_phrases.OTHER_TITLE,
    )
    return bool(stock_phrases.OPERATOR.fullmatch(text)) or any(p.search(text) for p in patterns)


def is_title(text: str) -> bool:
    """Whether text reads as a job title or a firm, as opposed to speech."""
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    lower = sum(word.islower() for word in words)
    ends_as_speech = text.endswith(("?", "!")) or (text.endswith(".") and lower > 0)
    return len(text) < _LONGEST_LABEL and lower <= len(words) / 4 and not ends_as_speech


def _name_and_title(text: str) -> Label | None:
    text = _AFTER_LABEL.sub("", _BEFORE_LABEL.sub("", text.strip(), count=1))
    marked = _ASKS_OR_ANSWERS.fullmatch(text)
    name, *rest = _BEFORE_TITLE.split(marked[2] if marked else text, maxsplit=1)
    title = " ".join(rest[0].split()) if rest else ""
    title = title.removesuffix(")") if "(" not in title else title
    if not _is_name(name) or not is_title(title):
        return None
    return Label(" ".join(name.split()), title or (marked[1] if marked else None))


def _is_name(text: str) -> bool:
    words = text.split()
    if not 0 < len(words) <= _LONGEST_NAME or not words[0][0].isupper():
        return False
    if text.endswith(".") and not text.endswith(("Jr.", "Sr.")):
        return False
    if not all(_NAME_WORD.fullmatch(word) for word in words):
        return False
    if any(word[0].islower() and not stock_phrases.NAME_PARTICLE.fullmatch(word) for word in words):
        return False
    return names_a_role(text) or not stock_phrases.NOT_IN_NAMES.search(text)

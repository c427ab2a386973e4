"""A list of questions as people type it: with comments, follow-ups, numbers and bullets."""

import logging
import re
from collections.abc import Iterable, Sequence

FOLLOW_UP_MARK = ">"

# "# of stores?" is a question, and "#2. Margin?" a numbered one.
_COMMENT = re.compile(r"#(?!\s*of\b|\d{1,3}[.):]?\s)", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣·●]\s*)(?:\[[ xX]\]\s*)?(?=\S)")
_ITEM = r"(?:\d{1,3}(?:\.\d{1,2})*[a-z]?|(?-i:[a-z]|[A-H](?!\. [A-Z]\.))|[ivx]{1,4})"
_NUMBERING = re.compile(
    rf"(?:(?:question\s*|no\.\s*|q\.?\s?(?=\d)|#)?{_ITEM}(?:\.?\)\s*|\.\s+|(?<=\d)\.(?=[a-z]{{2}}))"
    rf"|\({_ITEM}\)\s*|\[{_ITEM}\]\s*|(?:q|(?:question\s*|#)?\d{{1,3}}|question):\s+)(?=\S)",
    re.IGNORECASE,
)
_DOUBTFUL = re.compile(
    r"(?P<word>question\s*|q|#)?(?:\d{1,2}\.)*(?P<number>\d{1,3})(?P<mark>\s*[:–—-])?\s+"
    r"(?!(?:year|yr|quarter|month|week|day)s?\b)(?=\S)",
    re.IGNORECASE,
)
"""Numbering, or else the start of the question: "Q2: revenue?", "10 largest customers' share?"."""
_QUARTER = re.compile(r"q([1-4])\b\W*(.*)", re.IGNORECASE)
_QUARTERS = 4

logger = logging.getLogger(__name__)


def conversations(lines: Iterable[tuple[int, str]]) -> list[tuple[str, ...]]:
    """For each of the numbered lines that asks something, the questions that lead up to it."""
    entries = []
    for number, line in lines:
        if not _COMMENT.match(line):
            entries.append(_entry(line))
        elif line.endswith("?"):
            logger.warning("Line %d starts with #, so it is a comment and is not asked.", number)
    texts = [text for text, _ in entries]
    quarters = _asked_of_several_quarters(texts)
    is_counted = _is_counted([text for text, follows in entries if not follows])
    found: list[tuple[str, ...]] = []
    for text, follows in entries:
        question = text if text in quarters else _unnumbered(text, is_counted)
        question, follows_too = _entry(question)
        earlier = found[-1] if found and (follows or follows_too) else ()
        found.append((*earlier, question))
    return found


def bare(question: str) -> str:
    """Without anything that may be a list's number or bullet."""
    while (rest := _unnumbered(_entry(question)[0], is_counted=True)) != question:
        question = rest
    return question


def _entry(line: str) -> tuple[str, bool]:
    """A line's text, and whether it follows up the one above."""
    unbulleted = _without(_BULLET, line)
    text = unbulleted.removeprefix(FOLLOW_UP_MARK).strip()
    return _without(_BULLET, text), unbulleted.startswith(FOLLOW_UP_MARK)


def _unnumbered(text: str, is_counted: bool) -> str:
    rest = _without(_NUMBERING, text)
    return _without(_DOUBTFUL, text) if is_counted and rest == text else rest


def _without(opening: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := opening.match(text)) else text


def _asked_of_several_quarters(texts: Sequence[str]) -> set[str]:
    """Nobody numbers one question twice, so "Q1. Sales?" and "Q2. Sales?" name quarters."""
    by_question: dict[str, dict[str, str]] = {}
    for text in texts:
        if found := _QUARTER.match(text):
            by_question.setdefault(found[2].casefold(), {})[found[1]] = text
    return {text for own in by_question.values() if len(own) > 1 for text in own.values()}


def _is_counted(texts: Sequence[str]) -> bool:
    """Whether most questions open with numbers that count 1, 2 and on."""
    openings = [found for text in texts if (found := _DOUBTFUL.match(text))]
    numbers = {int(found["number"]) for found in openings}
    if not {1, 2} <= numbers or len(openings) <= len(texts) / 2:
        return False
    # "Q1 revenue?" and "Q2 margin?" are about quarters, unless the list goes on to Q5.
    may_be_quarters = any(found["word"] in ("q", "Q") and not found["mark"] for found in openings)
    return max(numbers) > _QUARTERS or not may_be_quarters

"""Leave out page numbers, running heads and footers."""

import re
from collections import Counter

from tieout.readers.pdf.phrases import PERIOD_WORDS, SCALE_WORDS, Line

EDGE_LINES = 4
LEAST_REPEATS = 3
LEAST_SHARE = 0.15
"""Of all pages. A title that a few tables share is not a running head."""

_PAGE_NUMBER = re.compile(
    r"(?i)(?:page )?[-– ]*(?:[a-z]{1,2} ?[-–] ?)?\d{1,3}(?: (?:of|/) \d+)?[-– ]*|[ivx]{1,4}"
)
_NAVIGATION = re.compile(r"(?i)(?:(?:back|return) to )?(?:table of contents|index)")
_NUMBER = re.compile(r"\b\d{1,3}\b")


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head stays where it first appears, since it names what follows."""
    keys = [_edge_keys(lines) for lines in pages]
    repeats = Counter(key for of_page in keys for key in of_page)
    least = max(LEAST_REPEATS, LEAST_SHARE * len(pages))
    running = {key for key, count in repeats.items() if count >= least}
    cleaned = []
    offset = _numbering_offset(pages)
    for at, lines in enumerate(pages):
        numbered = len(lines) > 1 and offset in _offsets(lines[-1]) and _stands_apart(*lines[-2:])
        body = _without_foot(lines[:-1] if numbered else lines, running)
        cleaned.append(_without_head(body, running, set().union(*keys[max(at - 2, 0) : at])))
    return cleaned


def _offsets(line: Line) -> set[int]:
    """How far a number at either end of a short line is from the page's place in the file."""
    words = line.text.split()
    ends = (words[0], words[-1]) if _may_run(line) else ()
    return {int(word) - line.page for word in ends if _NUMBER.fullmatch(word)}


def _numbering_offset(pages: list[list[Line]]) -> int | None:
    """Footers may name their chapter and so differ, but their numbers keep step with the pages."""
    offsets = Counter(offset for lines in pages if lines for offset in _offsets(lines[-1]))
    return next((offset for offset, n in offsets.most_common(1) if n >= LEAST_REPEATS), None)


def _key(line: Line) -> str:
    """The same for facing pages, which swap the page number from one end to the other."""
    return " ".join(sorted(_NUMBER.sub("", line.text).split()))


def _edge_keys(lines: list[Line]) -> set[str]:
    return {_key(line) for line in lines[:EDGE_LINES] + lines[-EDGE_LINES:] if _may_run(line)}


def _may_run(line: Line) -> bool:
    """Rows, column heads and statements of scale repeat too, and are needed each time."""
    return (
        len(line.phrases) <= 3
        and sum(phrase.figure for phrase in line.phrases) <= 1
        and all(_PAGE_NUMBER.fullmatch(p.text) for p in line.phrases if p.figure)
        and not SCALE_WORDS.search(line.text)
        and not ("ended" in line.text.lower() and PERIOD_WORDS.search(line.text))
    )


def _stands_apart(line: Line, neighbour: Line) -> bool:
    return max(line.top - neighbour.bottom, neighbour.top - line.bottom) > 0.4 * line.height


def _without_foot(lines: list[Line], running: set[str]) -> list[Line]:
    end = len(lines)
    while end > max(len(lines) - EDGE_LINES, 0):
        line = lines[end - 1]
        if _PAGE_NUMBER.fullmatch(line.text) and len(line.phrases) == 1:
            if end > 1 and not _stands_apart(line, lines[end - 2]):
                break
        elif not (_may_run(line) and _key(line) in running):
            break
        end -= 1
    return lines[:end]


def _without_head(lines: list[Line], running: set[str], seen: set[str]) -> list[Line]:
    kept: list[Line] = []
    for index, line in enumerate(lines[:EDGE_LINES]):
        if _NAVIGATION.fullmatch(line.text) or (index == 0 and _PAGE_NUMBER.fullmatch(line.text)):
            continue
        if not (_may_run(line) and _key(line) in running):
            return kept + lines[index:]
        if _key(line) not in seen:
            kept.append(line)
    return kept + lines[EDGE_LINES:]

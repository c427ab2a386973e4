"""The segment that a heading stands under, where the type gives both the same rank."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tieout.readers.blocks import Block, Text
from tieout.readers.outline.headings import names_a_statement, opens_a_chapter

_LONGEST_NAME = 60
_OPENING = 300
_NAMES_ITSELF = re.compile(r"(?!(?:by|operating|reportable|business) )\S.* (?:segment|division)")
_INTRODUCED = re.compile(
    r"\b(?:[Oo]ur|[Tt]he) ((?:[A-Z&][\w&-]*,? (?:and )?){1,5})(?:\w+ )?segment\b"
)


def segments_over(blocks: Sequence[Block]) -> dict[int, str]:
    """By the id of each heading that is repeated under several segments, the one that it is under.

    "Operating expenses" under "Consumer" and again under "Business" is not the company's.
    """
    runs: list[tuple[str, dict[str, Text]]] = []
    run: dict[str, Text] = {}
    for block, following in pairwise(blocks):
        if not (isinstance(block, Text) and block.heading) or len(block.text) > 2 * _LONGEST_NAME:
            continue
        if opens_a_chapter(block.text) or names_a_statement(block.text):
            run = {}
        elif segment := _segment_named(block.text, following):
            runs.append((segment, run := {}))
        elif not block.minor:
            run.setdefault(block.text, block)
    times = Counter(text for _, text in {(name, text) for name, run in runs for text in run})
    return {id(run[text]): name for name, run in runs for text in run if times[text] > 1}


def _segment_named(heading: str, following: Block) -> str | None:
    """The heading says so, or the paragraph under it opens with "Our Consumer segment"."""
    if len(heading) > _LONGEST_NAME:
        return None
    lower = heading.lower()
    opening = following.text[:_OPENING] if isinstance(following, Text) else ""
    said = _INTRODUCED.search(opening) if "segment" in opening else None
    if said and said[1].lower() in f"{lower} ":
        return f"{said[1]}segment"
    return heading if _NAMES_ITSELF.fullmatch(lower) else None

"""The words of an operand: its item, what narrows it, and what it leaves to its neighbour."""

import re
from collections.abc import Iterator

from tieout.answering.formulas import cues
from tieout.answering.formulas.tidying import around, content, entries_in
from tieout.answering.formulas.vocabulary import BASES
from tieout.text.glossary import Glossary
from tieout.text.numbers import find_numbers


def items_of(text: str, glossary: Glossary) -> list[str]:
    return [token for token, _ in entries_in(text, glossary)]


def qualifiers_of(text: str, glossary: Glossary) -> list[str]:
    items = items_of(text, glossary)
    return [w for w in content(text) if w not in items and not cues.OPERATOR.fullmatch(w)]


def completions(left: str, right: str, glossary: Glossary) -> list[tuple[float, str, str]]:
    """Either of two operands may leave words to the other: "current plus long-term debt"."""
    first, second = content(left), content(right)
    items = [items_of(side, glossary) or cues.UNNAMED_ITEM.findall(side) for side in (left, right)]
    if cues.ADD_OR_TAKE.search(left):
        return [(1, left, right)]
    if all(items):
        scope = "" if qualifiers_of(right, glossary) else " ".join(qualifiers_of(left, glossary))
        return (
            [(0.9, left, f"{scope} {right}"), (0.9, left, right)] if scope else [(1, left, right)]
        )
    found = []
    if len(first) > len(second) > 0:
        found.append((1.0, left, " ".join([*first[: -len(second)], right])))
    elif len(second) > len(first):
        found.append((1.0, " ".join([left, *second[len(first) :]]), right))
    if items[0]:
        found = [each for each in found if items[0][-1] in each[2] or items_of(each[2], glossary)]
        found.append((1.0, left, f"{right} {items[0][-1]}"))
    elif items[1]:
        found = [each for each in found if items_of(each[1], glossary)]
        item = items[1][-1]
        noun = item.rpartition("_")[2]
        if first and any(e.is_metric for _, e in entries_in(f"{first[-1]}_{noun}", glossary)):
            return [(1, left.replace(first[-1], f"{first[-1]}_{noun}"), right)]
        found += [(1.0, f"{left} {each}", right) for each in dict.fromkeys((item, noun))]
    return [*dict.fromkeys(found), (0.9 if found else 1, left, right)]


def sides(cue: re.Pattern[str], text: str) -> Iterator[tuple[str, str, str]]:
    return (split for split in around(cue, text) if content(split[0]) and content(split[2]))


def unmarked(tokens: list[str]) -> list[str]:
    """Without "adjusted" and "average", which belong to one operand only."""
    return [t for t in tokens if t.lower() not in BASES and not cues.MEAN.fullmatch(t)]


def number_in(text: str) -> float | None:
    """The value of an operand that is nothing but a number."""
    words = [word for word in content(text) if word not in ("percent", "x")]
    if words == ["zero"]:
        return 0
    if len(words) != 1 or not words[0][0].isdigit():
        return None
    numbers = find_numbers(text.replace(" %", "%").replace("$ ", "$"))
    return numbers[0].value if numbers else None

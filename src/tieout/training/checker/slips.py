"""Examples to learn from: figures as stated, and copies with the slips that people make."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from tieout.checking.evidence import evidence
from tieout.checking.shortlists import Candidates, Shortlist, Signs
from tieout.checking.stated_figures import StatedFigure
from tieout.training.checker.labelled_figures import Passage

_NEAR = 20
"""A line's quantities stand together."""
_ROUNDS = 3
"""Only every third figure slips at a time, so that most of its neighbours stay true."""


class Example(NamedTuple):
    own: Shortlist
    rows: list[Signs]
    meant: frozenset[int]
    is_slip: bool


def examples(index: Candidates, passage: Passage, copies: int, chance: Random) -> Iterator[Example]:
    lists = passage.lists
    for at, meant in enumerate(passage.meant):
        if meant is not None:
            yield Example(lists[at], evidence(index, lists, at), meant, False)
    held = [(at, meant) for at, meant in enumerate(passage.meant) if meant]
    for _ in range(copies):
        chance.shuffle(held)
        for first in range(_ROUNDS):
            altered = list(lists)
            for at, meant in held[first::_ROUNDS]:
                figure = _slipped(index, lists[at], meant, chance)
                altered[at] = index.shortlist(figure, lists[at].heard)
            for at, meant in held[first::_ROUNDS]:
                if not any(altered[at].equal[place] for place in meant):
                    yield Example(altered[at], evidence(index, altered, at), meant, True)


def _slipped(
    index: Candidates, own: Shortlist, meant: frozenset[int], chance: Random
) -> StatedFigure:
    figure, roll = own.figure, chance.random()
    number = figure.number
    size, step = abs(number.number), 0.1**number.decimals
    digits = f"{size:.{number.decimals}f}"
    if figure.sign and chance.random() < (0.15 if figure.query.trend != "level" else 0.03):
        return replace(figure, sign=-figure.sign)
    if roll < 0.1 and (number.scale or 0) >= 1e6:
        return replace(figure, number=replace(number, scale=1e6 if number.scale == 1e9 else 1e9))
    if roll < 0.2 and (rivals := _rivals(index, own, meant)):
        size = chance.choice(rivals) / (number.scale or 1)
    elif roll < 0.27 and (earlier := _earlier(index, meant)):
        size = earlier / (number.scale or 1)
    elif roll < 0.45 and len(places := [at for at, c in enumerate(digits) if c.isdigit()]) > 1:
        letters, at = list(digits), chance.randrange(len(places) - 1)
        one, two = places[at : at + 2]
        letters[one], letters[two] = letters[two], letters[one]
        size = float("".join(letters))
    elif roll < 0.55:
        move = 10.0 ** chance.randrange(
            -number.decimals, len(digits.partition(".")[0]) + (size < 10)
        )
        size += move if move >= size or chance.random() < 0.6 else -move
    else:
        move = step * chance.choice((1, 2, 3, 4, 5, 10))
        move = move if roll < 0.75 else max(move, size * chance.uniform(0.03, 0.9) ** 2)
        size += move if move >= size or chance.random() < 0.6 else -move
    return replace(figure, number=replace(number, number=max(round(size, number.decimals), step)))


def _earlier(index: Candidates, meant: frozenset[int]) -> float:
    """The same line's size in another period, as when the wrong column is read."""
    own = index[min(meant)]
    near = index.quantities[max(min(meant) - _NEAR, 0) : min(meant) + _NEAR]
    alike = (q for q in near if (q.source, q.kind) == (own.source, own.kind))
    return next((abs(q.worked.value) for q in alike if q.period != own.period), 0.0)


def _rivals(index: Candidates, own: Shortlist, meant: frozenset[int]) -> list[float]:
    """Other lines' values of about the same size, so that an equal number alone proves nothing."""
    stated, sources = abs(own.figure.number.value), {index.source_of[place] for place in meant}
    others = (index[at].worked.value for at in own.places if index.source_of[at] not in sources)
    return [abs(value) for value in others if stated / 3 < abs(value) < stated * 3]

"""How a report writes its amounts: currency, decimal mark and scale words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from tieout.readers.blocks import Block, Grid, Text
from tieout.text.number_words import CURRENCY_SIGNS, SCALE_WORDS, one_of
from tieout.text.numbers import shows_decimal_comma

_SAMPLE = 400
_AMOUNT = re.compile(rf"([$€£¥₹])\s?\d[\d,.]*( {one_of(SCALE_WORDS)})?")


@dataclass(frozen=True, slots=True)
class Notation:
    currency: str | None
    """The currency of amounts that carry no sign."""
    signs_tables: bool
    """Whether its tables of amounts carry a currency sign as a rule."""
    decimal_comma: bool
    prose_is_scaled: bool
    """Whether the prose leaves "million" to a note, as its tables do."""


def read_notation(blocks: Sequence[Block]) -> Notation:
    cells = [
        cell.text
        for cell in islice(
            (c for b in blocks if isinstance(b, Grid) for row in b.rows for c in row), 10 * _SAMPLE
        )
    ]
    prose = " ".join(block.text for block in blocks if isinstance(block, Text))
    amounts = [match.groups() for match in islice(_AMOUNT.finditer(prose), _SAMPLE)]
    in_cells = Counter(text[0] for text in cells if text[:1] in CURRENCY_SIGNS)
    signs = in_cells + Counter(sign for sign, _ in amounts)
    notation = Counter(
        shows_decimal_comma(text)
        for text in islice((t for t in cells if "," in t or "." in t), _SAMPLE)
    )
    return Notation(
        CURRENCY_SIGNS[signs.most_common(1)[0][0]] if signs else None,
        25 * in_cells.total() > len(cells),
        # A few cells such as "4,5" are references to notes.
        notation[True] > notation[False] and 10 * notation[True] >= notation.total(),
        3 * sum(word is not None for _, word in amounts) < len(amounts),
    )

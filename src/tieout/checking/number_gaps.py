"""A sentence as its numbers, and the words between them."""

import re
from collections.abc import Sequence

from tieout.checking import idioms
from tieout.text.numbers import Number, find_numbers
from tieout.text.period_parser import find_periods

_TIME = idioms.pattern(r"""(?:\b(?:in|for|during|over|at|as of|through|throughout|versus|vs\.?|from
    |on|than|of|since|(?:as |when )?compared (?:to|with)|relative to|against|end(?:ed|ing)?|finished
    |closed|exited|the|our|this|an?|same|comparable|corresponding|respective|both|full) )*
    §(?:(?:,|,? and) (?:the )?§)*(?:['’]s)?(?: (?:periods?|basis|levels?)\b)?""")
_IDLE = idioms.pattern(r""",? ?\b(?:on an? (?:[\w-]+ ){1,3}basis|as reported
    |(?:in|at) constant[- ]\w+|organically|in u\.?s\.? dollars
    |(?:for|in|during) the (?:period|recent quarter)|globally|in reported currency)\b,?""")
_HESITATION = idioms.pattern(r",? ?\b(?:uh|um|you know(?=,))\b,?")
_LENGTH = re.compile(r"[ -](?:months?|weeks?|years?|quarters?|hours?|minutes?)\b")
_NAME = re.compile(r"[\w,] [A-Z][\w'’]+ $")
_REACH = 300


def stated_numbers(text: str) -> list[Number]:
    """Not the digits of a product's name, nor a length of time."""
    return [
        number
        for number in find_numbers(text, spelled=True)
        if number.unit
        or (number.scale or 1) > 1
        or not (
            number.scale
            or _LENGTH.match(text, number.span[1])
            or _NAME.search(text, max(number.span[0] - 30, 0), number.span[0])
        )
    ]


def gaps_around(text: str, numbers: Sequence[Number]) -> list[str]:
    """The words before, between and after the numbers, less those about time or basis."""
    masked = list(text)
    for mention in find_periods(text):
        masked[slice(*mention.span)] = "§" * (mention.span[1] - mention.span[0])
    edges = [0, *(edge for number in numbers for edge in number.span), len(text)]
    gaps = ("".join(masked[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True))
    short = (g if len(g) < 2 * _REACH else f"{g[:_REACH]} ; {g[-_REACH:]}" for g in gaps)
    fluent = (_HESITATION.sub(" ", re.sub("§+", "§", gap)) for gap in short)
    plain = (_IDLE.sub(" ", _TIME.sub(" ", gap)) for gap in fluent)
    return [re.sub(r" +(?=[ ,])|\*+", "", gap) for gap in plain]


def without_hedge(lead: str) -> tuple[str, str]:
    plain = idioms.EMPHASIS.sub("", lead)
    for hedge, cue in idioms.HEDGES.items():
        if found := cue.search(plain):
            return hedge, idioms.EMPHASIS.sub("", plain[: found.start()])
    return "", idioms.PRAISE.sub("", plain)

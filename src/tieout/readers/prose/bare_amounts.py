"""Amounts in prose that leave their scale to the tables: "totaled $340,480", meaning thousands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.readers.tables.scale_votes import CLEAR_MATCH, Witnesses, winner
from tieout.readers.tables.unstated_scales import SAME_FIGURES, ReadTable
from tieout.report.records import Fact
from tieout.text.numbers import digits_of, scaled

_BARE = re.compile(r"\D*\d{1,3}(?:,\d{3})+(?:\.\d)?\)?")
_TELLING_DIGITS = 4
"""A limit, a fee or an award is a round sum of whole dollars."""
_FOR_EACH = re.compile(r"\b(?:average|median|price|per|each|salary|annual compensation)\b", re.I)
_TABLE_ABOVE = "the table above it"
_UNSETTLED = "nothing shows whether it is in the scale of the table above it"


@dataclass(slots=True)
class ReadSentence:
    text: str
    facts: list[Fact]
    under: ReadTable | None
    """The table that it stands close under, and may be a note to."""


def settle_bare_amounts(sentences: Sequence[ReadSentence], tables: Sequence[ReadTable]) -> None:
    """A table that prints one of a sentence's amounts gives the scale of them all.

    Where that shows a habit, the notes under a table are in its scale. Otherwise they are in doubt.
    """
    unsure = [(each, bare) for each in sentences if (bare := _bare_amounts(each))]
    cells = (fact for table in tables for fact in table.found.facts) if unsure else ()
    known = [fact for fact in cells if fact.unit == "money" and fact.value and not fact.doubt]
    witnesses, largest = Witnesses(known), max((abs(fact.value) for fact in known), default=0.0)
    proven = [winner(witnesses.votes(bare), CLEAR_MATCH) for _, bare in unsure]
    for (sentence, bare), scale in zip(unsure, proven, strict=True):
        above = sentence.under.scale if sentence.under else 1.0
        if not 1 < (scale or above) <= 2 * largest / max(abs(fact.value) for fact in bare):
            continue
        if scale:
            settled = {id(fact): _rescaled(fact, scale, SAME_FIGURES) for fact in bare}
        elif above in proven and 1 not in proven:
            settled = {id(fact): _rescaled(fact, above, _TABLE_ABOVE) for fact in bare}
        else:
            settled = {id(fact): replace(fact, doubt=_UNSETTLED) for fact in bare}
        sentence.facts = [settled.get(id(fact), fact) for fact in sentence.facts]


def _bare_amounts(sentence: ReadSentence) -> list[Fact]:
    bare = [
        fact
        for fact in sentence.facts
        if fact.scale == 1 and fact.unit == "money" and not fact.concept
        if _BARE.fullmatch(fact.printed) and not fact.printed.endswith(",000")
    ]
    is_telling = any(len(digits_of(f.printed).rstrip("0")) >= _TELLING_DIGITS for f in bare)
    return bare if is_telling and not _FOR_EACH.search(sentence.text) else []


def _rescaled(fact: Fact, scale: float, source: str) -> Fact:
    return replace(fact, value=scaled(fact.value, scale), scale=scale, scale_source=source)

"""Counts and amounts per share whose scale only the prose gives: "7.25p", "640 million users"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tieout.readers.tables.scale_votes import share_a_word
from tieout.report.records import Fact
from tieout.text.numbers import digits_of, scaled

_TELLING_DIGITS = 3

Worded = dict[tuple[str | None, float], list[Fact]]


def worded_figures(prose: Iterable[Fact]) -> Worded:
    """By unit and printed number."""
    found: Worded = defaultdict(list)
    for fact in prose:
        is_scaled = fact.scale > 1 if fact.unit == "count" else fact.scale < 1
        is_telling = fact.unit in ("count", "per_share") and is_scaled
        if is_telling and len(digits_of(fact.printed).lstrip("0")) >= _TELLING_DIGITS:
            found[fact.unit, abs(fact.number)].append(fact)
    return found


def with_worded_scales(facts: Sequence[Fact], worded: Worded) -> list[Fact]:
    """One table's facts. A row takes the scale with which a sentence prints one of its figures."""
    bare = [f for f in facts if f.scale == 1 and not f.concept and f.printed[0] in "(-0123456789"]
    rows: dict[tuple[int | None, str | None], Fact] = {
        (fact.location.row, fact.unit): witness
        for fact in bare
        if fact.unit in ("count", "per_share")
        for witness in worded.get((fact.unit, abs(fact.number)), ())
        if fact.unit == "per_share" or share_a_word(fact, witness)
    }
    rescaled = {
        id(fact): replace(
            fact,
            value=scaled(fact.value, witness.scale),
            scale=witness.scale,
            scale_source=f"{witness.printed} in the text",
        )
        for fact in bare
        if (witness := rows.get((fact.location.row, fact.unit)))
    }
    return [rescaled.get(id(fact), fact) for fact in facts]

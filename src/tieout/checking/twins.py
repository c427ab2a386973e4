"""Where a report prints the stated number under the subject's own words.

That is never agreement in itself. It says where to ask again, and it is a reason not to accuse.
"""

from dataclasses import replace

from tieout.checking import cues
from tieout.checking.comparing import direction_of
from tieout.checking.landmarks import Landmarks
from tieout.checking.readings import Reading, is_company_level
from tieout.checking.spoken import Spoken
from tieout.checking.support import Support
from tieout.report.period import Period
from tieout.report.records import PATH_SEPARATOR, Fact

_GROWTH = cues.pattern(r"\b(?:growth|change|comparable|organic)\b")
_LONGEST_TITLE = 60


def in_another_table(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> Reading | None:
    """A report may give one line in two tables, as with buybacks paid and buybacks booked."""
    if spoken.said.move or spoken.said.whole or not landmarks.entries(reading.measure):
        return None
    for fact in _like_named(spoken, reading, landmarks):
        leaf, table = fact.label.rpartition(PATH_SEPARATOR)[2], fact.location.table
        title = "" if table is None else landmarks.report.tables[table].title
        if 0 < len(title) <= _LONGEST_TITLE and landmarks.is_same_name(reading.measure, leaf):
            return replace(reading, measure=leaf, source=title.lower())
    return None


def is_printed_alike(
    spoken: Spoken, reading: Reading, landmarks: Landmarks, support: Support
) -> bool:
    """An equal figure for a part that nobody named counts only where chance is unlikely."""
    twins, is_precise = _like_named(spoken, reading, landmarks), spoken.said.allowed.is_precise
    if not is_precise:
        # Some figure in a report's many sentences about sales will always have moved by 5%.
        twins = [
            f
            for f in twins
            if f.location.table is not None or landmarks.is_named(reading.measure, f)
        ]
    named = {reading.part, *landmarks.parts_in(spoken.measure)}
    if support is Support.LINE:
        own = (fact for fact in twins if set(landmarks.parts_of(fact)) <= named)
        return any(is_precise or _is_on_another_basis(fact, landmarks) for fact in own)
    if is_precise and not reading.part and not is_company_level(spoken, landmarks):
        return bool(twins)
    named |= {spoken.topic.part, *landmarks.parts_in(spoken.sentence)}
    return any(set(landmarks.parts_of(fact)) <= named for fact in twins)


def _like_named(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> list[Fact]:
    """Facts of the stated size, kind and period that have all the subject's words about them."""
    said = spoken.said
    period = reading.base if said.is_earlier else reading.period
    return [
        fact
        for fact in landmarks.twins(said.allowed)
        if (fact.unit == "fraction") == (said.unit == "fraction")
        if _is_then(fact.period, period, is_named=spoken.timing.period is not None)
        if not said.move or fact.is_change or _GROWTH.search(landmarks.words_around(fact))
        if not said.move or direction_of(fact, landmarks.report) * said.sign >= 0
        if landmarks.cover(f"{reading.part} {reading.measure}", [fact]) == 1
    ]


def _is_then(own: Period | None, period: Period | None, *, is_named: bool) -> bool:
    if own is None or period is None:
        return True
    is_as_long = not (is_named and own.months and period.months) or own.months == period.months
    return own.ends_with(period) and is_as_long


def _is_on_another_basis(fact: Fact, landmarks: Landmarks) -> bool:
    words = landmarks.words_around(fact)
    return any(cue.search(words) for cue in (cues.ADJUSTED, cues.RATES_ONLY, cues.OTHER_BASIS))

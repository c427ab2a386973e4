"""Where a report prints the stated number under the subject's own words.

That is never agreement in itself. It says where to ask again, and it is a reason not to accuse.
"""

from dataclasses import replace

from tieout.checking import idioms
from tieout.checking.figure_comparison import direction_of, is_then
from tieout.checking.figure_questions import Reading, is_company_level
from tieout.checking.match_signs import Support
from tieout.checking.report_names import Landmarks
from tieout.checking.spoken_figure import Spoken
from tieout.report.records import Fact, last_step

_GROWTH = idioms.pattern(r"\b(?:growth|change|comps?|same.store|comparable|organic)\b")
_FLOW = idioms.pattern(r"""^(?!.*(?:deferred|unearned|retained|accrued|prepaid|payable|receivable))
    .*\b(?:sales|revenues?|comps?|income|earnings|eps|profit|margins?|expenses?|tax rate|cash flow
    |expenditures)\b""")
_LONGEST_TITLE = 60


def in_another_table(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> Reading | None:
    """A report may give one line in two tables, as with buybacks paid and buybacks booked."""
    if spoken.said.move or spoken.said.whole or not landmarks.entries(reading.measure):
        return None
    for fact in _like_named(spoken, reading, landmarks):
        leaf, table = last_step(fact.label), fact.location.table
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
    named = {reading.part, *landmarks.parts.named_in(spoken.measure)}
    if support is Support.LINE:
        own = (fact for fact in twins if set(landmarks.parts.of(fact)) <= named)
        return any(is_precise or _is_on_another_basis(fact, landmarks) for fact in own)
    if is_precise and not reading.part and not is_company_level(spoken, landmarks):
        return bool(twins)
    named |= {spoken.topic.part, *landmarks.parts.named_in(spoken.sentence)}
    return any(set(landmarks.parts.of(fact)) <= named for fact in twins)


def why_out_of_reach(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> str | None:
    """As with a fourth quarter's sales and an annual report. Its balances are another matter."""
    period = reading.period
    if not (period and _FLOW.search(reading.measure) and landmarks.lacks(period)):
        return None
    reason = f"The report has no statements for {landmarks.report.calendar.name(period)}."
    return None if _like_named(spoken, reading, landmarks) else reason


def is_a_change(fact: Fact, landmarks: Landmarks) -> bool:
    return fact.is_change or any(map(_GROWTH.search, landmarks.texts_around(fact)))


def _like_named(spoken: Spoken, reading: Reading, landmarks: Landmarks) -> list[Fact]:
    """Facts of the stated size, kind and period that have all the subject's words about them."""
    said = spoken.said
    period = reading.base if said.is_earlier else reading.period
    return [
        fact
        for fact in landmarks.twins(said.allowed)
        if (fact.unit == "fraction") == (said.unit == "fraction")
        if is_then(fact.period, period, is_named=spoken.timing.period is not None)
        if not said.move or is_a_change(fact, landmarks)
        if not said.move or direction_of(fact, landmarks.report) * said.sign >= 0
        if landmarks.cover(f"{reading.part} {reading.measure}", [fact]) == 1
    ]


def _is_on_another_basis(fact: Fact, landmarks: Landmarks) -> bool:
    words = " ".join(landmarks.texts_around(fact))
    return any(
        cue.search(words) for cue in (idioms.ADJUSTED, idioms.RATES_ONLY, idioms.OTHER_BASIS)
    )

"""Why a report does not answer a question, and what the asker can do about it."""

from collections.abc import Iterable, Sequence

from tieout.answering.matching.candidates import Pick
from tieout.answering.matching.line_index import NEAR
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import Filler
from tieout.answering.planning.proposals import Attempt
from tieout.answering.planning.timings import Periods
from tieout.answering.question import Doubt
from tieout.financials import MixedBases
from tieout.questions.tokens import entries, tokenize
from tieout.report.records import Fact

UNREAD = Doubt("No figure, list or comparison answers this. Name a line or a metric, and a period.")
FOREIGN = "The question has words that are not English. Ask it in English."
UNEXPLAINED = "No sentence of the report gives a cause for that. Name it as the report does."
FLAWS = {
    "period_left_out": 'It is not clear what "not" leaves out. Name the period that is wanted.',
    "period_to_itself": "The question compares a period with itself. Name two periods.",
}
"""By the note that a reading carries."""
_LIKELY = 0.4
_MOST_NEAREST = 4
_MOST_PERIODS = 12


def doubt_of(attempt: Attempt) -> Doubt:
    """About what stopped the likeliest reading: a period, a line, or a choice between lines."""
    filler = attempt.filler
    if attempt.proposals and attempt.proposals[0].score >= _LIKELY:
        return _unsure(attempt)
    filled = {
        slot.words
        for (slot, _), found in filler.filled.items()
        if found and found[0].score >= _LIKELY
    }
    empty = [
        (slot, periods)
        for slot, periods in filler.filled
        if slot.words not in filled and not slot.is_change and not _is_optional(slot, filler)
    ]
    for slot, periods in empty[:4]:
        picks = filler.ranked[slot]
        if picks and picks[0].score >= _LIKELY and not filler.values(picks[0], periods):
            return _lacks_period(picks[0], periods, filler)
    # A metric is rarely printed, so it is the missing ingredient that tells.
    plain = [slot for slot, _ in empty if not _is_computed(slot, filler)]
    if lacking := plain or [slot for slot, _ in empty]:
        return _lacks_line(lacking[0], filler.ranked[lacking[0]])
    return _unsure(attempt) if attempt.proposals else UNREAD


def _is_computed(slot: Slot, filler: Filler) -> bool:
    named = entries(tokenize(slot.words, filler.index.glossary))
    return any(entry.is_metric for entry in named)


def _is_optional(slot: Slot, filler: Filler) -> bool:
    glossary = filler.index.glossary
    keys = [entry.key for entry in entries(tokenize(slot.words, glossary))]
    formulas = (formula for entry in glossary.entries.values() for formula in entry.formulas)
    return not slot.is_whole and bool(keys) and any(f"optional({keys[-1]})" in f for f in formulas)


def _unsure(attempt: Attempt) -> Doubt:
    lines = [each.lines[0] for each in attempt.proposals[:3] if each.lines]
    is_told_by_leaf = len({line.leaf for line in lines[:2]}) > 1
    names = list(dict.fromkeys(f'"{x.leaf if is_told_by_leaf else x.name}"' for x in lines))
    facts = tuple(dict.fromkeys(f for each in attempt.proposals[:2] for f in each.program.facts))
    if len(names) > 1:
        reason = (
            f"It is not clear whether {' or '.join(names[:2])} is meant. Use the report's words."
        )
    else:
        reason = (
            "It is not certain that the nearest calculation is what was asked. Ask for its parts."
        )
    return Doubt(reason, facts[:_MOST_NEAREST])


def _lacks_period(pick: Pick, periods: Periods, filler: Filler) -> Doubt:
    line, name = pick.line, filler.index.report.calendar.name
    lacking = [period for period in periods if period and not filler.values(pick, (period,))]
    try:
        for period in lacking:
            filler.index.financials.checked_amount(line, period)
    except MixedBases as error:
        return Doubt(str(error), tuple(line.facts[:_MOST_NEAREST]))
    alike = (each.line for each in filler.ranked[pick.slot] if each.score >= 0.8 * pick.score)
    printed = {fact.period for each in alike for fact in each.facts if fact.period}
    latest = sorted(printed, key=lambda each: (each.end, -each.days), reverse=True)
    given = list(dict.fromkeys(map(name, latest)))
    shown = ", ".join(given[:_MOST_PERIODS]) + " and earlier periods" * (len(given) > _MOST_PERIODS)
    wanted = " or ".join(map(name, lacking[:2])) or "that period"
    reason = f'The report gives "{line.name}" for {shown or "no period"}, but not for {wanted}.'
    return Doubt(reason.replace("for at ", "at "), tuple(line.facts[:_MOST_NEAREST]))


def _lacks_line(slot: Slot, picks: Sequence[Pick]) -> Doubt:
    if not picks:
        return Doubt(f'The report has no figure for "{slot.words}".')
    closeness, nearest = picks[0].closeness(), _nearest(picks)
    missing = " ".join(word for word, near in closeness.items() if near < NEAR).removesuffix("'s")
    found = " ".join(word for word, near in closeness.items() if near >= NEAR)
    if missing and found:
        return Doubt(f'No line of the report gives "{found}" for "{missing}".', nearest)
    if missing:
        return Doubt(f'No line of the report is called "{missing}".', nearest)
    reason = f'No line of the report is clearly "{found}". The nearest is "{picks[0].line.name}".'
    return Doubt(reason, nearest)


def _nearest(picks: Iterable[Pick]) -> tuple[Fact, ...]:
    """The latest fact of each line, once for each value."""
    facts: dict[float, Fact] = {}
    for line in (pick.line for pick in picks if not pick.line.parts):
        latest = max(line.facts, key=lambda fact: fact.period.end.toordinal() if fact.period else 0)
        facts.setdefault(latest.value, latest)
    return tuple(facts.values())[:_MOST_NEAREST]

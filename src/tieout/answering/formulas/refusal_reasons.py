"""Why a report does not answer a question, in plain words."""

from collections.abc import Iterable, Sequence

from tieout.answering.formulas.catalog import NEAR
from tieout.answering.formulas.filling import Filler
from tieout.answering.formulas.plans import Periods, Slot
from tieout.answering.formulas.slot_picks import Pick
from tieout.answering.question import Doubt
from tieout.report.records import Fact

_LIKELY = 0.5
_MOST_NEAREST = 4


def doubt_of(filler: Filler) -> Doubt:
    """About the first slot that could not be filled. A missing period is the likelier cause."""
    filled = {
        slot for (slot, _), found in filler.filled.items() if found and found[0].score >= _LIKELY
    }
    empty = [(slot, periods) for slot, periods in filler.filled if slot not in filled]
    named = {slot.words for slot in filled}
    for slot, periods in empty[:3]:
        picks = filler.ranked[slot]
        if picks and picks[0].score >= _LIKELY and not slot.is_change:
            return _lacks_period(picks[0], periods, filler)
    for slot, _ in empty:
        if slot.words.strip() and slot.words not in named:
            return _lacks_line(slot, filler.ranked[slot])
    if not filled:
        return Doubt("The question names no figure or period that the report could give.")
    chosen = _nearest(found[0].picks[0] for found in filler.filled.values() if found)
    return Doubt("More than one figure or calculation could be meant. Name the line.", chosen)


def _lacks_period(pick: Pick, periods: Periods, filler: Filler) -> Doubt:
    line, name = pick.line, filler.catalog.report.calendar.name
    lacking = [p for p in periods if p and not filler.values(line, (p,), pick.candidates)]
    given = dict.fromkeys(name(fact.period) for fact in line.facts if fact.period)
    wanted = " or ".join(map(name, lacking[:2])) or "that period"
    reason = f"The report gives {_quoted([line.name])} for {', '.join(given) or 'no period'}"
    reason = f"{reason}, but not for {wanted}.".replace("for at ", "at ")
    return Doubt(reason, tuple(line.facts[:_MOST_NEAREST]))


def _lacks_line(slot: Slot, picks: Sequence[Pick]) -> Doubt:
    if not picks:
        return Doubt(f"The report has no figure for {_quoted([slot.words])}.")
    closeness, nearest = picks[0].closeness(), _nearest(picks)
    absent = [need.text for need in picks[0].candidates.needs if need.closeness.max() < NEAR]
    missing = [word for word in closeness if closeness[word] < NEAR]
    found = [word for word in closeness if word not in missing]
    if absent or (missing and not found):
        return Doubt(f"The report has no figure for {_quoted(absent or missing)}.", nearest)
    if missing:
        return Doubt(
            f"The report has no figure for {_quoted(found)} with {_quoted(missing)}.", nearest
        )
    return Doubt(f"No line of the report is clearly {_quoted(found)}.", nearest)


def _quoted(words: Iterable[str]) -> str:
    return '"' + " ".join(words).replace("_", " ").strip() + '"'


def _nearest(picks: Iterable[Pick]) -> tuple[Fact, ...]:
    """The latest fact of each line, once for each value."""
    facts: dict[float, Fact] = {}
    for line in (pick.line for pick in picks if not pick.line.parts):
        latest = max(line.facts, key=lambda fact: fact.period.end.toordinal() if fact.period else 0)
        facts.setdefault(latest.value, latest)
    return tuple(facts.values())[:_MOST_NEAREST]

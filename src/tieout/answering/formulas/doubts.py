"""Why a report does not answer a question, in plain words."""

from tieout.answering.formulas.filling import Filler, Pick
from tieout.answering.formulas.index import NEAR
from tieout.answering.formulas.lines import Line
from tieout.answering.question import Doubt
from tieout.report.records import Fact, Report

_LIKELY = 0.5
_MOST_NEAREST = 4


def doubt_of(filler: Filler) -> Doubt:
    """About the first slot that could not be filled."""
    report = filler.index.report
    for slot, picks in filler.ranked.items():
        tried = [(periods, found) for (own, periods), found in filler.filled.items() if own == slot]
        if any(found and found[0].score >= _LIKELY for _, found in tried):
            continue
        if not picks:
            return Doubt(f"The report has no figure for {_quoted(slot.words)}.")
        if picks[0].score >= _LIKELY:
            lacking = [
                p
                for p in tried[0][0]
                if p and not filler.values(picks[0].line, (p,), picks[0].candidates)
            ]
            wanted = " or ".join(report.calendar.name(period) for period in lacking[:2])
            line = picks[0].line
            reason = f"The report gives {_quoted(line.name)} for {_periods(line, report)}, not for {wanted or 'that period'}."
            return Doubt(reason, tuple(line.facts[:_MOST_NEAREST]))
        nearest = tuple(dict.fromkeys(_latest(pick.line) for pick in picks if not pick.line.parts))
        return Doubt(_unmatched(picks[0]), nearest[:_MOST_NEAREST])
    chosen = (found[0].picks[0].line for found in filler.filled.values() if found)
    nearest = tuple(dict.fromkeys(map(_latest, chosen)))[:_MOST_NEAREST]
    if not nearest:
        return Doubt("The question names no figure. Name a line item or a metric, and a period.")
    return Doubt(
        "More than one figure or calculation could be meant. Name the line and the period.", nearest
    )


def _unmatched(pick: Pick) -> str:
    needs, row = pick.candidates.needs, pick.candidates.rows[pick.at]
    if absent := [need.text for need in needs if need.closeness.max() < NEAR]:
        return f"The report has no figure for {_quoted(' '.join(absent))}."
    missing = [need.text for need in needs if need.closeness[row] < NEAR]
    found = [need.text for need in needs if need.text not in missing]
    if missing and found:
        return f"The report has no figure for {_quoted(' '.join(found))} together with {_quoted(' '.join(missing))}."
    return f"No line of the report is clearly {_quoted(' '.join(need.text for need in needs))}."


def _quoted(words: str) -> str:
    return f'"{words.replace("_", " ")}"'


def _periods(line: Line, report: Report) -> str:
    names = dict.fromkeys(
        report.calendar.name(f.period).removeprefix("at ") for f in line.facts if f.period
    )
    return ", ".join(names) or "no stated period"


def _latest(line: Line) -> Fact:
    return max(line.facts, key=lambda fact: fact.period.end.toordinal() if fact.period else 0)

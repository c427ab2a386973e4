"""Why a figure that differs from the line that its words name may still be true."""

import re
from collections.abc import Sequence

import numpy as np

from tieout.checking.candidates import Candidates, Shortlist
from tieout.checking.evidence import Signs
from tieout.checking.figure_wording import SAYS
from tieout.checking.quantities import Quantity, month_of
from tieout.checking.stated_figures import StatedFigure

_QUOTED = 40
"""The characters on each side of a figure that make its words the report's own."""
_LATELY = 3
"""In sentences."""
_SEGMENT_LASTS = 6
_TWICE = 0.3
"""As a logarithm."""
_WELL_NAMED = 0.6
_LIKE_WORDS = 0.4
_ON_THE_QUARTER = re.compile(r"sequential|\bq/?o?q\b|quarter.over.quarter", re.IGNORECASE)
_ONE_SEGMENT = re.compile(
    r"\b(?:this|the|our) (?:[\w&-]+ ){0,6}(?:segment|division)\b", re.IGNORECASE
)
_WHOLE_COMPANY = re.compile(r"\b(?:consolidated|company|eps|per share)\b", re.IGNORECASE)


def doubt(index: Candidates, own: Shortlist, rows: Sequence[Signs], at: int) -> str | None:
    """None where the candidate is on the figure's basis, for its period, and the whole of it."""
    figure, best, signs = own.figure, index[own.places[at]], rows[at]
    # In "sales rose 5% to $90 million", a right level settles what the rate is of. A right rate
    # says less, as it has fewer digits.
    is_settled = signs["kin bear line out"] > (1.5 if figure.query.trend == "level" else 1)
    if reason := _other_basis(figure, best, is_settled):
        return reason
    if reason := _other_kind(figure, best, signs, is_settled):
        return reason
    if not is_settled and (reason := _other_thing(index, figure, best, signs)):
        return reason
    entry = best.source.entry
    # Quarterly reports give cash flows for the year to date, and speakers call that the quarter's.
    if (signs["cash flow"] or (entry and entry.statement == "cash_flow")) and any(
        other.source is best.source
        and other.period
        and best.period
        and other.period.ends_with(best.period)
        for other in map(index.__getitem__, np.flatnonzero(own.equal).tolist())
    ):
        return "The report gives this figure for the year to date."
    start, end = figure.number.span
    wording = figure.sentence[max(start - _QUOTED, 0) : end + _QUOTED]
    is_quoted = bool(wording) and "".join(wording.split()) in index.prose
    if is_quoted or any(_is_printed_too(row, signs) for row in rows):
        return "The report prints this figure too, in like words, beside another."
    if 0 <= signs["whole named"] < 1:
        return f'The report gives no share of "{figure.words[1]}".'
    if signs["metric"] and entry and (entry.prefer_printed or entry.unit != "fraction"):
        return f"Companies define {entry.name} in their own ways, and the report does not print it."
    size = abs(best.worked.value)
    if best.sign * figure.sign >= 0 and not figure.allowed.excludes(size, _play(figure, best)):
        return "The report's figure is just outside the rounding spoken."
    return None


def is_related(signs: Signs) -> bool:
    """Whether anything but its value ties a candidate to a figure."""
    shared = (signs[name] for name in ("subject in table", "name in hints", "label heard"))
    return max(shared) > 0 or signs["kin bear line out"] > 1


def _other_basis(figure: StatedFigure, best: Quantity, is_settled: bool) -> str | None:
    cues, theirs = figure.cues, best.source.cues
    is_guided = "forecast" in theirs
    said, period = figure.period, best.period
    is_dated = {"ahead", "period said"} <= cues
    if is_guided and is_dated and said and period and month_of(said) != month_of(period):
        return "The report's guidance may be for another period."
    if is_guided != bool(cues & {"forecast", "maybe forecast" if is_guided else "ahead"}):
        return "One of this figure and the report's is guidance, and the other is not."
    is_unsaid = "reported" not in cues
    if theirs & {"adjusted", "recast"}:
        is_like = any(cue.split()[-1] in theirs or cue.split()[0] in theirs for cue in cues)
        is_like = is_like or is_settled or bool(cues & {"adjusted", "recast"})
        return None if is_like else "The report gives this only on an adjusted basis."
    may_be_adjusted = cues & {"standing adjusted", "adjusted lately"} and is_unsaid
    is_adjustable = SAYS["adjustable"].search(figure.words[0]) and not is_settled
    if "adjusted" in cues or (may_be_adjusted and is_adjustable):
        return "This figure may be adjusted, and the report's is not."
    is_rate = figure.query.trend != "level"
    may_be_recast = ("standing recast" in cues and is_rate) or (
        "recast nearby" in cues and not is_settled
    )
    if "recast" in cues or (may_be_recast and is_unsaid):
        return "This figure may be organic, pro forma or in constant currency."
    return None


def _other_kind(figure: StatedFigure, best: Quantity, signs: Signs, is_settled: bool) -> str | None:
    if "unpaired" in figure.cues or ("no subject" in figure.cues and not is_settled):
        return "The sentence does not say which line this figure is of."
    # Comparable sales are a level in a table, and "rose 2%" in speech.
    is_a_rate = figure.query.trend == "growth" and best.is_printed and signs["named"] >= _WELL_NAMED
    is_share = signs["said share"] or signs["ratio named"] or "margin" in figure.words[0].lower()
    if not (signs["kind fits"] or is_a_rate) or (best.kind == "share" and not is_share):
        return f"The report's nearest figure is a {best.kind}, which this may not be."
    if figure.query.trend != "level" and signs["kind fits"]:
        step = best.step or _printed_step(best)
        is_balance = best.step and best.period and not best.period.start
        is_open = is_balance and "step said" not in figure.cues and not is_settled
        if is_open or step != (figure.query.when.step or 12):
            return "The report may not give the period that this is compared with."
    return None


def _other_thing(
    index: Candidates, figure: StatedFigure, best: Quantity, signs: Signs
) -> str | None:
    cues, source = figure.cues, best.source
    if "forecast" not in source.cues and not _is_timely(figure, best):
        return f"The report does not give this for {_period_name(index, figure)}."
    if cues & {"piece", "spread out"} - source.cues:
        return "This may be a cause or a piece of the report's figure, or span another time."
    if "period said" not in cues and cues & {"period stale", "answer"}:
        return "The sentence does not say which period this figure is for."
    is_elsewhere = signs["topic in table"] == 0 and signs["part in sentence"] <= 0
    if is_elsewhere and not _WHOLE_COMPANY.search(figure.words[0]):
        return f'This may be about "{figure.query.segment}", for which the report has no such line.'
    lately = (*figure.earlier[-_SEGMENT_LASTS:], figure.sentence)
    is_the_companys = not signs["segment"] and not _WHOLE_COMPANY.search(figure.sentence)
    if is_the_companys and any(map(_ONE_SEGMENT.search, lately)):
        return "The speaker has turned to a segment, and the nearest line is the whole company's."
    if signs["segment"] and not signs["part in sentence"] and signs["part last heard"] > _LATELY:
        return "The nearest line is of a part of the company that the speaker has not named."
    if not source.sentence and "," in source.names[0] and signs["name in subject"] < _WELL_NAMED:
        return f'This may be one item of "{source.names[0]}".'
    is_left = (
        signs["subject in table"] < _WELL_NAMED if source.sentence else signs["subject words left"]
    )
    is_other = signs["measured"] and signs["other entries named"] and not signs["entry named"]
    if (is_left or is_other) and not signs["ratio named"]:
        return f'"{figure.words[0]}" may be something other than the nearest line.'
    is_tied = signs["named"] >= _WELL_NAMED or signs["scale apart"] or signs["one slip apart"]
    if signs["apart"] > _TWICE and not is_tied:
        return "The nearest line's figure is too unlike this one to be the same thing."
    return None


def _printed_step(quantity: Quantity) -> int:
    """A change that the report prints is on the year, unless the words beside it say otherwise."""
    source = quantity.source
    start, end = source.span
    lead, tail = (
        re.split(r"[,%]| and ", source.sentence[:start])[-1],
        re.split(r"\d", source.sentence[end:])[0],
    )
    return 3 if _ON_THE_QUARTER.search(f"{source.text.column} {lead} {tail}") else 12


def _is_printed_too(row: Signs, best: Signs) -> bool:
    is_alike = row["named"] >= best["named"] > 0 and row["score"] > best["score"] - _LIKE_WORDS
    fits = (row[name] for name in ("equal", "kind fits", "same end", "same length", "same step"))
    return is_alike and all(fits)


def _period_name(index: Candidates, figure: StatedFigure) -> str:
    return index.financials.report.calendar.name(figure.period) if figure.period else "this period"


def _play(figure: StatedFigure, quantity: Quantity) -> float:
    is_finer = quantity.is_printed and 2 * quantity.worked.play <= figure.allowed.step * 1.001
    if is_finer and 2 * quantity.worked.play > 0.999 * figure.allowed.step:
        # Printed to the very digit that was stated, so nothing was cut off.
        return -0.49 * figure.allowed.step
    return 0.0 if is_finer else quantity.worked.play


def _is_timely(figure: StatedFigure, quantity: Quantity) -> bool:
    said, period = figure.period, quantity.period
    if said is None or period is None:
        return said is None or bool(quantity.source.sentence)
    is_as_long = not (said.start and period.start) or said.months == period.months
    return is_as_long and month_of(said) == month_of(period)


def why_absent(index: Candidates, figure: StatedFigure) -> str:
    subject, period = figure.words[0], figure.period
    if figure.query.basis == "guidance":
        return "This is guidance, and no such guidance was found in the report."
    if period and period.start and not index.covers(period):
        return f"The report has no statements for {_period_name(index, figure)}."
    if not figure.cues.isdisjoint({"adjusted", "recast"}):
        return "This figure is adjusted, and none was found on that basis in the report."
    if "no subject" in figure.cues or not subject:
        return "The sentence does not say what this figure measures."
    return f'No line of the report was found to give this figure for "{subject}".'

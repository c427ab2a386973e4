"""Named evidence for and against each candidate's being what a stated figure means."""

import math
import re
from collections.abc import Sequence

from tieout.checking.doubts import doubts
from tieout.checking.figure_wording import SAYS, naming_words
from tieout.checking.neighbour_signs import Neighbours
from tieout.checking.quantities import Quantity, Source, month_of
from tieout.checking.shortlists import Candidates, Shortlist, Signs
from tieout.checking.stated_figures import StatedFigure
from tieout.checking.word_signs import word_signs
from tieout.financials.footing.keystroke_slips import slip_at
from tieout.text.glossary import Entry

_CUES = (
    *("adjusted", "adjusted nearby", "adjusted lately", "standing adjusted", "reported"),
    *("recast", "recast nearby", "standing recast", "forecast", "maybe forecast", "past"),
    *(
        "piece",
        "spread out",
        "of others",
        "inherited",
        "no subject",
        "unpaired",
        "answer",
        "step said",
    ),
    *("period said", "period heard", "period stale", "period fresh"),
)
_SOURCE_CUES = ("adjusted", "recast", "forecast", "piece")
_KINDS = ("level", "change", "growth", "share", "share change")
_LISTS = re.compile(r", (?!net\b|including|excluding|less\b|at\b|basic|diluted)", re.IGNORECASE)
_CORPORATE = re.compile("eps|net_income|tax|interest_expense|shares|dividend|cash|debt|return_on")
_REVENUE = "net operating revenue sales turnover"


def evidence(index: Candidates, lists: Sequence[Shortlist], at: int) -> list[Signs]:
    """A row for each candidate of one figure. The figures around it bear on it too."""
    own = lists[at]
    if not own.places:
        return []
    heard, shared, around = own.heard, _of_figure(index, own), Neighbours(index, lists, at)
    scores = heard.score[own.places].tolist()
    equal = heard.score[own.places][own.equal[own.places]].tolist()
    sizes = [f"{abs(index[place].worked.value):.3g}" for place in own.places]
    rows = []
    for rank, place in enumerate(own.places):
        quantity, source, score = index[place], int(index.source_of[place]), scores[rank]
        if source not in heard.signs:
            heard.signs[source] = _of_source(quantity.source) | word_signs(index, own, place)
        others = (x for x, size in zip(scores, sizes, strict=True) if size != sizes[rank])
        row = shared | heard.signs[source] | around.signs(place)
        row |= _of_quantity(own, quantity) | _of_value(own.figure, quantity)
        row |= {
            "score": score,
            "rank": rank,
            "behind best": scores[0] - score,
            "ahead of best equal": score - max(equal, default=0),
            "ahead of other values": score - next(others, scores[0] - 2),
            "equal": own.equal[place],
            "equal ones": len(equal),
            "line is equal otherwise": source in own.equal_sources and not own.equal[place],
            "twins": sizes.count(sizes[rank]),
        }
        rows.append(row | doubts(row))
    return rows


def _of_figure(index: Candidates, own: Shortlist) -> Signs:
    figure = own.figure
    signs: Signs = {f"said {cue}": cue in figure.cues for cue in _CUES}
    signs |= {f"since {name}": age for name, age in figure.ages.items()}
    return signs | {
        "period covered": figure.period is None or index.covers(figure.period),
        "said months": figure.period.months if figure.period else -1,
        "said the whole": bool(SAYS["the_whole"].search(figure.words[0])),
        "said trend": ("level", "change", "growth").index(figure.query.trend),
        "width": math.log10(figure.allowed.width + 1e-6),
        "subject words": len(own.heard.subject),
        "adjustable": figure.other_basis == "adjusted",
    }


def _of_source(source: Source) -> Signs:
    line, entry = source.line, source.entry
    is_metric = line is None and entry is not None
    return {f"source {cue}": cue in source.cues for cue in _SOURCE_CUES} | {
        "prose": bool(source.sentence),
        "statement": bool(line and line.statement),
        "key": bool(line and line.key),
        "measured": entry is not None,
        "repeats": bool(line and line.repeats),
        "segment": bool(source.segment),
        "corporate": bool(entry and not source.segment and _is_corporate(entry)),
        "tagged members": len(line.first.members) if line else 0,
        "parent only": bool(line and line.is_parent_only),
        "label lists": not source.sentence and bool(_LISTS.search(source.names[0])),
        "varies": bool(is_metric and entry and (entry.prefer_printed or entry.unit != "fraction")),
    }


def _is_corporate(entry: Entry) -> bool:
    """Whether it is seldom given for a segment, so that speaking of it leaves the segment."""
    return entry.statement in ("balance", "cash_flow") or bool(_CORPORATE.search(entry.key))


def _of_quantity(own: Shortlist, quantity: Quantity) -> Signs:
    figure, whole = own.figure, quantity.whole
    period = quantity.period if quantity.is_dated else None
    said, of = figure.period, naming_words(figure.words[1])
    is_move = quantity.kind not in ("level", "share")
    trend, is_rate = figure.query.trend, quantity.kind == "growth" and not quantity.is_printed
    is_of_revenue = bool(whole and whole.measure == "revenue")
    are_flows = said and said.start and period and period.start
    step = quantity.step or (3 if "sequential" in quantity.source.cues else 12)
    whole_words = naming_words(f"{whole.name} {_REVENUE * is_of_revenue}" if whole else "")
    return {
        "kind": _KINDS.index(quantity.kind),
        "kind fits": is_move == (trend != "level") and not (is_rate and trend == "change"),
        "printed": quantity.is_printed,
        "points": quantity.unit == "fraction" and quantity.kind in ("change", "share change"),
        "ratio named": any(quantity.ratio in each.formulas for each in own.heard.entries),
        "other whole": bool(of and whole and not of <= whole_words),
        "whole is revenue": is_of_revenue,
        "same end": month_of(said) == month_of(period) if said and period else 0.5,
        "same length": said.months == period.months if said and period and are_flows else 0.5,
        "other step": is_move and step != (figure.query.when.step or 12),
        "longer than said": bool(said and period and 0 < said.months < period.months),
        "months": period.months if period else -1,
    }


def _of_value(figure: StatedFigure, quantity: Quantity) -> Signs:
    stated, size = abs(figure.number.value), abs(quantity.worked.value)
    larger = math.log10(stated / size) if stated and size else 1.0
    last_place = (figure.number.scale or 1) * 0.1**figure.number.decimals
    slip = slip_at(stated, size, last_place)
    return {
        "apart": abs(larger),
        "larger": larger,
        "steps apart": min(abs(stated - size) / figure.allowed.step, 1000),
        "scale apart": abs(larger - round(larger)) < 0.02 and abs(larger) > 0.5,
        "thousandfold": any(figure.allowed.holds(size * each) for each in (1e3, 1e-3)),
        "digits swapped": slip == "two digits are swapped",
        "one slip apart": bool(slip),
        "same sign": quantity.sign * figure.sign,
        "coarser": math.log10(quantity.worked.play / figure.allowed.step + 1e-3),
    }

"""What the figures around a stated one show of its subject, segment, period and basis."""

import math
from collections.abc import Sequence

from tieout.checking.figure_wording import naming_words
from tieout.checking.quantities import Quantity
from tieout.checking.rounding import PRECISE
from tieout.checking.shortlists import Candidates, Shortlist, Signs

_NEAR, FAR = 8, 40
"""In figures."""
_QUARTER = (0.17, 0.36)
"""The share of a year's figure that one quarter's may be."""


class Neighbours:
    def __init__(self, index: Candidates, lists: Sequence[Shortlist], at: int) -> None:
        self.index, figure = index, lists[at].figure
        before, after = (
            [each for each in side if abs(each.figure.place[0] - figure.place[0]) <= _NEAR]
            for side in (lists[max(at - _NEAR, 0) : at], lists[at + 1 : at + _NEAR])
        )
        near = before + after
        self.kin = [each for each in near if each.figure.place == figure.place]
        self.sentence = [each for each in near if each.figure.place[0] == figure.place[0]]
        self.before = before[-2:]
        self.firm = [found for each in near if (found := self._firm(each))]
        self.last = next((q.source for x in before[::-1] if (q := self._firm(x))), None)
        sides = {"last": before[::-1], "next": after, "sentence": self.sentence}
        spans = {name: [*filter(None, map(self._months, each))] for name, each in sides.items()}
        self.spans = {
            name: each if name == "sentence" else each[:1] for name, each in spans.items()
        }
        self.spans["neighbours"] = spans["last"] + spans["next"]
        # A speaker whose other profits or rates are not the report's is on another basis.
        like = [
            each.as_reported
            for each in (lists[max(at - FAR, 0) : at + FAR] if figure.other_basis else ())
            if each.figure.other_basis == figure.other_basis and each.figure.place != figure.place
        ]
        self.shared: Signs = {
            "like figures as reported": (like.count(True) + 1.5)
            / (len(like) - like.count(None) + 2),
            "neighbours found": len(self.firm) / len(near) if near else -1,
            "forecasts before": sum("forecast" in each.figure.cues for each in before[-4:]),
        }

    def signs(self, place: int) -> Signs:
        quantity, source = self.index[place], int(self.index.source_of[place])
        line, home, last = quantity.source.line, quantity.source.home, self.last
        segment = naming_words(quantity.source.segment)
        months = quantity.period.months if quantity.period else 0

        def borne_out(lists: Sequence[Shortlist], home: object = None) -> float:
            borne = (x for x in lists if source in x.equal_sources or home in x.equal_homes)
            widths = [each.figure.allowed.width for each in borne]
            return -math.log10(min(widths) + 1e-6) if widths else -1 if lists else -2

        as_long = {
            f"{name} as long": spans.count(months) / len(spans) if months and spans else 0.5
            for name, spans in self.spans.items()
        }
        lines = (each.source.line for each in self.firm)
        in_segment = (naming_words(last.segment) == segment) * (1 + bool(segment)) if last else -1
        return (
            self.shared
            | as_long
            | {
                "kin bear line out": borne_out(self.kin),
                "kin bear home out": borne_out(self.kin, home),
                "kin astray": sum(source not in each.equal_sources for each in self.kin),
                "sentence bears line out": borne_out(self.sentence),
                "sentence bears home out": borne_out(self.sentence, home),
                "last bears line out": borne_out(self.before),
                "neighbours in table": sum(
                    bool(x and line and x.table == line.table) for x in lines
                ),
                "last was a part": bool(last and last.segment and not segment),
                "last in segment": in_segment,
                "taken": any(each.equal[place] and place in each.places for each in self.sentence),
            }
        )

    def _firm(self, each: Shortlist) -> Quantity | None:
        """The candidate that a figure plainly is: near in words, and equal in many digits."""
        score, leeway = each.heard.score, 1.2 if each.figure.allowed.width < PRECISE else 0.3
        at = next((at for at in each.places if each.equal[at]), None)
        return (
            self.index[at]
            if at is not None and score[each.places[0]] - score[at] < leeway
            else None
        )

    def _months(self, each: Shortlist) -> int:
        """The length of period that a figure shows itself to be for, by its size; or 0."""
        if firm := self._firm(each):
            return firm.period.months if firm.period else 0
        best = self.index[each.places[0]] if each.places else None
        if not (best and best.source.entry and best.period and best.worked.value):
            return 0
        is_a_year = best.period.months == 12 and best.kind == "level" and best.unit != "fraction"
        share = abs(each.figure.number.value / best.worked.value)
        return 3 if is_a_year and _QUARTER[0] < share < _QUARTER[1] else 0

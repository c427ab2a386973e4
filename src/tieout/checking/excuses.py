"""Why a figure that differs from the answer may still be right. Each doubt has a reason to show."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tieout.answering.answer import Answer
from tieout.checking import idioms
from tieout.checking.figure_comparison import compare, distance, is_balance
from tieout.checking.figure_questions import Reading, is_company_level
from tieout.checking.match_signs import Support
from tieout.checking.printed_matches import is_a_change, is_printed_alike
from tieout.checking.report_names import Landmarks
from tieout.checking.spoken_figure import Spoken
from tieout.text.period_parser import without_periods

FORECAST = "It is a forecast or a target."
UNCLEAR = "Its sentence leaves open what it measures."
_FARTHEST = 2.05
"""A figure more than twice or under half the report's is more likely another quantity."""
_HEADLINES = ("revenue", "operating_income", "net_income", "eps", "operating_cash_flow", "assets")
_NEVER_GAAP = idioms.pattern(r"\b(?:core|ebitda|free cash)\b")
_ASIDE = re.compile(r"(?:, which|^Despite) [^,]*,")
_UNSCALED = 100
_FACE_VALUE = 1.06
"""Debt may be spoken at face value, or with finance leases."""
_FEW = 100
_STANDARD_METRICS = idioms.pattern(r"""(?:gross|operating|net|pretax)_margin|tax_rate|returns
    |intensity|(?:sga|opex|cost|operating)_ratio""")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-zA-Z]+|^[A-Z][\w-]+(?= \w+ed (?!the|with|to))")


@dataclass(frozen=True, slots=True)
class Difference:
    """A stated figure, and an answer that is not that figure."""

    spoken: Spoken
    reading: Reading
    answer: Answer
    support: Support
    kin: tuple[Answer, ...]
    """What the sentence's other figures with the same subject agree with."""
    landmarks: Landmarks

    def doubt(self) -> str | None:
        """None where nothing but a wrong figure explains the difference."""
        doubts = _ALWAYS + (() if self.kin else _ALONE)
        doubts += _UNSUPPORTED if self.support is Support.NONE else ()
        return next((reason for holds, reason in doubts if holds(self)), None)

    def has_other_unit(self) -> bool:
        """Sales that "rose 14%" are not measured by the change in their share of the total."""
        said, facts = self.spoken.said, self.answer.operands
        is_in_points = len(facts) > 1 and all(fact.unit == "fraction" for fact in facts)
        is_level = len(facts) == 1 and not is_a_change(facts[0], self.landmarks)
        if said.move and (is_level or (said.is_percent and is_in_points)):
            return True
        return compare(self.spoken, self.answer, self.landmarks.report) == "unlike"

    def is_near(self) -> bool:
        return compare(self.spoken, self.answer, self.landmarks.report) in ("close", "holds")

    def is_loose(self) -> bool:
        is_taken = any(other.question == self.answer.question for other in self.kin)
        is_listed = self.spoken.said.is_paired and not self.spoken.timing.period
        return self.spoken.said.is_loose or is_taken or is_listed or self.support is Support.AGAINST

    def has_no_clear_period(self) -> bool:
        base, period = self.reading.base, self.reading.period
        is_backward = bool(base and period and base.end >= period.end)
        is_vague = self.spoken.timing.is_vague and not self.kin
        return is_backward or is_vague or idioms.SPREAD_OUT.search(self.spoken.words) is not None

    def is_recast(self) -> bool:
        """Unless the report's own label has the word, as "Organic sales" does."""
        spoken, said = self.spoken, self.spoken.said
        if spoken.is_reported and not idioms.OTHER_BASIS.search(spoken.words):
            return False
        text = f"{spoken.before} {spoken.words}"
        is_rate = said.move or said.unit == "fraction"
        marks = [*idioms.OTHER_BASIS.finditer(text)]
        marks += idioms.RATES_ONLY.finditer(text if is_rate else said.subject)
        labels = " ".join(f"{f.label} {f.column}" for f in self.answer.operands).lower()
        is_standing = bool(said.move) and spoken.topic.is_recast and not marks
        return is_standing or any(mark[0].lower() not in labels for mark in marks)

    def has_other_basis(self) -> bool:
        spoken, facts = self.spoken, self.answer.operands
        is_adjusted = spoken.is_adjusted or self.reading.basis == "adjusted"
        if not any(fact.basis == "adjusted" for fact in facts):
            return is_adjusted
        is_implied = idioms.RATES_ONLY.search(spoken.words) or _NEVER_GAAP.search(spoken.measure)
        is_labelled = any(idioms.ADJUSTED.search(fact.label) for fact in facts)
        return not is_adjusted and (is_labelled or not (is_implied or is_balance(self.answer)))

    def has_no_scale(self) -> bool:
        said = self.spoken.said
        return not said.number.scale and distance(self.spoken, self.answer) > _UNSCALED

    def is_printed(self) -> bool:
        spoken, landmarks = self.spoken, self.landmarks
        if not spoken.said.move and compare(spoken, self.answer, landmarks.report) == "reversed":
            return False
        return is_printed_alike(spoken, self.reading, landmarks, self.support)

    def may_be_to_date(self) -> bool:
        """A quarterly report's cash flows run from the year's start, and speakers quote them."""
        landmarks, measure, period = self.landmarks, self.reading.measure, self.reading.period
        if not period or not any(e.statement == "cash_flow" for e in landmarks.entries(measure)):
            return False
        return any(
            fact.period and fact.period.ends_with(period) and fact.period.months > period.months
            for fact in landmarks.twins(self.spoken.said.allowed)
            if landmarks.cover(measure, [fact]) == 1
        )

    def has_other_name(self) -> bool:
        is_known = self.support is Support.LINE
        return not is_known and not self.landmarks.fits(self.reading.subject, self.answer)

    def is_cut(self) -> bool:
        return self.spoken.said.is_cut

    def may_be_a_piece(self) -> bool:
        spoken = self.spoken
        clause = idioms.NEW_CLAUSE.split(_ASIDE.sub("", spoken.before))[-1]
        is_whole = self._is_plain() and not spoken.said.move
        is_explaining = idioms.EXPLAINS.search(clause) and not is_whole
        return bool(is_explaining or idioms.A_PIECE.search(spoken.words))

    def may_be_of_a_part(self) -> bool:
        """As in "Orchard had a good quarter, with sales up 9%", where the report has no Orchard."""
        spoken, said = self.spoken, self.spoken.said
        if self.landmarks.parts.named_in(spoken.measure):
            return False
        first = re.escape(said.subject.split()[0])
        opening = re.split(rf"\b{first}\b", spoken.before, maxsplit=1)[0]
        names = _NAME.findall(without_periods(opening))
        unknown = (name for name in names if not self.landmarks.cover(name, self.answer.operands))
        others = self.landmarks.naming(" ".join(unknown))
        is_unit = not self.reading.part and idioms.A_UNIT.search(opening)
        is_named = is_unit or any(len(word) > 2 for word in others)
        return bool(is_named) and not is_company_level(spoken, self.landmarks)

    def may_be_one_of_several(self) -> bool:
        first, *others = self.answer.operands
        is_row = first.location.table is not None and all(f.label == first.label for f in others)
        return is_row and self.landmarks.lists_more(first.label, self.reading.subject)

    def may_be_adjusted(self) -> bool:
        spoken = self.spoken
        if spoken.is_reported or any(fact.basis == "adjusted" for fact in self.answer.operands):
            return False
        is_near = spoken.topic.is_adjusted or idioms.ADJUSTED.search(spoken.before)
        return bool(is_near and idioms.ADJUSTABLE.search(spoken.measure))

    def has_many_definitions(self) -> bool:
        metrics = (each for each in self.landmarks.entries(self.reading.measure) if each.is_metric)
        keys = {each.key for each in metrics if not _STANDARD_METRICS.search(each.key)}
        if distance(self.spoken, self.answer) > _FACE_VALUE:
            keys -= {"debt"}
        if re.search(r"short.term", self.reading.measure):
            keys -= {"cash_and_investments"}
        return self.answer.definition is not None and bool(keys)

    def has_no_base(self) -> bool:
        return is_balance(self.answer) and bool(self.reading.base) and not self.spoken.timing.base

    def is_far(self) -> bool:
        is_rate = self.spoken.said.move and self.spoken.said.unit == "fraction"
        is_plain = self.kin or (self._is_plain() and not self._keys.isdisjoint(_HEADLINES))
        return distance(self.spoken, self.answer) > _FARTHEST and not is_rate and not is_plain

    def is_bare_count(self) -> bool:
        said = self.spoken.said
        is_few = said.unit is None and said.number.value < _FEW
        return is_few and not self._keys

    @property
    def _keys(self) -> set[str]:
        return {each.key for each in self.landmarks.entries(self.reading.measure)}

    def _is_plain(self) -> bool:
        """Whether the sentence leaves neither the part nor the period open."""
        spoken = self.spoken
        is_total = idioms.TOTAL.search(spoken.said.subject) and not spoken.topic.part
        return bool(spoken.timing.period and (is_total or is_company_level(spoken, self.landmarks)))


_Doubts = tuple[tuple[Callable[[Difference], bool], str], ...]
_ALWAYS: _Doubts = (
    (Difference.has_other_unit, "The report gives this in another unit."),
    (Difference.is_loose, UNCLEAR),
    (Difference.has_no_clear_period, "Its period is not clear."),
    (Difference.is_recast, "It may be organic, pro forma or on another basis than the report's."),
    (Difference.has_other_basis, "One of the two figures is adjusted, and the other is not."),
    (Difference.has_no_scale, "It does not say whether it is in millions or billions."),
    (Difference.is_printed, "The report prints both this figure and another, in like words."),
    (Difference.may_be_to_date, "The report gives this figure for the year to date."),
    (Difference.has_other_name, "The report's nearest figure does not have quite the same name."),
    (Difference.is_near, "It is near the report's figure, but not a rounding of it."),
)
_ALONE: _Doubts = (
    (Difference.is_cut, UNCLEAR),
    (Difference.may_be_a_piece, "It may be one part or cause of a figure, and not the whole."),
)
"""For a figure whose subject no other figure has confirmed."""
_UNSUPPORTED: _Doubts = (
    (Difference.may_be_of_a_part, "It may be about one part of the company."),
    (Difference.may_be_one_of_several, "The report's nearest line includes other things too."),
    (Difference.may_be_adjusted, "The speaker's figures may be adjusted ones."),
    (Difference.has_many_definitions, "Companies define this measure in their own ways."),
    (Difference.has_no_base, "It does not say which balance it is compared with."),
    (Difference.is_far, "It is so far from the report's figure that it may be something else."),
    (Difference.is_bare_count, "It does not say what it counts."),
)

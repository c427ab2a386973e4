"""Reading each figure of a text, with what was said before it, into a query."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tieout.checking.figure_clauses import Clause, opening_of, read_clauses
from tieout.checking.figure_times import Time, Times
from tieout.checking.figure_wording import SAYS, naming_words
from tieout.checking.quantities import month_of
from tieout.checking.rounding import Allowance, allowance
from tieout.questions.query import Arithmetic, Basis, Phrase, Query, Term, Trend, When
from tieout.report.records import Report
from tieout.text.numbers import Number
from tieout.text.period import Period
from tieout.text.period_parser import locate_periods, without_periods

# For how many sentences each kind of context holds.
_PART_LASTS = 8
_BASIS_LASTS = 8
_OUTLOOK_LASTS = 6
_FRESH_LASTS = 4
_PAST_LASTS = 2
_REMEMBERED = 12
_TO_THE_END = 10**9
_OPENING = 25

# In words.
_LONGEST_HEADING = 7
_LONGEST_NAME = 5
_SHORT_SENTENCE = 10

AGED = ("one_segment", "the_whole", "the_quarter", "the_year", "adjusted", "turns_to", "topic")
"""Wordings that bear on the next sentences, the less so the longer ago they were heard."""
NEVER = 20

_SLIDE = re.compile(r" on (?:the next )?(?:slide|chart|page).*", re.IGNORECASE)
_BYLINE = re.compile(r": \S|^By ")
_ANNOUNCES = re.compile(r"\b(?:basis|results)\b")
_OTHER_BASES = {"adjusted", "recast"}
_BASES: dict[Basis | None, str] = {
    "guidance": "forecast",
    "adjusted": "adjusted",
    "reported": "reported",
}


@dataclass(frozen=True)
class StatedFigure:
    query: Query
    number: Number
    sign: int = 0
    """That of the stated value, where the words settle it."""
    hedge: str = ""
    cues: frozenset[str] = frozenset()
    """Named signs in its words, as in `Clause.cues`, and in the sentences before."""
    sentence: str = ""
    earlier: tuple[str, ...] = ()
    """The sentences before its own, the nearest last."""
    place: tuple[int, int] = (0, 0)
    """The number of its sentence, and of its subject within that."""
    other_end: Number | None = None
    now: Period | None = None
    """What the text as a whole is about."""
    tail: str = ""
    """As in `Clause.tail`."""
    ages: Mapping[str, int] = field(default_factory=dict)
    """For each of `AGED`, the sentences since it was last heard."""

    @cached_property
    def allowed(self) -> Allowance:
        is_points = self.number.unit == "fraction" and self.query.trend == "change"
        own = allowance(self.number, self.hedge, is_points=is_points)
        if self.other_end and self.query.basis != "guidance":
            return own.reaching(allowance(self.other_end, self.hedge))
        return own

    @cached_property
    def other_basis(self) -> str:
        """The basis that it could be on without saying so: a profit adjusted, a rate recast."""
        if SAYS["adjustable"].search(self.words[0]):
            return "adjusted"
        return "recast" if self.query.trend == "growth" else ""

    @property
    def stated(self) -> float:
        return abs(self.number.value) * (self.sign or 1)

    @property
    def period(self) -> Period | None:
        return next(iter(self.query.when.periods), None)

    @property
    def words(self) -> tuple[str, str]:
        """Those of its subject, and of what it is a share of."""
        match self.query.subject:
            case Arithmetic(_, Phrase(part), Phrase(whole)):
                return part, whole
            case Phrase(words):
                return words, ""
        return "", ""


@dataclass(slots=True)
class FigureReader:
    """Takes sentences in order, and keeps what a later one may take for granted."""

    report: Report
    anchor: Period | None
    """What the text as a whole is about."""
    at: int = 0
    period: Period | None = None
    period_until: int = 0
    ahead: Period | None = None
    """The period to come that was last named."""
    step: int | None = None
    part: str = ""
    """The segment, product or region that was turned to; perhaps one that the report lacks."""
    subject: str = ""
    heard: dict[str, int] = field(default_factory=dict)
    """For each cue that outlasts its sentence, the last sentence for which it holds."""
    earlier: tuple[str, ...] = ()
    last_heard: dict[str, int] = field(default_factory=dict)

    def new_speaker(self) -> None:
        self.period, self.step, self.part, self.subject, self.earlier = None, None, "", "", ()
        self.heard = {cue: at for cue, at in self.heard.items() if at == _TO_THE_END}
        self.last_heard = {}

    def read(self, text: str, *cues: str) -> list[StatedFigure]:
        self.at += 1
        clauses = read_clauses(text)
        self._hear_part(text, bool(clauses))
        self._hear_basis(text, bool(clauses))
        period = self.period if self.at <= self.period_until else None
        is_current = period and self.anchor and period.ends_with(self.anchor)
        times = Times(text, clauses, self.report.calendar, period if is_current else self.anchor)
        unsaid = When(tuple(filter(None, [period or self.anchor])), step=self.step)
        lasting = [cue for cue, until in self.heard.items() if self.at <= until]
        lasting += ["period heard"] if period else []
        if "quarters" in lasting and ("period fresh" not in lasting or "sequential" in text):
            # A speaker goes back from the year to the quarter without saying so.
            lasting += ["period stale"] * any(each.months > 3 for each in unsaid.periods)
        self.last_heard |= {name: self.at for name in AGED[:-1] if SAYS[name].search(text)}
        ages = {name: min(self.at - self.last_heard.get(name, -NEVER), NEVER) for name in AGED}
        figures: list[StatedFigure] = []
        for at, clause in enumerate(clauses):
            when, timed = times.when(at, unsaid)
            figure = self._figure(clause.cued(*cues, *lasting, *timed), when, text)
            other = at + ("low" in clause.cues) - ("high" in clause.cues)
            other_end = clauses[other].number if other != at else None
            figures.append(
                replace(figure, other_end=other_end, now=self.anchor, tail=clause.tail, ages=ages)
            )
        self._remember_period(text, times.all, bool(figures))
        self._remember(text, figures)
        return figures

    def _figure(self, clause: Clause, when: When, text: str) -> StatedFigure:
        if not naming_words(clause.subject):
            opening = clause.hints if not clause.group and naming_words(clause.hints) else ""
            clause = replace(clause, subject=opening or self.subject).cued("no subject")
        if when.periods and self._is_ahead(when.periods[0]):
            clause = clause.cued("ahead")
        elif "earlier" in clause.cues and "period said" in clause.cues:
            clause = replace(clause, cues=clause.cues - {"forecast", "outlook"})
        elif "forecast" in clause.cues and "period said" not in clause.cues and self.ahead:
            when = replace(when, periods=(self.ahead,))
        if {"outlook", "ahead"} & clause.cues and "past" not in clause.cues:
            clause = clause.cued(
                "maybe forecast", *["forecast"] * bool(clause.cues & {"low", "high"})
            )
        basis = next((basis for basis, cue in _BASES.items() if cue in clause.cues), None)
        subject: Term = Phrase(clause.subject)
        if clause.whole:
            subject = Arithmetic("share", subject, Phrase(clause.whole))
        is_percent = clause.number.scale == 0.01 and "point" not in clause.number.printed
        trend: Trend = "level" if not clause.move else "growth" if is_percent else "change"
        is_own = naming_words(clause.hints) - naming_words(clause.subject)
        hints = clause.hints if is_own else self.subject
        part = self.part if "part" in clause.cues else ""
        query = Query(subject, trend, when, segment=part, basis=basis, hints=hints)
        query = replace(query, downward=clause.sign < 0)
        place = self.at, clause.group
        return StatedFigure(
            query, clause.number, clause.sign, clause.hedge, clause.cues, text, self.earlier, place
        )

    def _is_ahead(self, period: Period) -> bool:
        return self.anchor is not None and month_of(period) > month_of(self.anchor)

    def _hear_part(self, text: str, has_figures: bool) -> None:
        """What a heading, "Turning to Europe" or "In Europe," says the next figures are of."""
        turn = SAYS["turns_to"].search(text)
        named = turn or SAYS["fronted"].search(text)
        is_title = _is_heading(text) and not has_figures and not _BYLINE.search(text)
        # A text's first line is its title, and a part's name is short or in capitals.
        is_name = self.at > 1 and (len(text.split()) <= 2 or text.istitle() or "segment" in text)
        what = named["what"] if named else text if is_title and is_name else ""
        name = " ".join(re.findall(r"[\w&.'’-]+", without_periods(_SLIDE.sub("", what))))
        words = naming_words(name) - naming_words(self.report.company or "")
        if turn or "segment" in name:
            self.heard["period fresh"] = 0
        if SAYS["whole_company"].search(name):
            self.heard["part"] = 0
        elif 0 < len(words) <= (_LONGEST_NAME if named else _LONGEST_NAME // 2):
            lasts = _PART_LASTS
            if named and not turn:
                lasts = _PART_LASTS // 2 if SAYS["unit"].search(name) else 1
            lasts += _PART_LASTS * ("segment" in name)
            self.part, self.heard["part"] = name, self.at + lasts
            self.last_heard["topic"] = self.at

    def _hear_basis(self, text: str, has_figures: bool) -> None:
        turn = SAYS["turns_to"].search(text)
        if SAYS["outlook"].search(SAYS["looking_back"].sub("", text)):
            self.heard["outlook"] = self.at + _OUTLOOK_LASTS
        elif turn or (has_figures and SAYS["past"].search(text)):
            self.heard["outlook"] = 0
        if SAYS["standing"].search(text) and ("reconcil" not in text or "nless" in text):
            until = _TO_THE_END
        elif not has_figures and (turn or _is_heading(text) or _ANNOUNCES.search(text)):
            until = self.at + _BASIS_LASTS
        else:
            return
        for cue, words in (("standing adjusted", "adjusted"), ("standing recast", "restating")):
            if SAYS[words].search(text):
                self.heard[cue] = max(until, self.heard.get(cue, 0))

    def _remember_period(self, text: str, times: Sequence[Time], has_figures: bool) -> None:
        first = next((t for t in times if t.period and t.period.start and not t.is_base), None)
        if first is None or first.period is None or self.anchor is None:
            return
        if self._is_ahead(first.period):
            self.ahead = first.period
        elif first.mention.offset is not None:
            return
        elif first.period.ends_with(self.anchor) or (_is_heading(text) and not has_figures):
            self.period, self.period_until = first.period, _TO_THE_END
            self.heard["period fresh"] = self.at + _FRESH_LASTS
            if first.period.months == 3:
                self.heard["quarters"] = _TO_THE_END
        elif has_figures and len(text[: first.mention.span[0]].split()) <= 2:
            # After "In 2023, sales were ...", the next figures may be of either year.
            self.period, self.period_until = first.period, self.at + _PAST_LASTS

    def _remember(self, text: str, figures: Sequence[StatedFigure]) -> None:
        self.earlier = (*self.earlier[1 - _REMEMBERED :], text)
        if figures:
            # "This is a fall of" goes on about the main figure, and not a piece of it.
            asides = {"piece", "recast nearby"}
            main = next((each for each in figures if asides.isdisjoint(each.cues)), None)
            is_aside = not main and SAYS["opens_recast"].match(text)
            self.subject = self.subject if is_aside else (main or figures[0]).words[0]
            self.heard |= {f"{cue} lately": self.at + 1 for cue in figures[0].cues & _OTHER_BASES}
            steps = [each.query.when.step for each in figures if "step said" in each.cues]
            self.step = steps[-1] if steps and steps[-1] in (3, 12) else self.step
        elif len(text.split()) <= _SHORT_SENTENCE:
            self.subject = opening_of(text.rstrip(".:").split())


def _is_heading(text: str) -> bool:
    return len(text.split()) <= _LONGEST_HEADING and not text.endswith((".", "?"))


def period_of_call(sentences: Sequence[str], report: Report) -> Period | None:
    """The quarter that the call's welcome names, or else the report's own period."""
    own, calendar = report.period, report.calendar
    welcomes = (each for each in sentences[:_OPENING] if SAYS["welcome"].search(each))
    named = Counter(
        period
        for text in welcomes
        for mention, period in locate_periods(text, calendar, own)
        if mention.quarter
    )
    if not named or own is None:
        return own
    # Companies and their filings do not always give a fiscal year the same name.
    quarter = calendar.fiscal_quarter(own.end)
    is_own = any(calendar.fiscal_quarter(period.end) == quarter for period in named)
    return calendar.ending(own.end, 3) if is_own else named.most_common(1)[0][0]

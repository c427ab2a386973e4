"""The few quantities of a report that a stated figure may be, found by its words or its value."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText
from tieout.checking.figure_wording import naming_words
from tieout.checking.quantities import Quantity, Source, find_quantities, month_of
from tieout.checking.stated_figures import StatedFigure
from tieout.financials import Financials
from tieout.report.currencies import own_currency
from tieout.report.records import PATH_SEPARATOR
from tieout.text.glossary import Entry, keywords
from tieout.text.numbers import Number
from tieout.text.period import Period

Words = frozenset[str]
Signs = dict[str, float]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]

_BY_WORDS, _BY_VALUE = 16, 8
_MOVES = ("change", "growth", "share change")
_SHORTEST_MISHEARD = 5
_FEWEST_SHARE = 10
_EARNED = re.compile(r"\bearned(?=$| per )")
_WINDOW = 40
_OPENING = 6
_WELL_NAMED = 0.6
_QUOTED = 40
"""The characters on each side of a figure that make its words the report's own."""


@dataclass(frozen=True, slots=True)
class Wording:
    """A source's words, as stems."""

    names: tuple[Words, ...]
    part: Words
    """Those of its segment and its column, which narrow it."""
    parents: Words
    around: Words
    """Those of its table's title and section, or of its sentence."""


@dataclass(frozen=True, slots=True)
class Heard:
    """A figure's words, as stems, and how near they are to each source. No digit is in it."""

    subject: Words
    hints: Words
    part: Words
    entries: tuple[Entry, ...]
    """The entries of the glossary that its subject names."""
    nearness: dict[str, Scores]
    score: Scores
    """For each quantity, a rough sum of these. Minus infinity rules one out."""
    window: dict[str, float]
    """The words of its sentence, each weighted by how near the figure it stands."""
    signs: dict[int, Signs] = field(default_factory=dict)
    """The evidence of the words for each source, once it has been worked out."""


@dataclass(frozen=True, slots=True)
class Shortlist:
    figure: StatedFigure
    heard: Heard
    places: list[int]
    """In `Candidates.quantities`, the likeliest by words first."""
    equal: Mask
    """Which of all the quantities bear the stated value out."""
    equal_sources: frozenset[int]
    """The sources that do so in a period that could be meant."""
    equal_homes: frozenset[object]
    """Their rows and sentences."""
    as_reported: bool | None
    """Whether a reported line that its words name bears it out. None where they name none."""


class Candidates:
    def __init__(self, financials: Financials, matcher: Matcher) -> None:
        self.financials, self.matcher, report = financials, matcher, financials.report
        self.quantities = quantities = find_quantities(financials)
        self.sources = list(dict.fromkeys(each.source for each in quantities))
        self.wordings = [_wording(source) for source in self.sources]
        numbers = {source: at for at, source in enumerate(self.sources)}
        self.source_of = np.array([numbers[each.source] for each in quantities], np.intp)
        self._currency = own_currency(financials.report.facts)
        self._company = naming_words(f"{report.company or ''} {report.ticker or ''}")
        formulas = (each for each in financials.glossary.entries.values() if each.formulas)
        self._sums = [each for each in formulas if re.fullmatch(r"\w+ \+ \w+", each.formulas[0])]
        self.weight = lru_cache(maxsize=1 << 16)(self._weight)
        self._index_words()
        self._lines = matcher.encode_lines(source.text for source in self.sources)
        self._labels = matcher.encode_lines(LineText(source.names[0]) for source in self.sources)
        self._keys = np.array([s.entry.key if s.entry else "" for s in self.sources], str)
        self._metrics = np.array([s.line is None and not s.sentence for s in self.sources], bool)
        self._standing = np.array([_standing(source) for source in self.sources])
        self._size = np.array([abs(each.worked.value) for each in quantities])
        self._play = np.array([each.worked.play for each in quantities])
        self._printed = np.array([each.is_printed for each in quantities], bool)
        self._sign = np.array([each.sign for each in quantities])
        self._step = np.array([each.step for each in quantities])
        self._unit = np.array([each.unit or "" for each in quantities], str)
        self._moves = np.array([each.kind in _MOVES for each in quantities], bool)
        self._ratios = np.array([each.ratio for each in quantities], str)
        self._month = np.array([month_of(q.period) if q.period else 0 for q in quantities])
        self._months = np.array([q.period.months if q.period else 0 for q in quantities])
        self._prose = np.array([bool(each.source.sentence) for each in quantities], bool)
        self._repeats = np.array(
            [bool(q.source.line and q.source.line.repeats) for q in quantities]
        )
        periods = (q.period for q in quantities if q.source.line and not q.source.sentence)
        self._dated = Counter((month_of(period), period.months) for period in periods if period)
        self._cued = cache(self._with_cues)
        self._in_units = cache(lambda units: np.isin(self._unit, units))
        currencies = np.array([each.currency or "" for each in quantities], str)
        self._in_currency = cache(lambda code: np.isin(currencies, ("", code or "")) | (not code))
        self._known = cache(self._as_printed)
        self.words = lru_cache(maxsize=1 << 14)(self._words)
        self.window_of = cache(lambda source: self.window(source.sentence, source.span))
        self.vector_of = cache(lambda word: matcher.encode([word])[0])

    def _index_words(self) -> None:
        self._named: dict[str, list[int]] = defaultdict(list)
        self._labelled: dict[str, list[int]] = defaultdict(list)
        for at, own in enumerate(self.wordings):
            for word in own.part.union(own.parents, *own.names):
                self._named[word].append(at)
            for word in own.names[0] | own.part:
                self._labelled[word].append(at)
        self._edges: dict[str, list[str]] = defaultdict(list)
        for word in self._named:
            self._edges[word[:2]].append(word)
            self._edges[word[-3:]].append(word)
        total = len(self.sources) + 2
        self.rarity = {w: math.log(total / (len(at) + 1)) for w, at in self._named.items()}
        self._rarest = math.log(total)
        self._label_weights = np.array([self.weight(w.names[0] | w.part) for w in self.wordings])
        parts = sorted({s.line.segment for s in self.sources if s.line and s.line.segment})
        self.parts = set(map(naming_words, parts)) - {frozenset()}
        """The names of the report's segments, regions and products."""
        wholes = self.financials.breakdowns
        self._rivals = [{naming_words(x.segment or "") for x in each.parts} for each in wholes]
        initials = {"".join(re.findall(r"\b[A-Z]", part)).lower(): part for part in parts}
        self._initialled = {k: naming_words(part) for k, part in initials.items() if len(k) > 2}

    def quotes(self, figure: StatedFigure) -> bool:
        """Whether the report has this very figure in these very words."""
        start, end = figure.number.span
        return (
            "".join(figure.sentence[max(start - _QUOTED, 0) : end + _QUOTED].split()) in self._text
        )

    @cached_property
    def _text(self) -> str:
        report = self.financials.report
        texts = [each.text for each in report.paragraphs] + [each.text for each in report.sentences]
        return "".join("".join(texts).split())

    def _weight(self, words: Words) -> float:
        return math.fsum(map(self.rarity_of, words))

    def rarity_of(self, word: str) -> float:
        return self.rarity.get(word, self._rarest)

    def _words(self, text: str) -> Words:
        return frozenset().union(*map(self._known, naming_words(text)))

    def window(self, sentence: str, span: tuple[int, int]) -> dict[str, float]:
        """A word counts for less with each word, and each other figure, between it and this one."""
        found: dict[str, float] = {}
        for words in (sentence[span[1] :].split(), sentence[: span[0]].split()[::-1]):
            closeness = 1.0
            for word in words[:_WINDOW]:
                for stem in self.words(word):
                    found[stem] = max(closeness, found.get(stem, 0))
                closeness *= 0.8 if word.lstrip("$€£(")[:1].isdigit() else 0.96
        return found

    def _as_printed(self, word: str) -> Words:
        """Speakers call a segment by its initials, and transcripts misspell names."""
        if word in self._named or len(word) < _SHORTEST_MISHEARD:
            return self._initialled.get(word, frozenset()) | {word}
        alike = sorted({*self._edges.get(word[:2], ()), *self._edges.get(word[-3:], ())})
        return frozenset(get_close_matches(word, alike, 1, 0.84) or [word])

    def hear(self, figure: StatedFigure) -> Heard:
        said, query = _EARNED.sub("net earnings", figure.words[0]), figure.query
        subject, hints, part = map(self.words, (said, query.hints, query.segment))
        later = self._later_part(figure, subject, part)
        part, is_kept = later or part, not later
        entries = self._entries(said)
        if not entries and any(each <= subject for each in self.parts):
            # "Europe grew 5%" is of the measure last named in its sentence, or else of revenue.
            entries = self._entries(query.hints if figure.place[1] else "")
            entries = entries or self._entries("revenue")
        subject = subject - self._company or subject
        lead = " ".join(figure.earlier[-3:]) + " "
        start, end = (len(lead) + edge for edge in figure.number.span)
        [around] = self.matcher.encode_figures(lead + figure.sentence, [(start, end)])
        alone, placed = self.matcher.encode([said, f"{query.segment * is_kept} {said}"])
        covered, labelled, nearby = np.zeros((3, len(self.sources)))
        window = self.window(figure.sentence, figure.number.span)
        for word, closeness in window.items():
            nearby[self._labelled.get(word, [])] += closeness * self.rarity_of(word)
        for word in subject:
            covered[self._named.get(word, [])] += self.rarity_of(word) / self.weight(subject)
        for word in subject | hints | part:
            labelled[self._labelled.get(word, [])] += self.rarity_of(word)
        nearness = {
            "line to subject": self._lines @ placed,
            "label to subject": self._labels @ alone,
            "line to context": self._lines @ around,
            "overlap": (covered + labelled / np.maximum(self._label_weights, 0.1)) / 2,
            "label nearby": nearby / (self._label_weights + 2) / 2,
        }
        is_named = np.isin(self._keys, [entry.key for entry in entries])
        standing = np.where(self._metrics & ~is_named, -0.3, self._standing + 0.3 * is_named)
        score = (sum(nearness.values()) + standing)[self.source_of]
        score += np.isin(self._ratios, [x for entry in entries for x in entry.formulas] or ["-"])
        score += 0.5 * (self._moves == (query.trend != "level"))
        score -= 0.3 * ((self._step > 0) & (self._step != (query.when.step or 12)))
        if period := figure.period:
            score += 0.3 * (self._month == month_of(period))
            score += 0.2 * ((self._months == period.months) | (self._months == 0))
        return Heard(subject, hints, part, entries, nearness, score, window)

    def _later_part(self, figure: StatedFigure, subject: Words, topic: Words) -> Words:
        """A part of the company that a sentence opens with ends the topic of another."""
        since = (*figure.earlier, figure.sentence)[::-1][: figure.ages["topic"]]
        openings = (self.words(" ".join(each.split()[:_OPENING])) for each in since)
        was = max((part for part in self.parts if part <= topic), key=self.weight, default=None)
        for words in (subject, *openings) if was else ():
            if named := [part for part in self.parts if part <= words]:
                part = max(named, key=lambda each: (self.weight(each), sorted(each)))
                is_rival = any({was, part} <= each for each in self._rivals)
                return part if is_rival and part != was else frozenset()
        return frozenset()

    def _entries(self, said: str) -> tuple[Entry, ...]:
        glossary = self.financials.glossary
        entries = tuple(filter(None, map(glossary.named.get, glossary.phrases(keywords(said)))))
        keys = {entry.key for entry in entries}
        return entries + tuple(each for each in self._sums if keys.issuperset(each.ingredients))

    def shortlist(self, figure: StatedFigure, heard: Heard) -> Shortlist:
        is_there = np.isfinite(heard.score)
        equal, possible = self.equal(figure) & is_there, self.possible(figure) & is_there
        places = {
            *_best(heard.score, possible, _BY_WORDS),
            *_best(heard.score, possible & equal, _BY_VALUE),
        }
        ranked = sorted(places, key=lambda at: (-heard.score[at], at))
        sources = frozenset(self.source_of[possible & equal].tolist())
        homes = frozenset(self.sources[at].home for at in sources) - {None}
        plain = (at for at in ranked if not self._cued("adjusted", "recast")[at])
        named = [at for at in plain if heard.nearness["overlap"][self.source_of[at]] > _WELL_NAMED]
        as_reported = bool(equal[named].any()) if named else None
        return Shortlist(figure, heard, ranked, equal, sources, homes, as_reported)

    def is_to_date(self, own: Shortlist, place: int) -> bool:
        """Quarterly reports give cash flows to date, and speakers call those the quarter's."""
        entries = filter(None, (self[place].source.entry, *own.heard.entries))
        flows = [each.key for each in entries if each.statement == "cash_flow"]
        same = np.isin(self._keys, flows)[self.source_of] & (self._month == self._month[place])
        return bool((own.equal & same).any())

    def covers(self, period: Period) -> bool:
        """Whether the report has statements for a period, and not just a stray figure."""
        key = month_of(period), period.months
        return self._dated[key] * _FEWEST_SHARE >= max(self._dated.values(), default=0)

    def equal(self, figure: StatedFigure) -> Mask:
        within = figure.allowed.holds(self._size, self._play, self._printed)
        found: Mask = within & (self._sign * figure.sign >= 0) & self._of_unit(figure.number)
        return found

    def possible(self, figure: StatedFigure) -> Mask:
        """Guidance, a named period and an adjusted figure are judged only by their like."""
        cues, period = figure.cues, figure.period
        possible: Mask = self._of_unit(figure.number)
        if "adjusted" in cues:
            is_plain = self._cued("reported") | self._repeats
            possible &= self._cued("adjusted") | (self._cued("adjusted nearby") & ~is_plain)
        elif "recast" in cues:
            possible &= self._cued("recast", "recast nearby", "adjusted", "adjusted nearby")
        elif "reported" in cues:
            possible &= ~self._cued("adjusted")
        if figure.words[1]:
            possible &= ~self._moves
        if "step said" in cues and figure.query.trend != "level":
            possible &= np.isin(self._step, (0, figure.query.when.step or 0))
        possible &= "estimate" not in cues
        guided = self._cued("forecast")
        for end, other in (("low", "high"), ("high", "low")):
            possible &= ~(self._cued(other) & (end in cues))
        is_to_come = (self._month > month_of(figure.now)) if figure.now else guided
        if "ahead" in cues or "forecast" in cues:
            is_said = period and period.start and {"ahead", "period said"} <= cues
            is_then = (self._month == month_of(period)) if period and is_said else is_to_come
            is_open = (self._month == 0) | (self._prose & (self._months == 0))
            is_event = self._prose & (is_to_come | (is_open & ("forecast" not in cues)))
            possible &= guided & (is_then | is_open | self._prose) | is_event
            return possible
        timely = np.ones_like(possible)
        if period:
            month = month_of(period)
            timely = self._month == month
            if "period said" in cues:
                timely &= np.isin(self._months, (0, period.months)) | (period.start is None)
            elif figure.now:
                back = month_of(figure.now) - self._month
                timely |= (back > 0) & (back <= 12) if "earlier" in cues else back == 0
            # Prose dates an event by its day, and a speaker by its quarter or year.
            is_near = (self._month >= month - max(period.months, 3)) & (self._month <= month + 2)
            timely |= self._prose & (self._months == 0) & is_near
            timely |= self._month == 0
        found: Mask = possible & np.where(
            guided, self._prose | (is_to_come & ("maybe forecast" in cues)), timely
        )
        return found

    def _of_unit(self, number: Number) -> Mask:
        units: tuple[str, ...] = ("count", "ratio", "days", "")
        if number.unit == "fraction":
            units = ("fraction",)
        elif number.unit in ("money", "per_share"):
            units = ("money", "") if (number.scale or 0) > 1 else ("money", "per_share", "")
        elif (number.scale or 1) > 1:
            units = ("money", "count", "")
        elif number.decimals == 2:
            units += ("per_share",)
        # "$" may be any dollar, and no sign is the report's own currency.
        currency = number.currency if number.currency and number.sign != "$" else self._currency
        currency = "USD" if number.sign == "$" and not (currency or "D").endswith("D") else currency
        found: Mask = self._in_units(units) & self._in_currency(currency)
        return found

    def _with_cues(self, *cues: str) -> Mask:
        return np.array([not q.source.cues.isdisjoint(cues) for q in self.quantities], bool)

    def __getitem__(self, place: int) -> Quantity:
        return self.quantities[place]


def _best(score: Scores, among: Mask, most: int) -> list[int]:
    places = np.flatnonzero(among)
    return [int(at) for at in places[np.argsort(-score[places], kind="stable")[:most]]]


def _standing(source: Source) -> float:
    """People speak of the statements and the segments more than of the notes."""
    line = source.line
    return 0.2 if line is None or line.statement else 0.1 * bool(line.segment or line.measure)


def _wording(source: Source) -> Wording:
    line, text = source.line, source.text
    is_cell = line is not None and not source.sentence
    part = f"{source.segment} {text.column * is_cell}"
    around = f"{source.sentence or text.title} {' '.join(text.section.split(PATH_SEPARATOR)[-2:])}"
    parents = line.parents if line and is_cell else ""
    names = tuple(map(naming_words, source.names))
    return Wording(names, naming_words(part), naming_words(parents), naming_words(around))

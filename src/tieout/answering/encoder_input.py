"""The question and its best lines as the encoder's input, with a pointer for each operand."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tieout.answering.fact_features import Candidates
from tieout.answering.fact_relations import Traits
from tieout.answering.question_terms import YEAR, Convention, Query
from tieout.answering.retrieve import best_in_line, cell_lead_in, first_facts
from tieout.answering.settings import Settings
from tieout.answering.word_index import Index, Line
from tieout.program.language import Figure, Program, Row
from tieout.report.records import Fact
from tieout.text.words import terms

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MAX_TOKENS = 500
POINTER_FEATURES = ("score", "log_score", "bare", "is_row")
FIRST, SEPARATOR = "\1", "\2"
"""The words that stand for a tokenizer's special tokens."""
_MIN_LINES, _MIN_SCORE = 2, 0.006
_MAX_CELLS = 10
# Years from 2022 on are split by the tokenizer, and were never seen in its model's pre-training.
_LATEST_YEAR_WRITTEN = 2013
_QUESTION_WORDS = 70
_TITLE_WORDS, _LABEL_WORDS, _HEADING_WORDS = 9, 14, 8
_SENTENCE_OPENING, _WORDS_BEFORE, _WORDS_AFTER = 8, 16, 9
_WORD = re.compile(r"[^\W_]+(?:[&'][^\W_]+)*|[%/>+?;]")
_UNSAID = frozenset({"the", "a", "an", "our", "we", "ended", "approximately"})


class Part(IntEnum):
    QUESTION, HISTORY, TITLE, HEADING, ROW, SENTENCE = range(6)


MATCH_LEVELS = 3
SEGMENTS = len(Part) * MATCH_LEVELS


@dataclass(frozen=True, slots=True)
class Evidence:
    """T tokens and N pointers."""

    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    convention: Convention
    pointers: tuple[Figure | Row, ...]
    spans: NDArray[np.int64]
    """[N, 5]: a pointer's token, then the start and end of its name and of its heading."""
    features: NDArray[np.floating]
    """[N, F]: the fact's features, then `POINTER_FEATURES`."""
    traits: Traits
    words: tuple[str, ...]
    starts: NDArray[np.int64]
    """The first token of each word, by which training spells the evidence for another encoder."""

    def asking(self) -> list[int]:
        """The places, among `words`, of the latest question's."""
        parts = self.segments[self.starts] // MATCH_LEVELS
        return [*map(int, np.flatnonzero(parts == Part.QUESTION))]


class Speller:
    """Words as token ids, for any Hugging Face tokenizer."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        first, *_, separator = tokenizer.encode("a").ids
        self.special = {FIRST: [first], SEPARATOR: [separator]}
        self.spell = lru_cache(1 << 16)(
            lambda word: (
                self.special.get(word)
                or tokenizer.encode(f" {word}", add_special_tokens=False).ids[:6]
            )
        )


class Layout:
    def __init__(self, speller: Speller, settings: Settings, feature_names: Sequence[str]) -> None:
        self.speller, self.settings, self.feature_names = speller, settings, feature_names

    def arrange(
        self,
        index: Index,
        query: Query,
        candidates: Candidates,
        scores: NDArray[np.float32],
        required: Iterable[int] = (),
    ) -> Evidence:
        """`required` numbers facts that must be shown: the gold operands, in training only."""
        lines, priority = candidates.lines, scores.copy()
        priority[list(required)] += 1
        starts, best = first_facts(lines), best_in_line(lines, priority)
        compact = self.settings.compact
        page = _Page(self.speller, index, query, compact)
        given = dict(enumerate(query.given.facts)) if query.given else {}
        page.conversation(given, self.settings.history_words if compact else MAX_TOKENS // 2)
        room = self.settings.token_budget - len(page.ids)
        chosen: dict[int, tuple[Line, dict[int, Fact]]] = {}
        misfits = 0
        for n in (n for n in np.argsort(-best, kind="stable").tolist() if lines[n].number >= 0):
            needed = len(chosen) < _MIN_LINES or best[n] > 1
            full = len(chosen) >= self.settings.max_lines or misfits >= _MIN_LINES
            if not needed and (full or (compact and best[n] < _MIN_SCORE)):
                break
            shown = lines[n], _shown_facts(lines[n], starts[n], priority, compact)
            trial = _Page(self.speller, index, query, compact)
            if lines[n].table in {line.table for line, _ in chosen.values()} - {None}:
                trial.row(*shown, {})
            else:
                trial.lines([shown])
            if needed or len(trial.ids) <= room:
                chosen[n] = shown
                room -= len(trial.ids)
            else:
                misfits += 1
        page.lines([chosen[n] for n in sorted(chosen)])
        return self._evidence(page, query, candidates, scores)

    def _evidence(
        self, page: "_Page", query: Query, candidates: Candidates, scores: NDArray[np.float32]
    ) -> Evidence:
        marks = [mark for mark in page.marks if mark.spans[0] < MAX_TOKENS]
        sources = [max(mark.sources, key=scores.__getitem__) for mark in marks]
        extras = {
            "score": scores[sources],
            "log_score": np.log(scores[sources] + 1e-4) / 5 + 1,
            "bare": [isinstance(mark.pointer, Figure) and mark.pointer.bare for mark in marks],
            "is_row": [isinstance(mark.pointer, Row) for mark in marks],
        }
        features = candidates.select(self.feature_names)[sources]
        return Evidence(
            np.array(page.ids[:MAX_TOKENS]),
            np.array(page.segments[:MAX_TOKENS]),
            query.convention,
            tuple(mark.pointer for mark in marks),
            np.array([mark.spans for mark in marks], np.int64).reshape(-1, 5),
            np.column_stack([features, *(extras[name] for name in POINTER_FEATURES)]),
            candidates.traits.take(sources),
            tuple(page.words),
            np.array(page.starts),
        )


def _shown_facts(
    line: Line, start: int, priority: NDArray[np.float32], compact: bool
) -> dict[int, Fact]:
    """A line's facts by their number among the candidates. A wide line keeps its likeliest."""
    numbers = range(start, start + len(line.facts))
    ranked = sorted(numbers, key=priority.__getitem__, reverse=True)
    kept = [
        number
        for rank, number in enumerate(ranked)
        if not compact or rank < 4 or priority[number] > (_MIN_SCORE if rank < _MAX_CELLS else 1)
    ]
    return {number: line.facts[number - start] for number in sorted(kept)}


@dataclass(frozen=True, slots=True)
class _Mark:
    pointer: Figure | Row
    sources: tuple[int, ...]
    spans: tuple[int, int, int, int, int]


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in _WORD.findall(text.lower()) if word not in _UNSAID)


class _Page:
    """Writes tokens, and notes where each operand stands."""

    def __init__(self, speller: Speller, index: Index, query: Query, compact: bool) -> None:
        self.speller, self.index, self.query, self.compact = speller, index, query, compact
        self.asked = {*terms(query.question.text), *map(str, query.years)}
        own = index.report.period.end.year if index.report.period else min(query.years, default=0)
        self.years_back = max(own - _LATEST_YEAR_WRITTEN, 0) * compact
        self.ids: list[int] = []
        self.segments: list[int] = []
        self.marks: list[_Mark] = []
        self.words: list[str] = []
        self.starts: list[int] = []

    def put(self, word: str, part: Part, match: int = 0) -> None:
        ids = self.speller.spell(word)
        if ids and len(self.ids) < MAX_TOKENS:
            self.words.append(word)
            self.starts.append(len(self.ids))
        self.ids += ids
        self.segments += [part * MATCH_LEVELS + match] * len(ids)

    def say(self, words: Iterable[str], part: Part) -> tuple[int, int]:
        start = len(self.ids)
        for word in words:
            stems = terms(word)
            if part <= Part.HISTORY:
                # Marks a word that the report never uses: a paraphrase, or something it lacks.
                match = int(not all(map(self.index.holds, stems)))
            else:
                term = stems[0] if stems else word
                match = 1 if term in self.asked else 2 * (term in self.query.weights)
            self.put(self.backdated(word), part, match)
        return start, len(self.ids)

    def backdated(self, word: str) -> str:
        return str(int(word) - self.years_back) if YEAR.fullmatch(word) else word

    def number(
        self, source: int, fact: Fact, part: Part, name: tuple[int, int], heading: tuple[int, int]
    ) -> None:
        spans = (len(self.ids), *name, *heading)
        self.marks.append(_Mark(Figure(fact), (source,), spans))
        is_percent = "%" in fact.printed
        if fact.value < 0 or (is_percent and self.query.convention != Convention.REPORT):
            self.marks.append(_Mark(Figure(fact, bare=True), (source,), spans))
        stand_in = "%" if is_percent else "#"
        self.put(stand_in if self.compact else fact.printed, part)

    def conversation(self, given: dict[int, Fact], history_words: int) -> None:
        question, earlier = self.query.question, self.query.earlier
        self.put(FIRST, Part.QUESTION)
        said: list[str] = []
        for turn, text in enumerate(question.history):
            said += _words(text)
            if self.compact and turn < len(earlier) and turn >= len(question.history) - 2:
                said += _operators_of(earlier[turn])
        self.say(said[-history_words:], Part.HISTORY)
        self.prose(question.text, given, Part.QUESTION)
        self.put(SEPARATOR, Part.QUESTION)

    def lines(self, chosen: Sequence[tuple[Line, dict[int, Fact]]]) -> None:
        headings: dict[int, dict[str, tuple[int, int]]] = {}
        for line, facts in chosen:
            if line.table is None:
                self.say(";", Part.SENTENCE)
                self.prose(line.text, facts, Part.SENTENCE)
                continue
            if self.compact and line.table not in headings:
                cells = [
                    f for each, some in chosen if each.table == line.table for f in some.values()
                ]
                headings[line.table] = self.header(line, cells)
            self.row(line, facts, headings.get(line.table, {}))

    def header(self, line: Line, cells: Sequence[Fact]) -> dict[str, tuple[int, int]]:
        """A table's title and headings. Words that all the headings share are written once."""
        ordered = sorted(cells, key=lambda fact: fact.location.column or 0)
        columns = {fact.column: _words(fact.column) for fact in ordered}
        counts = Counter(word for words in columns.values() for word in dict.fromkeys(words))
        shared = [word for word, count in counts.items() if count == len(columns) > 1]
        title = _words(f"{line.section} {line.title}")
        self.put(SEPARATOR, Part.TITLE)
        self.say(self.most_asked(title, _TITLE_WORDS), Part.TITLE)
        self.say(self.most_asked([w for w in shared if w.isalpha()], 4), Part.HEADING)
        return {
            column: self.say(
                self.most_asked([w for w in words if w not in shared], _HEADING_WORDS), Part.HEADING
            )
            for column, words in columns.items()
        }

    def most_asked(self, words: Sequence[str], limit: int) -> list[str]:
        """At most `limit` of the words, in order: those that were asked about, then the last."""
        if len(words) <= limit:
            return list(words)
        places = {word: at for at, word in enumerate(words)}

        def worth(word: str) -> tuple[bool, bool, int]:
            stems = terms(word)
            return not self.query.weights.keys().isdisjoint(stems), bool(stems), places[word]

        return sorted(sorted(places, key=worth)[-limit:], key=places.__getitem__)

    def row(self, line: Line, facts: dict[int, Fact], headings: dict[str, tuple[int, int]]) -> None:
        start = self.say(";", Part.ROW)[0]
        name = (start, start)
        if self.compact:
            name = self.say(self.most_asked(_words(line.text), _LABEL_WORDS), Part.ROW)
        if len(line.facts) > 1 and self.query.convention != Convention.REPORT:
            spans = (start, *name, 0, 0)
            self.marks.append(_Mark(Row(line.leaf, line.facts), tuple(facts), spans))
        for source, fact in facts.items():
            if not self.compact:
                self.say(cell_lead_in(line, fact.column).split(), Part.ROW)
            self.number(source, fact, Part.ROW, name, headings.get(fact.column, (0, 0)))

    def prose(self, text: str, facts: dict[int, Fact], part: Part) -> None:
        """A sentence with its numbers. Long stretches far from any of them are cut."""
        at, opening = 0, _QUESTION_WORDS if part == Part.QUESTION else _SENTENCE_OPENING
        after = _QUESTION_WORDS if part == Part.QUESTION else _WORDS_AFTER
        for source, fact in facts.items():
            start, end = fact.location.span or (at, at)
            words = _words(text[at:start])
            head = after if at else opening
            if self.compact and len(words) > head + _WORDS_BEFORE:
                words = words[:head] + words[-_WORDS_BEFORE:]
            self.say(words, part)
            here = len(self.ids)
            self.number(source, fact, part, (max(here - 8, 0), here), (here + 1, here + 5))
            at = end
        self.say(_words(text[at:])[: after if self.compact else None], part)


def _operators_of(program: Program | None) -> list[str]:
    return (
        ["=", *(step.operator.replace("lookup", "#") for step in program.steps)] if program else []
    )

"""What a report calls things: its parts, its compound names, and where it prints a number."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

from tieout.answering.answer import Answer
from tieout.answering.formulas.vocabulary import LOOSE, SILENT
from tieout.answering.glossary import Entry, Glossary, Keywords, keywords
from tieout.checking import cues
from tieout.checking.rounding import Allowance
from tieout.report.counterparts import last_digit, plain_words
from tieout.report.records import PATH_SEPARATOR, Fact, Report

_BROKEN_DOWN = re.compile(r"revenue|sales|segment|premiums|operating (?:income|profit)", re.I)
_JOINT = re.compile(r"([\w&.]+)(?:,? and |,? & |, )(?=([\w&]+))")
_TRIMMINGS = re.compile(r"\(.*?\)|\b(?:total|net|segments?|revenues?|sales)\b|[:*–—]", re.I)
_HEADING = re.compile(
    r"\b(?:by|per|balances?|deferred|statements?|proceeds|results|during|activities|additions)\b|^\d\.",
    re.I,
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_NAME = 4
_MOST_WORDS = 0.66
_STEM = 6
"""So many letters make "available" and "availability" one word."""
_FILLER = frozenset(
    keywords(" ".join([*SILENT, *LOOSE, "business sheet common guidance percentage"]))
)
_FILLER -= frozenset(keywords("rate ratio"))
_NO_PART = frozenset(
    keywords("""
    total net our company consolidated overall reported gaap segment business group amount percent
    other all change increase decrease growth volume price pricing mix rate currency foreign
    exchange organic daily
    cost expense income loss profit margin operating operation adjusted non nongaap actual average
    elimination corporate intersegment acquisition organic impact tax interest item result million
    billion thousand dollar period year quarter gain share per earnings reportable customer external
    """)
)


class Landmarks:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self.report, self.glossary = report, glossary
        self.bases = {fact.basis for fact in report.facts}
        self._company = frozenset(keywords(f"{report.company or ''} {report.ticker or ''}"))
        self._by_size = sorted(report.facts, key=lambda fact: abs(fact.value))
        self._sizes = [abs(fact.value) for fact in self._by_size]

    def entries(self, text: str) -> list[Entry]:
        phrases = self.glossary.phrases(keywords(text))
        return [self.glossary.named[each] for each in phrases if each in self.glossary.named]

    def is_joined(self, left: str, right: str) -> bool:
        """Whether a comma or an "and" between two words lies within a name."""
        return (keywords(left)[-1:], keywords(right)[:1]) in self._joints

    def parts_in(self, text: str) -> list[str]:
        """The segments, products and regions that a text names, as the report spells them."""
        said, found, start = keywords(text), [], 0
        while start < len(said):
            runs = (said[start : start + size] for size in range(_LONGEST_NAME, 0, -1))
            run = next((run for run in runs if run in self._parts), ())
            found += [self._parts[run]] if run else []
            start += len(run) or 1
        clipped = (self._clipped.get(word.lower()[:5]) for word in re.findall(r"\w{5,8}", text))
        return found or [name for name in clipped if name and _is_clipped(name, text)]

    def is_part(self, name: str) -> bool:
        return keywords(name) in self._parts

    def parts_of(self, fact: Fact) -> list[str]:
        """The parts of the company that a figure is confined to."""
        if fact.location.table is None:
            return self.parts_in(fact.label)
        table = self.report.tables[fact.location.table]
        headings = map(_trimmed, (table.title, table.section.rpartition(PATH_SEPARATOR)[2]))
        names = (self._parts.get(keywords(name)) for name in (*_own_names(fact), *headings))
        return list(dict.fromkeys(name for name in names if name))

    def other_parts(self, said: str, facts: Sequence[Fact]) -> bool:
        """Whether cells are of some part of the company, when none of their parts was named."""
        words = set(keywords(" ".join([said, *self.glossary.expand(said), *self.parts_in(said)])))
        parts = [self.parts_of(fact) if fact.location.table is not None else [] for fact in facts]
        return all(own and not any(words & set(keywords(part)) for part in own) for own in parts)

    def naming(self, text: str) -> list[str]:
        """The words that could tell one figure from another."""
        return [word for phrase in self._phrases(text) for word in phrase]

    def twins(self, allowed: Allowance) -> list[Fact]:
        """The facts of that size, whatever they measure."""
        first = bisect_left(self._sizes, allowed.low * 0.95)
        near = self._by_size[first : bisect_right(self._sizes, allowed.high * 1.05)]
        return [
            f for f in near if allowed.holds(abs(f.value), min(last_digit(f), allowed.step) / 4)
        ]

    def cover(self, subject: str, facts: Sequence[Fact]) -> float:
        """The share of a subject's phrases that stand by the facts, in any of their wordings."""
        return self._share_among(self._phrases(subject), _stems(map(self.words_around, facts)))

    def fits(self, subject: str, answer: Answer) -> bool:
        """Whether an answer accounts for the words of a subject, and is of no other part."""
        facts, phrases = answer.operands, self._phrases(subject)
        own = [phrase for phrase in phrases if phrase not in self.glossary.named]
        share = self._share_among(own, _stems(map(self.words_around, facts))) if own else 1
        # Two sentences that say the same thing seldom share every word.
        least = _MOST_WORDS if all(fact.location.table is None for fact in facts) else 1
        return bool(phrases) and share >= least and not self.other_parts(subject, facts)

    def is_named(self, subject: str, fact: Fact) -> bool:
        """Whether a fact's own label has all of a subject's words."""
        return self._share_among(self._phrases(subject), _stems([fact.label])) == 1

    def has_words(self, subject: str) -> bool:
        """Whether the report uses a subject's words anywhere near a figure."""
        return self._share_among(self._phrases(subject), self._vocabulary) >= _MOST_WORDS

    def is_same_name(self, subject: str, label: str) -> bool:
        names = self._phrases(subject), self._phrases(label)
        first, second = ({self.glossary.named.get(p, p) for p in each} for each in names)
        return bool(first) and first == second

    def words_around(self, fact: Fact) -> str:
        place = fact.location
        basis = "" if fact.basis == "reported" else fact.basis.replace("_", " ")
        if place.table is None:
            sentence = self.report.sentences[place.sentence or 0]
            return f"{sentence.text} {sentence.section.rpartition(PATH_SEPARATOR)[2]} {basis}"
        table = self.report.tables[place.table]
        stub = (row[0] for row in table.rows[: table.header_rows])
        heading = table.section.rpartition(PATH_SEPARATOR)[2]
        return " ".join(
            [fact.label, fact.column, table.title, heading, *stub, *_members(fact), basis]
        )

    def _phrases(self, subject: str) -> list[Keywords]:
        idle = _FILLER | self._company
        phrases = self.glossary.phrases(keywords(subject))
        return [p for p in phrases if p in self.glossary.named or not idle.issuperset(p)]

    def _share_among(self, phrases: Sequence[Keywords], stems: frozenset[str]) -> float:
        return sum(self._is_among(phrase, stems) for phrase in phrases) / max(len(phrases), 1)

    def _is_among(self, phrase: Keywords, stems: frozenset[str]) -> bool:
        entry = self.glossary.named.get(phrase)
        others = (*entry.names, *entry.labels) if entry else self.glossary.synonyms.get(phrase, ())
        wordings = filter(None, (phrase, *map(keywords, others)))
        return any(all(word[:_STEM] in stems for word in wording) for wording in wordings)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        texts = {text for fact in self.report.facts for text in (fact.label, fact.column)}
        texts |= {table.title for table in self.report.tables}
        texts |= {sentence.text for sentence in self.report.sentences}
        return _stems(texts)

    @cached_property
    def _joints(self) -> frozenset[tuple[Keywords, Keywords]]:
        labels = {f.label for f in self.report.facts if f.location.table is not None}
        labels |= {f.column for f in self.report.facts}
        labels |= {n for e in self.glossary.entries.values() for n in (*e.names, *e.labels)}
        pairs = (pair for label in labels for pair in _JOINT.findall(label))
        return frozenset((keywords(left)[-1:], keywords(right)[:1]) for left, right in pairs)

    @cached_property
    def _parts(self) -> dict[Keywords, str]:
        rows = {
            (fact.label, fact.column, fact.location.table): fact
            for fact in self.report.facts
            if fact.unit == "money" and fact.location.table is not None and not fact.is_change
        }
        broken_down = (
            f
            for f in rows.values()
            if _BROKEN_DOWN.search(
                f"{f.label} {f.column} {self.report.tables[f.location.table or 0].title}"
            )
        )
        names = dict.fromkeys(name for fact in broken_down for name in _own_names(fact))
        return {keywords(name): name for name in reversed(names) if self._names_a_part(name)}

    @cached_property
    def _clipped(self) -> dict[str, str]:
        """By the start of a nickname such as "ProViz" or "LatAm"."""
        pairs = ((name, name.lower().split()) for name in self._parts.values())
        return {two[0][:3] + two[1][:2]: name for name, two in pairs if len(two) == 2}

    def _names_a_part(self, name: str) -> bool:
        words = keywords(name)
        is_own = not set(words) <= _NO_PART | self._company and not re.search(
            r"\b\d\d|^[a-z]+ ", name
        )
        is_measure = (
            self.entries(name)
            or _HEADING.search(name)
            or cues.PROFIT.search(name)
            or cues.COST.search(name)
        )
        return 0 < len(words) <= _LONGEST_NAME and is_own and not is_measure


def _stems(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word[:_STEM] for text in texts for word in keywords(text))


def _own_names(fact: Fact) -> list[str]:
    columns = (step for step in fact.column.split(PATH_SEPARATOR) if plain_words(step))
    return [_trimmed(n) for n in (*fact.label.split(PATH_SEPARATOR), *columns, *_members(fact))]


def _trimmed(name: str) -> str:
    return " ".join(_TRIMMINGS.sub(" ", name).split())


def _members(fact: Fact) -> list[str]:
    return [_CAMEL.sub(" ", m.rpartition(":")[2].removesuffix("Member")) for m in fact.members]


def _is_clipped(name: str, text: str) -> bool:
    first, second = name.split()
    start = re.escape(first[:3].title() + second[:2].title())
    return re.search(rf"\b{start}", text) is not None

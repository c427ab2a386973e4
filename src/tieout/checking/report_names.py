"""What a report calls things, and where it prints a number."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

from tieout.answering.answer import Answer
from tieout.answering.formulas.vocabulary import LOOSE, SILENT
from tieout.checking.parts import Parts, members, trimmed
from tieout.checking.rounding import Allowance
from tieout.financials.precision import last_digit
from tieout.report.records import Fact, Report, last_step
from tieout.text.glossary import Entry, Glossary, Keywords, keywords
from tieout.text.period import UNEVEN_SLACK_DAYS, Period

_JOINT = re.compile(r"([\w&.]+)(?:,? and |,? & |, )(?=([\w&]+))")
_LISTED = re.compile(r",| and | & ")
_MOST_WORDS = 0.66
_FEWEST_LINES = 3
_STEM = 6
"""So many letters make "available" and "availability" one word."""
_FILLER = frozenset(
    keywords(" ".join([*SILENT, *LOOSE, "business sheet common guidance per percent percentage"]))
) - frozenset(keywords("rate ratio"))


class Landmarks:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self.report, self.glossary = report, glossary
        self.bases = {fact.basis for fact in report.facts}
        company = frozenset(keywords(f"{report.company or ''} {report.ticker or ''}"))
        self.parts, self._idle = Parts(report, glossary, company), _FILLER | company
        self._by_size = sorted(report.facts, key=_size)

    def entries(self, text: str) -> list[Entry]:
        phrases = self.glossary.phrases(keywords(text))
        return [self.glossary.named[each] for each in phrases if each in self.glossary.named]

    def is_joined(self, left: str, right: str) -> bool:
        """Whether a comma or an "and" between two words lies within a name."""
        return (keywords(left)[-1:], keywords(right)[:1]) in self._joints

    def naming(self, text: str) -> list[str]:
        """The words that could tell one figure from another."""
        return [word for phrase in self._phrases(text) for word in phrase]

    def twins(self, allowed: Allowance) -> list[Fact]:
        """The facts of that size, whatever they measure."""
        first = bisect_left(self._by_size, allowed.low * 0.95, key=_size)
        near = self._by_size[first : bisect_right(self._by_size, allowed.high * 1.05, key=_size)]
        return [f for f in near if allowed.holds(_size(f), min(last_digit(f), allowed.step) / 4)]

    def lacks(self, period: Period) -> bool:
        """Whether the report has no statement for a part of a year, nor one to derive it from."""
        if period.start is None or period.months >= 12:
            return False
        gaps = (end - day for end in self._interim_ends for day in (period.start, period.end))
        return all(abs(gap.days) > UNEVEN_SLACK_DAYS for gap in gaps)

    def cover(self, subject: str, facts: Sequence[Fact]) -> float:
        """The share of a subject's phrases that stand by the facts, in any of their wordings."""
        return self._share_by(self._phrases(subject), facts)

    def fits(self, subject: str, answer: Answer) -> bool:
        """Whether an answer accounts for the words of a subject, and is of no other part."""
        facts, phrases = answer.operands, self._phrases(subject)
        own = [phrase for phrase in phrases if phrase not in self.glossary.named]
        share = self._share_by(own, facts) if own else 1
        # Two sentences that say the same thing seldom share every word.
        least = _MOST_WORDS if all(fact.location.table is None for fact in facts) else 1
        return bool(phrases) and share >= least and not self.parts.are_other(subject, facts)

    def is_named(self, subject: str, fact: Fact) -> bool:
        """Whether a fact's own label has all of a subject's words."""
        return self._share_among(self._phrases(subject), [_stems([fact.label])]) == 1

    def has_words(self, subject: str) -> bool:
        """Whether the report uses a subject's words anywhere near a figure."""
        return self._share_among(self._phrases(subject), [self._vocabulary]) >= _MOST_WORDS

    def is_same_name(self, subject: str, label: str) -> bool:
        names = self._phrases(subject), self._phrases(label)
        first, second = ({self.glossary.named.get(p, p) for p in each} for each in names)
        return bool(first) and first == second

    def lists_more(self, label: str, subject: str) -> bool:
        """As "Fuel, tyres and supplies" does than "fuel"."""
        items = [self._phrases(item) for item in _LISTED.split(trimmed(last_step(label)))]
        if len(items) == 1 or set(self.entries(subject)) & set(self.entries(label)):
            return False
        said = [_stems([subject, "other", *self.glossary.expand(subject)])]
        return any(item and not self._share_among(item, said) for item in items)

    def texts_around(self, fact: Fact) -> list[str]:
        """Kept apart, so that "Net income" under "Operating results" is not operating income."""
        basis = "" if fact.basis == "reported" else fact.basis.replace("_", " ")
        if fact.location.table is None:
            sentence = self.report.sentences[fact.location.sentence or 0]
            return [sentence.text, last_step(sentence.section), basis]
        table = self.report.tables[fact.location.table]
        stub = (row[0] for row in table.rows[: table.header_rows])
        headings = table.title, last_step(table.section), *stub
        return [f"{fact.label} {fact.column}", *headings, *members(fact), basis]

    def _phrases(self, subject: str) -> list[Keywords]:
        phrases = self.glossary.phrases(keywords(subject))
        return [p for p in phrases if p in self.glossary.named or not self._idle.issuperset(p)]

    def _share_by(self, phrases: Sequence[Keywords], facts: Sequence[Fact]) -> float:
        texts = [_stems([text]) for fact in facts for text in self.texts_around(fact)]
        return self._share_among(phrases, texts)

    def _share_among(self, phrases: Sequence[Keywords], texts: Sequence[set[str]]) -> float:
        return sum(self._is_among(phrase, texts) for phrase in phrases) / max(len(phrases), 1)

    def _is_among(self, phrase: Keywords, texts: Sequence[set[str]]) -> bool:
        entry = self.glossary.named.get(phrase)
        others = (*entry.names, *entry.labels) if entry else self.glossary.synonyms.get(phrase, ())
        wordings = ({word[:_STEM] for word in each} for each in (phrase, *map(keywords, others)))
        return any(wording <= text for wording in wordings for text in texts)

    @cached_property
    def _interim_ends(self) -> list[date]:
        cells = (f for f in self.report.facts if f.unit == "money" and f.location.table is not None)
        ends = Counter(f.period.end for f in cells if f.period and 1 < f.period.months < 12)
        return [end for end, count in ends.items() if count >= _FEWEST_LINES]

    @cached_property
    def _vocabulary(self) -> set[str]:
        texts = {text for fact in self.report.facts for text in (fact.label, fact.column)}
        texts |= {table.title for table in self.report.tables}
        return _stems(texts | {sentence.text for sentence in self.report.sentences})

    @cached_property
    def _joints(self) -> frozenset[tuple[Keywords, Keywords]]:
        labels = {f.label for f in self.report.facts if f.location.table is not None}
        labels |= {f.column for f in self.report.facts}
        labels |= {n for e in self.glossary.entries.values() for n in (*e.names, *e.labels)}
        pairs = (pair for label in labels for pair in _JOINT.findall(label))
        return frozenset((keywords(left)[-1:], keywords(right)[:1]) for left, right in pairs)


def _size(fact: Fact) -> float:
    return abs(fact.value)


def _stems(texts: Iterable[str]) -> set[str]:
    return {word[:_STEM] for text in texts for word in keywords(text)}

"""A question's words as a report spells them: typos, initials and word families."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise, takewhile

from tieout.answering.formulas.catalog import Catalog
from tieout.answering.formulas.vocabulary import LOOSE, NEUTRAL, SILENT, WHOLE
from tieout.text.glossary import keywords

_CUE_WORDS = """growth change percent percentage increase decrease compound average margin share
    divided multiplied defined subtract combined excluding including acquisition"""
_WORD = re.compile(r"[A-Za-z]+")
_TRIMMINGS = re.compile(r"\(.*|^total\s|\s(?:segment|revenues?|sales|results)\b.*", re.I)
_INTRODUCED = re.compile(r"\((?:the |or )?[\"“]?([A-Z][A-Z&]{1,5}s?)[\"”]?\)")
_SHORTEST_TYPO = 5
_LIKENESS = 0.83
_LIKENESS_OF_NAMES = 0.87


def _long_form(letters: str, words: list[str]) -> str:
    """The fewest closing words that begin as the letters do, and hold them in order."""
    for count in range(2, len(letters) + 3):
        name = " ".join(words[-count:])
        if re.match(".*".join(letters), name.lower()):
            return name
    return ""


class Speller:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        glossary = catalog.glossary
        known = {word for phrase in (*glossary.named, *glossary.synonyms) for word in phrase}
        self._known = known | set(keywords(" ".join([*SILENT, *LOOSE, _CUE_WORDS])))

    def corrected(self, word: str) -> str:
        """The word itself, unless it is unknown and one slip away from a known one."""
        stems = keywords(word)
        if len(word) < _SHORTEST_TYPO or not word.isalpha() or len(stems) != 1:
            return word
        if stems[0] in self._known or stems[0] in self.catalog.postings or self.is_company(word):
            return word
        lower = word.lower()
        if self.halves(lower) or lower in _CUE_WORDS.split():
            return word
        alike = [each for each in self._spellings[lower[0]] if abs(len(each) - len(word)) <= 1]
        swaps = {
            lower[:at] + lower[at + 1] + lower[at] + lower[at + 2 :] for at in range(len(lower) - 1)
        }
        shuffled = [each for each in alike if each in swaps]
        likeness = _LIKENESS if word.islower() else _LIKENESS_OF_NAMES
        return next(iter(shuffled or get_close_matches(lower, alike, 1, likeness)), word)

    def is_company(self, word: str) -> bool:
        """Whether it is part of the company's name, its ticker, or a contraction such as "amex"."""
        if set(keywords(word)) <= self.catalog.company:
            return True
        letters = "".join(_WORD.findall(word.lower()))
        if len(letters) > 1 and self._contraction.fullmatch(letters):
            return True
        # A PDF seldom prints the ticker, which mostly takes its letters from the name.
        report = self.catalog.report
        may_be_ticker = not report.ticker and word.isupper() and 2 < len(letters) < 5
        is_free = letters not in self._known and letters not in self.catalog.postings
        name = (report.company or "").lower()
        return may_be_ticker and is_free and bool(re.match(".*".join(letters), name))

    def is_ticker(self, word: str) -> bool:
        """Whether capitals such as "HAS" or "ALL" stand for the company, and not for the word."""
        report = self.catalog.report
        opens_name = len(word) > 2 and (report.company or "").upper().startswith(word)
        return word.isupper() and (word == report.ticker or opens_name)

    def are_one_name(self, first: str, second: str) -> bool:
        """Whether a short label has the two words side by side."""
        return (first.lower(), second.lower()) in self._neighbours

    def is_slashed(self, first: str, second: str) -> bool:
        """Whether the report itself joins the two with a slash, and means no quotient by it."""
        if second.lower() in ("loss", "losses"):
            return True
        is_item = keywords(second) in self.catalog.glossary.named
        return not is_item and (first.lower(), second.lower()) in self._slashed

    def is_row(self, word: str) -> bool:
        is_usual = word.lower() in WHOLE or NEUTRAL.issuperset(keywords(word))
        return word in self.catalog.names and not is_usual

    def is_breakdown(self, token: str) -> bool:
        """Whether it names a segment, a region or the like."""
        return not self.catalog.breakdowns.isdisjoint(keywords(token))

    def spelled_out(self, word: str) -> list[str]:
        """The report's names that have these initials."""
        letters = re.sub(r"&|(?<=[A-Z])s$", "", word).lower()
        is_short = len(letters) == 2 and word.islower() and "&" not in word
        if not 2 <= len(letters) <= 6 or is_short:
            return []
        # The last letter may stand for a "group", "segment" or "expense" that tables leave out.
        is_clipped = len(letters) > 2 and letters[-1] in "gse" and word.isupper()
        found = self._defined.get(letters) or self._initials.get(letters, [])
        return found or (self._initials.get(letters[:-1], []) if is_clipped else [])

    def halves(self, word: str) -> list[str]:
        """The two words that the report writes it as: "multi-family"."""
        cuts = (f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2))
        return [
            cut
            for cut in cuts
            if len(keywords(cut)) == 2 and self.catalog.label_words.issuperset(keywords(cut))
        ]

    def abbreviates(self, letters: str) -> bool:
        """Whether the report's tables use these capitals as a word."""
        return letters.upper() in self._capitals

    def relatives(self, stem: str) -> list[str]:
        """The report's other stems of the same family: "collab" and "collaboration"."""
        shortest = 4 if stem in self.catalog.postings else 2
        found = []
        for other in self._stems[stem[:2]]:
            shared = len(
                list(takewhile(lambda pair: pair[0] == pair[1], zip(stem, other, strict=False)))
            )
            is_clipped = shared == len(stem) >= shortest and not stem[0].isdigit()
            is_longer = shared == len(other) >= 4 and len(stem) - shared <= 3
            if other != stem and (is_clipped or is_longer or shared >= 7):
                found.append(other)
        return sorted(found, key=lambda other: other not in self.catalog.label_words)[:8]

    @cached_property
    def _contraction(self) -> re.Pattern[str]:
        words = [
            w for w in _WORD.findall((self.catalog.report.company or "").lower()) if w != "the"
        ]
        starts = ["|".join(word[:n] for n in (len(word), 4, 3, 2, 1)) for word in words[:4]]
        runs = ["".join(f"(?:{start})" for start in starts[:n]) for n in range(2, len(starts) + 1)]
        return re.compile("|".join(runs))

    @cached_property
    def _slashed(self) -> frozenset[tuple[str, str]]:
        return frozenset(
            re.findall(r"([a-z]+) ?/ ?\(?([a-z]+)", " ".join(self.catalog.names).lower())
        )

    @cached_property
    def _neighbours(self) -> frozenset[tuple[str, str]]:
        names = (_WORD.findall(name.lower()) for name in self.catalog.names)
        return frozenset(pair for words in names if len(words) <= 5 for pair in pairwise(words))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        names = [name for entry in self.catalog.glossary.entries.values() for name in entry.names]
        text = " ".join([_CUE_WORDS, *names, *self.catalog.names]).lower()
        spellings = defaultdict(list)
        for word in sorted(set(_WORD.findall(text))):
            spellings[word[0]].append(word)
        return spellings

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for stem in sorted(self.catalog.postings):
            stems[stem[:2]].append(stem)
        return stems

    @cached_property
    def _initials(self) -> dict[str, list[str]]:
        initials = defaultdict(list)
        for name in sorted({_TRIMMINGS.sub("", name) for name in self.catalog.names}):
            words = _WORD.findall(
                name if name.isupper() else re.sub(r"(?<=[A-Z])(?=[A-Z])", " ", name)
            )
            meaningful = [word for word in words if len(word) == 1 or keywords(word)]
            for letters in {
                "".join(word[0] for word in each).lower() for each in (words, meaningful)
            }:
                initials[letters].append(name)
        return initials

    @cached_property
    def _defined(self) -> dict[str, list[str]]:
        """The abbreviations that the report introduces: "Network and Edge (NEX)"."""
        report, defined = self.catalog.report, {}
        texts = [*(s.text for s in report.sentences), *(t.title for t in report.tables)]
        text = "\n".join([*texts, *sorted(self.catalog.names)])
        for found in _INTRODUCED.finditer(text):
            letters = re.sub(r"&|s$", "", found[1]).lower()
            before = text[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2]
            if letters not in defined and (name := _long_form(letters, _WORD.findall(before))):
                defined[letters] = [name]
        return defined

    @cached_property
    def _capitals(self) -> frozenset[str]:
        mixed = (name for name in self.catalog.names if not name.isupper() or len(name) <= 5)
        return frozenset(w for name in mixed for w in re.findall(r"\b[A-Z]{3,5}(?=s?\b)", name))

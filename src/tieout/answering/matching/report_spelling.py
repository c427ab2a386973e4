"""A question's words as one report spells them: typos, initials and word families."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property, lru_cache

from tieout.answering.matching.line_index import LineIndex
from tieout.questions.wording import ROLES, phrases_of
from tieout.text.glossary import Glossary, keywords

_WORD = re.compile(r"[A-Za-z]+")
_TRIMMINGS = re.compile(r"\(.*|^total\s|\s(?:segment|revenues?|sales|results)\b.*", re.I)
_SHORTEST_TYPO = 5
_LIKENESS = 0.85
_CUES = phrases_of("growth", "percent", "average", "margin", "excluding", "including", "cagr")


@lru_cache(maxsize=4)
def _known(glossary: Glossary) -> frozenset[str]:
    phrases = (*glossary.named, *glossary.synonyms, *map(keywords, ROLES))
    return frozenset(word for phrase in phrases for word in phrase)


class ReportSpelling:
    def __init__(self, index: LineIndex) -> None:
        self.index, self._known = index, _known(index.glossary)

    def corrected(self, text: str) -> str:
        """With each unknown word that is one slip away from a known one put right."""
        return _WORD.sub(
            lambda found: self._corrected(found[0], text[found.end() : found.end() + 3]), text
        )

    def _corrected(self, word: str, after: str) -> str:
        stems, lower = keywords(word), word.lower()
        report = self.index.report
        is_own_name = word == report.ticker or (report.company or "").title().startswith(f"{word} ")
        is_term = word == report.ticker and stems in self.index.glossary.named
        if (
            is_own_name
            and not after.istitle()
            and word[1:]
            and (lower in ROLES or not stems or is_term)
        ):
            return "company"
        if len(word) < _SHORTEST_TYPO or len(stems) != 1 or stems[0] in self._known:
            return word
        if stems[0] in self.index.postings or self.is_company(word):
            return word
        alike = [each for each in self._spellings[lower[0]] if abs(len(each) - len(word)) <= 1]
        shuffled = [each for each in alike if sorted(each) == sorted(lower)]
        close = get_close_matches(lower, shuffled, 1, 0.8)
        return next(
            iter(close or get_close_matches(lower, alike, 1, _LIKENESS + 0.03 * word.istitle())),
            word,
        )

    def is_company(self, word: str) -> bool:
        """Whether it is part of the company's name, its ticker, or a contraction such as "Amex"."""
        if self.index.company.issuperset(keywords(word)):
            return True
        # A ticker, which a PDF seldom prints, mostly takes its letters from the name as well.
        letters = "".join(_WORD.findall(word.lower().removesuffix("'s")))
        is_free = letters not in self._known and letters not in self.index.label_words
        name = (self.index.report.company or "").lower().removeprefix("the ")
        return is_free and not word.islower() and 1 < len(letters) < 5 and _opens(letters, name)

    def spelled_out(self, word: str) -> list[str]:
        """The report's names that have these initials."""
        word = word.removesuffix("'s")
        letters = (word[:-1] if word[:-1].isupper() and word[-1] == "s" else word).replace("&", "")
        is_short = 2 <= len(letters) <= 6 and not (len(word) == 2 and word.islower())
        return self._initials.get(letters.lower(), []) if is_short else []

    def relatives(self, stem: str) -> list[str]:
        """The report's other stems of the same family: "collab" and "collaboration"."""
        shortest, found = 4 if stem in self.index.postings else 3, []
        for other in self._stems[stem[:2]]:
            shared = next(n for n in range(len(stem), 0, -1) if other.startswith(stem[:n]))
            is_clipped = shared == len(stem) >= shortest and not stem[0].isdigit()
            is_longer = shared == len(other) >= 4 and len(stem) - shared <= 3
            if other != stem and (is_clipped or is_longer or shared >= 7):
                found.append(other)
        return sorted(found, key=lambda other: other not in self.index.label_words)[:8]

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        names = [name for entry in self.index.glossary.entries.values() for name in entry.names]
        spellings = defaultdict(list)
        for word in sorted(
            set(_WORD.findall(" ".join([*_CUES, *names, *self.index.names]).lower()))
        ):
            spellings[word[0]].append(word)
        return spellings

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for stem in sorted(self.index.postings):
            stems[stem[:2]].append(stem)
        return stems

    @cached_property
    def _initials(self) -> dict[str, list[str]]:
        initials = defaultdict(list)
        for name in sorted({_TRIMMINGS.sub("", name) for name in self.index.names}):
            spaced = (
                " ".join(w) if w.isupper() and not name.isupper() else w for w in name.split()
            )
            words = _WORD.findall(" ".join(spaced))
            meaningful = [word for word in words if len(word) == 1 or keywords(word)]
            for letters in {"".join(w[0] for w in each).lower() for each in (words, meaningful)}:
                initials[letters].append(name)
        return initials


def _opens(letters: str, name: str) -> bool:
    """Whether the name begins as the letters do, and holds the rest of them in order."""
    rest = iter(name)
    return name.startswith(letters[0]) and all(letter in rest for letter in letters)

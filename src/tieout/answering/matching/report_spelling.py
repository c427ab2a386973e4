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
_INTRODUCED = re.compile(r"\((?:the |or )?[\"“]?([A-Z][A-Z&]{1,5}s?)[\"”]?\)")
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
        if stems[0] in self.index.postings or self.is_company(word) or self.halves(lower):
            return word
        alike = [each for each in self._spellings[lower[0]] if abs(len(each) - len(word)) <= 1]
        shuffled = [each for each in alike if sorted(each) == sorted(lower)]
        close = get_close_matches(lower, shuffled, 1, 0.8)
        return next(
            iter(close or get_close_matches(lower, alike, 1, _LIKENESS + 0.03 * word.istitle())),
            word,
        )

    def is_company(self, word: str) -> bool:
        """Whether it is part of the company's name, its ticker, or a contraction such as "amex"."""
        if self.index.company.issuperset(keywords(word)):
            return True
        letters = "".join(_WORD.findall(word.lower().removesuffix("'s")))
        if len(letters) > 1 and self._contraction.fullmatch(letters):
            return True
        # A PDF seldom prints the ticker, which mostly takes its letters from the name.
        report = self.index.report
        may_be_ticker = not report.ticker and word[:3].isupper() and 2 < len(letters) < 5
        is_free = letters not in self._known and letters not in self.index.label_words
        return may_be_ticker and is_free and _opens(letters, report.company or "")

    def spelled_out(self, word: str) -> list[str]:
        """The report's names that have these initials."""
        word = word.removesuffix("'s")
        letters = (word[:-1] if word[:-1].isupper() and word[-1] == "s" else word).replace("&", "")
        if not 2 <= len(letters) <= 6 or (len(word) == 2 and word.islower()):
            return []
        letters = letters.lower()
        # The last letter may stand for a "group", "segment" or "expense" that tables leave out.
        is_clipped = len(letters) > 2 and letters[-1] in "gse" and word.isupper()
        found = self._defined.get(letters) or self._initials.get(letters, [])
        return found or (self._initials.get(letters[:-1], []) if is_clipped else [])

    def abbreviation(self, words: list[str]) -> str:
        """The initials of the words, if the report's tables use them as a word."""
        letters = "".join(word[0] for word in words)
        is_used = letters.upper() in self._capitals and (letters,) not in self.index.glossary.named
        return letters if is_used else ""

    def halves(self, word: str) -> list[str]:
        """The two words that the report writes it as: "multi-family"."""
        cuts = (keywords(f"{word[:at]} {word[at:]}") for at in range(3, len(word) - 2))
        known = self.index.label_words
        return [" ".join(cut) for cut in cuts if len(cut) == 2 and known.issuperset(cut)]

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
    def _contraction(self) -> re.Pattern[str]:
        words = [w for w in _WORD.findall((self.index.report.company or "").lower()) if w != "the"]
        starts = ["|".join(word[:n] for n in (len(word), 4, 3, 2, 1)) for word in words[:4]]
        runs = ["".join(f"(?:{start})" for start in starts[:n]) for n in range(2, len(starts) + 1)]
        return re.compile("|".join(runs))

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

    @cached_property
    def _defined(self) -> dict[str, list[str]]:
        """The abbreviations that the report introduces: "Network and Edge (NEX)"."""
        report, defined = self.index.report, dict[str, list[str]]()
        text = "\n".join([*(each.text for each in report.paragraphs), *sorted(self.index.names)])
        for found in _INTRODUCED.finditer(text):
            letters = found[1].replace("&", "").removesuffix("s").lower()
            before = text[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2]
            words = _WORD.findall(before) if letters not in defined else []
            names = [" ".join(words[-count:]) for count in range(2, len(letters) + 3)]
            # "Network and Edge (NEX)" keeps to all but its last letter.
            fitting = (
                n for part in (letters, letters[:-1]) for n in names if part[1:] and _opens(part, n)
            )
            if name := next(fitting, None):
                defined[letters] = [name]
        return defined

    @cached_property
    def _capitals(self) -> frozenset[str]:
        mixed = (name for name in self.index.names if not name.isupper() or len(name) <= 5)
        words = (word.removesuffix("s") for name in mixed for word in _WORD.findall(name))
        return frozenset(word for word in words if word.isupper() and len(word) > 2)


def _opens(letters: str, name: str) -> bool:
    """Whether the name begins as the letters do, and holds the rest of them in order."""
    rest = iter(name.lower())
    return name.lower().startswith(letters[0]) and all(letter in rest for letter in letters)

"""Where the reader stands in a report: under which headings, captions and standing notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from tieout.readers.blocks import Block, Text
from tieout.readers.labels import tidy
from tieout.readers.scales import ScaleNote, scale_note
from tieout.readers.timing import is_only_a_period
from tieout.report.records import PATH_SEPARATOR
from tieout.report.sentences import split_sentences

_LONGEST_HEADING = 140
_CAPTION_LINES = 6
_RUNNING_PAGES = 4
_PAGE_MARK = re.compile(
    r"(?:page )?[-–\s]*(?:[a-z]{1,2}-)?\d{1,3}[-–\s.]*(?:of \d+)?"
    r"|(?:table of contents|index|back to contents)",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_CHAPTER = re.compile(
    r"(?:item|note)\s+(?:\d{1,2}[a-c]?|[a-z])\b|\(?\d{1,2}[.)]\s*[a-z]{3}|[a-z]\.\s+(?-i:[A-Z]{3})"
    r"|notes to\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(?:(?:unaudited|condensed|consolidated|combined|interim|and) )*"
    r"(?:statements? of |balance sheets?|(?:income|cash flows?) statements?"
    r"|comprehensive income statements?)",
    re.IGNORECASE,
)
_CONSOLIDATED = re.compile(r"\bCONSOLIDATED (?:STATEMENTS? OF|BALANCE SHEET|INCOME STATEMENT)")
_ASIDE = re.compile(
    r"\(?(?:un)?audited\)?|\(.*\)|.*\b(?:inc|corp|corporation|company|co|plc|ltd|limited|l\.?p|llc"
    r"|n\.?v|subsidiaries|subsidiary companies)\.?|see .*",
    re.IGNORECASE,
)
_CONTINUED = re.compile(r"[\s,–—-]*\(?(?:continued|cont[’']d|unaudited)\)?$", re.IGNORECASE)
_STANDING = re.compile(
    r"\b(?:unless|otherwise|tabular|tables|all (?:\w+ ){0,2}(?:amounts|figures)"
    r"|(?:amounts|dollars|figures) (?:\w+ ){0,6}are)\b",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(
    r"the following|\bfollows?\b|\bbelow\b|\btables?\b|summar|:[ .]*$|\bin (?:mill|thous)"
    r"|^.{0,80}[^.]$",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"[*†‡_]|[(\[](?:\d{1,2}|[a-zA-Z])[)\]]")
_SMALL_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "per",
        "the",
        "to",
        "vs.",
        "with",
    ]
)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the text around a table says about it."""

    title: str
    section: str
    caption: tuple[str, ...]
    """The lines right above the table, nearest first."""
    note: ScaleNote | None
    """The scale that the caption gives."""
    carried_note: ScaleNote | None
    """The scale stated earlier for all that follows."""
    nth: int = 0
    """How many tables stand between the caption and this one."""


@dataclass(slots=True)
class Outline:
    """Fed each block in turn."""

    chapter: str = ""
    heading: str = ""
    subheading: str = ""
    lines: list[str] = field(default_factory=list)
    title: str = ""
    standing_note: ScaleNote | None = None
    last_note: ScaleNote | None = None
    scales: Counter[float | None] = field(default_factory=Counter)
    usual: ScaleNote | None = None
    last: Surroundings | None = None

    @property
    def section(self) -> str:
        return PATH_SEPARATOR.join(filter(None, (self.chapter, self.heading, self.subheading)))

    def read(self, block: Text) -> bool:
        """Take in a paragraph, and say whether it is a heading or a caption."""
        text = block.text
        note = scale_note(text)
        if note and (_STANDING.search(note.source) or self._opens_a_part(text, note)):
            self.standing_note = note
        if self.last and not self.lines and _FOOTNOTE.match(text) and not text.endswith(":"):
            return False
        self.lines = [*self.lines[1 - _CAPTION_LINES :], text]
        if len(text) <= 2 * _LONGEST_HEADING and _is_aside(text, note):
            return True
        if not _is_heading(block):
            self.title = text
            return False
        self.lines = [text] if self.title else self.lines
        self.title = name = _CONTINUED.sub(
            "",
            tidy(text.replace(note.source, "") if note and note.source.startswith("(") else text),
        )
        if _CHAPTER.match(name) or names_a_statement(name):
            if not (
                name.lower().startswith("notes to")
                and _CHAPTER.match(self.chapter)
                and not self.chapter.lower().startswith("item")
            ):
                self.chapter, self.heading, self.subheading = name, "", ""
        elif block.minor:
            self.subheading = name
        else:
            self.heading, self.subheading = name, ""
        return True

    def around_table(self) -> Surroundings:
        """A table with no words above it continues the one before."""
        if not self.lines and self.last:
            self.last = replace(self.last, nth=self.last.nth + 1, note=self.last_note)
            return self.last
        caption = _caption(self.lines)
        note = next(filter(None, map(scale_note, caption)), None)
        title = self._title()
        self.last = Surroundings(
            title, self.section, caption, note, self.standing_note or self._usual_note()
        )
        self.lines, self.title = [], ""
        return self.last

    def _title(self) -> str:
        """The sentence that introduces the table, or else the nearest heading."""
        if not self.title:
            return self.last.title if self.last else ""
        sentences = [self.title[start:end] for start, end in split_sentences(self.title)]
        heading = self.subheading or self.heading or self.chapter
        introducing = (text for text in reversed(sentences) if _INTRODUCES.search(text))
        return next(introducing, heading or sentences[-1])

    def leave_table(self, note: ScaleNote | None, is_money: bool) -> None:
        """`note` is the scale that the table or its caption stated."""
        self.last_note = note
        self.usual = note or self.usual
        if note or is_money:
            self.scales[note and note.amounts] += 1

    def _usual_note(self) -> ScaleNote | None:
        """The last scale stated, if most tables of amounts so far have stated the same."""
        usual = self.usual
        return usual if usual and 2 * self.scales[usual.amounts] > self.scales.total() else None

    def _opens_a_part(self, text: str, note: ScaleNote) -> bool:
        near = " ".join((*self.lines[-2:], text)).lower()
        return len(text) < len(note.source) + 80 and (
            "notes to " in near or "discussion and analysis" in near
        )


def names_a_statement(text: str) -> bool:
    return _STATEMENT.match(text) is not None or _CONSOLIDATED.search(text) is not None


def _is_aside(text: str, note: ScaleNote | None) -> bool:
    """A line of a caption that is not its title: the company, the period or the scale."""
    rest = text.replace(note.source, "").strip(" .,:;") if note else text
    return (
        not rest
        or (len(rest) < 70 and _ASIDE.fullmatch(rest) is not None and not rest[1:].islower())
        or rest.lower().strip("()") == "unaudited"
        or is_only_a_period(rest)
    )


def _is_heading(block: Text) -> bool:
    text = block.text
    if (
        len(text) > _LONGEST_HEADING
        or not text[:1].isalnum()
        or "%" in text
        or re.search(r"\$\s?\d", text)
    ):
        return False
    words = text.split()
    if block.heading:
        return len(words) <= 10 or not text.endswith((".", ":"))
    if text.endswith((".", ",", ";")) and not text.isupper():
        return False
    return (
        len(words) <= 12
        and text[0].isupper()
        and all(not w[0].islower() or w in _SMALL_WORDS for w in words)
    ) or (bool(_CHAPTER.match(text)) and len(words) <= 8)


def _caption(lines: list[str]) -> tuple[str, ...]:
    caption = []
    for line in reversed(lines):
        caption.append(line)
        if sum(len(text) > 2 * _LONGEST_HEADING for text in caption) == 2:
            break
    return tuple(caption)


def without_page_furniture(blocks: Sequence[Block]) -> list[Block]:
    """Page numbers and running heads are neither facts nor headings."""
    edges: list[Text] = []
    for page, run in groupby(blocks, key=lambda block: block.page):
        on_page = list(run)
        ends = on_page[:3] + on_page[3:][-2:] if page else []
        edges += [b for b in ends if isinstance(b, Text) and len(b.text) <= _LONGEST_HEADING]
    shapes = [_DIGITS.sub("0", block.text) for block in edges]
    counts = Counter(shapes)
    seen: set[str] = set()
    furniture = set()
    for block, shape in zip(edges, shapes, strict=True):
        text = block.text
        repeated = counts[shape] >= _RUNNING_PAGES and (shape in seen or shape != text)
        if _PAGE_MARK.fullmatch(text) or (
            repeated and not (scale_note(text) or _STATEMENT.match(text) or is_only_a_period(text))
        ):
            furniture.add(id(block))
        seen.add(shape)
    return [block for block in blocks if id(block) not in furniture]

"""Where the reader stands in a report: under which headings, captions and standing notes."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from tieout.readers.blocks import Text
from tieout.readers.outline import headings
from tieout.readers.outline.acquisitions import acquisition_day, allocates_a_price
from tieout.readers.tables.scale_notes import (
    ScaleNote,
    is_only_a_note,
    scale_note,
    with_brackets_closed,
)
from tieout.report.records import PATH_SEPARATOR, last_step
from tieout.text.sentences import split_sentences

_CAPTION_LINES = 6
_INTRODUCING_LINES = 3
_LONGEST_CAPTION = 80
_STATEMENT_WEIGHT = 10
_STANDING = re.compile(
    r"\b(?:tabular|tables|all (?:\w+ ){0,2}(?:amounts|figures|dollars)|throughout|herein"
    r"|th(?:is|ese) (?:\w+ ){0,2}(?:report|form|document|release|notes|discussion)"
    r"|(?:amounts|dollars|figures|statements|results|information) (?:\w+ ){0,6}(?:are|is)"
    r"|we (?:report|present|state))\b",
    re.IGNORECASE,
)
_BY_DEFAULT = re.compile(
    r"\b(?:unless|otherwise|(?:where|as) (?:noted|indicated))\b", re.IGNORECASE
)
_ONE_TABLE = re.compile(
    r"\b(?:following|this|above) table|\btables? (?:below|above)|as follows", re.IGNORECASE
)
_REMARK = re.compile(r"^(?:\*|notes?:)\s*(?:all )?|^all ", re.IGNORECASE)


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
    note_is_distant: bool = False
    """Whether the note may have been meant for another table, or for none."""
    continues: bool = False
    """Whether it stands under the same title as the table before."""


@dataclass(slots=True)
class Outline:
    """Fed each block in turn."""

    segments: dict[int, str]
    """By the id of a heading, the segment that it stands under."""
    chapter: str = ""
    heading: str = ""
    subheading: str = ""
    standing_note: ScaleNote | None = None
    running_note: ScaleNote | None = None
    """The last that stood at the head of page after page."""
    _lines: list[str] = field(default_factory=list)
    """The text since the last table or heading."""
    _paragraphs: list[str] = field(default_factory=list)
    """Those of the lines that are neither a heading nor an aside."""
    _has_new_heading: bool = False
    _acquired: str | None = None
    """The day of the last acquisition that the chapter told of."""
    _last: Surroundings | None = None
    _notes: dict[float | None, ScaleNote] = field(default_factory=dict)
    _scales: Counter[float | None] = field(default_factory=Counter)
    _statement_scales: Counter[float | None] = field(default_factory=Counter)

    @property
    def section(self) -> str:
        return PATH_SEPARATOR.join(filter(None, (self.chapter, self.heading, self.subheading)))

    def read(self, block: Text) -> bool:
        """Take in a paragraph, and say whether it is a heading or a caption."""
        text = block.text
        note = scale_note(text)
        is_for_money = note and note.amounts and not note.is_for_things
        if note and is_for_money and (block.running or self._is_standing(text, note)):
            self.standing_note = note
            self.running_note = note if block.running else self.running_note
        if self._is_footnote(text):
            return False
        self._lines = [*self._lines[1 - _CAPTION_LINES :], text]
        if headings.is_aside(text, note):
            return True
        if not headings.is_heading(block):
            if chapter := headings.run_in_chapter(text):
                self._enter(chapter, is_minor=False)
            self._acquired = acquisition_day(text) or self._acquired
            self._paragraphs = [*self._paragraphs[1 - _INTRODUCING_LINES :], text]
            return False
        name = headings.heading_name(text, note)
        # "ASSETS" between a balance sheet's caption and its table leaves the caption standing.
        is_major = headings.names_a_statement(name) or headings.opens_a_chapter(name)
        is_within_caption = self._has_new_heading and not self._paragraphs
        if (
            is_within_caption
            and headings.names_a_statement(self.chapter)
            and not self.heading
            and not is_major
        ):
            return True
        if self._paragraphs:
            self._lines = [text]
        self._paragraphs, self._has_new_heading = [], True
        self._enter(name, block.minor)
        if segment := self.segments.get(id(block)):
            self.heading = PATH_SEPARATOR.join((segment, name))
        return True

    def footnote_scale(self, text: str) -> ScaleNote | None:
        """A footnote that states no scale of its own is in that of its table."""
        is_scaled = self._last and self._is_footnote(text) and "illion" not in text
        return self._last.note if self._last and is_scaled and "thousand" not in text else None

    def enter_table(self) -> Surroundings:
        """A table with no words above it continues the one before."""
        if self._last and not self._lines:
            nth = self._last.nth + 1
            self._last = replace(self._last, nth=nth, note_is_distant=True, continues=True)
            return self._last
        caption = self._caption()
        note, is_distant = self._caption_note(caption)
        carried = self.standing_note or self._usual_note()
        title = self._title()
        if self._acquired and allocates_a_price(title):
            caption = (*caption, self._acquired)
        continues = self._last is not None and title == self._last.title and not self._paragraphs
        self._last = Surroundings(
            title, self.section, caption, note, carried, 0, is_distant, continues
        )
        self._lines, self._paragraphs, self._has_new_heading = [], [], False
        return self._last

    def leave_table(self, stated: ScaleNote | None, has_bare_amounts: bool) -> None:
        """`stated` is the scale that the table or its caption gave."""
        if not (stated and self._last):
            self._scales[None] += has_bare_amounts
            return
        self._last = replace(self._last, note=stated)
        self._scales[stated.amounts] += 1
        self._notes[stated.amounts] = stated
        if self._is_primary(self._last.title, stated):
            # A primary statement sets the scale for its notes, whatever the pages before it used.
            self._scales = Counter(
                {stated.amounts: max(self._scales[stated.amounts], _STATEMENT_WEIGHT)}
            )
            if self.standing_note and self.standing_note.amounts != stated.amounts:
                self.standing_note = None

    def note_below(self, text: str) -> ScaleNote | None:
        """A scale on the line under a table. Ask before that line is read."""
        words = _REMARK.sub("", text) if self._last and not self._lines else ""
        return scale_note(words) if words and is_only_a_note(words) else None

    def _is_primary(self, title: str, stated: ScaleNote) -> bool:
        """Not a summary in billions, nor an investee's statement in a scale of its own."""
        if not headings.names_a_statement(title) or (stated.amounts or 1) >= 1e9:
            return False
        self._statement_scales[stated.amounts] += 1
        return self._statement_scales.most_common(1)[0][0] == stated.amounts

    def _caption_note(self, caption: tuple[str, ...]) -> tuple[ScaleNote | None, bool]:
        """The nearest, and whether it is distant: in passing, or above another paragraph."""
        lines = with_brackets_closed(reversed(caption))[::-1]
        for nth, line in enumerate(lines):
            if note := scale_note(line):
                is_long = [len(text) > headings.LONGEST_HEADING for text in lines[: nth + 1]]
                if any(is_long[:-1]) and note is self.standing_note and note.sign:
                    return None, False
                is_general = is_long[-1] or note is self.standing_note
                return note, any(is_long[:-1]) or (is_general and note.source[0] != "(")
        return None, False

    def _is_footnote(self, text: str) -> bool:
        return self._last is not None and not self._lines and headings.is_footnote(text)

    def _enter(self, name: str, is_minor: bool) -> None:
        is_notes_title = name.lower().startswith("notes to")
        in_a_note = headings.opens_a_chapter(self.chapter) and self.chapter[:4].lower() != "item"
        if is_notes_title and in_a_note:
            return
        if headings.opens_a_chapter(name) or headings.names_a_statement(name):
            self.chapter, self.heading, self.subheading = name, "", ""
            self._acquired = None
        elif is_minor:
            self.subheading = name
        else:
            self.heading, self.subheading = name, ""

    def _title(self) -> str:
        """The sentence that introduces the table, or else the nearest heading."""
        if self._last and not (self._paragraphs or self._has_new_heading):
            return self._last.title
        last = self._paragraphs[-1] if self._paragraphs else ""
        # Where a report has headings, an introduction stands right above its table.
        for paragraph in reversed(self._paragraphs[-1:] if self.section else self._paragraphs):
            for start, end in reversed(split_sentences(paragraph)):
                if headings.introduces_a_table(paragraph[start:end]):
                    return paragraph[start:end]
        heading = self.subheading or last_step(self.heading) or self.chapter
        is_caption = 0 < len(last) <= _LONGEST_CAPTION and not (heading and last.endswith("."))
        return last if is_caption else heading

    def _caption(self) -> tuple[str, ...]:
        """Back to the second long paragraph."""
        lines = self._lines[::-1]
        long = [n for n, line in enumerate(lines) if len(line) > 2 * headings.LONGEST_HEADING]
        return tuple(lines[: long[1] + 1] if len(long) > 1 else lines)

    def _is_standing(self, text: str, note: ScaleNote) -> bool:
        if _ONE_TABLE.search(note.source):
            return False
        # "(In billions, unless otherwise noted)" over one table does not unseat the report's scale.
        is_first = not (self.standing_note or self._statement_scales) or note.source[0] != "("
        if _STANDING.search(note.source) or (is_first and _BY_DEFAULT.search(note.source)):
            return True
        near = " ".join((*self._lines[-4:], text)).lower()
        opens_a_part = "notes to " in near or "discussion and analysis" in near
        return opens_a_part and len(text) < len(note.source) + _LONGEST_CAPTION

    def _usual_note(self) -> ScaleNote | None:
        """The scale of most tables of amounts so far. One small table does not set it."""
        for scale, times in self._scales.most_common(1):
            if times > 1 and 2 * times > self._scales.total():
                return self._notes.get(scale)
        return None

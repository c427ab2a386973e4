"""Plain text as a script: speakers' labels, each followed by what they say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tieout.readers.transcript import stock_phrases
from tieout.readers.transcript.placed_lines import Line, is_hard_wrapped, paragraphs_of, split_lines
from tieout.readers.transcript.publisher_matter import without_furniture
from tieout.readers.transcript.speaker_labels import Label, is_title, names_a_role, parse_label
from tieout.report.transcript import Side, Utterance

_SHORTEST_OPENING = 400
_FIGURE = re.compile(r"(?!(?:19|20)\d\d\b)[-−+~(]?(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} )?\(?\.?\d")


@dataclass(slots=True)
class Speech:
    """A turn whose side is not settled yet. Without paragraphs, an entry in a list of speakers."""

    label: Label | None
    paragraphs: tuple[tuple[Utterance, ...], ...] = ()
    listed_as: Side | None = None
    after_qa_heading: bool = False
    lines: list[Line] = field(default_factory=list)

    @property
    def sentences(self) -> list[Utterance]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def read_script(text: str) -> list[Speech]:
    lines = without_furniture(split_lines(text))
    script = _Script()
    for line, label in zip(lines, _labels(lines), strict=True):
        script.add(line, label)
    opening, *speeches = script.speeches
    # Before the first speaker stand the title and the date, unless the labels start late.
    if any(speech.lines for speech in speeches):
        prose = [line for line in opening.lines if not is_title(line.text)]
        opening.lines = prose if sum(len(x.text) for x in prose) > _SHORTEST_OPENING else []
    wrapped = is_hard_wrapped([line for speech in script.speeches for line in speech.lines])
    for speech in script.speeches:
        speech.paragraphs = paragraphs_of(speech.lines, wrapped)
    return script.speeches


class _Script:
    """Takes lines in order, and keeps track of the heading that they are under."""

    def __init__(self) -> None:
        self.speeches = [Speech(None)]
        self._listing = False
        self._listed_as: Side | None = None
        self._in_qa = False
        self._ended = False

    def add(self, line: Line, label: Label | None) -> None:
        if self._take_heading(line.text.rstrip(":")):
            return
        last = self.speeches[-1]
        if self._listing:
            label = label or parse_label(line.text)
        elif last.label and not (last.lines or last.label.title) and _is_job_line(line, label):
            last.label = Label(last.label.name, line.text)
            return
        if label:
            self.speeches.append(Speech(label, (), self._listed_as, self._in_qa))
            self._ended = False
            line = line.tail(label.speech_at or len(line.text))
        if line.text and not self._ended and not (self._listing and _is_list_entry(line)):
            self.speeches[-1].lines.append(line)
            self.speeches[-1].listed_as = self._listed_as = None
            self._listing = False

    def _take_heading(self, text: str) -> bool:
        if stock_phrases.MANAGEMENT_LIST.fullmatch(text):
            self._listing, self._listed_as = True, "management"
        elif stock_phrases.ANALYST_LIST.fullmatch(text):
            self._listing, self._listed_as = True, "analyst"
        elif stock_phrases.MIXED_LIST.fullmatch(text):
            self._listing, self._listed_as = True, None
        elif stock_phrases.QA_HEADING.fullmatch(text) or stock_phrases.PREPARED_HEADING.fullmatch(
            text
        ):
            self._listing, self._listed_as = False, None
            # A table of contents names the section before anyone has spoken.
            has_begun = any(speech.label and speech.lines for speech in self.speeches[-3:])
            self._in_qa |= has_begun and bool(stock_phrases.QA_HEADING.fullmatch(text))
        elif stock_phrases.END_OF_CALL.fullmatch(text):
            self._ended = True
        else:
            return False
        return True


def _is_list_entry(line: Line) -> bool:
    return is_title(line.text) and (not line.finished or names_a_role(line.text))


def _is_job_line(line: Line, label: Label | None) -> bool:
    """Some publishers print the title on the line below the name."""
    is_speaker = label and (label.speech_at or stock_phrases.OPERATOR.fullmatch(label.name))
    return not is_speaker and is_title(line.text) and names_a_role(line.text)


def _labels(lines: Sequence[Line]) -> list[Label | None]:
    """Each line's speaker, where the rest of the file bears out what the line looks like."""
    candidates = _without_captions(lines, [parse_label(line.text) for line in lines])
    counts = Counter(label.key for label in candidates if label)
    with_colon = sum(bool(label and label.speech_at) for label in candidates)
    colons_rule = with_colon > sum(counts.values()) / 2

    def is_speaker(number: int, label: Label) -> bool:
        before = lines[max(0, number - 3) : number]
        is_known = counts[label.key] > 1
        has_role = names_a_role(label.name) or names_a_role(label.title or "")
        is_full_name = " " in label.name
        if label.speech_at:
            most_lines = with_colon > len(lines) / 2
            return has_role or (colons_rule and (is_full_name or is_known or most_lines))
        if before and not _ends_a_turn(before[-1]) and not lines[number].after_gap:
            return is_known and (has_role or is_full_name)
        if has_role or colons_rule:
            return has_role
        introduced = any(label.name.split()[-1] in line.text for line in before)
        return is_full_name and (is_known or introduced or _has_job_line(lines, number))

    return [label if label and is_speaker(n, label) else None for n, label in enumerate(candidates)]


def _without_captions(lines: Sequence[Line], labels: list[Label | None]) -> list[Label | None]:
    """The "Debt" of "Debt: 5%" is no speaker: all that it ever says opens with a figure."""
    speakers = {
        label.key
        for line, label in zip(lines, labels, strict=True)
        if label
        and (names_a_role(label.name) or not _FIGURE.match(line.text, label.speech_at or 0))
    }
    return [label if label and label.key in speakers else None for label in labels]


def _ends_a_turn(line: Line) -> bool:
    return line.finished or is_title(line.text)


def _has_job_line(lines: Sequence[Line], number: int) -> bool:
    return any(_is_job_line(line, None) for line in lines[number + 1 : number + 2])

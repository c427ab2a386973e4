"""Who speaks for the company, who asks, and who only runs the call."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.readers.transcript import stock_phrases
from tieout.readers.transcript.script import Speech
from tieout.readers.transcript.speaker_labels import Label
from tieout.readers.transcript.unnamed_speakers import asks, infer_turns
from tieout.report.transcript import Section, Side, Turn

_ASKING_SHARE = 0.25
_ASKING_SHARE_WHEN_CALLED_ON = 0.05
_OPERATOR_SHARE = 0.15


def settle_turns(speeches: Sequence[Speech]) -> tuple[Turn, ...]:
    """Lists of participants and titles decide where there are any, and otherwise the words do."""
    entries: dict[str, list[Speech]] = defaultdict(list)
    for speech in speeches:
        if speech.label:
            entries[speech.label.key].append(speech)
    titles = {key: _title(own) for key, own in entries.items()}
    sides = {key: _stated_side(own, titles[key]) for key, own in entries.items()}
    turns: list[Turn] = []
    section: Section = "prepared"
    for speech in (speech for speech in speeches if speech.paragraphs):
        if speech.label is None:
            turns += infer_turns(speech.paragraphs)
            continue
        key = speech.label.key
        side = sides[key] or _heard_side(speech.label, entries[key], turns[-1] if turns else None)
        sides[key] = side
        if speech.after_qa_heading or side == "analyst":
            section = "qa"
        turns.append(Turn(speech.label.name, titles[key], side, section, speech.paragraphs))
    return tuple(turns)


def _title(own: Sequence[Speech]) -> str | None:
    return next((s.label.title for s in own if s.label and s.label.title), None)


def _stated_side(own: Sequence[Speech], title: str | None) -> Side | None:
    name = own[0].label.name if own[0].label else ""
    if stock_phrases.OPERATOR.fullmatch(name) or stock_phrases.OPERATOR.fullmatch(title or ""):
        return "operator"
    if listed := next((speech.listed_as for speech in own if speech.listed_as), None):
        return listed
    if any(stock_phrases.ANALYST_TITLE.search(text) for text in (name, title or "")):
        return "analyst"
    if any(stock_phrases.MANAGEMENT_TITLE.search(text) for text in (name, title or "")):
        return "management"
    return None


def _heard_side(label: Label, own: Sequence[Speech], previous: Turn | None) -> Side:
    """The side of a speaker who first speaks after `previous`."""
    said = [sentence.text for speech in own for sentence in speech.sentences]
    directing = sum(
        bool(stock_phrases.OPERATOR_SPEECH.search(s) or stock_phrases.HAND_OVER.search(s))
        for s in said
    )
    if directing >= 2 and directing >= _OPERATOR_SHARE * len(said):
        return "operator"
    if previous and previous.side == "analyst":
        return "management"
    asking = sum(map(asks, said)) / len(said)
    if previous and _is_called_on(label, previous, asking):
        return "analyst"
    # Transcribers sometimes drop the operator's introduction.
    keeps_asking = previous and previous.section == "qa" and _asks_in_most_turns(own)
    return "analyst" if keeps_asking or asking >= _ASKING_SHARE else "management"


def _asks_in_most_turns(own: Sequence[Speech]) -> bool:
    long = [speech.sentences for speech in own if len(speech.sentences) > 3]
    asking = sum(any(asks(sentence.text) for sentence in turn[-3:]) for turn in long)
    return len(own) > 1 and asking > len(long) / 2


def _is_called_on(label: Label, previous: Turn, asking: float) -> bool:
    introduction = " ".join(sentence.text for sentence in previous.sentences[-4:])
    is_named = any(word in introduction for word in label.name.split() if len(word) > 2)
    if asks(previous.sentences[-1].text):
        return False
    if stock_phrases.HAND_OVER.search(introduction):
        return is_named or asking >= _ASKING_SHARE_WHEN_CALLED_ON
    if previous.side != "operator" or stock_phrases.TO_MANAGEMENT.search(introduction):
        return False
    return asking >= _ASKING_SHARE_WHEN_CALLED_ON or (is_named and asking > 0)

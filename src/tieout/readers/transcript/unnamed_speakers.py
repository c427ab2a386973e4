"""Turns of a transcript that names no speakers, such as the output of speech recognition."""

from collections.abc import Sequence
from itertools import groupby

from tieout.readers.transcript import stock_phrases
from tieout.report.transcript import Section, Side, Turn, Utterance

_SHORTEST_QUESTION = 4
# How many sentences an analyst may speak without asking anything.
_AFTER_A_HAND_OVER = 12
_BEFORE_A_QUESTION = 8
_BETWEEN_QUESTIONS = 2


def asks(sentence: str) -> bool:
    """Whether a sentence puts a question, unlike "Brian?" or "It grew, right?"."""
    is_question = sentence.endswith("?") and len(sentence.split()) >= _SHORTEST_QUESTION
    return bool(stock_phrases.ASKING.search(sentence)) or (
        is_question and not stock_phrases.TAG_QUESTION.search(sentence)
    )


def infer_turns(paragraphs: Sequence[Sequence[Utterance]]) -> list[Turn]:
    """No turn gets a name: where a question ends is a guess, and the answer may fall inside."""
    placed = [(number, s) for number, paragraph in enumerate(paragraphs) for s in paragraph]
    sides = _sides([sentence.text for _, sentence in placed])
    turns = []
    section: Section = "prepared"
    for side, run in groupby(zip(sides, placed, strict=True), key=lambda pair: pair[0]):
        by_paragraph = groupby((place for _, place in run), key=lambda place: place[0])
        own = tuple(tuple(sentence for _, sentence in group) for _, group in by_paragraph)
        section = "qa" if side == "analyst" else section
        turns.append(Turn(None, None, side, section, own))
    return turns


def _sides(said: Sequence[str]) -> list[Side]:
    """An analyst speaks from the operator's hand-over to the last of a run of questions."""
    sides: list[Side] = ["management"] * len(said)
    opening, reach, in_qa = 0, 0, False
    has_operator = any(map(stock_phrases.OPERATOR_SPEECH.search, said))
    for number, sentence in enumerate(said):
        is_called_on = has_operator and stock_phrases.NAME_AND_FIRM.fullmatch(sentence)
        within_reach = number - opening <= reach
        if is_called_on or stock_phrases.HAND_OVER.search(sentence):
            sides[number], opening, reach, in_qa = "operator", number + 1, _AFTER_A_HAND_OVER, True
        elif stock_phrases.OPERATOR_SPEECH.search(sentence):
            sides[number] = "operator"
            opening = number + 1 if opening == number else opening
        elif in_qa and asks(sentence):
            first = opening if within_reach else number
            sides[first : number + 1] = ["analyst"] * (number + 1 - first)
            is_put = sentence.endswith("?")
            opening, reach = number + 1, _BETWEEN_QUESTIONS if is_put else _BEFORE_A_QUESTION
        elif in_qa and not within_reach and stock_phrases.FOLLOW_UP.search(sentence):
            opening, reach = number, _BEFORE_A_QUESTION
    return sides

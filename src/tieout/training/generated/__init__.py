"""Questions with known programs, written from the facts of real reports."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from tieout.answering.question import Question
from tieout.financials import Financials
from tieout.program.language import Program
from tieout.report.records import Report
from tieout.text.glossary import Glossary
from tieout.training.answerer.examples import Example
from tieout.training.generated.analyst_names import shared_labels
from tieout.training.generated.askables import Book
from tieout.training.generated.first_questions import Drafter, Unsuited, needed
from tieout.training.generated.follow_ups import Follower
from tieout.training.generated.meanings import Ask, program_of
from tieout.training.generated.near_misses import Misser, Peers
from tieout.training.generated.quarter_spans import span_of
from tieout.training.generated.voice import Voice

__all__ = ["generate"]

_T = TypeVar("_T")
_MISS_RATE = 0.14
_FOLLOW_RATE = 0.18
_FOLLOW_MISS_RATE = 0.08
_LONGEST_CONVERSATION = 4
_TRIES = 25
_CONVERSATIONS_PER_QUESTION = 5
"""The bound on attempts, which a report with little to ask about would never end."""


def generate(
    reports: Sequence[Report], glossary: Glossary, per_report: int, seed: int
) -> Iterator[Example]:
    """Up to `per_report` examples for each report in turn. One with no known period gets none."""
    books = [
        Book(Financials(report, glossary), own, Random(f"{seed} {report.name}"))
        for report in reports
        if (own := span_of(report.period, report.calendar)) and own.kind
    ]
    peers, borrowed = Peers.of(books), shared_labels(book.ledger for book in books)
    while books:
        book = books.pop(0)
        book.borrowed = borrowed
        misser = Misser(Follower(Drafter(book, book.draw), Voice(book, book.draw)), peers, glossary)
        yield from islice(_distinct(misser, per_report * _CONVERSATIONS_PER_QUESTION), per_report)


def _distinct(misser: Misser, conversations: int) -> Iterator[Example]:
    seen: set[Question] = set()
    for _ in range(conversations):
        for example in _conversation(misser):
            if example.question not in seen:
                seen.add(example.question)
                yield example


def _conversation(misser: Misser) -> Iterator[Example]:
    report, draw = misser.book.report, misser.draw
    if draw.random() < _MISS_RATE:
        if text := _attempt(misser.kind()):
            yield Example(report, Question(text), None)
        return
    draft = misser.drafter.kind()

    def first() -> tuple[Ask, str, Program]:
        ask = draft()
        program = needed(program_of(ask))
        return ask, misser.voice.question(ask), program

    def further() -> tuple[Ask, str, Program]:
        ask, text = misser.follower.follow(asks)
        program = needed(program_of(ask))
        if program in earlier:
            raise Unsuited
        return ask, text, program

    asks: list[Ask] = []
    history: tuple[str, ...] = ()
    earlier: tuple[Program, ...] = ()
    turn = _attempt(first)
    while turn:
        ask, text, program = turn
        yield Example(report, Question(text, history), program, earlier)
        asks.append(ask)
        history, earlier = (*history, text), (*earlier, program)
        if len(asks) == _LONGEST_CONVERSATION or draw.random() > _FOLLOW_RATE:
            return
        if draw.random() < _FOLLOW_MISS_RATE:
            if text := _attempt(lambda: misser.follow(asks[-1])):
                yield Example(report, Question(text, history), None, earlier)
            return
        turn = _attempt(further)


def _attempt(draft: Callable[[], _T]) -> _T | None:
    for _ in range(_TRIES):
        try:
            return draft()
        except Unsuited:
            continue
    return None

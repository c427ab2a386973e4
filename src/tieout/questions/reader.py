"""Reading a question into the queries that it may mean."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.questions.clauses import parts_of, sentences_of, substance
from tieout.questions.expressions import Grammar
from tieout.questions.followups import followed
from tieout.questions.frame import Frame
from tieout.questions.query import Query, Reading
from tieout.questions.shapes import readings_of
from tieout.questions.times import Clock, dated, flaw_in
from tieout.questions.tokens import entries, has, longhand, tokenize
from tieout.text.glossary import Glossary


def read(
    text: str, clock: Clock, glossary: Glossary, earlier: tuple[Query, ...] = ()
) -> list[Reading]:
    """The readings, likeliest first. `earlier` are the conversation's queries, oldest first.

    There is none where nothing that tieout can give would answer the question.
    """
    text = longhand(text)
    sentences = sentences_of(tokenize(text, glossary))
    if not sentences:
        return []
    alone = Frame(
        parts_of([dated(each, text, clock, None) for each in sentences]), clock, Grammar()
    )
    if flaw := flaw_in(alone.parts.core):
        return [each.noted(flaw) for each in _standing_alone(alone)]
    if not earlier:
        return list(_standing_alone(alone))
    when = earlier[-1].when
    parts = parts_of([dated(each, text, clock, when) for each in sentences])
    return followed(
        Frame(parts, clock, Grammar(), when), earlier, list(_standing_alone(alone)), glossary
    )


def _standing_alone(frame: Frame) -> Iterator[Reading]:
    """Where the question itself names no item, a remark before it may have."""
    parts = frame.parts
    named = substance(parts.remarks)
    told = [at for at, token in enumerate(parts.remarks) if token.entry]
    told = told or [at for at, token in enumerate(parts.remarks) if token in named[:3]]
    is_bare = not any(token.text.islower() or token.entry for token in substance(parts.core))
    is_plain = not has(parts.remarks, "add", "add_first", "subtract", "excluding")
    if told and is_bare and is_plain and not entries(parts.core) and not parts.definitions:
        start = end = told[-1] + 1
        while start and (parts.remarks[start - 1].is_content or start == end):
            start -= 1
        moves = tuple(t for t in parts.remarks if t.plays("time", "change", "grew"))
        core = (*parts.core, *parts.remarks[start:end], *moves)
        for reading in readings_of(replace(frame, parts=replace(parts, core=core))):
            yield reading.noted("subject_from_remark")
    yield from readings_of(frame)

"""Reading a question into the queries that it may mean."""

from tieout.questions.clauses import parts_of, sentences_of
from tieout.questions.expressions import Grammar
from tieout.questions.followups import followed
from tieout.questions.frame import Frame
from tieout.questions.query import Query, Reading
from tieout.questions.shapes import readings_of
from tieout.questions.tagger import shipped_tagger
from tieout.questions.times import Clock, dated, flaw_in
from tieout.questions.tokens import has, longhand, tokenize
from tieout.text.glossary import Glossary

_CAUTIONS = (0.5, -0.5)
"""A lost qualifier gives a wrong number, and kept chatter only a refusal: keeping comes first."""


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
    own = [dated(each, text, clock, None) for each in sentences]
    careful, bold = (parts_of(own, tags) for tags in shipped_tagger().tags(own, _CAUTIONS))
    alone = list(readings_of(Frame(careful, clock, Grammar())))
    if flaw := flaw_in(careful.core):
        return [each.noted(flaw) for each in alone]
    if alone and bold != careful and has(bold.core, "excluding") == has(careful.core, "excluding"):
        shorter = readings_of(Frame(bold, clock, Grammar()))
        alone += [each.noted("clause_dropped", 0.8) for each in shorter]
    if not earlier:
        return alone
    when = earlier[-1].when
    own = [dated(each, text, clock, when) for each in sentences]
    parts = parts_of(own, *shipped_tagger().tags(own, _CAUTIONS[:1]))
    return followed(Frame(parts, clock, Grammar(), when), earlier, alone, glossary)

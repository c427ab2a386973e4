"""From one parted question to its readings, by the shape of the answer that it asks for."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.questions.clauses import substance
from tieout.questions.frame import MOVING, Frame, sets_against
from tieout.questions.part_questions import breakdown_of, ranking_of
from tieout.questions.query import Phrase, Query, Reading
from tieout.questions.times import undated
from tieout.questions.tokens import Tokens, entries, has, without, words_of
from tieout.questions.value_questions import values
from tieout.questions.yes_or_no import asks_whether, comparison_of
from tieout.text.number_words import CURRENCIES


def readings_of(frame: Frame) -> Iterator[Reading]:
    """A clause that may be no more than a remark is dropped only as a last resort."""
    parts, query = frame.parts, frame.filters()
    core = tuple(token for token in parts.core if not (query.currency and token.word in CURRENCIES))
    if _is_muddled(core, parts.avoid):
        return
    scope = words_of(substance(without(parts.scope, "guidance")))
    if (entries(parts.scope) and not entries(core)) or not substance(core):
        core, scope = (*core[:1], *parts.scope, *core[1:]), ""
    is_told_how = has(parts.remarks, "excluding", "add", "subtract_first", "add_first", "multiply")
    for reading in _shaped(frame, core, replace(query, segment=scope)):
        yield reading.noted("remark_dropped") if is_told_how else reading
    if parts.alias and not has(parts.alias, "term_length", "adjusted", "reported", "and"):
        is_item = bool(entries(parts.alias))
        scoping = core[: max((at for at, t in enumerate(core) if t.entry), default=0)]
        names = [t for t in core if not t.entry and (t.text[0].isupper() or t in scoping)]
        items = names if is_item else [token for token in core if token.entry]
        renamed = tuple(t for t in core if t in items or not substance((t,)) or t.plays("margin"))
        for reading in _shaped(frame, (*parts.alias, *renamed), replace(query, segment=scope)):
            yield reading.noted("alias", 0.8)
    if scope or parts.tail:
        dropped = substance((*parts.scope, *parts.tail))
        short = tuple(token for token in core if token not in dropped)
        for reading in _shaped(frame, short, replace(query, hints=words_of(dropped))):
            yield reading.noted("clause_dropped", 0.6)


def _shaped(frame: Frame, core: Tokens, query: Query) -> Iterator[Reading]:
    if _asks_why(core) and not (frame.measure and core[0].word.startswith("what happened")):
        named = without(undated(core), "why", *MOVING, "percent", "number", "auxiliary")
        subject, fell = Phrase(words_of(named)), has(core, "downward")
        yield Reading(replace(query, subject=subject, shape="why", downward=fell))
    elif ranking := ranking_of(frame, core, query):
        yield Reading(ranking)
        if not (ranking.by or ranking.others):
            # "Largest customer" may be a line's own name.
            yield from values(frame, core, query)
    elif asks_whether(frame, core):
        yield from map(Reading, filter(None, [comparison_of(frame, core, query)]))
    elif breakdown := breakdown_of(frame, core, query):
        yield Reading(breakdown)
    else:
        yield from values(frame, core, query)


def _asks_why(core: Tokens) -> bool:
    """Also "How did profit rise when sales fell?"."""
    words = [token.word for token in core]
    is_puzzled = words[:2] in (["how", "did"], ["how", "can"]) and {"when", "while"} & set(words)
    return has(core, "why") or bool(is_puzzled)


def _is_muddled(core: Tokens, avoid: Tokens) -> bool:
    """Whether a period is set against itself, or only ruled out."""
    times = [token for token in core if token.periods]
    if len(times) == 2 and times[0].periods == times[1].periods:
        return core.index(times[1]) - core.index(times[0]) == 2 and sets_against(core)
    return has(avoid, "time") and not times and not substance(without(avoid, "negation"))

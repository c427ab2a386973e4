"""From one parted question to its readings, by the shape of the answer that it asks for."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.questions.clauses import substance
from tieout.questions.frame import MOVING, Frame, currency_in
from tieout.questions.part_questions import breakdown_of, ranking_of
from tieout.questions.query import Phrase, Query, Reading
from tieout.questions.times import undated
from tieout.questions.tokens import Tokens, entries, has, says, without, words_of
from tieout.questions.value_questions import values
from tieout.questions.yes_or_no import asks_whether, comparison_of


def readings_of(frame: Frame) -> Iterator[Reading]:
    parts, query = frame.parts, frame.filters()
    core = tuple(token for token in parts.core if token not in currency_in(parts.core))
    if has(parts.avoid, "time") and not has(core, "time") and not query.avoid:
        return  # A period is only ruled out.
    scope = words_of(substance(without(parts.scope, "guidance")))
    if (entries(parts.scope) and not entries(core)) or not substance(core):
        core, scope = (*core[:1], *parts.scope, *core[1:]), ""
    is_told_how = has(parts.remarks, "excluding", "add", "subtract_first", "add_first", "multiply")
    for reading in _shaped(frame, core, replace(query, segment=scope)):
        yield reading.noted("remark_dropped") if is_told_how else reading


def _shaped(frame: Frame, core: Tokens, query: Query) -> Iterator[Reading]:
    # "How did profit rise when sales fell?" asks why, and "What happened to it, in %?" does not.
    is_odd = says(core[:1], "how") and has(core[1:2], "auxiliary") and says(core, "when", "while")
    if is_odd or (has(core, "why") and not (frame.measure and has(core[:1], "change"))):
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

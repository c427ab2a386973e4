"""Questions that ask for a value: one, one for each period, or one for each of several names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise

from tieout.questions.clauses import is_arithmetic, substance
from tieout.questions.expressions import listed
from tieout.questions.frame import MOVING, Frame, Measure, bare, is_share_of_change
from tieout.questions.query import (
    Arithmetic,
    During,
    Phrase,
    Query,
    Reading,
    Shape,
    Term,
    Trend,
    When,
)
from tieout.questions.times import undated
from tieout.questions.tokens import (
    Token,
    Tokens,
    content,
    cut,
    cuts,
    entries,
    has,
    says,
    says_total,
    without,
    words_of,
)
from tieout.text.measures import Unit

_UNITS: dict[Measure | None, Unit] = {"percent": "fraction", "money": "money", "multiple": "ratio"}


def values(frame: Frame, core: Tokens, query: Query) -> Iterator[Reading]:
    if compared := _difference(frame, core, query):
        yield compared
        return
    trends = frame.trends(core, query.when)
    usual = trends[0][1]
    moving = MOVING if usual == "level" else (*MOVING, "multiple", "above")
    named = bare(core, *{"average": ("average",), "sum": ()}.get(usual, moving))
    if usual == "level":
        query = replace(query, unit=_unit(frame, core))
        named = (*named, *_verbs_item(frame, core))
    elif not is_arithmetic(undated(named)):
        named = without(named, "add", "subtract", "sum", "add_first", "gap_first")
    # "Both first quarters" are those of two years.
    is_both = usual == "level" and any(a.word == "both" and b.periods for a, b in pairwise(core))
    shape: Shape = "series" if is_both or _is_series(core, query.when, usual) else "number"
    query = replace(query, shape=shape, downward=usual != "level" and _asks_from_below(frame, core))
    if shape == "series" and (has(core, "yearly") or (is_both and not query.when.compares)):
        query = replace(query, when=replace(query.when, step=12))
    for note, own in _subjects(frame, named, query):
        subject = own.subject
        if isinstance(subject, Arithmetic) and isinstance(subject.right, During):
            yield Reading(replace(own, shape="number", when=When())).noted("periods")
            return
        for rank, (odds, trend) in enumerate(trends):
            reading = Reading(replace(own, trend=trend), odds, is_rival=rank > 0)
            yield reading.noted(note, 0.5 if note == "definition_dropped" else 1)


def _subjects(frame: Frame, named: Tokens, query: Query) -> Iterator[tuple[str, Query]]:
    """Each with a note on how it was arrived at, likeliest first."""
    grammar = replace(frame.grammar, is_ratio=has(frame.said, "ratio", "multiple"))
    subject = grammar.term(named)
    plain = replace(
        query, subject=frame.grammar.term(named) if isinstance(subject, Phrase) else subject
    )
    if frame.parts.definitions:
        yield "defined", _defined(frame, plain, named)
        yield "definition_dropped", plain
    elif has(named, "part_of") and not has(frame.said, "percent"):
        # "How much of the loan is due?" wants an amount, but "how much of sales" a share.
        amount = replace(query, subject=Phrase(words_of(without(undated(named), "part_of"))))
        is_of_sales = any(entry.key == "revenue" for entry in entries(named)[:1])
        is_share = (
            is_of_sales and says(named, "how much of") and not frame.measure
        ) or is_share_of_change(frame.parts.core)
        is_share = is_share or (has(named[-1:], "pronoun") and frame.measure is None)
        yield from (("plain", each) for each in ((plain, amount) if is_share else (amount, plain)))
    else:
        yield "plain", plain
        members = listed(named, "or") if _may_be_list(subject) else []
        is_total = sum(token.plays("whole") for token in named) == 1 and not members[2:]
        lead, _, after = cut(named, "colon")
        if says_total(lead) and (parts := listed(after))[1:]:
            # "Total opex: R&D, marketing and G&A" says what the total is made of.
            terms = map(grammar.term, _completed(parts))
            yield "listed", replace(query, subject=reduce(partial(Arithmetic, "add"), terms))
        elif members[1:] and (is_total or query.shape == "series"):
            yield "listed", replace(query, subject=replace(grammar, lists_add=True).term(named))
        elif members[1:] and not _is_spelled_out(members):
            first, *others = (grammar.term(member) for member in _completed(members))
            several = replace(query, subject=first, others=tuple(others), shape="several")
            is_list = says(named, "and", "&") or has(named, "or") or len(entries(named)) > 1
            if is_list or members[2:]:
                yield "several" if is_list else "parted_by_commas", several


def _is_spelled_out(members: list[Tokens]) -> bool:
    """As in "cash returned through dividends and buybacks": one metric, with its ingredients."""
    named = entries(token for member in members for token in member)
    return bool(entries(members[0])[1:]) and all(e.key in named[0].ingredients for e in named[1:])


def _may_be_list(subject: Term) -> bool:
    is_rate = isinstance(subject, Arithmetic) and " per " in subject.words
    return is_rate or isinstance(subject, Phrase)


def _defined(frame: Frame, query: Query, named: Tokens) -> Query:
    """A formula stands for a term of the glossary, or else for the whole subject."""
    asked = [key for entry in entries(named) for key in (entry.key, *entry.ingredients)]
    definitions = {}
    for name, formula in frame.parts.definitions:
        term = replace(frame.grammar, lists_add=True).term(bare(formula, "source"))
        entry = next(
            reversed(entries(name or tuple(t for t in named if t.entry and t.entry.is_metric))),
            None,
        )
        if entry and entry.unit in ("fraction", "ratio", "days") and not is_arithmetic(formula):
            continue  # "ROA, using net income and average assets" only lists its ingredients.
        is_part = name and (len(asked) > 1 or isinstance(query.subject, Arithmetic))
        is_used = entry and (entry.key in asked or len(frame.parts.definitions) > 1)
        if entry and is_used and (entry.is_metric or is_part):
            definitions[entry.key] = term
        else:
            query = replace(query, subject=term, hints=f"{query.hints} {words_of(named)}".strip())
    return replace(query, definitions=tuple(definitions.items()))


def _verbs_item(frame: Frame, core: Tokens) -> Tokens:
    """What "How much did it sell?" and "How much did they lose?" ask for."""
    if entries(core) or frame.grammar.it or not says(core, "how much"):
        return ()
    if has(core, "earns") and not substance(without(core, "earns")):
        return (Token("net income"),)
    return (Token("revenue"),) if has(core, "sells") and not has(core, "profit") else ()


def _unit(frame: Frame, core: Tokens) -> Unit | None:
    if has(core, "counted") and not frame.measure and not has(core, "days", "scale"):
        return "count"
    if has(core, "sells") and says(core, "how much"):
        return "money"
    is_scale = frame.measure == "money" and has(frame.said, "scale", "instruction")
    return None if is_scale else _UNITS.get(frame.measure)


def _is_series(core: Tokens, when: When, trend: Trend) -> bool:
    if trend == "level":
        is_quarterly = when.by_quarter and bool(when.periods) and when.periods[0].months > 3
        return bool(when.periods[1:] or when.years) or has(core, "series") or is_quarterly
    is_each = len(when.periods) > 2 or (has(core, "series") and when.is_run)
    return trend in ("change", "growth") and is_each


def _asks_from_below(frame: Frame, core: Tokens) -> bool:
    """Whether a fall is wanted as a positive number: "how much less", not "down how much"."""
    _, _, after = cut(core, "question")
    is_signed = says(frame.said, "signed", "sign")
    return has(without(after[:2], "change", "verdict"), "downward") and not is_signed


def _difference(frame: Frame, core: Tokens, query: Query) -> Reading | None:
    """How far one figure is from another: "how much more A than B"."""
    grammar = frame.grammar
    for before, sign, after in cuts(core, "rival"):
        left, right = bare(before, *MOVING, "downward", "multiple"), bare(after, *MOVING)
        asks_how = any(token.word.startswith("how") or token.plays("percent") for token in before)
        # "How many customers spend more than $1 million?" counts.
        asks_how &= not (has(before, "counted") and has(after[:1], "number"))
        if not (asks_how and substance(undated(right))) or sign.plays("or", "covers", "funds"):
            continue
        if not substance(left) and not grammar.it:
            # "How far above capex was cash flow?"
            right, _, left = cut(right, "auxiliary")
        own = grammar.term(left) if substance(left) else grammar.it or Phrase()
        sides = own, grammar.term(right)
        first, second = sides[::-1] if has((*before, sign), "downward") else sides
        term: Term = Arithmetic("subtract", first, second)
        if frame.measure in ("multiple", "percent"):
            term = Arithmetic("divide", first if frame.measure == "multiple" else term, second)
        return Reading(replace(query, subject=term, unit=_UNITS.get(frame.measure))).noted("rivals")
    return None


def _completed(members: list[Tokens]) -> list[Tokens]:
    """A member without an item takes the list's: "margins at A, B and C", "A and B revenue"."""
    items = [
        token for member in members for token in member if token.entry or token.plays("margin")
    ]
    if len(items) != 1:
        return members
    named = [member for member in members if content([t for t in member if t not in items])]
    return (
        [each if items[0] in each else (*each, items[0]) for each in named]
        if named[1:]
        else members
    )

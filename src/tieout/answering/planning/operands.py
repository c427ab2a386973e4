"""What two operands leave to each other, and the odds that two fillings go together."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from tieout.answering.matching.candidates import Pick
from tieout.answering.matching.line_index import LineIndex
from tieout.answering.planning.fillings import BEAM, Filling
from tieout.answering.planning.trend_programs import value_of
from tieout.program.language import Call
from tieout.questions.query import Phrase, Term, phrases_in, with_phrases
from tieout.questions.tokens import (
    Tokens,
    content,
    entries,
    says_total,
    tokenize,
    without,
    words_of,
)
from tieout.questions.wording import stems
from tieout.text.glossary import Glossary, keywords

_OPERATORS = {"share": "divide", "excluding": "subtract", "including": "add"}
_RATES = ("fraction", "ratio", "days")
_PROFITS = ("gross_profit", "operating_income", "pretax_income", "net_income", "ebitda")
_ALLOCATED = ("stock_compensation", "restructuring", "depreciation_and_amortization")
_CHARGES = frozenset(stems("charges"))


def completions(
    operator: str, left: Term, right: Term, glossary: Glossary
) -> Iterator[tuple[float, Term, Term]]:
    """The sides in full, likeliest first: "US" and "revenue" make "US revenue" and "revenue"."""
    first, second = (
        [tokenize(phrase.words, glossary) for phrase in phrases_in(side)] for side in (left, right)
    )
    if not first or not second:
        yield 1, left, right
        return
    one, other = first[-1], second[0]
    own, others = _item(one), _item(other)
    is_allocated = any(e.key in _ALLOCATED and e not in entries(own) for e in entries(others))
    if operator == "share" and own and is_allocated:
        # R&D's share of stock compensation is the stock compensation within R&D.
        yield 1, Phrase(words_of((*one, *others))), right
    if others and not own and operator != "divide":
        yield 1, _extended(left, after=others, glossary=glossary), right
    elif own and not others and (operator != "divide" or not content(other)):
        yield 1, left, _extended(right, after=own, glossary=glossary)
    elif own and others and _scope(one) and not _scope(other) and not says_total(other):
        # "Marine adjusted EBITDA" is set against Marine revenue, which is not adjusted.
        scope = _scope(one) if operator == "add" else without(_scope(one), "adjusted")
        if scope and entries(own) != entries(others):
            yield 0.95, left, _extended(right, before=scope, glossary=glossary)
    yield 0.95 if bool(own) != bool(others) and operator != "divide" else 1, left, right


def _item(tokens: Tokens) -> Tokens:
    return tuple(token for token in tokens if token.entry or token.plays("margin", "profit"))


def _scope(tokens: Tokens) -> Tokens:
    items = _item(tokens)
    return tuple(t for t in content(tokens) if t not in items and not t.plays("average"))


def _extended(term: Term, *, glossary: Glossary, before: Tokens = (), after: Tokens = ()) -> Term:
    def edit(phrase: Phrase) -> Term:
        if after and _item(tokenize(phrase.words, glossary)):
            return phrase
        return Phrase(f"{words_of(before)} {phrase.words} {words_of(after)}".strip())

    return with_phrases(term, edit)


def combined(
    operator: str, lefts: list[Filling], rights: list[Filling], index: LineIndex
) -> Iterator[Filling]:
    """`operator` is a query's, or "greater"."""
    for left, right in product(lefts[:BEAM], rights[:BEAM]):
        if not right.values or ("optional" in right.notes and _overlap(left, right, index)):
            yield left.weighted(right.odds if not right.values else right.strength)
        elif not left.values:
            yield from [right.weighted(left.odds)] * (operator == "add")
        elif odds := _coherence(operator, left, right, index):
            is_added_back = operator == "excluding" and _is_charge_on(right, left)
            name = "add" if is_added_back else _OPERATORS.get(operator, operator)
            name = "add" if name == "subtract" and _is_used_up(right) else name
            pairs = zip(left.values, right.values, strict=True)
            joined = replace(
                left,
                values=tuple(Call(name, pair) for pair in pairs),
                picks=left.picks + right.picks,
                notes=(left.notes | right.notes) - {"optional"},
                unit=left.unit if name in ("add", "subtract") else None,
                definitions=left.definitions + right.definitions,
            )
            yield joined.weighted(odds * right.odds, *["apart"] * (odds < 0.8))


def _is_charge_on(part: Filling, whole: Filling) -> bool:
    """A profit without a charge is the larger for it, unless the charge is printed as a minus."""
    said = keywords(" ".join(pick.slot.words for pick in part.picks))
    is_profit = any(pick.line.measure in _PROFITS for pick in whole.picks[:1])
    return is_profit and not _CHARGES.isdisjoint(said) and value_of(part.values[0]) > 0


def _is_used_up(part: Filling) -> bool:
    """ "Less cash used in investing" takes off an outflow that is printed as a minus."""
    is_said = any("used" in pick.slot.words.split() for pick in part.picks)
    return is_said and all(value_of(value) < 0 for value in part.values)


def _coherence(operator: str, left: Filling, right: Filling, index: LineIndex) -> float:
    if not left.picks or not right.picks:
        return 1
    one, other = left.picks[-1], right.picks[0]
    sizes = [abs(value_of(side.values[0])) for side in (left, right)]
    units = [
        side.unit or (side.picks[0].line.facts[0].unit if len(side.picks) == 1 else None)
        for side in (left, right)
    ]
    if sizes[0] == sizes[1] and (sizes[0] or left.values == right.values):
        return 0
    # A percentage over an amount, or an amount over a percentage, is never what was asked.
    is_mixed = "money" in units and any(unit in _RATES for unit in units) and units[1] != "days"
    if is_mixed and operator in ("divide", "share"):
        return 0
    if operator in ("add", "including") and _overlap(left, right, index):
        return 0.02
    first, second = one.line.facts[0], other.line.facts[0]
    is_near = first.location.table == second.location.table
    if operator in ("divide", "multiply"):
        # One segment's margin is not worked out on another's sales.
        own, theirs = (set(keywords(pick.line.segment or "")) for pick in (one, other))
        are_apart = not (own <= theirs or theirs <= own) and _names(one) == _names(other)
        return 0.1 if are_apart else 1 if is_near else 0.97
    are_items = bool(one.line.key and other.line.key and one.line.key != other.line.key)
    is_parallel = one.line.leaf == other.line.leaf or index.is_term(first, second)
    return 1 if is_near or are_items else 0.95 if is_parallel else 0.8


def _names(pick: Pick) -> set[str]:
    return {need.text for need in pick.candidates.needs if not need.entry}


def _overlap(left: Filling, right: Filling, index: LineIndex) -> bool:
    """Whether one side holds a figure of the other already."""
    for one, other in product(left.picks, right.picks):
        a, b = one.line.facts[0], other.line.facts[0]
        is_same = abs(a.value) == abs(b.value) != 0 and one.periods == other.periods
        if (is_same and bool(one.line.parts) == bool(other.line.parts)) or (
            index.is_term(a, b) or index.is_term(b, a)
        ):
            return True
    return False

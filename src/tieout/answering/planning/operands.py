"""What two operands leave to each other, and the odds that two fillings go together."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from tieout.answering.matching.candidates import Pick
from tieout.answering.matching.line_index import NEAR, OWN, LineIndex
from tieout.answering.planning.fillings import BEAM, Filling
from tieout.answering.planning.trend_programs import value_of
from tieout.program.language import Call
from tieout.questions.query import Phrase, Term, phrases_in, with_phrases
from tieout.questions.tokens import Tokens, content, entries, has, says_total, tokenize, words_of
from tieout.text.glossary import Glossary

_OPERATORS = {"share": "divide", "excluding": "subtract", "including": "add"}
_RATES = ("fraction", "ratio", "days")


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
    if operator == "share" and not own:
        whole = tuple(token for token in content(other) if not token.text.endswith("'s"))
        if len(whole) > len(others) and content(one):
            yield 1, _extended(left, after=whole, glossary=glossary), right
        if others:
            yield 1, _extended(left, after=others, glossary=glossary), right
    elif others and not own and operator != "divide":
        yield 1, _extended(left, after=others, glossary=glossary), right
    elif own and not others and (operator != "divide" or not content(other)):
        yield 1, left, _extended(right, after=own, glossary=glossary)
    elif own and others and _scope(one) and not _scope(other) and not says_total(other):
        is_shared = entries(own) != entries(others) and not has(one, "adjusted")
        if is_shared or (has(one, "adjusted") and operator == "add"):
            yield 0.95, left, _extended(right, before=_scope(one), glossary=glossary)
    if not own and not others and operator != "share":
        # "Fixed plus variable lease cost", "the US price and the UK's".
        if len(content(one)) == 1 < len(content(other)):
            yield 0.95, _extended(left, after=content(other)[1:], glossary=glossary), right
        elif len(content(other)) == 1 < len(content(one)) and operator != "divide":
            yield 0.95, left, _extended(right, after=content(one)[1:], glossary=glossary)
    yield 0.95 if bool(own) != bool(others) and operator != "divide" else 1, left, right
    if operator == "share" and own and others and entries(own) != entries(others):
        # R&D's share of stock compensation is the stock compensation within R&D.
        yield 0.9, Phrase(words_of((*one, *others))), right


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
            name = _OPERATORS.get(operator, operator)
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
    is_no_revenue = other.line.statement in ("balance", "cash_flow")
    if operator == "excluding" and one.line.measure == "revenue" and is_no_revenue:
        return 0
    if operator in ("add", "including") and _overlap(left, right, index):
        return 0.02
    if not _share_their_scope(one, other):
        return 0.1
    first, second = one.line.facts[0], other.line.facts[0]
    is_near = first.location.table == second.location.table
    if operator in ("divide", "multiply"):
        return 1 if is_near else 0.97
    if None not in units and units[0] != units[1]:
        return 0.3
    part, whole = sizes if operator == "share" else sizes[::-1]
    are_items = bool(one.line.key and other.line.key and one.line.key != other.line.key)
    if (
        operator in ("share", "excluding")
        and part > (3 if are_items else 1.5) * whole
        and other.line.key != "revenue"
    ):
        return 0.15
    is_parallel = one.line.leaf == other.line.leaf or index.is_term(first, second)
    return 1 if is_near or are_items else 0.95 if is_parallel else 0.8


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


def _share_their_scope(first: Pick, second: Pick) -> bool:
    """A word that both slots ask for must not be in one line's name and far from the other's."""
    one, other = first.closeness(), second.closeness()
    pairs = (sorted((one[word], other[word])) for word in one.keys() & other.keys())
    return not any(far < NEAR and close > OWN for far, close in pairs)

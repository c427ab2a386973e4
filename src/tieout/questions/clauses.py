"""A wordy question in parts: what it asks, what it defines, and what only surrounds it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby
from typing import Literal

from tieout.questions.tokens import Token, Tokens, content, cut, cuts, entries, has, says, without

Tag = Literal["core", "scope", "formula", "orders", "remarks", "avoid"]

_OPERATORS = ("add", "subtract", "divide", "multiply")
_VERBS = ("divide_first", "subtract_first", "add_first")
_CUES = ("percent", "points", "money", "multiple", "scale", "change", "growth", "instruction")
_FRAMING = ("source", "ask", "share", "sum", "why", "income", "balance", "cash_flow")


@dataclass
class Parts:
    core: Tokens = ()
    definitions: list[tuple[Tokens, Tokens]] = field(default_factory=list)
    """Each name, which may be empty, with its formula."""
    scope: Tokens = ()
    """A lead that narrows the question: "For the Marine segment, ..."."""
    orders: Tokens = ()
    """Instructions and sources. They may say the unit, the period or the statement."""
    remarks: Tokens = ()
    avoid: Tokens = ()


def sentences_of(tokens: Tokens) -> list[Tokens]:
    """Each keeps its closing mark."""
    found: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        if token.text != "." or not tokens[at - 1].plays("abbreviation"):
            found[-1].append(token)
            if token.text in (".", "?", "!", ";"):
                found.append([])
    return [tuple(each) for each in found if any(token.text[0].isalnum() for token in each)]


def parts_of(sentences: Sequence[Tokens], tags: Iterable[Tag]) -> Parts:
    """`tags` says for each token which part it belongs to."""
    parts, tags = Parts(), iter(tags)
    for sentence in sentences:
        said: Tokens = ()
        for tag, pairs in groupby(zip(sentence, tags, strict=False), lambda pair: pair[1]):
            run = tuple(token for token, _ in pairs if token.text not in ".?!;")
            if tag == "avoid" and says(run[:1], "not") and not says(said[-1:], ",", "-", "and"):
                tag = "core"  # As in "not yet recognised" and "did it not grow".
            if tag != "formula":
                setattr(parts, tag, (*getattr(parts, tag), *run))
                said += run
            elif parts.definitions and has(run[:1], *_OPERATORS):
                name, formula = parts.definitions.pop()
                parts.definitions.append((name, (*formula, *run)))
            elif formula := _formula(run):
                parts.definitions.append((said if substance(said) else (), formula))
                said = ()
            else:
                parts.remarks += run
    if not is_arithmetic(parts.core):
        parts.core = tuple(token for token in parts.core if token.text not in "()")
    parts.core = tuple(dropwhile(lambda t: t.text in ",:-", parts.core))
    return _with_scope_in_place(parts)


def _with_scope_in_place(parts: Parts) -> Parts:
    """ "Excluding A, what was B?" and "Of A, what share is B?" are read as they are usually put."""
    sign = next((token for token in parts.scope if token.plays("excluding", "including")), None)
    before, share, after = cut(parts.core, "share", "percent")
    if sign and sign.word not in ("before", "after"):
        parts.core += (
            replace(sign, text="excluding" if sign.plays("excluding") else "including"),
            *without(parts.scope, "excluding", "including"),
        )
    elif share and has(parts.scope[:1], "of"):
        parts.core = (*before, share, *(t for t in parts.scope if t.text != ","), *after)
    else:
        return parts
    parts.scope = ()
    return parts


def _formula(run: Tokens) -> Tokens:
    """Without the words that lead up to it. Nothing, if it neither computes nor lists."""
    signs = [at for at, token in enumerate(run) if token.plays("defines", "as", "source")]
    starts = [at + 1 for at in signs if not is_arithmetic(run[:at]) and not has(run[:at], "and")]
    formula = run[max(starts, default=0) :]
    if run and run[0].text == "(" and not any(cuts(run, *_OPERATORS)):
        formula = tuple(token for token in formula if token is not run[0])
        formula = formula[: len(formula) - (run[-1].text == ")")]
    is_list = has(formula, "and") and len(entries(formula)) > 1
    return formula if is_arithmetic(formula) or is_list else ()


def substance(tokens: Tokens) -> Tokens:
    """The words that name a figure, and are no cue, instruction or statement."""
    named = content(without(tokens, *_CUES, *_FRAMING))
    return tuple(token for token in named if token.value is None or token.unit)


def is_arithmetic(tokens: Tokens) -> bool:
    signs = cuts(tokens, *_OPERATORS, "may_divide", "excluding")
    is_infix = any(
        (substance(left) or has(left, "number"))
        and (substance(right) or has(right, "number"))
        and (sign.plays(*_OPERATORS) or (sign.word == "over" and entries(left) and entries(right)))
        and (sign.text != "-" or (entries(left) and entries(right)))
        for left, sign, right in signs
    )
    return is_infix or (has(tokens[:3], *_VERBS) and len(substance(tokens)) > 2)

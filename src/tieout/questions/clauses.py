"""Parting a wordy question into what it asks, what it defines, and what only surrounds it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from tieout.questions.tokens import (
    Token,
    Tokens,
    content,
    cut,
    cuts,
    entries,
    has,
    split,
    without,
)

_OPERATORS = ("add", "subtract", "divide", "multiply")
_VERBS = ("divide_first", "subtract_first", "add_first")
_CUES = ("percent", "points", "money", "multiple", "scale", "change", "growth", "instruction")
_FORMS = ("percent", "points", "money", "multiple", "scale", "instruction", "source", "time")
_FRAMING = ("source", "ask", "share", "sum", "purpose", "why")
_MARKS = (",", ":", "-")
_PLACES = ("income", "balance", "cash_flow")
_LONGEST_LEAD = 4


@dataclass
class Parts:
    core: Tokens = ()
    definitions: list[tuple[Tokens, Tokens]] = field(default_factory=list)
    """Each name, which may be empty, with its formula."""
    scope: Tokens = ()
    """A lead that may narrow the question: "For the Marine segment, ..."."""
    tail: Tokens = ()
    """The last clauses of the core, which may be no more than a remark."""
    orders: Tokens = ()
    """Instructions and sources. They may say the unit, the period or the statement."""
    remarks: Tokens = ()
    avoid: Tokens = ()
    alias: Tokens = ()
    """Another name in brackets: "the wireless business (Mobility)"."""


def sentences_of(tokens: Tokens) -> list[Tokens]:
    """Each keeps its closing mark."""
    found: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        if token.text != "." or not tokens[at - 1].plays("abbreviation"):
            found[-1].append(token)
            if token.text in (".", "?", "!", ";"):
                found.append([])
    return [tuple(each) for each in found if any(token.text[0].isalnum() for token in each)]


def parts_of(sentences: list[Tokens]) -> Parts:
    parts = Parts()
    core = max(sentences, key=_standing)
    whole: Tokens = ()
    for sentence in sentences:
        if sentence is core:
            continue
        if share := _as_a_share(_unclosed(sentence)):
            whole = share
            continue
        bare = _without_asides(_unclosed(sentence), parts)
        if definition := _definition(bare, is_alone=True):
            parts.definitions.append(definition)
        elif _is_order(bare) and not (
            has(bare, "speaker") and (substance(bare) or not has(bare, *_FORMS))
        ):
            parts.orders += bare
        else:
            parts.remarks += bare
    asked = _without_brackets(_without_lead(_unclosed(core), parts), parts) + whole
    if (definition := _definition(asked, is_alone=False)) and definition[0]:
        asked, formula = definition
        parts.definitions.append((asked, _without_asides(formula, parts)))
    parts.core = _without_asides(asked, parts)
    clauses = split(parts.core, lambda token: token.text in _MARKS)
    if len(clauses) > 1 and substance(clauses[0]) and substance(clauses[-1]):
        is_needed = has(clauses[-1], "excluding", "including", "adjusted", "and", *_OPERATORS)
        parts.tail = () if is_needed or entries(clauses[-1]) else clauses[-1]
    return parts


def substance(tokens: Tokens) -> Tokens:
    """The words that name a figure, and are no cue, instruction or statement."""
    named = content(without(tokens, *_CUES, *_PLACES, *_FRAMING))
    return tuple(token for token in named if token.value is None or token.unit)


def _as_a_share(sentence: Tokens) -> Tokens:
    """Of "Give it as a percentage of sales", the words that finish the question."""
    for before, sign, after in cuts(sentence, "as"):
        is_share = has(after[:2], "percent", "share") and has(after[:3], "of")
        if is_share and substance(after) and not substance(before):
            return (sign, *after)
    return ()


def _unclosed(sentence: Tokens) -> Tokens:
    return sentence[:-1] if sentence[-1].text in ".?!;" else sentence


def _standing(sentence: Tokens) -> float:
    """How likely a sentence is to be the question itself."""
    is_question = sentence[-1].text == "?"
    asks = 1.2 * is_question + has(sentence, "ask", "question", "why", *_VERBS)
    names = bool(entries(sentence)) + bool(substance(sentence))
    aside = 1.5 * sentence[0].plays("source", "instruction", "introduces") + 2.5 * _is_order(
        sentence
    )
    return asks + 0.8 * names - aside * (not is_question)


def _is_order(tokens: Tokens) -> bool:
    is_about_form = has(tokens, "instruction", "source", *_PLACES) and not entries(tokens)
    return not substance(tokens) or (is_about_form and len(substance(tokens)) < 4)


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


def _definition(tokens: Tokens, *, is_alone: bool) -> tuple[Tokens, Tokens] | None:
    """Such as "FCF = CFO less capex", "treat FCF as ...", or a sentence that is a formula."""
    for name, sign, formula in (*cuts(tokens, "defines"), *cuts(tokens, "as")):
        is_plain_as = sign.word == "as" and not has(formula[:2], "percent", "share", "multiple")
        is_introduced = is_alone or has(name, "introduces") or (is_plain_as and entries(name))
        if (sign.plays("defines") or is_introduced) and _is_formula(formula, sign):
            return name, formula
    for at, token in enumerate(tokens):
        name, formula = tokens[:at], tokens[at + 1 :]
        if _may_part(name, token, formula) and (is_arithmetic(formula) or has(formula[-1:], "sum")):
            return name, formula
    return ((), tokens) if is_alone and is_arithmetic(tokens) and len(entries(tokens)) > 1 else None


def _may_part(name: Tokens, sign: Token, formula: Tokens) -> bool:
    """Whether a mark or a word such as "using" may stand between a name and its formula."""
    if sign.text != ",":
        is_named = entries(name) or (sign.text == ":" and substance(name))
        return bool((sign.text in _MARKS or sign.plays("source")) and is_named)
    is_metric = [bool(token.entry and token.entry.is_metric) for token in substance(name)] == [True]
    opening = cut(formula, "and")[0]
    return bool(entries(name) and has(formula[:2], *_VERBS)) or (
        is_metric and is_arithmetic(opening)
    )


def _is_formula(tokens: Tokens, sign: Token) -> bool:
    is_list = has(tokens, "and") and len(entries(tokens)) > 1 and sign.plays("defines")
    return is_arithmetic(tokens) or is_list or (sign.text == "=" and bool(substance(tokens)))


def _without_lead(tokens: Tokens, parts: Parts) -> Tokens:
    """Moves what comes before the asking word to where it belongs."""
    start = _start_of_question(tokens)
    if not start or not (substance(tokens[start:]) or parts.remarks):
        return tokens
    lead, asked = tokens[: start - (tokens[start - 1].text in ",:-")], tokens[start:]
    if definition := _definition(lead, is_alone=True):
        parts.definitions.append(definition)
        return asked
    for clause in split(lead, lambda token: token.text in _MARKS):
        signs = (each for each in cuts(clause, "excluding", "including") if not substance(each[0]))
        _, sign, rest = next(signs, ((), None, ()))
        if sign and sign.word not in ("before", "after"):
            asked += (replace(sign, text=sign.word), *rest)
        elif clause[0].word == "of" and (found := next(cuts(asked, "share", "percent"), None)):
            asked = (*found[0], found[1], *clause, *found[2])
        elif _is_chat(clause):
            parts.remarks += clause
        elif has(clause, "source") or _is_order(clause):
            parts.orders += clause
        else:
            parts.scope += clause
    return asked


def _is_chat(clause: Tokens) -> bool:
    is_aim = clause[0].plays("aim") or has(clause, "speaker", "purpose") or has(clause[-1:], "work")
    return is_aim or len(substance(clause)) > _LONGEST_LEAD


def _start_of_question(tokens: Tokens) -> int:
    """After "..., so", or else at the first asking word that a mark or some chat leads up to."""
    if has(tokens[:1], "question", "ask"):
        return 0
    starts = []
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        asks, tests = token.plays("ask", "question", "why", *_VERBS), token.plays("auxiliary")
        if before.word == "so" and tokens[at - 2].text == "," and (asks or tests):
            return at
        is_chatty = has(tokens[:at], "speaker", "source")
        starts += [at] * ((before.text in _MARKS and (asks or tests)) or (asks and is_chatty))
    return next(iter(starts), 0)


def _without_brackets(tokens: Tokens, parts: Parts) -> Tokens:
    """Brackets after a name define it or remark on it. After an operator they group."""
    kept: list[Token] = []
    for run in _bracketed(tokens):
        inner = run[1:-1]
        groups = not content(kept) or kept[-1].plays(*_OPERATORS, "may_divide", "defines", "of")
        if run[0].text != "(" or (groups and is_arithmetic(inner)):
            kept += run
        elif is_arithmetic(inner):
            formula = without(inner, "defines")
            parts.definitions.append((tuple(kept), _without_asides(formula, parts)))
        elif has(inner[:1], "negation"):
            kept += [Token(","), *inner, Token(",")]
        elif not substance(inner) or has(inner[:1], "excluding", "including"):
            kept += inner
        elif entries(kept) and not has(inner, "term_length", "adjusted", "reported"):
            parts.remarks, parts.alias = (*parts.remarks, *inner), inner
        else:
            parts.alias = inner
            kept += inner
    return tuple(kept)


def _bracketed(tokens: Tokens) -> Iterator[Tokens]:
    """Single tokens, and whole runs in brackets."""
    start = depth = 0
    for at, token in enumerate(tokens):
        depth = max(depth + (token.text == "(") - (token.text == ")"), 0)
        if not depth:
            yield tokens[start : at + 1]
            start = at + 1
    yield from ((token,) for token in tokens[start + 1 :])


def _without_asides(tokens: Tokens, parts: Parts) -> Tokens:
    """A source, a purpose, an instruction or a denial runs to the end of its clause."""
    tokens = _without_whereabouts(tokens, parts)
    kept: list[Token] = []
    aside: str | None = None
    for at, token in enumerate(tokens):
        rest = tokens[at:]
        clause = next(iter(split(rest, lambda each: each.text in _MARKS)), ())
        if token.text in _MARKS or (aside and token.plays("question", *_OPERATORS)):
            aside = None
        elif not aside and token.plays("negation") and at and _is_set_off(tokens, at):
            aside = "avoid"
        elif not aside and (substance(tuple(kept)) or has(rest[1:], "ask", "question")):
            is_for_work = token.word[:3] == "for" and has(rest[1:5], "work")
            if token.plays("purpose") or (is_for_work and not entries(rest[:5])):
                aside = "remarks"
            elif token.plays("source") or (token.plays("instruction") and _is_order(clause)):
                aside = "orders"
        if aside:
            setattr(parts, aside, (*getattr(parts, aside), token))
        elif not token.plays("instruction") or token.is_content:
            kept.append(token)
    return tuple(kept)


def _without_whereabouts(tokens: Tokens, parts: Parts) -> Tokens:
    """Such as "in the segment note"."""
    for at, (first, second) in enumerate(pairwise(tokens)):
        if first.word in ("in", "from", "on") and second.word == "the":
            run = tuple(takewhile(lambda token: not token.is_silent, tokens[at + 2 : at + 7]))
            if run and run[-1].plays("whereabouts") and substance(tokens[:at]):
                parts.orders += run
                return (*tokens[:at], *tokens[at + 2 + len(run) :])
    return tokens


def _is_set_off(tokens: Tokens, at: int) -> bool:
    """A bare "not" within a clause is part of a name, as in "not yet recognised"."""
    return tokens[at].word != "not" or tokens[at - 1].text in (",", "-", "(", "and", "but")

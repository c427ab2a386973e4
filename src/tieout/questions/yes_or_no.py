"""Questions that ask whether a figure is above another, a number, or its own earlier value."""

from dataclasses import replace

from tieout.questions.clauses import substance
from tieout.questions.frame import MOVING, Frame, bare, implied_item, is_fall, is_reversed
from tieout.questions.query import Amount, Query, Trend
from tieout.questions.tokens import Token, Tokens, cut, cuts, entries, has, says, without
from tieout.questions.wording import FACTORS

_CUES = (*MOVING, "downward", "factor", "sign", "exists", "bound", "rival")


def asks_whether(frame: Frame, core: Tokens) -> bool:
    """Not "Did it fall? Give the change in percent.", nor "Now do Marine"."""
    asked = cut(core, "colon")[2] or core
    first, second, *_ = (*without(asked, "carries_on", "opener", "and"), Token(""), Token(""))
    is_order = second.word == "you" or (first.word == "do" and has(core[:1], "carries_on"))
    is_led = first.plays("auxiliary") and not is_order
    is_measured = has(core, "number") or (frame.measure and not has(core, "earns"))
    is_claim = has(core, "more") and has(core, "rival") and not is_measured
    is_open = has(core, "question") or says(core, "up or down")
    wants_number = has(frame.parts.orders, "question", "percent", "points")
    return not wants_number and (has(core, "whether") or ((is_led or is_claim) and not is_open))


def comparison_of(frame: Frame, core: Tokens, query: Query) -> Query | None:
    """None where no one comparison would answer: "Was it a record?", "Did it not grow?"."""
    if has(core, "denial") or has(without(core, "rival", "factor"), "most", "least"):
        return None
    factor = next((FACTORS[token.word] for token in core if token.plays("factor")), 1.0)
    is_down = has(core, "downward") != is_reversed(core)
    query = replace(query, shape="yes_or_no", factor=factor, downward=is_down)
    if sides := _sides(core):
        return _against(frame, *sides, query)
    query = replace(query, subject=frame.grammar.term((*bare(core, *_CUES), *implied_item(core))))
    if has(core, *MOVING, "factor") or query.when.compares:
        return query
    return replace(query, rival=Amount(0)) if has(core, "sign", "exists") or entries(core) else None


def _sides(core: Tokens) -> tuple[Tokens, Token, Tokens] | None:
    """What stands before and after the word of comparison, if a figure or a number follows it."""
    named = [
        each
        for each in cuts(core, "rival", "factor")
        if substance(without(each[2], "factor", "number")) or has(each[2][:3], "whole")
    ]
    numbered = (each for each in cuts(core, "rival", "bound") if has(each[2][:1], "number"))
    if named:
        return named[-1] if named[0][1].plays("factor") else named[0]
    return next(numbered, None)


def _against(frame: Frame, left: Tokens, sign: Token, right: Tokens, query: Query) -> Query:
    grammar, core = frame.grammar, (*left, sign, *right)
    first = grammar.term((*bare(left, *_CUES), *implied_item(core)))
    first = grammar.it if grammar.it and not substance(left) else first
    second = grammar.term(bare(right, *_CUES))
    if has(right[:1], "number") and has(right[1:2], "of") and right[0].unit == "fraction":
        # "More than 70% of revenue".
        query, second = replace(query, factor=right[0].value or 1), grammar.term(bare(right[2:]))
    moves = has(left, "change", "grew", "growth") or sign.plays("grew")
    moves = moves or (
        isinstance(second, Amount) and has(right, "above", "more") and query.when.compares
    )
    trend: Trend = "change" if moves else "level"
    if isinstance(second, Amount):
        # "Fall by more than 5%" is a movement, and "fall below $5 million" a level.
        is_by = says(left, "by") or has(left, "growth")
        if moves and (is_by or not sign.plays("downward")):
            trend = "growth" if second.unit == "fraction" else "change"
            second = Amount(-second.value, second.unit) if is_fall(left) else second
        else:
            trend = "level"
    elif has(core, "grew", "growth"):
        trend = "growth"
        query = replace(query, downward=is_fall(left) != has(without(left, "change"), "downward"))
    when = query.when if trend != "level" else replace(query.when, base=None, step=None)
    return replace(query, subject=first, rival=second, trend=trend, when=when)

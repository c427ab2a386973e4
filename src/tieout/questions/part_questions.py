"""Questions about the parts of a figure: breakdowns and rankings."""

from dataclasses import replace

from tieout.questions.clauses import substance
from tieout.questions.expressions import listed
from tieout.questions.frame import MOVING, Frame, bare, implied_item, is_fall, is_reversed
from tieout.questions.query import Arithmetic, Phrase, Query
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
    without,
    words_of,
)

_DIMENSIONS = ("period", "segment", "region", "product")
_FARTHEST = 4
"""Tokens that may part a word such as "by" or "largest" from the kind of part that it is about."""


def breakdown_of(frame: Frame, core: Tokens, query: Query) -> Query | None:
    by, said = _dimension(core) or ("", ())
    is_mix = says(core, "mix")
    is_split = has(core, "split") and not is_mix and len(query.when.periods) < 2
    if by == "period" or not (said or is_split):
        return None
    start = core.index(said[-1]) if said else len(cut(core, "split")[0])
    core, named = _without_list(core, start)
    rest = tuple(token for token in core if token not in said and not token.plays("split"))
    rest = tuple(t for t in rest if not (t.word == "down" and says(core, "break")))
    trend = frame.trends(rest, query.when)[0][1]
    subject = frame.grammar.term(without(bare(rest, *MOVING), "each"))
    is_share = is_mix or (trend == "level" and frame.measure == "percent")
    if isinstance(subject, Arithmetic) and subject.right in (Phrase(), Phrase("total")):
        subject, is_share = subject.left, True
    others = tuple(Phrase(words_of(each)) for each in named)
    query = replace(query, subject=subject, shape="breakdown", by=by, trend=trend, others=others)
    return replace(query, unit="fraction" if is_share else None, hints=words_of(said[1:] or said))


def ranking_of(frame: Frame, core: Tokens, query: Query) -> Query | None:
    among = _among(core)
    kinds = [t for t in core if t.plays(*_DIMENSIONS) and not t.entry and t not in among]
    _, _, after = cut(core, "which")
    kinds = kinds or [token for token in after[:1] if token.is_content and not token.roles]
    is_choice = says(core, "or") and has(core, "more", "most", "least")
    is_top = any(
        has(core[max(core.index(kind) - 3, 0) : core.index(kind)], "most", "least")
        for kind in without(kinds, "period")
    )
    is_ordered = has(core, "most", "least", "more", "ranks") or (kinds and has(core, "grew"))
    is_asked = has(core, "which") and is_ordered
    is_extreme = has(core, "most", "least") and not has(core[:1], "auxiliary")
    is_peak = query.when.is_run and bool(is_asked or (is_extreme and not has(core, "series")))
    if not (is_asked or is_top or is_choice or is_peak or has(core[:3], "sizes")):
        return None
    kind = kinds[0] if kinds else Token("")
    rest = bare(without(core, *MOVING), "most", "least", "which", "downward")
    rest = tuple(token for token in rest if token is not kind)
    entrants: list[Tokens] = []
    if among:
        rest, entrants = tuple(token for token in rest if token not in among), listed(among, "or")
    elif is_choice:
        commas = (each for each in cuts(rest, "and") if each[1].text in ",:")
        rest, _, named = next(commas, ((), kind, rest))
        entrants = listed(named, "or")
    elif outside := next(cuts(rest, "excluding"), None):
        rest, query = outside[0], replace(query, avoid=words_of(outside[2]))
    by = next((name for name in _DIMENSIONS if kind.plays(name)), kind.word)
    by = by or "period" * (is_peak and not entrants)
    if not (by or entrants[1:] or has(core[:3], "sizes")):
        return None
    # In "which transportation segment" the adjective only describes the parts.
    lead = core[max(core.index(kind) - 2, 0) : core.index(kind)] if kinds else ()
    described = [t for t in content(without(lead, "margin")) if t.text.islower() and not t.entry]
    rest = tuple(token for token in rest if token not in described)
    moves = has(core, "cagr", "growth", "grew", "change")
    trend = frame.trends(without(core, "more"), query.when)[0][1] if moves else "level"
    if trend == "change" and not frame.measure and not has(core, "sizes"):
        trend = "growth"
    is_low = is_fall(core) != has(without(core, "change"), "downward", "least")
    is_low = is_low or (is_fall(core) and says(core, "worst", "weakest"))
    return replace(
        query,
        subject=frame.grammar.term((*rest, *implied_item(core))),
        trend=trend,
        shape="ranking",
        downward=is_low != (is_reversed(core) and not is_fall(core)),
        others=tuple(map(frame.grammar.term, entrants)),
        by=by,
        hints=words_of((*without(described, *MOVING, "most", "least"), kind)),
    )


def _without_list(core: Tokens, start: int) -> tuple[Tokens, list[Tokens]]:
    """The question up to the clause that names the parts, and those names."""
    for at, token in enumerate(core[start + 1 :], start + 1):
        if (token.text in ",:" or token.plays("enumerates")) and substance(core[:at]):
            members = [*map(content, listed(without(core[at + 1 :], "enumerates"), "or"))]
            is_complete = members[1:] and not has(core[at : at + 2], "including")
            times = (each for each in core[at:] if each.plays("time", *MOVING))
            return (*core[:at], *times), members if is_complete else []
    return core, []


def _dimension(core: Tokens) -> tuple[str, Tokens] | None:
    """What a breakdown runs over, and the words that say so: "by region", "segment split"."""
    for at, token in enumerate(core):
        by = next((name for name in _DIMENSIONS if token.plays(name) and not token.entry), None)
        before, after = core[max(at - _FARTHEST, 0) : at], core[at + 1 : at + 2]
        lead = next((before[n:] for n, each in enumerate(before) if each.plays("each")), ())
        if by and says(before, "list") and token.word in ("lines", "items", "components"):
            return "", (token,)
        # "Segment revenues" names no one segment.
        is_all = token.word == "segment" and substance(core) == after
        is_all = is_all and words_of(after).endswith("s")
        if by and (_leads_to_all(lead, token, after) or is_all or has(after, "split")):
            return by, (*lead, token)
    _, by_word, last = cut(undated(core), "by")
    is_kind = 0 < len(last) < 3 and last == content(last) and not entries(last)
    if by_word and is_kind and all(t.text.islower() and not t.roles for t in last):
        is_agent = core[core.index(by_word) - 1].word.endswith(("ed", "ld", "id", "en"))
        is_agent |= last[0].value is not None or (last[0].word.endswith("ing") and bool(last[1:]))
        return None if is_agent else (words_of(last), (by_word, *last))
    return None


def _leads_to_all(lead: Tokens, kind: Token, after: Tokens) -> bool:
    """As "by product line" and "across the segments" do, but not "by the Marine segment"."""
    is_name = kind.text.istitle() and any(t.text.istitle() for t in (*lead[1:][-1:], *after))
    if not lead or is_name or entries(lead) or has(lead, "question", "auxiliary"):
        return False
    is_one = any(token.text[0].isupper() or token.word == "the" for token in lead[1:])
    is_every = lead[0].word not in ("all", "between", "across", "among", "per") and not is_one
    is_plural = kind.word.endswith("s") and kind.word != "business"
    return is_every or (is_plural and lead[0].word != "per")


def _among(core: Tokens) -> Tokens:
    """The entrants of "which of A, B and C had ..." and of "among A, B and C"."""
    after = cut(core, "which")[2]
    leads = (core[at:] for at, token in enumerate(core) if token.word == "among")
    rest = after if has(after[:1], "of") else next(leads, ())
    named = cut(rest[1:], "link", "grew", "change", "most", "which")[0]
    return named if len(listed(named, "or")) > 1 else ()

"""What one question says besides its subject: its time, its measure, its trend and its filters."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, get_args

from tieout.questions.clauses import Parts, substance
from tieout.questions.expressions import Grammar
from tieout.questions.query import End, Phrase, Query, Trend, When
from tieout.questions.times import Clock, leading, when_of
from tieout.questions.tokens import Token, Tokens, cut, cuts, entries, has, says, without, words_of
from tieout.questions.wording import ROLES
from tieout.text.glossary import Statement
from tieout.text.number_words import CURRENCIES

Measure = Literal["points", "multiple", "percent", "money"]

MOVING = ("cagr", "growth", "grew", "change", "more")
"""The roles of the words that ask for a movement."""
_MEASURES: tuple[Measure, ...] = get_args(Measure)
_ENDS: dict[str, End] = {"midpoint": "middle", "low_end": "low", "high_end": "high"}
_UNSAID = (
    *("income", "balance", "cash_flow", "annualised", "by_quarter", "series", "whether", "level"),
    *("points", "money", "scale", "instruction", "range", *_ENDS),
)
"""The roles of words that a query holds in a field of its own, or has no use for."""


@dataclass(frozen=True, slots=True)
class Frame:
    parts: Parts
    clock: Clock
    grammar: Grammar
    earlier: When | None = None

    @property
    def said(self) -> Tokens:
        return (*self.parts.core, *self.parts.scope, *self.parts.orders)

    @property
    def formulas(self) -> Tokens:
        return tuple(token for _, formula in self.parts.definitions for token in formula)

    @property
    def when(self) -> When:
        """The question's own periods, or failing that those of the sentences around it."""
        parts, formulas = self.parts, self.formulas
        when = when_of((*parts.core, *parts.scope), self.clock, self.earlier)
        # A remark's "last year" is seldom the question's.
        remarks = tuple(t for t in parts.remarks if not t.mention or t.mention.offset is None)
        for around in (parts.orders, remarks, formulas):
            told = when_of(around, self.clock, self.earlier)
            if not (when.periods or when.base) and told.periods:
                is_run = has(parts.core, *MOVING, "average", "sum") and around is not formulas
                periods = told.periods if is_run else told.periods[:1]
                when = replace(when, periods=periods, has_length=told.has_length)
        return replace(when, step=when.step or when_of(parts.orders, self.clock, None).step)

    @property
    def measure(self) -> Measure | None:
        """What the answer is asked in. The "%" of "% of sales" is no such thing."""
        for tokens in (self.parts.core, (*self.parts.orders, *self.parts.scope)):
            pairs = pairwise((*tokens, Token("")))
            free = [t for t, after in pairs if not (after.plays("number") or _has_whole(t, after))]
            if found := next((role for role in _MEASURES if has(free, role)), None):
                return found
        return None

    def filters(self) -> Query:
        """A query with all but its subject, trend and shape."""
        parts, said = self.parts, self.said
        everything = (*said, *self.formulas, *parts.remarks)
        statements = [name for name in get_args(Statement) if has(said, name)]
        days = (
            int(token.value) for token in everything if token.plays("day_count") and token.value
        )
        asides = (*parts.orders, *(() if entries(parts.core) else parts.remarks))
        return Query(
            Phrase(),
            when=self.when,
            basis="guidance" if has((*parts.core, *parts.scope), "guidance") else None,
            currency=CURRENCIES.get(" ".join(token.word for token in currency_in(said))),
            statement=statements[0] if len(statements) == 1 else None,
            annualised=has(said, "annualised") and not has(said, "multiply"),
            end=next((end for role, end in _ENDS.items() if has(everything, role)), None),
            closing_balances=has(everything, "on_closing"),
            day_count=next(days, None),
            hints=words_of(substance(asides)),
            avoid=words_of(substance(without(parts.avoid, "negation"))),
        )

    def trends(self, core: Tokens, when: When) -> list[tuple[float, Trend]]:
        """Each with its odds. "How did sales change?" may want an amount or a percentage."""
        measure = self.measure
        cues = (*core, *(token for token in self.parts.orders if not substance((token,))))
        if has(cues, "cagr") or (has(core, "annualised") and when.is_run and has(core, *MOVING)):
            return [(1, "cagr")]
        if is_share_of_change(core):
            return [(1, "share_of_change")]
        if not has(cues, *MOVING):
            if when.is_run and (gathered := _gathering(cues)):
                return [(1, gathered)]
            is_pair = len(when.periods) == 2 and sets_against(core)
            if not (when.base or when.step or is_pair):
                return [(1, "level")]
        if (when.years or 0) > 2 and has(core, "auxiliary") and not has(cues, "growth", "grew"):
            return [(1, "level")]  # "How has it moved over the three years?" asks to see them.
        if measure in ("money", "points") or (
            not measure and (has(core, "counted") or says(core, "less", "minus"))
        ):
            return [(1, "change")]
        if measure == "percent" or has(cues, "growth"):
            return [(1, "growth")]
        if measure == "multiple":
            return [(1, "multiple")]
        # Sales "fall" or "rise" by a percentage, and other lines by an amount.
        named = substance(without(core, *MOVING))
        is_sales = [e.key for e in entries(named)] == ["revenue"] and (when.step or not named[1:])
        is_sales = is_sales and not has(cues, "more", "amount_moved")
        if has(cues, "change", "more") and not (has(cues, "grew") or is_sales):
            return [(0.85, "change"), (0.3, "growth")]
        return [(0.85, "growth"), (0.3, "change")]


def bare(tokens: Tokens, *cues: str) -> Tokens:
    """Without the given cues, and without the words that a query holds in its fields."""
    pairs = pairwise((*tokens, Token("")))
    kept = (
        token for token, after in pairs if not token.plays("percent") or _has_whole(token, after)
    )
    return without(kept, *cues, *_UNSAID)


def is_share_of_change(core: Tokens) -> bool:
    for _, sign, after in cuts(core, "share", "percent", "part_of"):
        is_of = sign.plays("part_of") or has(after[:1], "of")
        whole = cut(after, "link")[0]
        nouns = (t for t in whole if t.plays("change", "growth") and not t.word.endswith("ed"))
        if is_of and (whole is not after or sign.plays("part_of")) and any(nouns):
            return True
    return False


def sets_against(core: Tokens) -> bool:
    """Whether the last period is named as the thing to compare with."""
    times = [token for token in core if token.periods]
    before = leading(times[-1], core) if times else Token("")
    return before.plays("against", "subtract") or has(core, "gap_first")


def is_fall(tokens: Tokens) -> bool:
    return any(token.plays("downward") and token.plays("change") for token in tokens)


def is_reversed(core: Tokens) -> bool:
    """Whether "improved" means "fell", as for a cost, or "larger" means "lower", as for a loss."""
    if has(core, "verdict"):
        return any(e.outflow or "better_lower" in ROLES.get(e.name, ()) for e in entries(core))
    is_loss = any(token.word.split()[-1] in ("loss", "losses", "lose") for token in core)
    is_loss |= any(t.entry and t.entry.key == "income_tax" and "benefit" in t.word for t in core)
    is_signed = all(entry.statement == "income" and not entry.outflow for entry in entries(core))
    return is_loss and is_signed and not has(core, "number") and len(substance(core)) < 5


def implied_item(core: Tokens) -> Tokens:
    """The item that a verb stands for, where none is named: "out-earn", "profitable"."""
    is_named = entries(core) or has(core, "profit") or any(t.word[:6] == "margin" for t in core)
    return (Token("earnings"),) if has(core, "earns") and not is_named else ()


def _has_whole(sign: Token, after: Token) -> bool:
    """As in "% of sales" and "% sales"."""
    is_sales = after.entry is not None and after.entry.key == "revenue"
    return (after.plays("of") and not sign.plays("money")) or (sign.text == "%" and is_sales)


def currency_in(tokens: Tokens) -> Tokens:
    """A bare "in dollars" asks for an amount, in whichever dollars the report has."""
    for at in (at for at, token in enumerate(tokens) if token.word in ("in", "into", "(")):
        for size in (3, 2, 1):
            run = tokens[at + 1 : at + 1 + size]
            name = " ".join(each.word for each in run)
            if name in CURRENCIES and name not in ("$", "dollar", "dollars"):
                return run
    return ()


def _gathering(core: Tokens) -> Trend | None:
    """A list of periods stays a list unless the question asks for one number from it."""
    if has(core, "series") and not says(core, "on average"):
        return None
    times = [leading(token, core) for token in core if token.plays("time")]
    is_total = says(core, "total", "how much") and has(times[:1], "spanning")
    is_part_due = has(core, "due") and has(core, "share", "percent", "part_of")
    is_up_to = has(times[:1], "deadline") and not has(core, "by_quarter")
    is_summed = is_total or is_part_due or is_up_to or has(times, "add")
    return "average" if has(core, "average") else "sum" if is_summed or has(core, "sum") else None

"""Values for a query's terms. A phrase is a printed line or a formula, and a line is a slot."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from tieout.answering.matching.line_index import OWN
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import Filler, Filling, Way, best_of, either, noted
from tieout.answering.planning.operands import combined, completions
from tieout.answering.planning.timings import Periods
from tieout.program.language import INFIX_OPERATORS, Call, Constant
from tieout.questions.paraphrase import spelled
from tieout.questions.query import Amount, Arithmetic, During, Phrase, Query, Term, phrases_in
from tieout.questions.tokens import (
    Tokens,
    content,
    entries,
    has,
    is_shown_apart,
    says_total,
    tokenize,
    without,
    words_of,
)
from tieout.questions.wording import OUTSIDE
from tieout.text.glossary import Entry, Glossary
from tieout.text.measures import Unit
from tieout.text.period import DAY, Period

_DEEPEST = 4


@dataclass(frozen=True, slots=True)
class TermPlanner:
    """The further fields say where in the query the work stands."""

    query: Query
    filler: Filler
    scope: str = ""
    """Words that narrow every phrase from here down."""
    hints: str = ""
    unit: Unit | None = None
    is_whole: bool = True
    """Whether the term is all that was asked about, and not an operand."""
    within: tuple[str, ...] = ()
    """The glossary's entries whose formulas are being worked out."""

    def fill(self, term: Term, periods: Periods) -> list[Filling]:
        match term:
            case Amount(value):
                return [Filling(tuple(Constant(value) for _ in periods))]
            case During(inner, period):
                return noted(self.fill(inner, (period,) * len(periods)), "periods")
            case Phrase():
                return either(self._phrase(tokenize(term.words, self._glossary), periods))
        return either(self._arithmetic(term, periods))

    def _arithmetic(self, term: Arithmetic, periods: Periods) -> Iterator[Way]:
        operator, left, right = term.operator, term.left, term.right
        printed = partial(self._printed, term, periods)
        named = self._tokens(right)
        if operator == "excluding" and is_shown_apart(named):
            alone = replace(self, query=replace(self.query, avoid=words_of(named)))
            yield 1, lambda: noted(alone.fill(left, periods), "shown_apart")
        if term.words and operator != "share":
            yield 1, printed
        is_of_total = isinstance(right, Phrase) and not content(self._tokens(right))
        if operator == "share" and is_of_total and self.query.trend != "share_of_change":
            yield 1, partial(self._of_its_total, left, periods)
        for odds, first, second in completions(operator, left, right, self._glossary):
            yield odds, partial(self._both, operator, first, second, periods)
        if operator == "share":
            yield 0.9, printed

    def _both(self, operator: str, left: Term, right: Term, periods: Periods) -> list[Filling]:
        if isinstance(right, Phrase) and not content(self._tokens(right)):
            right = Phrase(f"{right.words} revenue")
        lefts = self._operand(right).fill(left, periods)
        other = self._operand(left)
        other = replace(other, scope="") if operator == "share" and self.query.segment else other
        rights = other.fill(right, periods) if lefts else []
        found = combined(operator, lefts, rights, self.filler.index)
        unit = "fraction" if operator == "share" else self.unit if operator == "divide" else None
        return noted(found, operator, unit if unit != "money" else None)

    def _of_its_total(self, term: Term, periods: Periods) -> Iterator[Filling]:
        for part in (each for each in self._operand(Phrase()).fill(term, periods) if each.picks):
            pick = part.picks[0]
            if part.unit == "fraction":
                yield part
                continue
            size, wholes_of = abs(pick.line.first.value), self.filler.index.wholes_of
            totals = [line for line in wholes_of(pick.line) if abs(line.first.value) > size]
            called = [line for line in totals if line.is_total or "total" in line.column.lower()]
            best = max(called or totals[:1], key=lambda line: abs(line.first.value), default=None)
            for total in totals:
                wholes = [self.filler.index.amount(total, period, False) for period in periods]
                pairs = [(v, w) for v, w in zip(part.values, wholes, strict=False) if w]
                if len(pairs) == len(periods):
                    values = tuple(Call("divide", pair) for pair in pairs)
                    share = replace(part, values=values, unit="fraction")
                    yield share.weighted(1 if total is best else 0.4, "share_of_total")

    def _operand(self, other: Term) -> Self:
        hints = f"{self.hints} {words_of(self._tokens(other))}".strip()
        return replace(self, hints=hints, unit=None, is_whole=False)

    # Names

    def _phrase(self, tokens: Tokens, periods: Periods) -> Iterator[Way]:
        printed = partial(self._printed, Phrase(words_of(tokens)), periods)
        defined = dict(self.query.definitions)
        named = entries(tokens)
        computed = [e for e in named if e.formulas or e.is_metric or e.key in defined]
        is_balance = any(entry.statement == "balance" or entry.is_metric for entry in named)
        is_rate = any(entry.unit in ("fraction", "ratio", "days") for entry in named)
        both = partial(self._both_terms, tokens, periods)
        if has(tokens, "both_terms"):
            total = Phrase(f"total {words_of(without(tokens, 'both_terms'))}")
            yield from _ways(both, partial(self.fill, total, periods))
        elif has(tokens, "average") and is_balance and not is_rate:
            plain = Phrase(words_of(without(tokens, "average")))
            mean = partial(self._mean, partial(self.fill, plain), periods)
            yield from _ways(printed, mean) if self.is_whole else _ways(mean, printed)
        elif has(tokens, "margin") and not is_rate and self.unit != "money":
            yield from self._margin(tokens, periods)
        elif computed and not any(word.isdecimal() for word in self.scope.split()):
            entry = max(reversed(computed), key=lambda each: each.is_metric)
            yield from self._entry(entry, tuple(t for t in tokens if t.entry is not entry), periods)
        else:
            yield 1, printed
        if named and (sides := _left_out(without(tokens, "adjusted"))):
            yield 0.9, partial(self._without_part, *sides, periods)
        is_stock = all(entry.statement == "balance" and not entry.is_metric for entry in named)
        if says_total(tokens) and is_stock and not has(tokens, "term_length", "both_terms"):
            yield 0.9, both

    def _both_terms(self, tokens: Tokens, periods: Periods) -> list[Filling]:
        """A total that is printed as a current and a noncurrent part."""
        rest = words_of(without(tokens, "whole", "both_terms")).removeprefix("total ")
        ends = Arithmetic("add", Phrase(f"current {rest}"), Phrase(f"noncurrent {rest}"))
        return noted(self.fill(ends, periods), "both_terms")

    def _without_part(self, whole: str, part: str, periods: Periods) -> list[Filling]:
        """ "Non-US sales" are all sales less those of the US."""
        found = self._both("subtract", Phrase(whole), Phrase(f"{part} {whole}"), periods)
        return [each for each in found if each.picks[1:] and each.picks[-1].line.segment]

    def _margin(self, tokens: Tokens, periods: Periods) -> Iterator[Way]:
        """A margin that the glossary has no name for: "segment profit margin", "Marine margin"."""
        rest = without(tokens, "margin")
        items = tuple(token for token in rest if token.entry or token.plays("profit"))
        scope = words_of(t for t in rest if t not in items and not t.plays("adjusted"))
        rate = replace(self, unit="fraction")
        printed = partial(rate._printed, Phrase(words_of(tokens)), periods)
        top = words_of(rest) if items else f"{words_of(rest)} profit"
        over = Arithmetic("divide", Phrase(top), Phrase(f"{scope} revenue"))
        computed = partial(rate.fill, over, periods)
        yield from _ways(computed, printed) if items else _ways(printed, computed)

    def _entry(self, entry: Entry, rest: Tokens, periods: Periods) -> Iterator[Way]:
        """`rest` are the phrase's other words, which narrow each ingredient."""
        query, glossary = self.query, self._glossary
        parts = {k for key in entry.ingredients for k in (key, *glossary.entries[key].ingredients)}
        # "DSO on average receivables" only repeats what the formula says.
        own = [t for t in rest if not (entry.is_metric and t.entry and t.entry.key in parts)]
        scope = without((t for t in own if t.is_content or t.plays("whole")), "average", "days")
        hints = f"{self.hints} {words_of(t for t in rest if t not in scope)}".strip()
        inner = replace(self, scope=f"{self.scope} {words_of(scope)}".strip(), hints=hints)
        inner = replace(inner, unit=None, is_whole=False, within=(*self.within, entry.key))
        whole = replace(self, unit=self.unit or entry.unit)
        printed = partial(whole._printed, Phrase(f"{words_of(rest)} {entry.name}".strip()), periods)
        defined = dict(query.definitions).get(entry.key) if entry.key not in self.within else None
        if defined:
            yield 1, partial(inner._defined, entry, defined, periods)
            return
        if entry.unit == "fraction" and self.unit == "money" and entry.ingredients:
            # A margin in dollars is its numerator.
            top = glossary.entries[entry.ingredients[0]]
            yield from _ways(printed, partial(inner._ingredient, top, periods))
            return
        usable = zip(entry.formulas, entry.required, strict=True)
        formulas: list[Way] = [
            (0.9 if n else 1, partial(inner._computed, entry, formula, periods))
            for n, (formula, keys) in enumerate(usable)
            if len(self.within) < _DEEPEST and set(keys).isdisjoint(inner.within)
        ]
        is_restated = (
            query.closing_balances or query.day_count or parts & dict(query.definitions).keys()
        )
        prefers_printed = entry.prefer_printed or has(rest, "adjusted") or query.basis == "adjusted"
        item = self.filler.index.financials.item
        is_stated = not inner.scope and item(entry.key)
        has_parts = any(keys and all(map(item, keys)) for keys in entry.required)
        if entry.statement == "income" and has_parts and not (is_stated or inner.scope):
            # The statements' own parts come before a note's line of a like name.
            yield from formulas
            yield 0.9, printed
        elif not entry.is_metric or (is_stated and not is_restated):
            yield 1, printed
            yield from ((0.9 * odds, way) for odds, way in formulas)
        elif prefers_printed and not is_restated:
            yield 1, lambda: [f for f in printed() if f.picks[0].line.table is not None]
            yield from ((0.9 * odds, way) for odds, way in formulas)
            yield 0.95, printed
        else:
            yield from formulas
            yield 0.4 if is_restated else 0.95, printed

    def _defined(self, entry: Entry, term: Term, periods: Periods) -> Iterator[Filling]:
        said = f"{entry.name} = {spelled(term, self.filler.index.report.calendar)}"
        inner = replace(self, hints=f"{self.hints} {entry.name}")
        for each in noted(inner.fill(term, periods), "defined", entry.unit):
            yield replace(each, definitions=(said, *each.definitions))

    def _computed(self, entry: Entry, formula: str, periods: Periods) -> Iterator[Filling]:
        tree = ast.parse(formula, mode="eval").body
        unsaid = r"\b(optional|average)\b" if self.query.closing_balances else r"\boptional\b"
        spoken, known = ast.unparse(ast.parse(re.sub(unsaid, "", formula))), self._glossary.entries
        words = re.sub(r"\w+", lambda k: known[k[0]].name if k[0] in known else k[0], spoken)
        said = f"{entry.name} = {words}"
        note = "metric" if entry.is_metric else "item_formula"
        for each in noted(self._formula(tree, periods), note, entry.unit):
            yield replace(each, definitions=(said, *each.definitions))

    def _formula(self, node: ast.expr, periods: Periods) -> list[Filling]:
        calendar, known = self.filler.index.report.calendar, [*filter(None, periods)]
        match node:
            case ast.BinOp(left, operator, right):
                lefts = self._formula(left, periods)
                rights = self._formula(right, periods) if lefts else []
                name = INFIX_OPERATORS[type(operator)]
                return best_of(combined(name, lefts, rights, self.filler.index))
            case ast.Call(ast.Name("optional"), [inner]):
                found = noted(self._formula(inner, periods), "optional")
                absent = Filling((), odds=1 - max((each.strength for each in found), default=0))
                return best_of([*found, absent])
            case ast.Call(ast.Name("prior"), [inner]):
                before = tuple(calendar.shifted(period, -12) for period in known)
                return self._formula(inner, before) if len(known) == len(periods) else []
            case ast.Call(_, [inner]):
                closing = partial(self._formula, inner, periods)
                if self.query.closing_balances:
                    return closing()
                mean = partial(self._mean, partial(self._formula, inner), periods)
                return either([(1, mean), (0.5, lambda: noted(closing(), "closing_balance"))])
            case ast.Name("days"):
                days = [self.query.day_count or (365 if p.months == 12 else p.days) for p in known]
                is_known = len(days) == len(periods) and all(days)
                return [Filling(tuple(map(Constant, days)))] * is_known
            case ast.Name(key):
                return self._ingredient(self._glossary.entries[key], periods)
        return self.fill(Amount(float(ast.literal_eval(node))), periods)

    def _ingredient(self, entry: Entry, periods: Periods) -> list[Filling]:
        scope = tokenize(self.scope, self._glossary)
        # An adjusted margin is adjusted profit over plain revenue.
        is_plain = entry.key == "revenue" or entry.statement == "balance" or entry.key == "debt"
        kept = without(scope, "adjusted") if is_plain else scope
        return either(replace(self, scope="")._entry(entry, kept, periods))

    def _mean(self, fill: "partial[list[Filling]]", periods: Periods) -> Iterator[Filling]:
        """Of the opening and the closing balance."""
        openings = [Period(None, each.start - DAY) for each in periods if each and each.start]
        for each in fill((*periods, *openings)) if len(openings) == len(periods) else ():
            pairs = zip(each.values, each.values[len(periods) :], strict=False)
            means = (Call("divide", (Call("add", pair), Constant(2))) for pair in pairs)
            yield replace(each, values=tuple(means))

    # Slots

    def _printed(self, term: Term, periods: Periods) -> list[Filling]:
        words = term.words if isinstance(term, Phrase | Arithmetic) else ""
        operator = term.operator if isinstance(term, Arithmetic) else None
        is_ratio = operator == "share" or (operator == "divide" and " per " not in words)
        slot = self._slot(words, "fraction" if is_ratio else self.unit)
        found = self.filler.fill(slot, periods) if words else []
        if operator in ("add", "subtract"):
            # A line that names one of its terms is not the sum.
            picks = ((each, each.picks[0]) for each in found)
            return [
                f for f, pick in picks if pick.line.is_total or pick.feature("weakest_need") > OWN
            ]
        return found

    def _slot(self, words: str, unit: Unit | None) -> Slot:
        query = self.query
        tokens = tokenize(f"{self.scope} {words}".strip(), self._glossary)
        said = {token.word for token in tokens}
        hints = [t for t in content(tokenize(self.hints, self._glossary)) if t.word not in said]
        hinted = words_of(hint for hint in hints if not (hint.entry and entries(tokens)))
        if not entries(tokens) and not entries(hints):
            hinted += " net income, operating income" if has(tokens, "profit") else " revenue"
        return Slot(
            words_of(tokens),
            hinted.strip(),
            query.avoid,
            unit,
            query.statement,
            query.currency,
            is_guidance=query.basis == "guidance" or query.end is not None,
            is_whole=self.is_whole,
        )

    def _tokens(self, term: Term) -> Tokens:
        return sum((tokenize(phrase.words, self._glossary) for phrase in phrases_in(term)), ())

    @property
    def _glossary(self) -> Glossary:
        return self.filler.index.glossary


def _ways(
    first: Callable[[], Iterable[Filling]], second: Callable[[], Iterable[Filling]]
) -> list[Way]:
    return [(1, first), (0.9, second)]


def _left_out(tokens: Tokens) -> tuple[str, str] | None:
    """The whole and the part of "non-US sales" and of "sales outside North America"."""
    for at, token in enumerate(tokens):
        prefix = next((each for each in OUTSIDE if f"{token.word} ".startswith(each)), None)
        if prefix and not token.entry:
            own = token.text[len(prefix) :]
            names = () if own else tuple(each for each in tokens[at + 1 :] if not each.entry)
            return words_of(t for t in tokens if t not in (token, *names)), own or words_of(names)
    return None

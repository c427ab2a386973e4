"""Plans for the things that have a name: a printed line, or the glossary's formula for it."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.line_features import OUTLOOK
from tieout.answering.formulas.plans import (
    Applied,
    Combined,
    Length,
    Noted,
    Number,
    Plan,
    Slot,
    either,
)
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import content, entries_in, without
from tieout.answering.formulas.vocabulary import BASES, WHOLE, has_any, is_silent
from tieout.program.language import INFIX_OPERATORS
from tieout.text.glossary import Entry, Glossary, keywords
from tieout.text.measures import Unit

_DEEPEST = 4
_YEAR = re.compile(r"\s*20\d\d ")
"""What falls due in one year is a row of a schedule, and has no formula."""


@dataclass(frozen=True, slots=True)
class Namer:
    ask: Ask
    speller: Speller
    defined: Mapping[str, Plan] = field(default_factory=dict)
    """The question's own definitions, by the key of the entry that each replaces."""

    @property
    def glossary(self) -> Glossary:
        return self.speller.catalog.glossary

    def slot(
        self, words: str, hints: str = "", unit: Unit | None = None, *, is_whole: bool = False
    ) -> Slot:
        ask = self.ask
        words = " ".join(w for w in f"{ask.scope} {words}".split() if not is_silent(w))
        hints += " expects" * bool(OUTLOOK.search(ask.literal) and not OUTLOOK.search(words))
        hints = " ".join(
            w for w in content(f"{hints} {ask.hints}") if keywords(w) and w not in words.split()
        )
        if entries_in(words, self.glossary):
            hints = " ".join(word for word in hints.split() if not entries_in(word, self.glossary))
        elif not entries_in(hints, self.glossary):
            is_profit = has_any(frozenset({"earnings", "profit", "profits", "income"}), words)
            hints += " net_income operating_income" if is_profit else " revenue"
        is_at_date = is_whole and any(not period.start for period in ask.when.periods[:1])
        return Slot(words, hints, ask.avoid, unit, ask.statement, is_whole, is_at_date=is_at_date)

    def named(
        self, words: str, hints: str = "", unit: Unit | None = None, *, is_whole: bool = False
    ) -> Plan:
        found = entries_in(words, self.glossary)
        computed = [(token, e) for token, e in found if e.formulas or e.key in self.defined]
        printed = self.slot(words, hints, unit, is_whole=is_whole)
        if not computed or _YEAR.match(words):
            return printed
        token, entry = max(reversed(computed), key=lambda each: each[1].is_metric)
        # "DSO on average receivables" only repeats what the formula says.
        repeats = {t for t, e in found if e.key in self._ingredients(entry)} | {token, "days"}
        scope = " ".join(word for word in words.split() if word not in repeats)
        if entry.unit == "fraction" and unit == "money":
            # A margin in dollars is its numerator.
            tops = (self.glossary.entries[key] for key in entry.ingredients[:1])
            return either((1, printed), *((0.9, self.ingredient(top, scope)) for top in tops))
        return self._entry(entry, replace(printed, unit=entry.unit or unit), scope, ())

    def _ingredients(self, entry: Entry) -> set[str]:
        parts = [self.glossary.entries[key] for key in entry.ingredients if entry.is_metric]
        return {key for part in parts for key in (part.key, *part.ingredients)}

    def averaged(self, words: str, hints: str = "") -> Plan:
        """An operand such as "average equity" is the mean of the opening and closing balances."""
        plain = without(words, cues.MEAN)
        entries = [entry for _, entry in entries_in(plain, self.glossary)]
        is_balance = any(e.statement == "balance" or e.is_metric for e in entries)
        if plain == words or not is_balance:
            return self.named(words, hints)
        mean, printed = Applied("average", self.named(plain, hints)), self.slot(words, hints)
        return either((1, mean), (0.9, printed))

    def _entry(self, entry: Entry, printed: Slot, scope: str, within: tuple[str, ...]) -> Plan:
        if entry.key in self.defined:
            return self.defined[entry.key]
        usable = [f for f in entry.formulas if not set(re.findall(r"\w+", f)) & set(within)]
        if len(within) >= _DEEPEST:
            return printed
        trees = ((ast.parse(formula, mode="eval").body, formula) for formula in usable)
        computed = [
            Noted(
                self._formula(tree, scope, (*within, entry.key)),
                "metric" if entry.is_metric else "item_formula",
                entry.unit,
                f"{entry.name} = {self._spelled(formula)}",
            )
            for tree, formula in trees
        ]
        options: list[tuple[float, Plan]] = [
            (0.9 if n else 1, plan) for n, plan in enumerate(computed)
        ]
        is_restated = self.ask.closing_balances or self.ask.day_count or self.defined
        is_adjusted = has_any(BASES - {"gaap", "reported"}, scope)
        if not entry.is_metric:
            return either((1, printed), *((0.9 * odds, plan) for odds, plan in options))
        if (entry.prefer_printed or is_adjusted) and not is_restated:
            return either(
                (1, Applied("tabled", printed)),
                *((0.9 * odds, plan) for odds, plan in options),
                (0.95, printed),
            )
        return either(*options, (0.4 if is_restated else 0.95, printed))

    def _formula(self, node: ast.expr, scope: str, within: tuple[str, ...]) -> Plan:
        match node:
            case ast.BinOp(left=left, op=operator, right=right):
                sides = self._formula(left, scope, within), self._formula(right, scope, within)
                return Combined(INFIX_OPERATORS[type(operator)], *sides)
            case ast.Call(func=ast.Name(id="average"), args=[inner]):
                balance = self._formula(inner, scope, within)
                if self.ask.closing_balances:
                    return balance
                return either(
                    (1, Applied("average", balance)), (0.5, Noted(balance, "closing_balance"))
                )
            case ast.Call(func=ast.Name(id=name), args=[inner]):
                part = self._formula(inner, scope, within)
                return Applied("prior" if name == "prior" else "optional", part)
            case ast.Name(id="days"):
                return self.days()
            case ast.Name(id=key):
                return self.ingredient(self.glossary.entries[key], scope, within)
        return Number(float(ast.literal_eval(node)))

    def days(self) -> Plan:
        return Number(self.ask.day_count) if self.ask.day_count else Length("days")

    def ingredient(self, entry: Entry, scope: str, within: tuple[str, ...] = ()) -> Plan:
        # An adjusted margin is adjusted profit over plain revenue.
        kept = [
            word
            for word in scope.split()
            if word in content(word) or word.lower() in WHOLE
            if entry.key != "revenue" or word.lower() not in BASES
            if not cues.MEAN.fullmatch(word)
        ]
        own = " ".join(kept)
        return self._entry(entry, self.slot(f"{own} {entry.token}", scope, entry.unit), own, within)

    def _spelled(self, formula: str) -> str:
        def name(found: re.Match[str]) -> str:
            entry = self.glossary.entries.get(found[0])
            return entry.name if entry else found[0]

        dropped = "optional|average" if self.ask.closing_balances else "optional"
        return re.sub(r"\w+", name, re.sub(rf"(?:{dropped})\((\w+)\)", r"\1", formula))

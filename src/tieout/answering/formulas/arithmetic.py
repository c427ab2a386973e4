"""Plans for the arithmetic that a question spells out: "A plus B over C", "A as a share of B"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.named_plans import Namer
from tieout.answering.formulas.operands import (
    completions,
    items_of,
    number_in,
    qualifiers_of,
    sides,
    unmarked,
)
from tieout.answering.formulas.plans import Applied, Bond, Combined, Noted, Number, Plan, either
from tieout.answering.formulas.tidying import content, entries_in, without
from tieout.answering.formulas.vocabulary import MODIFIERS, PROFITS, RATE_UNITS, WHOLE, has_any
from tieout.text.glossary import Entry
from tieout.text.measures import Unit

Options = Iterator[tuple[float, Plan]]

_DEEPEST = 5
_MOST_WORDS_GUESSED = 14


@dataclass(frozen=True, slots=True)
class Arithmetic:
    namer: Namer
    hints: str = ""
    depth: int = 0

    def plan(self, text: str, unit: Unit | None = None) -> Plan:
        if (number := number_in(text)) is not None:
            return Number(number)
        if self.depth and content(text) == ["days"]:
            return self.namer.days()
        if self.depth > _DEEPEST:
            return self._named(text, unit)
        spelled = (
            self._product(text) or self._share(text) or self._quotient(text) or self._sum(text)
        )
        if spelled and self.depth:
            return spelled
        if spelled:
            printed = self.namer.slot(
                text, self.hints, "fraction" if SHARE in text else unit, is_whole=True
            )
            return either((1, spelled), (0.8, printed))
        for left, _, right in list(sides(cues.EXCLUDING, text))[:1]:
            if cues.NARROWS.search(left) or cues.SHOWN_APART.match(right):
                return self._avoiding(right).plan(left, unit)
        guesses = (
            self._guesses(text)
            if len(content(text)) <= _MOST_WORDS_GUESSED and self.depth < 4
            else ()
        )
        return either((1, self._margin(text, unit) or self._named(text, unit)), *guesses)

    def _named(self, text: str, unit: Unit | None) -> Plan:
        if self.depth and cues.MEAN.search(text):
            return self.namer.averaged(text, self.hints)
        printed = self.namer.named(text, self.hints, unit, is_whole=not self.depth)
        if cues.MEAN.search(text) and [e.statement for e in self._entries(text)] == ["balance"]:
            return either((1, printed), (0.9, self.namer.averaged(text, self.hints)))
        return printed

    def _operand(self, text: str, others: str = "") -> Plan:
        return replace(self, hints=f"{self.hints} {others}", depth=self.depth + 1).plan(text)

    def _items(self, text: str) -> list[str]:
        return items_of(text, self.namer.glossary)

    def _entries(self, text: str) -> list[Entry]:
        return [entry for _, entry in entries_in(text, self.namer.glossary)]

    def _qualifiers(self, text: str) -> list[str]:
        return qualifiers_of(text, self.namer.glossary)

    def _product(self, text: str) -> Plan | None:
        for left, _, right in sides(cues.TIMES, text):
            return Noted(Combined("multiply", self._operand(left), self._operand(right)), "product")
        return None

    def _share(self, text: str) -> Plan | None:
        part, mark, whole = text.partition(SHARE)
        if not mark:
            return None
        if not content(part):
            # "What share of backlog ships abroad?" names the part and the whole in one phrase.
            printed = self.namer.slot(whole, self.hints, "fraction", is_whole=True)
            of_total = Applied("share", self.namer.slot(whole, self.hints))
            return Noted(either((1, printed), (0.8, of_total)), "share_of_total", "fraction")
        if (percent := number_in(part)) and content(whole):
            return Noted(
                Combined("multiply", self._operand(whole), Number(percent / 100)), "product"
            )
        if any(not self.namer.speller.is_company(word) for word in content(whole)):
            ratio = either((1, self._ratio(part, whole)), (0.9, self._printed_shares(part, whole)))
            return Noted(ratio, "share", "fraction")
        if self.namer.ask.statement == "balance" and not whole.strip(" the?."):
            return Noted(self._ratio(part, "total_assets"), "share", "fraction")
        items = self._items(part)
        summed = (
            None
            if cues.ADD_OR_TAKE.search(part)
            else Applied("share", self.namer.slot(part, self.hints))
        )
        if items and not self._qualifiers(part):
            plan = either((1, summed), (0.5, self._ratio(part, "revenue")))
        else:
            total = self._operand(" ".join(["total", *(items or ["revenue"])]))
            plan = either(
                (1, summed), (0.9, Combined("divide", self._operand(part), total, "part"))
            )
        return Noted(plan, "share_of_total", "fraction")

    def _printed_shares(self, parts: str, whole: str) -> Plan | None:
        """Of two customers, a report gives each one's share of sales and not its sales."""
        listed = without(parts, cues.CUMULATIVE)
        for left, _, right in sides(cues.BOTH_OF, listed):
            one, other = (self.namer.slot(f"{s} {whole}", unit="fraction") for s in (left, right))
            return Combined("add", one, other, "alike")
        return None

    def _ratio(self, top: str, bottom: str) -> Plan:
        """Each side may take its segment from the other, and a part takes its whole's name."""

        def divided(above: str, below: str, bond: Bond = "none") -> Plan:
            hints = "" if bond == "part" else above
            return Combined(
                "divide", self._operand(above, below), self._operand(below, hints), bond
            )

        upper, lower = (" ".join(unmarked(self._qualifiers(side))) for side in (top, bottom))
        entries = set(self._entries(top))
        is_profit = not entries and bool(cues.PROFIT.search(top) and self._items(bottom))
        upper = without(upper, cues.PROFIT)
        if cues.OWN.search(bottom) and upper and not self.namer.speller.is_breakdown(lower):
            own = f"{upper} {without(bottom, cues.OWN)}"
            return either((1, divided(top, own)), (0.5, divided(top, bottom)))
        if (not entries and not is_profit) or entries == set(self._entries(bottom)):
            within = divided(
                f"{top} {lower if entries else ' '.join(content(bottom))}", bottom, "part"
            )
            named = self.namer.slot(" ".join([top, *content(bottom)]), self.hints)
            is_one_table = not (cues.OPERATOR.search(top) or self._items(bottom))
            summed = Applied("share", named) if is_one_table else None
            return either((1, within), (0.85, divided(top, bottom)), (0.7, summed))
        if self.namer.ask.literal.lower().startswith(("what", "how")) and any(
            e.outflow for e in self._entries(bottom)
        ):
            # "What share of stock compensation was in R&D?"
            within = divided(f"{top} {' '.join(content(bottom))}", bottom, "part")
            return either((1, within), (0.9, divided(top, bottom)))
        if upper and not lower and not has_any(WHOLE, bottom):
            return either((0.9, divided(top, f"{upper} {bottom}")), (0.9, divided(top, bottom)))
        if lower and not upper:
            return either((0.95, divided(f"{lower} {top}", bottom)), (0.9, divided(top, bottom)))
        return divided(top, bottom)

    def _quotient(self, text: str) -> Plan | None:
        measure = self.namer.ask.measure
        is_ratio = bool(cues.RATIO.search(text)) or measure == "multiple"
        unit: Unit | None = "ratio" if is_ratio and measure != "percent" else None
        text = without(text, cues.RATIO, *[cues.COVERS] * ("/" in text))
        for left, word, right in (*sides(cues.DIVIDE, text), *sides(cues.COVERS, text)):
            is_passive = word == "covered" and right.startswith("by")
            return Noted(
                self._ratio(right, left) if is_passive else self._ratio(left, right),
                "quotient",
                unit,
            )
        for left, word, right in sides(cues.MAY_DIVIDE, text):
            items = self._items(text)
            joins_items = left.split()[-1] in items and any(
                t in items for t in unmarked(content(right))[:1]
            )
            is_sure = measure == "multiple" or (items and (is_ratio or joins_items))
            if (word == "over" and items) or (word == "to" and is_sure):
                return Noted(self._ratio(left, right), "quotient", unit)
        return None

    def _sum(self, text: str) -> Plan | None:
        for left, word, right in list(sides(cues.ADD_OR_TAKE, without(text, cues.TOGETHER)))[-1:]:
            operator = "add" if word in ("+", "plus") or word.startswith("add") else "subtract"
            return Noted(self._paired(operator, left, right), "sum")
        listed = (
            self._listed(without(text, cues.CUMULATIVE)) if cues.CUMULATIVE.search(text) else []
        )
        return either(*((1, plan) for plan in listed)) if listed else None

    def _listed(self, text: str) -> list[Plan]:
        splits = sorted(sides(cues.MAY_ADD, text), key=lambda split: split[1] != "and")
        pairs = [(left, right) for left, _, right in splits[:2]]
        if len(splits) > 1 and splits[0][1] == "and" and not self._items(splits[0][0]):
            pairs.insert(0, (splits[0][0].strip(" ,").replace(" , ", " + "), splits[0][2]))
        return [
            Noted(self._paired("add", left, right), "list") for left, right in dict.fromkeys(pairs)
        ]

    def _paired(self, operator: str, left: str, right: str) -> Plan:
        bond: Bond = "none" if self._items(left) and self._items(right) else "alike"
        options = [
            (odds, Combined(operator, self._operand(a, right), self._operand(b, left), bond))
            for odds, a, b in completions(left, right, self.namer.glossary)
        ]
        return either(*options)

    def _margin(self, text: str, unit: Unit | None) -> Plan | None:
        profit = without(text, cues.MARGIN)
        if not cues.MARGIN.search(text) or unit == "money" or not content(profit):
            return None
        entries = [entry for entry in self._entries(profit) if entry.key != "revenue"]
        if cues.EXCLUDING.search(text) or any(entry.unit in RATE_UNITS for entry in entries):
            return None
        printed = self.namer.slot(text, self.hints, "fraction", is_whole=not self.depth)
        is_profit = bool(entries or cues.PROFIT.search(profit))
        scope = [word for word in self._qualifiers(profit) if not cues.PROFIT.fullmatch(word)]
        revenue = self.namer.glossary.entries["revenue"]
        if is_profit:
            sales = self.namer.ingredient(revenue, " ".join(scope))
            plan = Combined("divide", self._operand(profit), sales)
            definition = f"margin = {' '.join(content(profit)).replace('_', ' ')} / revenue"
            return either((1, Noted(plan, "margin", "fraction", definition)), (0.9, printed))
        # "Aerospace margin" is a segment's operating margin, but "contribution margin" is a line.
        of_segment = self.namer.named(" ".join([*scope, "operating_margin"]))
        of_line = Combined(
            "divide", self.namer.slot(text), self.namer.ingredient(revenue, " ".join(scope[:-1]))
        )
        return either((1, printed), (0.85, of_segment), (0.8, Noted(of_line, "margin", "fraction")))

    def _guesses(self, text: str) -> Options:
        """Readings of small words that as often belong to a label."""
        is_rate = any(entry.unit in RATE_UNITS for entry in self._entries(text))
        for left, word, right in [] if is_rate else list(sides(cues.MAY_DIVIDE, text))[-1:]:
            if word == "per" and content(right)[-1] == "share":
                is_held = any(entry.statement == "balance" for entry in self._entries(left))
                right = "shares_outstanding" if is_held else "diluted_shares"
                yield 0.9, Noted(self._ratio(left, right), "guessed_quotient", "per_share")
            elif word == "per" or (word in ("to", "over") and (self._items(right) or self.depth)):
                yield 0.9, Noted(self._ratio(left, right), "guessed_quotient")
        for left, _, right in list(sides(cues.INCLUDING, text))[:1]:
            kept = self._entries(left)
            is_complete = any(e.is_metric or e.key in PROFITS or e.unit for e in kept) or has_any(
                WHOLE, left
            )
            yield 0.9 * (not is_complete), Noted(self._paired("add", left, right), "including")
            yield 0.85, Noted(self._operand(left, right), "aside_dropped")
        for left, _, right in list(sides(cues.EXCLUDING, text))[:1]:
            yield 0.9 * (not is_rate), Noted(self._excluding(left, right), "excluding")
            yield 0.5, Noted(self._avoiding(right)._operand(left), "aside_dropped")
        for left, _, right in sides(cues.AFTER, text):
            if self._items(left) and any(entry.outflow for entry in self._entries(right)):
                yield 0.9, Noted(self._paired("subtract", left, right), "sum")
        for left, _, right in sides(cues.BEFORE, text):
            is_profit = any(entry.key in PROFITS for entry in self._entries(left))
            if is_profit and any(entry.outflow for entry in self._entries(right)):
                yield 0.9, Noted(self._excluding(left, right), "excluding")
        for word in content(text):
            if word.startswith("non") and self.namer.speller.is_breakdown(word[3:]):
                yield 0.9, Noted(self._excluding(text.replace(word, ""), word[3:]), "excluding")
        is_subtotal = any(entry.key in ("assets", "equity") for entry in self._entries(text))
        is_named = not MODIFIERS.issuperset(content(text))
        if has_any(WHOLE, text) and is_named and not (is_rate or is_subtotal) and self.depth < 2:
            is_global = has_any(frozenset({"worldwide", "global"}), text)
            halves = ("US", "international") if is_global else ("current", "noncurrent")
            one, other = (self.namer.slot(" ".join([half, *content(text)])) for half in halves)
            yield 0.85, Noted(Combined("add", one, other, "alike"), "halves")
        if " and " in text or (self.depth and " , " in text):
            yield from (
                (0.9 if self.depth or has_any(WHOLE, text) else 0.6, plan)
                for plan in self._listed(text)[:1]
            )

    def _avoiding(self, words: str) -> "Arithmetic":
        return replace(self, namer=replace(self.namer, ask=replace(self.namer.ask, avoid=words)))

    def _excluding(self, left: str, right: str) -> Plan:
        kept, taken = self._entries(left), self._entries(right)
        if not taken:
            part = self._operand(" ".join([right, *self._items(left)]), left)
            return Combined("subtract", self._operand(left), part, "part")
        is_added_back = bool(kept) and kept[-1].key in PROFITS and taken[-1].key not in PROFITS
        if is_added_back:
            return Combined("add", self._operand(left), self._operand(right))
        is_part = "net of" not in self.namer.ask.subject and not (kept and kept[-1].key in PROFITS)
        bond: Bond = "part" if is_part else "none"
        return Combined("subtract", self._operand(left), self._operand(right), bond)

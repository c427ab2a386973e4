"""Plans for the arithmetic that a question spells out: "A plus B over C", "A as a share of B"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.metrics import Namer
from tieout.answering.formulas.plans import Applied, Bond, Combined, Noted, Number, Plan, either
from tieout.answering.formulas.tidying import around, content, entries_in, without
from tieout.answering.formulas.vocabulary import BASES, PROFITS, WHOLE, has_any
from tieout.answering.glossary import Entry
from tieout.report.numbers import find_numbers
from tieout.report.records import Unit

Options = Iterator[tuple[float, Plan]]

_DEEPEST = 5
_MOST_WORDS_GUESSED = 14
_RATES = ("fraction", "ratio", "days")


@dataclass(frozen=True, slots=True)
class Arithmetic:
    namer: Namer
    hints: str = ""
    depth: int = 0

    def plan(self, text: str, unit: Unit | None = None) -> Plan:
        if (number := _number(text)) is not None:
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
        for left, _, right in list(_sides(cues.EXCLUDING, text))[:1]:
            if cues.NARROWS.search(left) or cues.SHOWN_APART.match(right):
                return self._avoiding(right).plan(left, unit)
        guesses = (
            self._guesses(text)
            if len(content(text)) <= _MOST_WORDS_GUESSED and self.depth < 4
            else ()
        )
        return either((1, self._margin(text, unit) or self._named(text, unit)), *guesses)

    def completions(self, left: str, right: str) -> list[tuple[float, str, str]]:
        """Either of two operands may leave words to the other: "current plus long-term debt"."""
        first, second = content(left), content(right)
        items = self._items(left), self._items(right)
        if cues.ADD_OR_TAKE.search(left):
            return [(1, left, right)]
        if all(items):
            scope = "" if self._qualifiers(right) else " ".join(self._qualifiers(left))
            return (
                [(0.9, left, f"{scope} {right}"), (0.9, left, right)]
                if scope
                else [(1, left, right)]
            )
        found = []
        if len(first) > len(second):
            found.append((1.0, left, " ".join([*first[: -len(second) or None], right])))
        elif len(second) > len(first):
            found.append((1.0, " ".join([left, *second[len(first) :]]), right))
        if items[0]:
            found = [each for each in found if self._items(each[2])]
            found.append((1.0, left, f"{right} {items[0][-1]}"))
        elif items[1]:
            found = [each for each in found if self._items(each[1])]
            item = items[1][-1]
            found += [(1.0, f"{left} {each}", right) for each in (item, item.rpartition("_")[2])]
        return [*dict.fromkeys(found), (0.9 if found else 1, left, right)]

    def _named(self, text: str, unit: Unit | None) -> Plan:
        if self.depth and cues.MEAN.search(text):
            return self.namer.averaged(text, self.hints)
        return self.namer.named(text, self.hints, unit, is_whole=not self.depth)

    def _operand(self, text: str, others: str = "") -> Plan:
        return replace(self, hints=f"{self.hints} {others}", depth=self.depth + 1).plan(text)

    def _items(self, text: str) -> list[str]:
        return [token for token, _ in entries_in(text, self.namer.glossary)]

    def _entries(self, text: str) -> list[Entry]:
        return [entry for _, entry in entries_in(text, self.namer.glossary)]

    def _qualifiers(self, text: str) -> list[str]:
        items = self._items(text)
        return [w for w in content(text) if w not in items and not cues.OPERATOR.fullmatch(w)]

    def _product(self, text: str) -> Plan | None:
        for left, _, right in _sides(cues.TIMES, text):
            return Noted(Combined("multiply", self._operand(left), self._operand(right)), "product")
        return None

    def _share(self, text: str) -> Plan | None:
        part, mark, whole = text.partition(SHARE)
        if not mark or not content(part):
            return None
        if any(not self.namer.speller.is_company(word) for word in content(whole)):
            return Noted(self._ratio(part, whole), "share", "fraction")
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

    def _ratio(self, top: str, bottom: str) -> Plan:
        """Each side may take its segment from the other, and a part takes its whole's name."""

        def divided(above: str, below: str, bond: Bond = "none") -> Plan:
            hints = "" if bond == "part" else above
            return Combined(
                "divide", self._operand(above, below), self._operand(below, hints), bond
            )

        upper, lower = (" ".join(_unmarked(self._qualifiers(side))) for side in (top, bottom))
        entries = set(self._entries(top))
        if not entries or entries == set(self._entries(bottom)):
            within = divided(
                f"{top} {lower if entries else ' '.join(content(bottom))}", bottom, "part"
            )
            return either((1, within), (0.85, divided(top, bottom)))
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
        text = without(text, cues.RATIO)
        for left, word, right in (*_sides(cues.DIVIDE, text), *_sides(cues.COVERS, text)):
            is_passive = word == "covered" and right.startswith("by")
            return Noted(
                self._ratio(right, left) if is_passive else self._ratio(left, right),
                "quotient",
                unit,
            )
        for left, word, right in _sides(cues.MAY_DIVIDE, text):
            items = self._items(text)
            joins_items = left.split()[-1] in items and any(
                t in items for t in _unmarked(content(right))[:1]
            )
            if items and (word == "over" or (word == "to" and (is_ratio or joins_items))):
                return Noted(self._ratio(left, right), "quotient", unit)
        return None

    def _sum(self, text: str) -> Plan | None:
        for left, word, right in list(_sides(cues.ADD_OR_TAKE, text))[-1:]:
            operator = "add" if word in ("+", "plus") or word.startswith("add") else "subtract"
            return Noted(self._paired(operator, left, right), "sum")
        listed = (
            self._listed(without(text, cues.CUMULATIVE)) if cues.CUMULATIVE.search(text) else []
        )
        return either(*((1, plan) for plan in listed)) if listed else None

    def _listed(self, text: str) -> list[Plan]:
        splits = sorted(_sides(cues.MAY_ADD, text), key=lambda split: split[1] != "and")
        sides = [(left, right) for left, _, right in splits[:2]]
        if len(splits) > 1 and splits[0][1] == "and" and not self._items(splits[0][0]):
            sides.insert(0, (splits[0][0].strip(" ,").replace(" , ", " + "), splits[0][2]))
        return [
            Noted(self._paired("add", left, right), "list") for left, right in dict.fromkeys(sides)
        ]

    def _paired(self, operator: str, left: str, right: str) -> Plan:
        bond: Bond = "none" if self._items(left) and self._items(right) else "alike"
        options = [
            (odds, Combined(operator, self._operand(a, right), self._operand(b, left), bond))
            for odds, a, b in self.completions(left, right)
        ]
        return either(*options)

    def _margin(self, text: str, unit: Unit | None) -> Plan | None:
        profit = without(text, cues.MARGIN)
        if not cues.MARGIN.search(text) or unit == "money" or not content(profit):
            return None
        entries = [entry for entry in self._entries(profit) if entry.key != "revenue"]
        if cues.EXCLUDING.search(text) or any(entry.unit in _RATES for entry in entries):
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
        is_rate = any(entry.unit in _RATES for entry in self._entries(text))
        for left, word, right in [] if is_rate else list(_sides(cues.MAY_DIVIDE, text))[-1:]:
            if word == "per" or (word in ("to", "over") and (self._items(right) or self.depth)):
                yield 0.9, Noted(self._ratio(left, right), "guessed_quotient")
        for left, _, right in list(_sides(cues.INCLUDING, text))[:1]:
            kept = self._entries(left)
            is_complete = any(e.is_metric or e.key in PROFITS or e.unit for e in kept) or has_any(
                WHOLE, left
            )
            yield 0.9 * (not is_complete), Noted(self._paired("add", left, right), "including")
            yield 0.85, Noted(self._operand(left, right), "aside_dropped")
        for left, _, right in list(_sides(cues.EXCLUDING, text))[:1]:
            yield 0.9 * (not is_rate), Noted(self._excluding(left, right), "excluding")
            yield 0.5, Noted(self._avoiding(right)._operand(left), "aside_dropped")
        is_subtotal = any(entry.key in ("assets", "equity") for entry in self._entries(text))
        if has_any(WHOLE, text) and not is_rate and not is_subtotal and self.depth < 2:
            is_global = has_any(frozenset({"worldwide", "global"}), text)
            halves = ("US", "international") if is_global else ("current", "noncurrent")
            one, other = (self.namer.slot(" ".join([half, *content(text)])) for half in halves)
            yield 0.85, Noted(Combined("add", one, other, "alike"), "halves")
        if " and " in text or (self.depth and " , " in text):
            yield from ((0.9 if self.depth else 0.6, plan) for plan in self._listed(text)[:1])

    def _avoiding(self, words: str) -> "Arithmetic":
        return replace(self, namer=replace(self.namer, ask=replace(self.namer.ask, avoid=words)))

    def _excluding(self, left: str, right: str) -> Plan:
        kept, taken = self._entries(left), self._entries(right)
        if not taken:
            part = self._operand(" ".join([right, *self._items(left)]), left)
            return Combined("subtract", self._operand(left), part, "part")
        is_added_back = bool(kept) and kept[-1].key in PROFITS and taken[-1].key not in PROFITS
        return Combined(
            "add" if is_added_back else "subtract", self._operand(left), self._operand(right)
        )


def _sides(cue: re.Pattern[str], text: str) -> Iterator[tuple[str, str, str]]:
    return (split for split in around(cue, text) if content(split[0]) and content(split[2]))


def _unmarked(tokens: list[str]) -> list[str]:
    """Without "adjusted" and "average", which belong to one operand only."""
    return [t for t in tokens if t.lower() not in BASES and not cues.MEAN.fullmatch(t)]


def _number(text: str) -> float | None:
    """The value of an operand that is nothing but a number."""
    words = [word for word in content(text) if word not in ("percent", "x")]
    if words == ["zero"]:
        return 0
    if len(words) != 1 or not words[0][0].isdigit():
        return None
    numbers = find_numbers(text.replace(" %", "%").replace("$ ", "$"))
    return numbers[0].value if numbers else None

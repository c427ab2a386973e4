"""Plans for the arithmetic that a question spells out: "A plus B over C", "A as a share of B"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tieout.answering.formulas import cues
from tieout.answering.formulas.metrics import Namer
from tieout.answering.formulas.plans import Applied, Combined, Noted, Number, Plan, either
from tieout.answering.formulas.reading import SHARE
from tieout.answering.formulas.tidying import around, content, entries_in, without
from tieout.answering.formulas.vocabulary import BASES, WHOLE, has_any
from tieout.answering.glossary import keywords
from tieout.report.numbers import find_numbers
from tieout.report.records import Unit

Options = Iterator[tuple[float, Plan]]

_RATIO_WORDS = re.compile(r"(?<!\S)(?:ratio(?: of)?|multiple|times|x)(?!\S)", re.I)
_MOST_OPERANDS = 6
_PROFITS = ("gross_profit", "operating_income", "ebit", "ebitda", "pretax_income", "net_income")


@dataclass(frozen=True, slots=True)
class Arithmetic:
    namer: Namer
    hints: str = ""
    depth: int = 0

    def plan(self, text: str, unit: Unit | None = None) -> Plan:
        if (number := _number(text)) is not None:
            return Number(number)
        if self.depth and re.search(r"\bdays\b", text) and content(text) == ["days"]:
            return self.namer.days()
        if self.depth > 3:
            return self._named(text, unit)
        spelled = (
            self._product(text) or self._share(text) or self._quotient(text) or self._sum(text)
        )
        if spelled:
            printed = self.namer.slot(
                text, self.hints, "fraction" if SHARE in text else unit, is_whole=not self.depth
            )
            return either((1, spelled), (0.8, None if self.depth else printed))
        first, later = self._margin(text, unit), self._guesses(text)
        return either((1, first), (1, self._named(text, unit)), *later)

    def _named(self, text: str, unit: Unit | None) -> Plan:
        if self.depth and cues.MEAN.search(text):
            return self.namer.averaged(text, self.hints)
        return self.namer.named(text, self.hints, unit, is_whole=not self.depth)

    def _operand(self, text: str, others: str = "") -> Plan:
        inner = replace(self, hints=f"{self.hints} {others}", depth=self.depth + 1)
        return inner.plan(text)

    def _items(self, text: str) -> list[str]:
        return [token for token, _ in entries_in(text, self.namer.glossary)]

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
        own = [w for w in content(whole) if not self.namer.speller.is_company(w)]
        if not own:
            return Noted(self._share_of_total(part), "share_of_total", "fraction")
        return Noted(self.ratio(part, whole, is_share=True), "share", "fraction")

    def _share_of_total(self, part: str) -> Plan:
        items = self._items(part)
        summed = Applied("share", self.namer.slot(part, self.hints))
        if items and not self._qualifiers(part):
            return either((1, summed), (0.5, self.ratio(part, "revenue")))
        whole = " ".join(["total", *(items or ["revenue"])])
        return either(
            (1, summed),
            (0.9, Combined("divide", self._operand(part), self._operand(whole), "part")),
        )

    def ratio(self, top: str, bottom: str, *, is_share: bool = False) -> Plan:
        def divided(above: str, below: str, bond: Literal["none", "part"] = "none") -> Plan:
            return Combined(
                "divide",
                self._operand(above, below),
                self._operand(below, "" if bond == "part" else above),
                bond,
            )

        whole = " ".join(content(bottom))
        upper, lower = self._qualifiers(top), self._qualifiers(bottom)
        items, other_items = self._items(top), self._items(bottom)
        keys = [
            {self.namer.glossary.named[keywords(t)] for t in each} for each in (items, other_items)
        ]
        if not items or keys[0] == keys[1]:
            within = divided(f"{top} {' '.join(lower) if items else whole}", bottom, "part")
            return either((1 if is_share or items else 0.9, within), (0.85, divided(top, bottom)))
        is_group = has_any(WHOLE, bottom)
        scope = " ".join(
            word for word in upper if word.lower() not in BASES and not cues.MEAN.fullmatch(word)
        )
        if scope and not lower and not is_group:
            return either((0.9, divided(top, f"{scope} {bottom}")), (0.9, divided(top, bottom)))
        if lower and not upper and not cues.MEAN.search(bottom):
            return either(
                (0.95, divided(f"{' '.join(lower)} {top}", bottom)), (0.9, divided(top, bottom))
            )
        return divided(top, bottom)

    def _quotient(self, text: str) -> Plan | None:
        is_ratio = bool(_RATIO_WORDS.search(text)) or self.namer.ask.measure == "multiple"
        unit: Unit | None = "ratio" if is_ratio and self.namer.ask.measure != "percent" else None
        for cue in (cues.DIVIDE, cues.COVERS):
            for left, word, right in _sides(cue, without(text, _RATIO_WORDS)):
                left, right = (
                    (right, left) if word == "covered" and right.startswith("by") else (left, right)
                )
                return Noted(self.ratio(left, right), "quotient", unit)
        for left, word, right in _sides(cues.MAY_DIVIDE, without(text, _RATIO_WORDS)):
            head = [
                token
                for token in content(right)
                if token.lower() not in BASES and not cues.MEAN.fullmatch(token)
            ]
            joins_items = left.split()[-1] in self._items(left) and bool(
                set(head[:1]) & set(self._items(right))
            )
            is_plain = word == "over" or (word == "to" and (is_ratio or joins_items))
            if is_plain and (self._items(right) or self._items(left)):
                return Noted(self.ratio(left, right), "quotient", unit)
        return None

    def _sum(self, text: str) -> Plan | None:
        splits = list(_sides(cues.ADD_OR_TAKE, text))
        if splits:
            left, word, right = splits[-1]
            operator = "add" if word in ("+", "plus") or word.startswith("add") else "subtract"
            return Noted(self.paired(operator, left, right), "sum")
        if cues.CUMULATIVE.search(text):
            listed = self._listed(without(text, cues.CUMULATIVE))
            return either(*((1, plan) for plan in listed)) if listed else None
        return None

    def _listed(self, text: str) -> list[Plan]:
        splits = sorted(_sides(cues.MAY_ADD, text), key=lambda split: split[1] != "and")
        return [Noted(self.paired("add", left, right), "list") for left, _, right in splits[:2]]

    def paired(self, operator: str, left: str, right: str) -> Plan:
        """Two operands, either of which may leave words to the other: "current plus long-term debt"."""
        options = [
            (odds, Combined(operator, self._operand(a, right), self._operand(b, left), "alike"))
            for odds, a, b in self.completions(left, right)
        ]
        return either(*options)

    def completions(self, left: str, right: str) -> list[tuple[float, str, str]]:
        first, second = content(left), content(right)
        items = self._items(left), self._items(right)
        if cues.ADD_OR_TAKE.search(left) or (items[0] and items[1]):
            scope = " ".join(self._qualifiers(left)) if not cues.ADD_OR_TAKE.search(left) else ""
            is_shared = scope and not self._qualifiers(right)
            return (
                [(0.9, left, f"{scope} {right}"), (0.9, left, right)]
                if is_shared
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
            found.append((1.0, f"{left} {items[1][-1]}", right))
            found.append((1.0, f"{left} {items[1][-1].rpartition('_')[2]}", right))
        return [*dict.fromkeys(found), (0.9 if found else 1, left, right)]

    def _margin(self, text: str, unit: Unit | None) -> Plan | None:
        profit = without(text, cues.MARGIN)
        if (
            not cues.MARGIN.search(text)
            or cues.EXCLUDING.search(text)
            or unit == "money"
            or not content(profit)
        ):
            return None
        items = self._items(profit)
        if items and self.namer.glossary.named[keywords(items[-1])].unit == "fraction":
            return None
        if not items and re.search(r"(?<!\S)(?:net|gross|operating)(?!\S)", profit, re.I):
            profit = re.sub(
                r"(?<!\S)(net|gross|op|operating)(?!\S)", r"\1_profit", profit, flags=re.I
            )
            items = self._items(profit)
        named = content(profit)
        if not items and not has_any(frozenset({"profit", "earnings", "income"}), profit):
            # "Technologies margin" is the segment's operating margin; "contribution margin" is not.
            of_segment = self.namer.named(f"{profit} operating_margin")
            of_line = Noted(
                Combined(
                    "divide",
                    self.namer.slot(text),
                    self.namer.slot(" ".join([*named[:-1], "revenue"])),
                ),
                "margin",
                "fraction",
            )
            return either(
                (1, self.namer.slot(text, self.hints, "fraction", is_whole=not self.depth)),
                (0.8, of_segment),
                (0.8, of_line),
            )
        scope = " ".join(self._qualifiers(profit) if items else named[:-1])
        revenue = self.namer.ingredient(self.namer.glossary.entries["revenue"], scope)
        definition = f"margin = {' '.join(named).replace('_', ' ')} / revenue"
        plan = Noted(
            Combined("divide", self._operand(profit), revenue), "margin", "fraction", definition
        )
        printed = self.namer.slot(text, self.hints, "fraction", is_whole=not self.depth)
        return plan if items else either((1, printed), (0.9, plan))

    def _excluding(self, left: str, right: str) -> Plan:
        kept, taken = (
            [e for _, e in entries_in(side, self.namer.glossary)] for side in (left, right)
        )
        if not taken:
            part = self._operand(" ".join([right, *self._items(left)]), left)
            return Combined("subtract", self._operand(left), part, "part")
        is_added_back = bool(kept) and kept[-1].key in _PROFITS and taken[-1].key not in _PROFITS
        return Combined(
            "add" if is_added_back else "subtract", self._operand(left), self._operand(right)
        )

    def _guesses(self, text: str) -> Options:
        """Readings of small words that as often belong to a label."""
        for left, word, right in list(_sides(cues.MAY_DIVIDE, text))[-1:]:
            are_items = bool(self._items(left) and self._items(right))
            if (
                word == "per"
                or (word in ("to", "over") and (self._items(right) or self.depth))
                or are_items
            ):
                odds = 0.9 if word in ("per", "to", "over") else 0.5
                yield odds, Noted(self.ratio(left, right), "guessed_quotient")
        for left, _, right in list(_sides(cues.INCLUDING, text))[:1]:
            is_complete = any(e.is_metric for _, e in entries_in(left, self.namer.glossary))
            if not is_complete and not has_any(WHOLE, left):
                yield 0.9, Noted(self.paired("add", left, right), "including")
            yield 0.85, Noted(self._operand(left, right), "aside_dropped")
        for left, _, right in list(_sides(cues.EXCLUDING, text))[:1]:
            is_narrowed = bool(cues.NARROWS.search(left))
            yield (0 if is_narrowed else 0.85), Noted(self._excluding(left, right), "excluding")
            yield (0.85 if is_narrowed else 0.4), Noted(self._operand(left), "aside_dropped")
        if has_any(WHOLE, text) and not self.depth:
            words = " ".join(content(text))
            is_global = has_any(frozenset({"worldwide", "global"}), text)
            halves = ("US", "international") if is_global else ("current", "noncurrent")
            left_half, right_half = (self.namer.slot(f"{half} {words}") for half in halves)
            yield 0.85, Noted(Combined("add", left_half, right_half, "alike"), "halves")
        if len(cues.MAY_ADD.findall(text)) < _MOST_OPERANDS and re.search(r"\band\b", text):
            for plan in self._listed(text)[:1]:
                yield (0.9 if self.depth else 0.6), plan


def _sides(cue: re.Pattern[str], text: str) -> Iterator[tuple[str, str, str]]:
    return (split for split in around(cue, text) if content(split[0]) and content(split[2]))


def _number(text: str) -> float | None:
    """The value of an operand that is nothing but a number."""
    words = [word for word in content(text) if word not in ("percent", "x")]
    if words == ["zero"]:
        return 0
    if len(words) != 1 or not words[0][0].isdigit():
        return None
    numbers = find_numbers(text.replace(" %", "%").replace("$ ", "$"))
    return numbers[0].value if numbers else None

"""What a line measures, by its XBRL tag or its wording, whoever it is about."""

import re

from tieout.financials.line_items import LineItem
from tieout.financials.statement_tables import own_name
from tieout.financials.wording_rules import KINDS, Rule, fitting, glossary_keys, label_of, rules
from tieout.text.glossary import Glossary, Statement

_EXPENSES = re.compile(r"\b(?:expenses?|costs)\W*$", re.IGNORECASE)
_FREE_OF_PLACE = ("revenue", "gross_profit", "operating_income", "pretax_income", "net_income")
"""Items whose wording rules are safe outside the statements too."""


class Measurer:
    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self._keys = glossary_keys(glossary)

    def measure(self, line: LineItem) -> str | None:
        if tagged := self.tagged(line):
            return tagged
        name = line.leaf if line.parts or line.table is None else own_name(line.name_in_row)
        key = self.named(name)
        return key if key and self._suits(key, line) else None

    def named(self, text: str) -> str | None:
        """The glossary key that a label or a heading names."""
        if found := self._lookup(text):
            return found[0]
        return next((r.key for r, _ in fitting("income", text) if r.key in _FREE_OF_PLACE), None)

    def tagged(self, line: LineItem) -> str | None:
        concept = None if line.parts else line.first.concept
        entry = self.glossary.tagged.get(concept.rpartition(":")[2]) if concept else None
        return entry.key if entry else None

    def worded(self, line: LineItem) -> tuple[str, bool] | None:
        """The key of the glossary's entry that is so worded, and whether only loosely."""
        found = self._lookup(own_name(line.name_in_row))
        return found if found and self._suits(found[0], line) else None

    def allows(self, key: str, line: LineItem) -> bool:
        """Whether no word of the line's label rules the item out."""
        own = (rule for kind in KINDS if (rule := self.rule(kind, key)))
        return all(label_of(line.leaf).words.isdisjoint(rule.never) for rule in own)

    def is_at_home(self, key: str, kind: Statement) -> bool:
        """Among cash flows, an item of no statement is a change in it, unless it is a payment."""
        entry = self.glossary.entries[key]
        if home := self._statement_of(key):
            return home == kind
        if homes := [each for each in KINDS if self.rule(each, key)]:
            return kind in homes
        return kind != "cash_flow" or entry.outflow or entry.is_metric

    @staticmethod
    def rule(kind: Statement, key: str) -> Rule | None:
        return next((rule for rule in rules(kind) if rule.key == key), None)

    def _statement_of(self, key: str, using: tuple[str, ...] = ()) -> Statement | None:
        """An amount that is made of balances, as debt and working capital are, is one too."""
        entry = self.glossary.entries[key]
        if entry.statement or entry.unit != "money" or key in using:
            return entry.statement
        homes = {self._statement_of(each, (*using, key)) for each in entry.ingredients}
        return "balance" if homes == {"balance"} else None

    def _lookup(self, text: str) -> tuple[str, bool] | None:
        """A cost is the same with "expenses" after its name."""
        if found := self._keys.get(label_of(text).order):
            return found
        found = self._keys.get(label_of(_EXPENSES.sub("", text)).order)
        return found if found and self.glossary.entries[found[0]].outflow else None

    def _suits(self, key: str, line: LineItem) -> bool:
        """The cash flow statement's "Inventories" is a change, and no balance."""
        entry, fact = self.glossary.entries[key], line.first
        if line.statement in ("income", "cash_flow") and self._statement_of(key) == "balance":
            return False
        if entry.statement in ("income", "cash_flow") and line.statement == "balance":
            return False
        units = (entry.unit,) if entry.unit else ("money", None)
        is_unit_open = entry.unit is None and entry.statement is None
        return not fact.is_change and (is_unit_open or fact.unit in (*units, None))

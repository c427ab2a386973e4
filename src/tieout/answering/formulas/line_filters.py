"""Lines that a slot cannot mean, however well their words fit."""

import re

import numpy as np

from tieout.answering.formulas.catalog import NEAR, OWN, Catalog, Flags
from tieout.answering.formulas.line_context import Place
from tieout.answering.formulas.line_features import ADJUSTED, OUTLOOK, Traits
from tieout.answering.formulas.plans import Slot
from tieout.answering.formulas.slot_needs import Need
from tieout.text.glossary import keywords

_YEAR = re.compile(r"(?:19|20)\d\d")
_EXCLUSION = re.compile(r"ex|excl|excluding|without", re.I)
_RESTATED = re.compile(r"organic|operationally|(?:constant|local)_currency", re.I)
_ENDS_IN_RATE = re.compile(r" (rate|ratio|yield)$", re.I)
_OPPOSITES = [keywords(pair) for pair in ("basic diluted", "current noncurrent", "gross net")]


class Rules:
    def __init__(self, catalog: Catalog, traits: Traits) -> None:
        self.catalog = catalog
        facts = [line.first for line in catalog.lines]
        self._is_change = np.array([fact.is_change for fact in facts], np.bool_)
        self._is_guidance = np.array([fact.basis == "guidance" for fact in facts], np.bool_)
        self._is_money = np.array([fact.unit == "money" for fact in facts], np.bool_)
        self._is_balance = np.array([traits.is_balance(line) for line in catalog.lines], np.bool_)
        self._statements = np.array([traits.statement(line) for line in catalog.lines])

    def possible(self, slot: Slot, needs: list[Need], avoided: list[Need]) -> Flags:
        possible = np.maximum.reduce([need.closeness for need in needs]) >= NEAR
        possible &= ~self._of_another_kind(slot, needs) & ~self._contradicting(slot, avoided)
        for need in needs:
            if _EXCLUSION.fullmatch(need.text) or (
                _RESTATED.match(need.text) and not slot.is_change
            ):
                possible &= need.closeness > OWN
            elif _YEAR.fullmatch(need.text) or (need.text == "per" and _names_amount(needs)):
                possible &= need.closeness >= NEAR
        if slot.statement and slot.is_whole:
            is_named = np.minimum.reduce([need.closeness for need in needs]) > OWN
            there = possible & is_named & (self._statements == slot.statement)
            possible = there if there.any() else possible
        return np.asarray(possible, np.bool_)

    def _of_another_kind(self, slot: Slot, needs: list[Need]) -> Flags:
        """A change is not a level, guidance not a result, and a balance not a year's amount."""
        wrong = self._is_change & (not slot.is_change)
        wrong |= self._is_guidance & (not OUTLOOK.search(f"{slot.words} {slot.hints}"))
        entry = needs[0].entry if len(needs) == 1 else None
        if entry and entry.statement in ("income", "cash_flow"):
            wrong |= self._is_balance
        if entry and not entry.is_metric and entry.statement and not ADJUSTED.search(slot.words):
            wrong |= self._in_name("adjust") | self._in_name("nongaap")
        if rate := _ENDS_IN_RATE.search(slot.words):
            wrong |= self._is_money & (self.catalog.closeness(*keywords(rate[1])) <= OWN)
        return wrong

    def _contradicting(self, slot: Slot, avoided: list[Need]) -> Flags:
        asked = set(keywords(slot.words))
        wrong = np.zeros(len(self.catalog.lines), np.bool_)
        for pair in _OPPOSITES:
            for word, other in (pair, pair[::-1]):
                if word in asked and other not in asked and word != "net":
                    wrong |= self._in_name(other) & ~self._in_name(word) & ~self.catalog.is_prose
        if named := [need.closeness for need in avoided if not need.is_loose]:
            is_asked = all(asked.issuperset(need.words) for need in avoided)
            wrong |= (np.minimum.reduce(named) == 1) & ~self._in_name("exclud") & (not is_asked)
        return wrong

    def _in_name(self, stem: str) -> Flags:
        return self.catalog.where(stem)[:, Place.HEAD]


def _names_amount(needs: list[Need]) -> bool:
    return any(need.entry and need.entry.statement and not need.entry.unit for need in needs)

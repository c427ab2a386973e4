"""A slot, and the lines that it cannot mean however well their words fit."""

from dataclasses import dataclass

import numpy as np

from tieout.answering.matching.line_index import NEAR, OWN, Flags, LineIndex
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.needs import Need
from tieout.questions.wording import stems
from tieout.text.glossary import Statement, keywords
from tieout.text.measures import Unit

_ONWARDS = keywords("after thereafter beyond")
_PROFITS = frozenset(keywords("profit ebit ebitda"))
_PAIRS = stems("opposites")
_OPPOSITES = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_OPPOSITES |= {other: word for word, other in _OPPOSITES.items() if other != "net"}


@dataclass(frozen=True, slots=True)
class Slot:
    """Words that name one line of the report."""

    words: str
    hints: str = ""
    """Words from elsewhere in the question, which the line may carry."""
    avoid: str = ""
    unit: Unit | None = None
    statement: Statement | None = None
    currency: str | None = None
    is_guidance: bool = False
    is_whole: bool = False
    """Whether it stands for all that was asked about, and not for one operand."""
    is_change: bool = False
    """Whether a printed change is wanted."""


class Rules:
    def __init__(self, index: LineIndex) -> None:
        self.index, facts = index, [line.first for line in index.lines]
        self._is_change = np.array([fact.is_change for fact in facts], np.bool_)
        self._is_guidance = np.array([fact.basis == "guidance" for fact in facts], np.bool_)
        self._is_money = np.array([fact.unit == "money" for fact in facts], np.bool_)
        self._is_fraction = np.array([fact.unit == "fraction" for fact in facts], np.bool_)
        self._currencies = np.array([fact.currency or "" for fact in facts])
        self._is_sales = np.any([self._named(stem) for stem in keywords("revenue sales")], axis=0)
        self._statements = np.array([line.statement or "" for line in index.lines])
        self._joined = np.array([(" and " in x.parents and x.measure) or "" for x in index.lines])

    def allowed(self, slot: Slot, needs: list[Need], avoided: list[Need]) -> Flags:
        allowed = ~(self._of_another_kind(slot, needs) | self._contradicting(slot, needs, avoided))
        if slot.statement and slot.is_whole:
            is_named = np.minimum.reduce([need.closeness for need in needs]) > OWN
            there = allowed & is_named & (self._statements == slot.statement)
            allowed = there if there.any() else allowed
        return np.asarray(allowed, np.bool_)

    def _of_another_kind(self, slot: Slot, needs: list[Need]) -> Flags:
        """A change is not a level, guidance not a result, and a balance not a flow."""
        wrong = self._is_change & (not slot.is_change)
        wrong |= self._is_guidance & (not slot.is_guidance)
        wrong |= self._is_money & (slot.unit == "fraction")
        wrong |= self._is_fraction & (slot.unit == "money")
        if slot.currency and slot.currency in self._currencies:
            wrong |= self._is_money & (self._currencies != slot.currency)
        if all(not need.entry or need.entry.key != "revenue" for need in needs):
            # A report often splits its revenue more finely than its profit.
            for need in (each for each in needs if not _PROFITS.isdisjoint(each.words)):
                wrong |= self._is_sales & (need.closeness <= OWN)
        for need, entry in ((need, need.entry) for need in needs if need.entry):
            if not slot.is_whole:
                # A row under "Cost of revenue and operating expenses" is no cost of revenue.
                is_under = self.index.where(*need.words)[:, Place.PARENTS] & (need.closeness < 1)
                wrong |= is_under & ~np.isin(self._joined, ("", entry.key))
            if entry.statement and not needs[1:] and not needs[0].token.plays("adjusted"):
                wrong |= (self._statements == "balance") & (entry.statement != "balance")
                wrong |= (self._named("adjust") | self._named("nongaap")) & (not entry.is_metric)
        return wrong

    def _contradicting(self, slot: Slot, needs: list[Need], avoided: list[Need]) -> Flags:
        """Such as "basic" for "diluted", or a line without the "ex fuel" that was asked for."""
        asked = {word for need in needs for word in need.words}
        wrong = np.zeros(len(self.index.lines), np.bool_)
        for word in asked & _OPPOSITES.keys():
            if _OPPOSITES[word] not in asked:
                wrong |= self._named(_OPPOSITES[word]) & ~self._named(word) & ~self.index.is_prose
        if ruled_out := [n.closeness for n in avoided if not (n.is_loose or asked >= set(n.words))]:
            wrong |= (np.minimum.reduce(ruled_out) == 1) & ~self._named("exclud")
        is_amount = any(need.entry and need.entry.statement for need in needs)
        for need in needs:
            is_year = len(need.text) == 4 and need.text.startswith("20") and need.text.isdecimal()
            if is_year and asked.isdisjoint(_ONWARDS):
                # "After 2029" and "2029 and thereafter" are no figures for 2029.
                runs = ((_ONWARDS[0], need.text), *((need.text, word) for word in _ONWARDS[1:]))
                wrong |= np.any([self.index.where(*run)[:, : Place.MARKS] for run in runs], (0, 2))
            if need.token.plays("restated") and not slot.is_change:
                wrong |= need.closeness <= OWN
            elif (
                is_year
                or need.token.plays("binding")
                or (is_amount and need.words[0] == "per" and not need.entry)
            ):
                wrong |= need.closeness < NEAR
        return wrong

    def _named(self, stem: str) -> Flags:
        return self.index.where(stem)[:, Place.HEAD]

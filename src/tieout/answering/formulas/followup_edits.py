"""Where a follow-up's new words go: beside the earlier ones, or in place of some."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.catalog import NEAR, OWN
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.slot_features import Describer
from tieout.answering.formulas.tidying import content, entries_in, has_arithmetic
from tieout.answering.formulas.vocabulary import BASES, is_silent
from tieout.text.glossary import Glossary, keywords

Reading = tuple[float, Ask]

_MOST_RUNS = 4


def renaming(ask: Ask, new: str, glossary: Glossary) -> Ask | None:
    """After "gross margin", "and operating?" asks for the metric that the two words make."""
    said = [word for token in new.split() if not is_silent(token) for word in token.split("_")]
    for token, entry in (
        entries_in(ask.subject, glossary)[:1] if content(new) or said == ["net"] else ()
    ):
        old = token.split("_")
        for words in ([*old, *said], [*said, *old[1:]], [*old[:-1], *said]):
            other = glossary.named.get(keywords(" ".join(words)))
            if other and other is not entry and words != said:
                subject = ask.subject.replace(token, "_".join(words), 1)
                return replace(ask, subject=subject, literal=subject)
    return None


def _is_negated(token: str, text: str) -> bool:
    """As "US" is by "ex-US" and "nonUS"."""
    return bool(re.search(rf"(?:ex_|non|outside_\w*){re.escape(token)}\b", text, re.I))


class Editor:
    """Edits the first operand of an earlier question, or narrows all of them."""

    def __init__(self, ask: Ask, new: str, describer: Describer) -> None:
        self.ask, self.new, self.describer = ask, new, describer
        self.glossary = describer.catalog.glossary
        marks = (cues.DIVIDE.search(ask.subject), cues.SHARE_MARK.search(ask.subject))
        end = min((mark.start() for mark in marks if mark), default=len(ask.subject))
        first, self.rest = ask.subject[:end], ask.subject[end:]
        self.tokens = first.split()
        self.items = [token for token, _ in entries_in(first, self.glossary)]
        self.items += cues.UNNAMED_ITEM.findall(first)
        self.is_compound = has_arithmetic(first)
        named = [token for token in content(first) if token not in self.items]
        self.qualifiers = [token for token in named if not cues.OPERATOR.fullmatch(token)]

    def readings(self, *, narrows: bool) -> Iterator[Reading]:
        new = self.new
        names_item = bool(entries_in(new, self.glossary) or cues.UNNAMED_ITEM.search(new))
        if cues.MARGIN.fullmatch(new):
            named = entries_in(" ".join(self.tokens), self.glossary)
            sales = [token for token, entry in named if entry.key == "revenue"]
            kept = [token for token in self.tokens if token not in sales]
            yield 1, replace(self._worded([*kept, new], ""), motion="", measure="")
        elif new.lower() in BASES:
            yield 1, self._replacing([token for token in self.tokens if token.lower() in BASES])
        elif names_item:
            if narrows:
                yield 1, self._replacing([])
            yield from self._other_item()
        else:
            if (narrows and self.rest) or self.ask.scope:
                yield 1, replace(self.ask, scope=new)
            yield from self._other_qualifier(narrows)

    def widenings(self) -> Iterator[Reading]:
        """The same figure for the whole company."""
        speller = self.describer.speller
        parts = [token for token in self.qualifiers if speller.is_breakdown(token)]
        yield 1, self._replacing(self.qualifiers if self.items else parts)
        yield 0.6, self._replacing(parts)

    def _other_item(self) -> Iterator[Reading]:
        has_own_scope = len(content(self.new)) > 1 and not cues.MARGIN.search(self.new)
        clashing = self._clashing(self.qualifiers)
        clashing += [
            token
            for token in self.qualifiers
            if token.lower() in BASES and "revenue" in self.new.lower()
        ]
        if self.qualifiers and not self.is_compound and clashing != self.qualifiers:
            yield 1, self._replacing(self.items + clashing)
        loses_scope = self.qualifiers and self.items and not has_own_scope
        yield (0.45 if loses_scope else 1), self._replacing(self.tokens)

    def _other_qualifier(self, narrows: bool) -> Iterator[Reading]:
        qualifiers = self.qualifiers
        clashing = self._clashing(qualifiers)
        runs = [
            qualifiers[at : at + size]
            for size in range(1, len(qualifiers) + 1)
            for at in range(len(qualifiers) - size + 1)
        ]
        wider = [run for run in runs if set(run) > set(clashing)]
        if narrows:
            yield 1, self._replacing([])
        is_one_word = len(content(self.new)) == 1
        if is_one_word and len(clashing) > 2 and clashing == qualifiers and not self.items:
            # One new word seldom stands for all of "consumer postpaid phone net adds".
            yield 1, self._replacing(clashing[:1])
            yield 0.5, self._replacing(clashing)
            return
        for run in [clashing, *wider[:_MOST_RUNS], *wider[_MOST_RUNS:][-1:]]:
            odds = 0.5 if narrows and run else 1
            yield odds * 0.75 ** (len(run) - len(clashing)), self._replacing(run)
        if self.items and not narrows:
            alone = replace(self._replacing(self.tokens), hints=" ".join(self.items))
            yield (0.5 if qualifiers else 0.9), alone
        if SHARE in self.rest:
            yield 0.5, self._worded([*self.tokens, SHARE, self.new], rest="")

    def _clashing(self, qualifiers: Sequence[str]) -> list[str]:
        """The earlier words that no row of the report carries together with the new ones."""
        needs = [need for need in self.describer.needs.of(self.new) if not need.entry]
        if not needs:
            return []
        fitting = np.minimum.reduce([need.closeness for need in needs])
        in_tables = fitting * ~self.describer.catalog.is_prose
        fitting = in_tables if in_tables.max(initial=0) >= NEAR else fitting
        best = fitting >= min(fitting.max(initial=0), OWN)
        return [
            token
            for token in qualifiers
            if token.lower() not in BASES
            if _is_negated(token, self.new)
            or any(
                need.closeness[best].max(initial=0) < 0.5 for need in self.describer.needs.of(token)
            )
        ]

    def _replacing(self, dropped: Sequence[str]) -> Ask:
        kept = [token for token in self.tokens if token not in dropped]
        if self.is_compound and not set(dropped) & set(self.items):
            return replace(self._worded(kept), scope=self.new)
        at = next((n for n, token in enumerate(self.tokens) if token in dropped), 0)
        rest = [t for t in self.rest.split() if t not in dropped or t not in self.qualifiers]
        return self._worded([*kept[:at], self.new, *kept[at:]], " ".join(rest))

    def _worded(self, tokens: Sequence[str], rest: str | None = None) -> Ask:
        subject = " ".join([*tokens, self.rest if rest is None else rest]).strip()
        return replace(self.ask, subject=subject, literal=subject, scope="")

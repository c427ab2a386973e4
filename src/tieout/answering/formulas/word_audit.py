"""Whether a program's operands account for the question's words, and the words for the operands.

It judges any program, whichever proposer wrote it.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.catalog import NEAR, OWN, Floats
from tieout.answering.formulas.line_context import Place
from tieout.answering.formulas.slot_features import OWN_PLACES, Describer
from tieout.answering.formulas.slot_needs import Need, modifiers
from tieout.answering.formulas.tidying import without
from tieout.report.records import Fact
from tieout.text.glossary import Entry

_ARITHMETIC_WORDS = (
    cues.OPERATOR,
    cues.MARGIN,
    cues.MEAN,
    cues.RATIO,
    cues.COVERS,
    cues.INCLUDING,
    cues.ANNUALISED,
    cues.MIDPOINT,
    cues.CHANGE,
)
_DEEPEST = 3


class Accounts:
    """One question's words against the facts of all its options.

    A figure that is printed in several places is described by all of their words.
    """

    def __init__(self, ask: Ask, facts: Iterable[Fact], describer: Describer) -> None:
        self.describer, self.catalog = describer, describer.catalog
        said = without(f"{ask.scope} {ask.subject} {ask.rival}", *_ARITHMETIC_WORDS)
        asked = describer.needs.of(said)
        self.needs = [need for need in asked if not need.is_loose] or asked
        around = describer.needs.of(" ".join([*ask.asides, ask.hints]))
        self.asides = [need for need in around if not need.is_loose and self._is_label(need)]
        self.rows = {fact: self.catalog.copies(fact) for fact in facts}
        implied = [self._need(each) for each in self._implied(ask, [*self.needs, *around])]
        self.wanted = [*self.needs, *implied, *(need for need in around if need.entry)]
        rows = sorted({row for each in self.rows.values() for row in each})
        unasked = describer.unasked([*asked, *around, *implied], np.array(rows, np.intp))
        self.unasked = dict(zip(rows, unasked, strict=True))

    def of(self, operands: Sequence[Fact]) -> dict[str, float]:
        facts = [fact for fact in operands if self.rows[fact]]
        if not facts or not self.needs:
            return {}
        return self._words(facts) | self._operands(facts)

    def _words(self, facts: Sequence[Fact]) -> dict[str, float]:
        needs, catalog = self.needs, self.catalog
        rows = [row for fact in facts for row in self.rows[fact]]
        met = np.array([self._met(need, rows) for need in needs])
        each = np.array([[n.closeness[self.rows[f]].max() for n in needs] for f in facts])
        weights = np.array([need.weight for need in needs])
        is_item = np.array([need.entry is not None for need in needs])
        is_label = np.array([self._is_label(need) for need in needs]) & ~is_item
        is_part = np.array([not catalog.breakdowns.isdisjoint(n.words) for n in needs]) & ~is_item
        is_name = np.array([need.is_name for need in needs])
        is_absent = np.array([need.closeness.max() < NEAR for need in needs]) & ~is_item
        is_verb = np.array([need.is_verb for need in needs])
        missing = met < NEAR
        best_line = np.max(weights @ np.array([need.closeness for need in needs]))
        return {
            "words_met": weights @ met / weights.sum(),
            "words_in_names": weights @ (met > OWN) / weights.sum(),
            "words_behind_best_line": (best_line - weights @ met) / weights.sum(),
            "weakest_word": met.min(),
            "weakest_item": met[is_item].min(initial=1),
            "weakest_label_word": met[is_label].min(initial=1),
            "weakest_breakdown": met[is_part].min(initial=1),
            "weakest_name": met[is_name].min(initial=1),
            "weakest_modifier": met[modifiers(needs)].min(initial=1),
            "weakest_contrast": met[[need.is_contrast for need in needs]].min(initial=1),
            "weakest_noun": met[~is_verb].min(initial=1),
            "weakest_known_word": met[~is_absent].min(initial=1),
            "unmet_words": missing.sum(),
            "unmet_weight": weights @ (1 - met),
            "unmet_absent_words": is_absent.sum(),
            "unmet_aside_words": sum(self._met(need, rows) < NEAR for need in self.asides),
            "one_sided_words": ((each.min(axis=0) < NEAR) & (met > OWN) & ~is_item).sum(),
            "met_weight": weights @ (met > OWN),
            "order_of_operands": _order(each),
        }

    def _operands(self, facts: Sequence[Fact]) -> dict[str, float]:
        plainest = [min(self.rows[fact], key=self._strangeness) for fact in facts]
        words, contrasts, breakdowns = np.max([self.unasked[row] for row in plainest], axis=0).T
        named = [max(n.closeness[self.rows[f]].max() for n in self.wanted) for f in facts]
        return {
            "weakest_operand": min(named),
            "stray_head_words": words[Place.HEAD],
            "stray_words": words[OWN_PLACES].sum(),
            "stray_contrasts": contrasts[OWN_PLACES].sum(),
            "stray_breakdowns": breakdowns[OWN_PLACES].max(),
            "copies": min(len(self.rows[fact]) for fact in facts),
            "only_in_prose": any(self.catalog.is_prose[self.rows[f]].all() for f in facts),
        }

    def _strangeness(self, row: int) -> float:
        return float(self.unasked[row][OWN_PLACES, 0].sum())

    def _met(self, need: Need, rows: list[int], depth: int = 0) -> float:
        """A metric is met by a line of its name, or by lines for all of a formula's terms."""
        met = [float(need.closeness[rows].max())]
        if need.entry and depth < _DEEPEST and met[0] < 1:
            for keys in need.entry.required:
                terms = (self._need(self.catalog.glossary.entries[key]) for key in keys)
                met.append(min((self._met(term, rows, depth + 1) for term in terms), default=0))
        return max(met)

    def _implied(self, ask: Ask, needs: Sequence[Need]) -> Iterator[Entry]:
        """The items that a right program may cite although the question does not name them."""
        entries = self.catalog.glossary.entries
        found = [need.entry for need in needs if need.entry]
        if not found or cues.MARGIN.search(ask.subject) or cues.SHARE in ask.subject:
            found.append(entries["revenue"])
        for entry in found:
            parts = (entries[key] for key in entry.ingredients if entry.is_metric)
            found += [part for part in parts if part not in found]
            yield entry

    def _need(self, entry: Entry) -> Need:
        return self.describer.needs.of(entry.token)[0]

    def _is_label(self, need: Need) -> bool:
        return bool(need.closeness[~self.catalog.is_prose].max(initial=0) > OWN)


def _order(closeness: Floats) -> float:
    """1 where the question names the first operand before the last, and -1 where after it."""
    lead = closeness[0] - closeness[-1]
    first, last = np.flatnonzero(lead > 0.2), np.flatnonzero(lead < -0.2)
    return float(np.sign(last.mean() - first.mean())) if len(first) and len(last) else 0

"""Features of a line that hold whatever is asked, and of how it compares with other lines."""

import math
from collections import defaultdict
from functools import cache

import numpy as np

from tieout.answering.matching.line_index import Flags, Floats, LineIndex
from tieout.answering.matching.line_places import head
from tieout.financials.line_items import LineItem
from tieout.financials.precision import significant_digits
from tieout.questions.wording import phrases_of, stems
from tieout.text.glossary import keywords

_UNITS = ("money", "per_share", "fraction", "count", None)


def _stems_of(*roles: str) -> frozenset[str]:
    return frozenset(words[0] for each in phrases_of(*roles) if len(words := keywords(each)) == 1)


_MOVES = _stems_of("change", "growth", "grew", "more")
_EXPLAINS = _MOVES | frozenset(stems("causes"))
_FORESEES, _WHOLE, _EXCLUDES = _stems_of("guidance"), _stems_of("whole"), _stems_of("excluding")


class Traits:
    def __init__(self, index: LineIndex) -> None:
        self.index = index
        self.of, self.items_in = cache(self._of), cache(self._items_in)

    def _items_in(self, label: str) -> frozenset[str]:
        """The entries that a label names: "cost of sales" names a cost, and not sales."""
        glossary = self.index.glossary
        phrases = glossary.phrases(keywords(head(label)))
        return frozenset(glossary.named[each].key for each in phrases if each in glossary.named)

    def _of(self, line: LineItem) -> dict[str, float]:
        fact, index = line.first, self.index
        is_prose, name = line.table is None, keywords(line.name)
        sentence = index.report.sentences[fact.location.sentence or 0].text if is_prose else ""
        start = fact.location.span[0] if fact.location.span else 0
        lead = keywords(sentence[: start + 40])
        months = max(each.period.months if each.period else 0 for each in line.facts)
        size = sum(abs(part.first.value) for part in line.parts or [line])
        own_months = (fact.period and fact.period.months) or 12
        return {f"unit_{unit}": fact.unit == unit for unit in _UNITS} | {
            "is_prose": is_prose,
            "is_change": fact.is_change,
            "says_change": not _MOVES.isdisjoint(keywords(line.leaf)) and not is_prose,
            "says_excluding": not _EXCLUDES.isdisjoint(name) and not line.measure,
            "explains_change": not _EXPLAINS.isdisjoint(lead),
            "numbers_before": sentence.count("$", 0, start) + sentence.count("%", 0, start),
            "is_total": line.is_total,
            "is_sum": bool(index.parts_of(line) or line.terms),
            "is_term": bool(index.totals_of(line)),
            "is_total_column": not _WHOLE.isdisjoint(keywords(line.column)),
            "is_unprinted_total": bool(line.parts),
            "is_adjusted": fact.basis in ("adjusted", "pro_forma"),
            "is_outlook": fact.basis == "guidance" or not _FORESEES.isdisjoint(lead),
            "is_range_end": fact.id in index.ranges,
            "is_tagged": fact.concept is not None,
            "is_undated": fact.period is None,
            "is_balance": bool(fact.period) and not months,
            "is_yearly": months > 9,
            "is_zero": fact.value == 0,
            "is_negative": fact.value < 0,
            "is_in_text_cell": not is_prose and fact.location.span is not None,
            "is_opening": line.is_opening or "beginn" in name,
            "is_of_segment": line.segment is not None,
            "is_parent_only": line.is_parent_only,
            "is_keyed": line.key is not None,
            "in_statement": line.statement is not None,
            "in_cash_flows": line.statement == "cash_flow",
            "repeats_statement": line.repeats is not None,
            "members": len(fact.members),
            "periods": len(line.facts),
            "digits": significant_digits(fact),
            "copies": len(index.copies(fact)),
            "size": math.log10(size * 12 / own_months + 1e-3),
        }


def against_rivals(features: dict[str, Floats], lines: list[LineItem]) -> dict[str, Floats]:
    """How a line compares with the other candidates, and with its twins that print its values."""
    twins, fit = _twins(lines), features["fit"]
    names = ("fit", "cover", "concept_match", "at_home", "is_the_item", "likeness")
    pooled = {f"twin_{name}": np.where(twins, features[name], -1).max(axis=1) for name in names}
    is_peer = fit >= fit[:, None] - 0.06
    # A table of quarters is no rival to a table of years.
    for kind in ("unit_money", "is_yearly"):
        is_peer &= features[kind] == features[kind][:, None]
    places = [line.first.location for line in lines]
    runs = np.array([hash((place.table, place.row, place.sentence)) for place in places])
    tables = np.array([-1 if place.table is None else place.table for place in places])
    sizes = features.pop("size")
    is_above = (tables == tables[:, None]) & (sizes > sizes[:, None]) & (features["is_total"] > 0)
    columns = pooled | {
        "fit_behind_tables": np.where(features["is_prose"] > 0, 0, fit).max() - fit,
        "fit_behind_its_total": np.maximum(np.where(is_above, fit, 0).max(axis=1) - fit, -0.3),
        "fit_behind_neighbours": np.where(runs == runs[:, None], fit, 0).max(axis=1) - fit,
        "twin_fit_behind": fit.max() - pooled["twin_fit"],
        "home_behind": np.where(is_peer, features["at_home"], 0).max(axis=1)
        - pooled["twin_at_home"],
        "item_behind": features["is_the_item"].max() - pooled["twin_is_the_item"],
        "lead": fit - np.where(twins, 0, fit).max(axis=1),
        "rivals": ((fit >= fit[:, None] - 0.02) & is_peer & ~twins).sum(axis=1),
        "twins": twins.sum(axis=1),
        "size_behind": np.where(is_peer, sizes, -np.inf).max(axis=1) - sizes,
    }
    for name in ("fit", "cover_near", "cover_literal", "hint_cover", "likeness", "label_likeness"):
        columns[f"{name}_behind"] = features[name].max() - features[name]
    return {name: np.asarray(column, np.float32) for name, column in columns.items()}


def _twins(lines: list[LineItem]) -> Flags:
    holders = defaultdict(list)
    for at, line in enumerate(lines):
        for fact in () if line.parts else line.facts[:12]:
            holders[abs(fact.value), fact.period].append(at)
    twins = np.eye(len(lines), dtype=np.bool_)
    for group in {tuple(group) for (value, _), group in holders.items() if value and group[1:]}:
        twins[np.ix_(group, group)] = True
    return twins

"""The named features from which the scorer learns which line a slot means."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.answering.formulas.index import Floats, Index, Place
from tieout.answering.formulas.lines import Line
from tieout.answering.formulas.needs import Need, Needs
from tieout.answering.formulas.plans import Slot
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.vocabulary import HEADINGS, WHOLE, has_any
from tieout.answering.glossary import keywords

Rows = NDArray[np.intp]
Columns = dict[str, ArrayLike]

MOST_CANDIDATES = 60
OWN, NEAR = 0.7, 0.45
"""Closeness from which a word is in a line's own name, and from which it is around the line."""

_EARNING, _SPENDING = keywords("revenue sales"), keywords("expense cost")
_RATE = re.compile(
    r"\b(?:rate|ratio|margin|yield|percentage|growth|spread|return)\b(?! swap| notes?| debt| on plan)",
    re.I,
)
_EXCLUDES = re.compile(r"\b(?:ex|excl|excluding|without|before)\b", re.I)
_UNITS = ("money", "per_share", "fraction", "count", None)
_PRIMARY = re.compile(r"statements? of|balance sheets?|(?:income|flows?) statements?", re.I)
_OUTLOOK = re.compile(r"\b(?:expect|guid|outlook|forecast|anticipat|plan|project|estimat|target)")
_ADJUSTED = re.compile(r"\b(?:adj|nongaap|core|underlying|organic|constant|forma|nonifrs)", re.I)


@dataclass(frozen=True, slots=True)
class Candidates:
    """The lines that a slot may mean, with a row of features for each."""

    lines: list[Line]
    needs: list[Need]
    rows: Rows
    features: dict[str, Floats]

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.stack([self.features[name] for name in names], axis=1)


class Describer:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.speller = Speller(index)
        self.needs = Needs(index, self.speller)
        self._entries = np.array([e.key if (e := index.entries[x]) else "" for x in index.lines])
        self._is_change = np.array([line.first.is_change for line in index.lines], np.bool_)
        self.is_prose = np.array([line.table is None for line in index.lines], np.bool_)
        self._under_generic_heading = (
            np.array(
                [HEADINGS.issuperset(keywords(line.parents)) for line in index.lines], np.bool_
            )
            & ~self.is_prose
        )
        self._repeats = Counter((abs(f.value), f.period) for f in index.report.facts)
        self._first_of_kind = {kind: t for t, kind in reversed(index.statements.items())}
        self._traits: dict[Line, dict[str, float]] = {}

    def candidates(self, slot: Slot) -> Candidates | None:
        asked = self.needs.of(slot.words)
        needs = [need for need in asked if not need.is_loose] or asked
        if not needs or not self.index.lines:
            return None
        loose, hints = [n for n in asked if n not in needs], self.needs.of(slot.hints)
        weights = np.array([need.weight for need in needs], np.float32)
        closeness = np.array([self._closeness(need) for need in needs])
        possible = (closeness.max(axis=0) >= NEAR) & (slot.is_change | ~self._is_change)
        for need in needs:
            possible &= (need.closeness >= NEAR) | (not need.is_binding)
        rows = np.flatnonzero(possible)
        if not len(rows):
            return None
        unasked = self._unasked([*asked, *hints], rows)
        cover = weights @ closeness[:, rows] / weights.sum()
        extra = np.minimum(
            unasked[:, [Place.HEAD, Place.PARENTS, Place.COLUMN, Place.MEMBERS], 0], 4
        )
        extra[self.is_prose[rows], 1] = 1.5
        fit = cover - extra @ np.array([0.05, 0.02, 0.03, 0.03]) + 0.1 * _mean(loose + hints, rows)
        best = np.argsort(-fit, kind="stable")[:MOST_CANDIDATES]
        rows, lines = rows[best], [self.index.lines[row] for row in rows[best]]
        columns = self._coverage(needs, closeness[:, rows], rows) | _unasked_columns(unasked[best])
        columns |= {"fit": fit[best], "loose_cover": _mean(loose, rows)}
        columns |= {"hint_cover": _mean(hints, rows), "hints": len(hints)}
        columns["unhinted_head"] = (self._unasked(asked, rows) if hints else unasked[best])[
            :, Place.HEAD, 0
        ]
        columns["avoided"] = _mean(self.needs.of(slot.avoid), rows)
        columns |= self._side(slot, rows)
        columns |= self._glossary(needs, lines, rows) | self._kind(slot, needs, lines)
        features = {name: np.full(len(rows), each, np.float32) for name, each in columns.items()}
        return Candidates(lines, needs, rows, features | _against_rivals(features, lines))

    def _closeness(self, need: Need) -> Floats:
        if need.entry is None:
            return need.closeness
        return np.maximum(need.closeness, np.float32(0.9) * (self._entries == need.entry.key))

    def _unasked(self, needs: list[Need], rows: Rows) -> Floats:
        """For each line, place and kind of weight, the words that the question does not explain."""
        explained: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(rows), np.bool_))
        for need in needs:
            for wording, closeness in need.wordings:
                is_said = closeness[rows] >= NEAR
                for word in wording:
                    explained[word] |= is_said
            for word in need.words:
                explained[word][:] = True
        where = [self.index.where(word)[rows] & said[:, None] for word, said in explained.items()]
        weights = np.array([self.index.weights(word) for word in explained], np.float32)
        total = self.index.text_weights[self.index.places[rows]]
        unasked = total - np.stack(where, axis=2).astype(np.float32) @ weights
        unasked[self._under_generic_heading[rows], Place.PARENTS] = 0
        return np.asarray(unasked.round(2), np.float32)

    def _coverage(self, needs: list[Need], closeness: Floats, rows: Rows) -> Columns:
        index = self.index
        weights = np.array([need.weight for need in needs], np.float32)
        shares, missing = weights / weights.sum(), closeness < NEAR
        literal = [np.mean([index.closeness(w)[rows] for w in n.words], axis=0) for n in needs]
        is_plain = np.array([need.entry is None for need in needs])
        in_labels = np.array(
            [need.closeness[~self.is_prose].max(initial=0) >= OWN for need in needs]
        )
        is_absent = np.array([need.closeness.max() < NEAR for need in needs])
        pairs = set(pairwise(word for need in needs for word in need.words))
        names = (keywords(index.lines[row].name) for row in rows)
        return {
            "cover": shares @ closeness,
            "cover_leaf": shares @ (closeness > 0.91),
            "cover_own": shares @ (closeness > OWN),
            "cover_near": shares @ ~missing,
            "cover_literal": shares @ np.array(literal),
            "weakest_need": closeness.min(axis=0),
            "strongest_need": closeness.max(axis=0),
            "weakest_qualifier": closeness[is_plain].min(axis=0, initial=1),
            "weakest_item": closeness[~is_plain].min(axis=0, initial=1),
            "missing": missing.sum(axis=0),
            "missing_weight": weights @ missing,
            "missing_label_words": missing[in_labels].sum(axis=0),
            "distant_label_words": (closeness <= OWN)[in_labels & is_plain].sum(axis=0),
            "missing_qualifiers": missing[is_plain].sum(axis=0),
            "missing_absent_words": missing[is_absent].sum(axis=0),
            "missing_names": missing[[need.is_name for need in needs]].sum(axis=0),
            "matched_weight": weights @ closeness,
            "word_pairs": [len(pairs.intersection(pairwise(n))) / (len(pairs) or 1) for n in names],
            "qualifiers": is_plain.sum(),
            "items": (~is_plain).sum(),
        }

    def _glossary(self, needs: list[Need], lines: list[Line], rows: Rows) -> Columns:
        entries = [need.entry for need in needs if need.entry]
        ranks = {name: 1 / n for e in entries for n, name in enumerate(e.concepts, 1)}
        concepts = [(line.first.concept or "").rpartition(":")[2] for line in lines]
        is_same = np.isin(self._entries[rows], [entry.key for entry in entries])
        homes = {entry.statement for entry in entries if entry.statement}
        of_time = [home == "balance" for home in homes]
        periods = [line.first.period for line in lines]
        return {
            "same_item": is_same,
            "other_item": ~is_same & (self._entries[rows] != ""),
            "concept_match": [ranks.get(concept, 0) for concept in concepts],
            "other_concept": [bool(c and ranks and c not in ranks) for c in concepts],
            "at_home": [self._statement(line) in homes for line in lines],
            "wrong_tense": [
                bool(p and of_time) and (p.start is None) not in of_time for p in periods
            ],
        }

    def _side(self, slot: Slot, rows: Rows) -> Columns:
        """Income and spending often share a label, as "Marketing" does."""
        earns, spends = (
            np.maximum.reduce([self.index.closeness(w)[rows] for w in side])
            for side in (_EARNING, _SPENDING)
        )
        asked = set(keywords(slot.words))
        leaning = (not asked.isdisjoint(_EARNING)) - (not asked.isdisjoint((*_SPENDING, "spend")))
        return {"right_side": leaning * (earns - spends), "near_revenue": earns}

    def _statement(self, line: Line) -> str | None:
        return None if line.table is None else self.index.statements[line.table]

    def _kind(self, slot: Slot, needs: list[Need], lines: list[Line]) -> Columns:
        entries = [need.entry for need in needs if need.entry]
        usual = [e.unit or ("money" if e.statement else None) for e in entries[-1:]]
        usual = ["fraction"] if _RATE.search(slot.words) else usual
        excludes = bool(_EXCLUDES.search(slot.words))
        asks_adjusted = bool(_ADJUSTED.search(slot.words))
        asks_outlook = bool(_OUTLOOK.search(slot.words.lower()))
        traits = [self._traits_of(line) for line in lines]
        columns: Columns = {name: [each[name] for each in traits] for name in traits[0]}
        return columns | {
            "asked_unit": [_agreement(slot.unit, line.first.unit) for line in lines],
            "usual_unit": [_agreement(usual[0] if usual else None, x.first.unit) for x in lines],
            "asked_statement": [
                _agreement(slot.statement, self._statement(x) or "") for x in lines
            ],
            "asks_total": has_any(WHOLE, slot.words),
            "exclusion_differs": [
                excludes
                - bool(_EXCLUDES.search(f"{x.parents} {x.leaf}") and self.index.entries[x] is None)
                for x in lines
            ],
            "asks_change": slot.is_change,
            "is_whole": slot.is_whole,
            "basis_differs": [asks_adjusted != bool(each["is_adjusted"]) for each in traits],
            "outlook_differs": [asks_outlook != bool(each["is_outlook"]) for each in traits],
        }

    def _traits_of(self, line: Line) -> dict[str, float]:
        """What holds of a line whatever is asked."""
        if line not in self._traits:
            fact, report, number = line.first, self.index.report, line.table
            table = None if number is None else report.tables[number]
            sentence = "" if table else report.sentences[fact.location.sentence or 0].text
            heading = f"{table.title} {table.section[-60:]}" if table else ""
            digits = len(re.sub(r"\D", "", fact.printed).strip("0"))
            self._traits[line] = {f"unit_{unit}": fact.unit == unit for unit in _UNITS} | {
                "is_prose": table is None,
                "is_change": fact.is_change,
                "is_total": line.is_total,
                "is_total_column": has_any(WHOLE, line.column),
                "is_unprinted_total": bool(line.parts),
                "is_adjusted": fact.basis in ("adjusted", "pro_forma"),
                "is_outlook": fact.basis == "guidance" or bool(_OUTLOOK.search(sentence)),
                "is_tagged": fact.concept is not None,
                "is_undated": fact.period is None,
                "is_zero": fact.value == 0,
                "is_in_text_cell": table is not None and fact.location.span is not None,
                "is_opening": "beginning" in line.leaf.lower(),
                "is_negative": fact.value < 0,
                "in_statement": self._statement(line) is not None,
                "in_cash_flows": self._statement(line) == "cash_flow",
                "in_first_statement": self._first_of_kind.get(self._statement(line)) == number,
                "titled_statement": bool(_PRIMARY.search(heading)),
                "members": len(fact.members),
                "periods": len(line.facts),
                "digits": digits,
                "repeats": self._repeats[abs(fact.value), fact.period] if digits > 1 else 1,
            }
        return self._traits[line]


def _mean(needs: list[Need], rows: Rows) -> Floats:
    total = sum((need.weight * need.closeness[rows] for need in needs), np.zeros(len(rows)))
    return np.asarray(total / (sum(need.weight for need in needs) or 1), np.float32)


def _agreement(wanted: str | None, found: str | None) -> int:
    if wanted is None or found is None:
        return 0
    return 1 if wanted == found or {wanted, found} == {"fraction", "ratio"} else -1


def _unasked_columns(unasked: Floats) -> Columns:
    words, contrasts, breakdowns = unasked.transpose(2, 1, 0)
    own = [Place.HEAD, Place.PARENTS, Place.COLUMN, Place.MEMBERS]
    counted = (*own, Place.LEAF, Place.CONCEPT, Place.TITLE)
    columns: Columns = {f"unasked_{place.name.lower()}": words[place] for place in counted}
    return columns | {
        "unasked_own": words[own].sum(axis=0),
        "contrasts_head": contrasts[Place.HEAD],
        "contrasts_parents": contrasts[Place.PARENTS],
        "contrasts_column": contrasts[Place.COLUMN],
        "contrasts_title": contrasts[Place.TITLE],
        "breakdowns_own": breakdowns[own].max(axis=0),
        "breakdowns_around": breakdowns[[Place.KIN, Place.TITLE, Place.SECTION]].max(axis=0),
    }


def _against_rivals(features: dict[str, Floats], lines: list[Line]) -> dict[str, Floats]:
    """How a line compares with the other candidates, and with its twins that print its values."""
    marks = [{(abs(f.value), f.period) for f in x.facts if f.value and not x.parts} for x in lines]
    holders = defaultdict(list)
    for at, own in enumerate(marks):
        for mark in own:
            holders[mark].append(at)
    twins = np.eye(len(lines), dtype=np.bool_)
    for group in holders.values():
        if len(group) > 1:
            twins[np.ix_(group, group)] = True
    fit = features["fit"]
    pooled = {
        f"twin_{name}": np.where(twins, features[name], -1).max(axis=1)
        for name in ("fit", "cover", "concept_match", "at_home")
    }
    sizes = np.array([_size(line) for line in lines])
    is_peer = (fit >= fit[:, None] - 0.06) & (
        features["unit_money"] == features["unit_money"][:, None]
    )
    columns = pooled | {
        "fit_behind": fit.max() - fit,
        "twin_fit_behind": fit.max() - pooled["twin_fit"],
        "cover_behind": features["cover_near"].max() - features["cover_near"],
        "hints_behind": features["hint_cover"].max() - features["hint_cover"],
        "lead": fit - np.where(twins, 0, fit).max(axis=1),
        "rivals": ((fit >= fit[:, None] - 0.02) & ~twins).sum(axis=1),
        "twins": twins.sum(axis=1),
        "size_behind": np.where(is_peer, sizes, -np.inf).max(axis=1) - sizes,
    }
    return {name: np.asarray(column, np.float32) for name, column in columns.items()}


def _size(line: Line) -> float:
    """The logarithm of a line's yearly amount. A group's figure is larger than its segments'."""
    months = line.first.period.months if line.first.period else 0
    return math.log10(abs(line.first.value) * 12 / (months or 12) + 1e-3)

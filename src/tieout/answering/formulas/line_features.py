"""Features of a line that hold whatever is asked, and of how it compares with other lines."""

import math
import re
from collections import Counter, defaultdict
from functools import cache

import numpy as np

from tieout.answering.formulas.catalog import Catalog, Flags, Floats
from tieout.answering.formulas.line_context import head
from tieout.answering.formulas.vocabulary import WHOLE, has_any
from tieout.financials import LineItem
from tieout.financials.precision import significant_digits
from tieout.text.glossary import keywords

ADJUSTED = re.compile(r"\b(?:adj|nongaap|core|underlying|organic|constant|forma|nonifrs)", re.I)
OUTLOOK = re.compile(
    r"\b(?:expect|guid|outlook|forecast|anticipat|estimat|target|budget|will\b"
    r"|plan(?:s? to|ned|ning)|project(?:s|ed|ion))",
    re.I,
)

_UNITS = ("money", "per_share", "fraction", "count", None)
_PRIMARY = re.compile(r"statements? of|balance sheets?|(?:income|flows?) statements?", re.I)
_REVERSED = re.compile(r"\((?:income|gains?|earnings|increase)\)", re.I)
_MOVEMENT = re.compile(
    r"\b(?:increase|decrease|decline|higher|lower|growth|impact|offset|driven|due to)", re.I
)


class Traits:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._repeats = Counter((abs(fact.value), fact.period) for fact in catalog.report.facts)
        self._first_of_kind = {kind: table for table, kind in reversed(catalog.statements.items())}
        self.of, self.items_in = cache(self._of), cache(self._items_in)
        self.sums = cache(self._sums)

    def statement(self, line: LineItem) -> str:
        return "" if line.table is None else self.catalog.statements[line.table] or ""

    def is_balance(self, line: LineItem) -> bool:
        """Whether a table gives it at a date, as it does accumulated depreciation."""
        period = line.first.period
        is_at_date = line.table is not None and period is not None and period.start is None
        return is_at_date and self.statement(line) in ("", "balance")

    def _sums(self, line: LineItem) -> frozenset[LineItem]:
        """The lines that it adds up to."""
        totals = () if line.parts else self.catalog.totals_of(line.first)
        return frozenset(map(self.catalog.line_of, totals))

    def _items_in(self, label: str) -> frozenset[str]:
        """The entries that a label names: "cost of sales" names a cost, and not sales."""
        glossary = self.catalog.glossary
        phrases = glossary.phrases(keywords(head(label)))
        return frozenset(glossary.named[each].key for each in phrases if each in glossary.named)

    def _of(self, line: LineItem) -> dict[str, float]:
        fact, report, number = line.first, self.catalog.report, line.table
        table = None if number is None else report.tables[number]
        sentence = "" if table else report.sentences[fact.location.sentence or 0].text
        heading = f"{table.title} {table.section[-60:]}" if table else ""
        statement = None if number is None else self.catalog.statements[number]
        digits = significant_digits(fact)
        start = fact.location.span[0] if fact.location.span else 0
        return {f"unit_{unit}": fact.unit == unit for unit in _UNITS} | {
            "is_prose": table is None,
            "is_change": fact.is_change,
            "explains_change": bool(_MOVEMENT.search(sentence, 0, start + 40)),
            "numbers_before": len(re.findall(r"[$%]", sentence[:start])),
            "is_total": line.is_total,
            "is_sum": self.catalog.is_sum(fact),
            "is_total_column": has_any(WHOLE, line.column),
            "is_unprinted_total": bool(line.parts),
            "is_adjusted": fact.basis in ("adjusted", "pro_forma"),
            "is_outlook": fact.basis == "guidance" or bool(OUTLOOK.search(sentence, 0, start)),
            "is_tagged": fact.concept is not None,
            "is_undated": fact.period is None,
            "is_zero": fact.value == 0,
            "is_in_text_cell": table is not None and fact.location.span is not None,
            "is_opening": "beginning" in line.leaf.lower(),
            "is_reversed": bool(_REVERSED.search(line.leaf)),
            "is_negative": fact.value < 0,
            "in_statement": statement is not None,
            "in_cash_flows": statement == "cash_flow",
            "in_first_statement": statement is not None
            and self._first_of_kind[statement] == number,
            "titled_statement": bool(_PRIMARY.search(heading)),
            "members": len(fact.members),
            "periods": len(line.facts),
            "digits": digits,
            "repeats": self._repeats[abs(fact.value), fact.period] if digits > 1 else 1,
        }


def against_rivals(
    features: dict[str, Floats], lines: list[LineItem], traits: Traits
) -> dict[str, Floats]:
    """How a line compares with the other candidates, and with its twins that print its values."""
    twins, fit, is_money = _twins(lines), features["fit"], features["unit_money"]
    pooled = {
        f"twin_{name}": np.where(twins, features[name], -1).max(axis=1)
        for name in ("fit", "cover", "concept_match", "at_home")
    }
    sizes = np.array([_size(line) for line in lines])
    is_peer = (fit >= fit[:, None] - 0.06) & (is_money == is_money[:, None])
    is_peer &= _spans(lines) == _spans(lines)[:, None]
    fits = dict(zip(lines, fit.tolist(), strict=True))
    of_sums = [max((fits.get(total, 0) for total in traits.sums(x)), default=0) for x in lines]
    runs = np.array(
        [hash((x.table, x.first.location.row, x.first.location.sentence)) for x in lines]
    )
    in_tables = np.where(features["is_prose"] > 0, 0, fit).max()
    columns = pooled | {
        "fit_behind": fit.max() - fit,
        "fit_behind_tables": in_tables - fit,
        "fit_behind_its_total": np.maximum(of_sums - fit, -0.3),
        "fit_behind_neighbours": np.where(runs == runs[:, None], fit, 0).max(axis=1) - fit,
        "twin_fit_behind": fit.max() - pooled["twin_fit"],
        "cover_behind": features["cover_near"].max() - features["cover_near"],
        "literal_behind": features["cover_literal"].max() - features["cover_literal"],
        "hints_behind": features["hint_cover"].max() - features["hint_cover"],
        "home_behind": np.where(is_peer, features["at_home"], 0).max(axis=1)
        - pooled["twin_at_home"],
        "lead": fit - np.where(twins, 0, fit).max(axis=1),
        "rivals": ((fit >= fit[:, None] - 0.02) & is_peer & ~twins).sum(axis=1),
        "twins": twins.sum(axis=1),
        "size_behind": np.where(is_peer, sizes, -np.inf).max(axis=1) - sizes,
    }
    return {name: np.asarray(column, np.float32) for name, column in columns.items()}


def _twins(lines: list[LineItem]) -> Flags:
    holders = defaultdict(list)
    for at, line in enumerate(lines):
        for fact in () if line.parts else line.facts:
            holders[abs(fact.value), fact.period].append(at)
    twins = np.eye(len(lines), dtype=np.bool_)
    for (value, _), group in holders.items():
        if value and len(group) > 1:
            twins[np.ix_(group, group)] = True
    return twins


def _spans(lines: list[LineItem]) -> Flags:
    """The longest period of each. A table of quarters is no rival to a table of years."""
    return np.array([max(f.period.months if f.period else 0 for f in x.facts) > 9 for x in lines])


def _size(line: LineItem) -> float:
    """The logarithm of a line's yearly amount. A group's figure is larger than its segments'."""
    months = line.first.period.months if line.first.period else 0
    value = sum(abs(part.first.value) for part in line.parts or [line])
    return math.log10(value * 12 / (months or 12) + 1e-3)

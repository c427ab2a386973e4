"""Features of a line that hold whatever is asked, and of how it compares with other lines."""

import math
from collections import defaultdict

import numpy as np

from tieout.answering.matching.line_index import Flags, Floats, LineIndex
from tieout.financials.line_items import LineItem
from tieout.financials.precision import significant_digits

_UNITS = ("money", "fraction", "count")


def traits_of(index: LineIndex, line: LineItem) -> dict[str, float]:
    fact = line.first
    months = max(each.period.months if each.period else 0 for each in line.facts)
    size = sum(abs(part.first.value) for part in line.parts or [line])
    own_months = (fact.period and fact.period.months) or 12
    return {f"unit_{unit}": fact.unit == unit for unit in _UNITS} | {
        "is_prose": line.table is None,
        "is_change": fact.is_change,
        "is_total": line.is_total,
        "is_sum": bool(index.parts_of(line) or line.terms),
        "is_term": bool(index.totals_of(line)),
        "is_balance": bool(fact.period) and not months,
        "is_yearly": months > 9,
        "is_negative": fact.value < 0,
        "is_of_segment": line.segment is not None,
        "is_keyed": line.key is not None,
        "in_statement": line.statement is not None,
        "repeats_statement": line.repeats is not None,
        "periods": len(line.facts),
        "digits": significant_digits(fact),
        "copies": len(index.copies(fact)),
        "size": math.log10(size * 12 / own_months + 1e-3),
    }


def against_rivals(features: dict[str, Floats], lines: list[LineItem]) -> dict[str, Floats]:
    """How a line compares with the other candidates, and with its twins that print its values."""
    twins, fit = _twins(lines), features["fit"]
    names = ("fit", "cover", "at_home", "is_the_item", "likeness")
    pooled = {f"twin_{name}": np.where(twins, features[name], -1).max(axis=1) for name in names}
    is_peer = fit >= fit[:, None] - 0.06
    # A table of quarters is no rival to a table of years.
    for kind in ("unit_money", "is_yearly"):
        is_peer &= features[kind] == features[kind][:, None]
    sizes = features.pop("size")
    columns = pooled | {
        "twin_fit_behind": fit.max() - pooled["twin_fit"],
        "lead": fit - np.where(twins, 0, fit).max(axis=1),
        "rivals": ((fit >= fit[:, None] - 0.02) & is_peer & ~twins).sum(axis=1),
        "twins": twins.sum(axis=1),
        "size_behind": np.where(is_peer, sizes, -np.inf).max(axis=1) - sizes,
    }
    for name in ("fit", "likeness"):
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

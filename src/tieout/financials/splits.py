"""Stock splits between a company's filings, found from the figures that they print."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import combinations, pairwise

from tieout.financials.filing_lines import Filing
from tieout.financials.line_items import LineItem
from tieout.financials.precision import last_digit
from tieout.report.records import Fact, Report
from tieout.text.glossary import keywords
from tieout.text.number_words import SMALL_NUMBERS

_STATED = re.compile(r"\b(\w+)[- ]for[- ](\w+)\b(?=[^.]{0,40}\bsplit)", re.IGNORECASE)
_RATIOS = [r**way for r in (1.0, 1.5, 2.5, 1.25, 4 / 3, *range(2, 251)) for way in (1, -1)]
_SHARE_DRIFT = 0.15
"""How far buybacks and issues may move the share count from one filing to the next."""
_RECOUNTING = 0.002
_SHARES = frozenset(keywords("shares stock basic diluted"))
_KEYS = ("diluted_shares", "basic_shares", "eps", "basic_eps")


def split_factors(filings: Sequence[Filing]) -> list[float]:
    """For each filing, oldest first, how many of the last one's shares a share has become."""
    shown = {pair: _shown(*pair) for pair in combinations(filings, 2)}
    known = {ratio for ratio in shown.values() if ratio and ratio != 1}
    factors = [1.0]
    for pair in reversed([*pairwise(filings)]):
        factors.insert(0, factors[0] * (shown[pair] or _likely(*pair, known)))
    return factors


def is_in_shares(fact: Fact) -> bool:
    """Whether a split changes it: a figure per share, or a number of shares."""
    if fact.unit != "count":
        return fact.unit == "per_share"
    return not _SHARES.isdisjoint(keywords(f"{fact.label} {fact.column}"))


def _shown(earlier: Filing, later: Filing) -> float | None:
    """From a period that both print. None where there is none."""
    for key in (key for key in _KEYS if key in earlier.keyed and key in later.keyed):
        pairs = [p for p in earlier.keyed[key].shared_with(later.keyed[key]) if p[0].value]
        if pairs and key.endswith("eps"):
            pairs = [pair[::-1] for pair in pairs]
            if not _profit_stands(earlier, later):
                return 1.0
        if pairs:
            return next((r for r in _RATIOS if all(_is_times(b, r, a) for a, b in pairs)), 1.0)
    return None


def _likely(earlier: Filing, later: Filing, known: set[float]) -> float:
    """From the share counts, where other filings or the later one's words tell of a split."""
    old, new = _share_count(earlier), _share_count(later)
    if not (old and new) or abs(new / old - 1) <= _SHARE_DRIFT:
        return 1.0
    misses = {ratio: abs(new / old / ratio - 1) for ratio in known | _stated(later.report)}
    return min((r for r in misses if misses[r] <= _SHARE_DRIFT), key=misses.__getitem__, default=1)


def _is_times(product: Fact, ratio: float, fact: Fact) -> bool:
    slack = 0.5001 * (last_digit(product) + ratio * last_digit(fact))
    return abs(product.value - ratio * fact.value) <= slack + _RECOUNTING * abs(product.value)


def _profit_stands(earlier: Filing, later: Filing) -> bool:
    old, new = earlier.keyed.get("net_income"), later.keyed.get("net_income")
    return not (old and new) or all(_is_times(b, 1, a) for a, b in old.shared_with(new))


def _share_count(filing: Filing) -> float | None:
    """In its latest period: as printed, or else profit over earnings per share."""
    latest = {key: _latest(line) for key, line in filing.keyed.items()}
    implied = latest.get("net_income", 0) / latest["eps"] if latest.get("eps") else None
    return latest.get("diluted_shares") or latest.get("basic_shares") or implied


def _latest(line: LineItem) -> float:
    def reach(fact: Fact) -> tuple[date, int]:
        return (fact.period.end, fact.period.days) if fact.period else (date.min, 0)

    return max(line.facts, key=reach).value


def _stated(report: Report) -> set[float]:
    texts = (each.text for each in report.paragraphs if "split" in each.text.lower())
    sides = (map(_count, found) for text in texts for found in _STATED.findall(text))
    return {new / old for new, old in sides if new and old}


def _count(word: str) -> float | None:
    return float(word) if word.isdecimal() else SMALL_NUMBERS.get(word.lower())

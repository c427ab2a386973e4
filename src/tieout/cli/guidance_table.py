"""The guidance table, laid out for a terminal."""

from collections.abc import Iterator, Sequence

from tieout.answering.display import spell_value
from tieout.cli.listing import aligned
from tieout.export.citations import shortened
from tieout.guidance.items import Guidance

_METRIC_WIDTH = 52
_SCALES = (1e12, 1e9, 1e6)


def guidance_lines(items: Sequence[Guidance]) -> Iterator[tuple[Guidance, str]]:
    """Each item with its line. Periods come in the order first spoken, and are named once."""
    periods = sorted(dict.fromkeys(item.period for item in items), key=lambda name: not name)
    ordered = sorted(items, key=lambda item: periods.index(item.period))
    rows = [
        (
            "" if at and ordered[at - 1].period == item.period else item.period or "no period",
            shortened(item.metric, _METRIC_WIDTH),
            _range(item),
            item.basis or "",
            f"actual {item.actual.text}" if item.actual else "",
        )
        for at, item in enumerate(ordered)
    ]
    yield from zip(ordered, (f"  {line}" for line in aligned(rows, right=set())), strict=True)


def _range(item: Guidance) -> str:
    ends = [end for end in dict.fromkeys((item.low, item.high)) if end is not None]
    scale = next((each for each in _SCALES if max(map(abs, ends)) >= each), 1.0)
    *first, last = (spell_value(end, item.unit, item.currency, scale) for end in ends)
    if item.unit == "fraction" and item.change_of and "growth" not in item.metric.lower():
        first, last = [each.removesuffix("%") for each in first], last.replace("%", " pts")
    if not first:
        return f"{'at most ' * (item.low is None)}{'at least ' * (item.high is None)}{last}"
    # "USD 6.8 billion to USD 7.4 billion" is said as "USD 6.8 to 7.4 billion".
    low = " ".join(first[0].split()[: 1 + bool(item.currency)])
    return f"{low} to {last.removeprefix(f'{item.currency} ')}"

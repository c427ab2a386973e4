"""The guidance table, laid out for a terminal."""

from collections.abc import Iterator, Sequence

from tieout.cli.listing import aligned
from tieout.export.citations import shortened
from tieout.export.guidance_words import range_words
from tieout.guidance.items import Guidance

_METRIC_WIDTH = 52


def guidance_lines(items: Sequence[Guidance]) -> Iterator[tuple[Guidance, str]]:
    """Each item with its line. Periods come in the order first spoken, and are named once."""
    periods = sorted(dict.fromkeys(item.period for item in items), key=lambda name: not name)
    ordered = sorted(items, key=lambda item: periods.index(item.period))
    rows = [
        (
            "" if at and ordered[at - 1].period == item.period else item.period or "no period",
            shortened(item.metric, _METRIC_WIDTH),
            range_words(item),
            item.basis or "",
            f"actual {item.actual.text}" if item.actual else "",
        )
        for at, item in enumerate(ordered)
    ]
    yield from zip(ordered, (f"  {line}" for line in aligned(rows, right=set())), strict=True)

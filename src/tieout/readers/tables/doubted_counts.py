"""Counts that are plainly in thousands or millions, where nothing says which."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.readers.tables.scale_notes import ScaleNote
from tieout.report.records import Fact, last_step

_CROWDS = re.compile(
    r"^(?!.*(?:\bper\b|/|average (?!monthly|daily)))"
    r".*\b(?:users|[mdw]aus?|listeners|viewers|downloads|impressions|passengers|trips|rides)\b"
)
_SMALLEST_CROWD = 1000
_DOUBT = "it may be in thousands or millions, and its table gives a scale for money alone"


def with_doubted_counts(facts: Sequence[Fact], note: ScaleNote | None) -> list[Fact]:
    """A company that reports in millions does not have 640 users."""
    if note is None or (note.amounts or 1) < 1e6:
        return list(facts)
    return [replace(fact, doubt=_DOUBT) if _is_too_few(fact, note) else fact for fact in facts]


def _is_too_few(fact: Fact, note: ScaleNote) -> bool:
    if fact.unit != "count" or fact.scale != 1 or fact.concept:
        return False
    name = last_step(fact.label).lower()
    crowd = _CROWDS.match(name) if 0 < abs(fact.value) < _SMALLEST_CROWD else None
    return crowd is not None and not any(each in name for each in note.exceptions)

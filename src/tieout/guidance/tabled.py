"""The guidance that a release sets out in tables."""

import re
from collections.abc import Iterator, Sequence

from tieout.guidance.describing import basis_in
from tieout.guidance.horizons import Reported
from tieout.guidance.items import Guidance
from tieout.report.records import PATH_SEPARATOR, Fact
from tieout.report.transcript import PlacedCell, Transcript, WrittenTable
from tieout.text.number_words import SCALE_WORDS

_END = re.compile(r"(?: > |\b)(?:low|high)(?: end)?$", re.IGNORECASE)
_SUPERSEDED = re.compile(r"\b(?:prior|previous\w*|original|initial|actual|mid-?point)\b", re.I)
_RECONCILES = re.compile(r"(?:plus|less|add|adjustments?)\b", re.IGNORECASE)
_LEAST_AMOUNT = 1e5


def tabled_guidance(release: Transcript) -> Iterator[Guidance]:
    reported = Reported.heard_in(said.text for turn in release.turns for said in turn.sentences)
    for table in release.tables:
        for row in table.rows:
            ends: dict[tuple[str, str], list[tuple[Fact, PlacedCell]]] = {}
            for cell in row:
                for fact in filter(_is_current_guidance, cell.facts):
                    key = _END.sub("", fact.label), _END.sub("", fact.column).strip()
                    ends.setdefault(key, []).append((fact, cell))
            for (label, column), found in ends.items():
                yield from _item(release, table, row, label, column, found, reported)


def _is_current_guidance(fact: Fact) -> bool:
    is_old = _SUPERSEDED.search(fact.column) or _RECONCILES.match(fact.label)
    return fact.basis == "guidance" and not is_old


def _item(
    release: Transcript,
    table: WrittenTable,
    row: Sequence[PlacedCell],
    label: str,
    column: str,
    found: Sequence[tuple[Fact, PlacedCell]],
    reported: Reported,
) -> Iterator[Guidance]:
    """Nothing for an amount whose scale is not known, or a cell of several figures."""
    fact = found[0][0]
    words = re.findall(r"[a-z]+", label.lower()) if fact.scale == 1 else []
    scale = next((SCALE_WORDS[word] for word in words if word in SCALE_WORDS), 1.0)
    values = [each.value * scale for each, _ in found]
    if len(found) > 2 or (fact.unit in ("money", None) and max(map(abs, values)) < _LEAST_AMOUNT):
        return
    horizons = (h.name for text in (column, label, table.title) for h in reported.horizons(text))
    start, end = row[0].start, row[-1].end
    metric = label.replace(PATH_SEPARATOR, ", ")
    yield Guidance(
        metric,
        next(filter(None, horizons), None),
        min(values),
        max(values),
        fact.unit,
        fact.currency,
        basis_in(f"{label} {column}"),
        start,
        end,
        release.text[start:end].replace("\t", " "),
        (found[0][1].start - start, found[-1][1].end - start),
        1.0,
    )

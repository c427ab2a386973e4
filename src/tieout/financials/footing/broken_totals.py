"""Finding the terms of a total that does not add up, from its other columns or from the layout."""

import math
from collections.abc import Hashable, Iterator, Sequence

from tieout.financials.footing.findings import Finding
from tieout.financials.footing.keystroke_slips import grain, slip_evidence
from tieout.financials.footing.matrices import Matrix
from tieout.financials.sums import Fit, Terms

# Evidence is in digits that agree beyond chance. The keys say if the row is worded as a total.
_LEAST_FROM_COLUMNS = {True: 1.5, False: 3.0}
_LEAST_FROM_A_SLIP = {True: 1.2, False: 2.1}
_LEAST_WITHOUT_WORDING = 1.0
_COST_OF_A_GAP = 0.7
_COST_OF_SIGNS = 1.0
_MOST_COLUMNS_BY_LAYOUT = 2
_LONGEST_GROUP = 60
_WIDEST_GAP = 0.2


def finding_in(matrix: Matrix, place: int, terms: Terms, column: Hashable) -> Finding:
    cells = ((sign, matrix.series[p].cells.get(column)) for sign, p in terms)
    signed = tuple((sign, cell) for sign, cell in cells if cell)
    return Finding(matrix.kind, matrix.series[place].cells[column], signed)


def intended_terms(matrix: Matrix, place: int, near: Sequence[int], fits: Sequence[Fit]) -> Terms:
    """A `Rescue` for `find_sums`."""
    total = matrix.series[place]
    columns = [column for column, cell in total.cells.items() if cell.value]
    group = _group_above(matrix, place) if near[0] < place else ()
    # Round figures make sums by chance, which hide their terms from the real total.
    if group and not any(finding_in(matrix, place, group, each).differs for each in columns):
        return group
    ranked = [(_standing(matrix, place, fit), fit) for fit in fits if fit.evidence > 0 and fit.gaps]
    if ranked:
        (standing, _), best = max(ranked, key=lambda each: each[0])
        if standing >= _LEAST_FROM_COLUMNS[total.is_total]:
            return best.terms
    if near[0] > place or len(columns) > _MOST_COLUMNS_BY_LAYOUT:
        return ()
    candidates = (*filter(None, [group]), *_plain_sums(near, has_differences=total.is_total))
    if terms := _by_slip(matrix, place, candidates, columns):
        return terms
    finding = finding_in(matrix, place, group, columns[0])
    is_near = abs(finding.gap) <= _WIDEST_GAP * abs(finding.fact.value)
    return group if len(columns) == 1 and is_near else ()


def structure_evidence(matrix: Matrix, place: int, fit: Fit) -> float:
    """How surely the columns in which a sum holds show that it is meant.

    A figure that is merely repeated, or added and taken away again, shows nothing.
    """
    shown: dict[tuple[float, ...], float] = {}
    for column in fit.holds:
        finding = finding_in(matrix, place, fit.terms, column)
        sizes = [abs(fact.value) for fact in finding.operands if fact.value]
        total = abs(finding.fact.value)
        signed = {sign * fact.value for sign, fact in finding.terms if fact.value}
        if len(sizes) > 1 and total not in sizes and not any(-each in signed for each in signed):
            size = max(total, max(sizes) / 10) / (grain(finding.figures) + 4 * abs(finding.gap))
            shown[tuple(sizes)] = math.log10(max(size, 1))
    has_signs = any(sign < 0 for sign, _ in fit.terms) and not matrix.is_called_total(place)
    return sum(shown.values()) - fit.chance - _COST_OF_SIGNS * has_signs


def _standing(matrix: Matrix, place: int, fit: Fit) -> tuple[float, float]:
    """The evidence for a sum, less that against it; and then the smaller gaps."""
    evidence = structure_evidence(matrix, place, fit)
    is_doubtful = evidence < _LEAST_WITHOUT_WORDING and not matrix.series[place].is_total
    if is_doubtful or len(fit.gaps) > 2 * len(fit.holds) + 1:
        return evidence - _COST_OF_A_GAP * len(fit.gaps), 0.0
    slips = [slip_evidence(finding_in(matrix, place, fit.terms, column)) for column in fit.gaps]
    evidence += max(*slips, 0.0) - _COST_OF_A_GAP * sum(each < 1 for each in slips)
    return evidence, -sum(map(abs, fit.gaps.values()))


def _by_slip(
    matrix: Matrix, place: int, candidates: Sequence[Terms], columns: Sequence[Hashable]
) -> Terms:
    """The rows that would make the total in each column, but for one wrong keystroke."""
    is_total = matrix.is_called_total(place)
    is_last_row = matrix.kind == "sum" and place == len(matrix.series) - 1
    if not (matrix.series[place].is_total or is_last_row):
        return ()
    best: tuple[float, Terms] = _LEAST_FROM_A_SLIP[is_total], ()
    for terms in candidates:
        findings = [finding_in(matrix, place, terms, column) for column in columns]
        if all(_could_be_a_slip(finding, is_total) for finding in findings):
            evidence = min(map(slip_evidence, findings))
            best = max(best, (evidence, terms), key=lambda each: each[0])
    return best[1]


def _could_be_a_slip(finding: Finding, is_total: bool) -> bool:
    """One round term, such as a bond of 1,000, makes a gap that looks like a slip."""
    sizes = [abs(fact.value) for fact in finding.operands if fact.value]
    gap, total = abs(finding.gap), abs(finding.fact.value)
    return len(sizes) > 1 and total not in sizes and gap < total * (2 if is_total else 0.5)


def _plain_sums(near: Sequence[int], *, has_differences: bool) -> Iterator[Terms]:
    for count in range(2, len(near) + 1):
        yield tuple((1, place) for place in near[:count])
    if has_differences and len(near) > 1:
        yield (-1, near[0]), (1, near[1])


def _group_above(matrix: Matrix, place: int) -> Terms:
    """For a row that is called a total, the rows up to a heading or to another total."""
    if matrix.kind != "sum" or not matrix.is_called_total(place):
        return ()
    group: list[int] = []
    for each in reversed(range(max(place - _LONGEST_GROUP, 0), place)):
        row, below = (matrix.first(at).location.row or 0 for at in (each, each + 1))
        between = matrix.table.row_types[row:below]
        if matrix.is_called_total(each) or any(own.kind != "data" for own in between):
            break
        group.append(each)
    return tuple((1, each) for each in group) if len(group) > 1 else ()

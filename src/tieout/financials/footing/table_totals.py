"""Every table's totals, down and across."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.broken_totals import finding_in, intended_terms, structure_evidence
from tieout.financials.footing.findings import Finding
from tieout.financials.footing.keystroke_slips import slip_evidence
from tieout.financials.footing.matrices import Matrix, matrices, measure_class
from tieout.financials.gathering import column_words
from tieout.financials.precision import last_digit
from tieout.financials.sums import Fit, Series, find_sums, fit_of
from tieout.report.records import Fact, last_step

_NOT_ADDITIVE = re.compile(
    r"\b(?:average|avg|per|price|rates?|yield|life|term|margin|ratio|years|percent|intrinsic)\b"
    r"|%|\$/",
    re.IGNORECASE,
)
_CLEAR_SLIP = 1.2
_ONE_TERM_SLIP = 2.0
_OFTEN_INEXACT = 0.1
_FEWEST_INEXACT = 10
_FEW_TERMS = 4
_BEYOND_DOUBT = 2.2
_CLEAR_STRUCTURE = 2.0


def table_totals(filing: Filing, _earlier: Sequence[Filing]) -> Iterator[Finding]:
    """A sum is left untested in a column that was plainly not meant to add up that way."""
    found: dict[tuple[str, str], tuple[Finding, Fit]] = {}
    for finding, fit in (each for matrix in matrices(filing.report) for each in _totals(matrix)):
        key = finding.kind, finding.fact.id
        if key not in found or found[key][0].differs:
            found[key] = finding, fit
    ties = [finding for finding, _ in found.values() if not finding.differs]
    sound = {fact.id for finding in ties for fact in finding.figures}
    inexact = sum(finding.gap != 0 for finding in ties)
    is_loose = inexact >= max(_OFTEN_INEXACT * len(ties), _FEWEST_INEXACT)
    yield from ties
    for finding, fit in (each for each in found.values() if each[0].differs):
        # A report whose sums are often inexact may cut its figures short and not round them.
        if is_loose and abs(finding.gap) <= 2 * finding.tolerance:
            continue
        # Where the other sums vouch for every figure, the total takes in something unprinted.
        is_vouched = all(fact.id in sound for fact in finding.figures if fact.value)
        if not is_vouched or (fit.holds and slip_evidence(finding) >= _BEYOND_DOUBT):
            yield finding


def _totals(matrix: Matrix) -> Iterator[tuple[Finding, Fit]]:
    sums = find_sums(matrix.series, partial(intended_terms, matrix))
    fits = {place: fit_of(matrix.series, place, terms) for place, terms in sums.items()}
    adding = {column for fit in fits.values() for column, digits in fit.holds.items() if digits}
    for place, fit in fits.items():
        is_meant = _is_no_accident(matrix, place, fit)
        for column in matrix.series[place].cells:
            finding = finding_in(matrix, place, fit.terms, column)
            if column in fit.gaps:
                is_tested = _is_at_fault(matrix, place, column, fit, column in adding)
            else:
                has_figures = any(fact.value for fact in finding.figures)
                is_tested = is_meant and column in fit.holds and has_figures
            if is_tested:
                yield finding, fit


def _is_no_accident(matrix: Matrix, place: int, fit: Fit) -> bool:
    """Small figures make sums by chance, and those must not count as tested."""
    is_total = matrix.series[place].is_total
    if matrix.is_called_total(place) or (is_total and all(sign > 0 for sign, _ in fit.terms)):
        return True
    return structure_evidence(matrix, place, fit) >= (0 if is_total else _CLEAR_STRUCTURE)


def _is_at_fault(matrix: Matrix, place: int, column: Hashable, fit: Fit, adds: bool) -> bool:
    """Whether a column in which a sum fails was meant to add up. `adds` if it has other sums."""
    finding = finding_in(matrix, place, fit.terms, column)
    total, slip = matrix.series[place], slip_evidence(finding)
    heading = _heading(matrix, finding.fact)
    is_alike = any(_heading(matrix, total.cells[each]) == heading for each in fit.holds)
    is_plain = all(sign > 0 for sign, _ in fit.terms)
    has_terms = sum(bool(fact.value) for fact in finding.operands) > 1
    if matrix.kind == "cross_sum" and (
        len({fact.scale for fact in finding.figures}) > 1
        or not (is_plain or total.is_total or finding.fact.is_change)
    ):
        return False
    if not (is_plain or finding.fact.value):
        return False
    if _has_a_turned_sign(finding) and is_plain and len(fit.gaps) == 1 and is_alike:
        return structure_evidence(matrix, place, fit) >= _CLEAR_STRUCTURE
    if measure_class(finding.fact) != "amount":
        # Rates and amounts per share often come near a sum without being one.
        is_sum = matrix.kind == "sum" and total.is_total and is_plain and has_terms
        is_sum = is_sum and structure_evidence(matrix, place, fit) >= _CLEAR_STRUCTURE
        is_meant = is_sum and is_alike and len(fit.gaps) == 1 and slip >= _CLEAR_SLIP
    elif not (is_alike or adds) and (_NOT_ADDITIVE.search(heading) or _may_be_a_mean(finding)):
        is_meant = slip >= _BEYOND_DOUBT
    elif slip >= (_CLEAR_SLIP if has_terms else _ONE_TERM_SLIP) or not fit.holds:
        is_meant = True
    else:
        is_meant = (
            len(fit.gaps) == 1
            and has_terms
            and last_digit(finding.fact) in {last_digit(total.cells[each]) for each in fit.holds}
            and structure_evidence(matrix, place, fit) >= _CLEAR_STRUCTURE
            and not _misses_a_term(matrix, column, finding)
        )
    return is_meant and not _adds_up_otherwise(matrix, place, column, slip >= _BEYOND_DOUBT)


def _has_a_turned_sign(finding: Finding) -> bool:
    return any(fact.value and fact.value == -value for fact, value in finding.repairs())


def _may_be_a_mean(finding: Finding) -> bool:
    values = [fact.value for fact in finding.operands]
    return 0 < min(values) <= finding.fact.value <= max(values)


def _heading(matrix: Matrix, fact: Fact) -> str:
    return column_words(fact.column) if matrix.kind == "sum" else last_step(fact.label)


def _misses_a_term(matrix: Matrix, column: Hashable, finding: Finding) -> bool:
    """The gap is a figure of the column, which the columns that hold have no match for."""
    cells = (cell for row in matrix.series if (cell := row.cells.get(column)))
    return any(abs(abs(cell.value) - abs(finding.gap)) < finding.tolerance / 3 for cell in cells)


def _adds_up_otherwise(matrix: Matrix, place: int, column: Hashable, exactly: bool) -> bool:
    """Taken alone, the column may make its total from more or fewer rows."""
    places = [at for at, row in enumerate(matrix.series[: place + 1]) if column in row.cells]
    rows = (matrix.series[at] for at in places)
    alone = [Series({column: row.cells[column]}, row.is_total) for row in rows]
    terms = find_sums(alone).get(len(alone) - 1, ())
    if exactly and finding_in(matrix, place, tuple((s, places[p]) for s, p in terms), column).gap:
        return False
    # A free choice of signs makes almost any total.
    return len(terms) > 1 and (len(terms) < _FEW_TERMS or all(sign > 0 for sign, _ in terms))

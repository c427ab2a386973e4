"""A primary statement's rows as line items, with the totals that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import takewhile

from tieout.financials.gathering import undated_path
from tieout.financials.line_items import LineItem, Term
from tieout.financials.precision import TELLING_DIGITS
from tieout.financials.statement_tables import Cells, Sheet, own_name
from tieout.financials.sums import Series, Terms, find_sums, fit_of
from tieout.financials.wording_rules import KINDS, fitting
from tieout.report.records import PATH_SEPARATOR, Fact
from tieout.text.glossary import Statement, keywords
from tieout.text.period import Period

_RESULTS = frozenset(
    (
        *("gross_profit", "operating_income", "pretax_income", "net_income"),
        *("attributable_income", "net_interest_income", "net_cash_flow", "net_assets"),
        *("operating_cash_flow", "investing_cash_flow", "financing_cash_flow"),
    )
)
"""Lines that are totals without saying so."""


def statement_lines(kind: Statement, sheets: Sequence[Sheet]) -> list[LineItem]:
    """A row that is printed again for other periods, as for the year to date, is one line."""
    rows: list[Cells] = []
    named: dict[object, list[Cells]] = defaultdict(list)
    for row in (row for sheet in sheets for row in sheet.rows):
        alike = named[keywords(undated_path(next(iter(row.values())).label)[-1])]
        earlier = next((each for each in alike if each.keys().isdisjoint(row)), None)
        if earlier is not None and _is_reprinted(earlier, row):
            earlier.update(row)
        else:
            rows.append(dict(row))
            alike.append(rows[-1])
    lines = [_line(kind, row) for row in rows]
    # Assets less all the claims but one make that one, which is no total for all that.
    top = first_sides_total(lines) if kind == "balance" else None
    side = lines.index(top) + 1 if top else 0
    link_totals(lines[:side], rows[:side])
    link_totals(lines[side:], rows[side:])
    return lines


def first_sides_total(lines: Sequence[LineItem]) -> LineItem | None:
    """Of a balance sheet: total assets where the claims come to the same, or else net assets."""
    printed = [line for line in lines if not line.parts and line.first.unit in ("money", None)]
    largest = max((line.first.value for line in printed), default=0)
    # Plant at cost may be larger than all the assets.
    for size in (largest, *(line.first.value for line in printed[-1:] if line.is_total)):
        equal = [line for line in printed if line.first.value == size]
        if len(equal) > 1 and (size == largest or "asset" in keywords(equal[-2].leaf)):
            return equal[-2]
    named = ((line, fitting("balance", own_name(line.first.label))) for line in printed)
    return next((line for line, fits in named if any(r.key == "net_assets" for r, _ in fits)), None)


def link_totals(lines: Sequence[LineItem], rows: Sequence[Mapping[Period, Fact]]) -> None:
    """Give each total its terms. Amounts, per-share figures and counts add up apart."""
    units = [_unit(line) for line in lines]
    for unit in set(units):
        places = [at for at, own in enumerate(units) if own == unit]
        _link([lines[at] for at in places], [_series(lines[at], rows[at]) for at in places])


def _link(lines: Sequence[LineItem], series: Sequence[Series]) -> None:
    """Rows that are indented under the one that they add up to stand in no other sum."""
    opened = {at: terms for at in range(len(lines)) if (terms := _indented(lines, series, at))}
    inner = {at for terms in opened.values() for _, at in terms}
    outer = [at for at in range(len(lines)) if at not in inner]
    sums = {
        outer[total]: tuple((sign, outer[at]) for sign, at in terms)
        for total, terms in find_sums([series[at] for at in outer]).items()
    }
    for total, terms in (sums | opened).items():
        lines[total].terms = tuple(Term(sign, lines[at]) for sign, at in terms)


def _indented(lines: Sequence[LineItem], series: Sequence[Series], place: int) -> Terms:
    """The rows right under a row that is no total by its words, if they make it up."""
    own = lines[place].name_in_row, lines[place].column
    below = range(place + 1, len(lines))
    rows = list(takewhile(lambda at: (lines[at].parents, lines[at].column) == own, below))
    if len(rows) < 2 or any(series[at].is_total for at in (place, *rows)):
        return ()
    fit = fit_of(series, place, tuple((1, at) for at in rows))
    return fit.terms if not fit.gaps and fit.evidence >= TELLING_DIGITS else ()


def _series(line: LineItem, row: Mapping[Period, Fact]) -> Series:
    name = own_name(line.first.label)
    keys = {rule.key for kind in KINDS for rule, _ in fitting(kind, name)}
    cells: dict[Hashable, Fact] = dict(row.items())
    is_total = line.is_total or not keys.isdisjoint(_RESULTS)
    is_a_part = "noncontrolling_income" in keys or name.lower().startswith("restricted cash")
    return Series(cells, is_total, is_a_part and not is_total)


def _unit(line: LineItem) -> str:
    return Counter(fact.unit or "money" for fact in line.facts).most_common(1)[0][0]


def _is_reprinted(earlier: Cells, row: Cells) -> bool:
    """Not a namesake, such as a second "Other", that is blank in the first one's columns."""
    places = [next(iter(each.values())).location for each in (earlier, row)]
    columns = [{fact.location.column for fact in each.values()} for each in (earlier, row)]
    return places[0].table != places[1].table or not columns[0].isdisjoint(columns[1])


def _line(kind: Statement, row: Cells) -> LineItem:
    facts = list({fact.period: fact for fact in reversed(row.values())}.values())[::-1]
    *parents, leaf = undated_path(facts[0].label)
    is_opening = all(
        column.start and fact.period and fact.period.end <= column.start
        for column, fact in row.items()
    )
    parent_path = PATH_SEPARATOR.join(parents)
    return LineItem(facts, leaf, parent_path, "", statement=kind, is_opening=is_opening)

"""Which tables are the company's income statement, balance sheet and cash flow statement."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, zip_longest

from tieout.financials.gathering import column_words, undated
from tieout.financials.precision import same_size
from tieout.financials.wording_rules import (
    KINDS,
    fitting,
    has_wording,
    label_of,
    word_class,
    word_list,
    wordings,
)
from tieout.report.records import PATH_SEPARATOR, Fact, Report, Table, last_step
from tieout.text.glossary import Statement, keywords
from tieout.text.period import Period

Cells = dict[Period, Fact]
"""A row's cells, by the period of their column."""

_LONGEST_TITLE = 22
_NEARLY_AS_FULL = 0.7
_FARTHEST_PART = 2
_FARTHEST_SISTER = 6
_MARKS: dict[Statement, tuple[set[str], ...]] = {
    "income": (
        {"revenue", "net_interest_income", "operating_expenses"},
        {"net_income", "attributable_income", "pretax_income", "operating_income", "gross_profit"},
    ),
    "balance": ({"assets", "current_assets"}, {"liabilities", "equity", "current_liabilities"}),
    "cash_flow": ({"operating_cash_flow"}, {"investing_cash_flow", "financing_cash_flow"}),
}
"""An untitled table is a statement if it has a line of each group."""
_SIZES = ("revenue", "assets", "operating_cash_flow")


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows of a table that may be a statement, or a part of one."""

    table: int
    title: str
    titled: Statement | None
    rows: tuple[Cells, ...]

    @property
    def periods(self) -> set[Period]:
        return {period for row in self.rows for period in row}

    def keyed(self, kind: Statement) -> dict[str, Cells]:
        return {r.key: row for row in reversed(self.rows) for r, _ in fitting(kind, name_of(row))}


def name_of(row: Cells) -> str:
    return own_name(next(iter(row.values())).label)


def own_name(label: str) -> str:
    """A row's own words, or its heading's where it says only "Total" or "Net"."""
    above, _, leaf = label.rpartition(PATH_SEPARATOR)
    return leaf if label_of(leaf).core or not above else f"{leaf} {last_step(above)}"


def is_parent_only(table: Table) -> bool:
    """Whether a table is of the holding company's own accounts."""
    titles = [table.title, *table.section.split(PATH_SEPARATOR), *_inner_titles(table)]
    for words in (keywords(title) for title in titles if len(title.split()) <= 2 * _LONGEST_TITLE):
        is_company_statement = words[:1] == keywords("company") and _kind_named(" ".join(words))
        if is_company_statement or _has_any(frozenset(words), "parent_only"):
            return True
    return False


def primary_statements(report: Report) -> dict[Statement, list[Sheet]]:
    """For each statement that the report has, the tables over which it runs."""
    cells: dict[int, list[Fact]] = defaultdict(list)
    for fact in report.facts:
        if fact.location.table is not None and fact.location.span is None and not fact.is_change:
            cells[fact.location.table].append(fact)
    titles = {number: _titles(report.tables[number]) for number in cells}
    found: dict[Statement, list[Sheet]] = {}
    for is_titled in (True, False):
        numbers = [n for n in cells if not is_titled or any(k for _, k in titles[n].values())]
        sheets = [s for n in numbers for s in _sheets(report.tables[n], n, titles[n], cells[n])]
        for kind in (kind for kind in reversed(KINDS) if kind not in found):
            places = [sheet.table for run in found.values() for sheet in run]
            if is_titled:
                chosen = _titled(kind, sheets, report, places)
            else:
                chosen = _untitled(kind, sheets, report)
            if chosen:
                found[kind] = chosen
        if len(found) == len(KINDS):
            break
    return {kind: found[kind] for kind in KINDS if kind in found}


def _titled(
    kind: Statement, sheets: Sequence[Sheet], report: Report, others: Sequence[int]
) -> list[Sheet]:
    """The first that is about as full as any: summaries are shorter, and subsidiaries follow.

    `others` are the tables of the other statements, which stand close by.
    """
    runs = [run for run in _runs(kind, sheets) if _marks(kind, run)]
    if not runs:
        return []

    def standing(run: list[Sheet]) -> tuple[int, ...]:
        is_consolidated = any("consolidated" in sheet.title.lower() for sheet in run)
        is_near = any(abs(sheet.table - at) <= _FARTHEST_SISTER for sheet in run for at in others)
        return _marks(kind, run), is_consolidated, is_near, _is_current(run, report)

    best = max(map(standing, runs))
    runs = [run for run in runs if standing(run) == best]
    sizes = [len({name_of(row) for sheet in run for row in sheet.rows}) for run in runs]
    first, *later = (
        r for r, n in zip(runs, sizes, strict=True) if n >= _NEARLY_AS_FULL * max(sizes)
    )
    for run in later:
        first += run if _is_for_other_periods(first, run) else []
    return first


def _is_for_other_periods(first: Sequence[Sheet], run: Sequence[Sheet]) -> bool:
    """The year to date may follow the quarter only after its comprehensive income."""
    one, two = (label_of(undated(each[0].title)).core for each in (first, run))
    is_near = run[0].table - first[-1].table <= _FARTHEST_SISTER
    return one == two and is_near and not any(a.periods & b.periods for a in first for b in run)


def _runs(kind: Statement, sheets: Sequence[Sheet]) -> Iterator[list[Sheet]]:
    """A statement may go on over the page, or be printed again for other periods."""
    run: list[Sheet] = []
    for sheet in (sheet for sheet in sheets if sheet.titled == kind):
        if run and not _carries_on(kind, run, sheet):
            yield run
            run = []
        run.append(sheet)
    if run:
        yield run


def _carries_on(kind: Statement, run: list[Sheet], sheet: Sheet) -> bool:
    if sheet.table - run[-1].table > _FARTHEST_PART:
        return False
    if not any(sheet.periods & each.periods for each in run):
        return _marks(kind, [sheet]) == _marks(kind, run)
    is_whole = _marks(kind, run) == len(_MARKS[kind])
    differing = label_of(sheet.title).core ^ label_of(run[-1].title).core
    if is_whole and differing - word_list("titles", "plain"):
        return False
    if not differing and _ends_with_earnings_per_share(run, sheet):
        return True
    marks, own = set().union(*_MARKS[kind]), sheet.keyed(kind)
    return not any(marks & own.keys() & each.keyed(kind).keys() for each in run)


def _ends_with_earnings_per_share(run: list[Sheet], sheet: Sheet) -> bool:
    """The last page of an income statement may bring net income forward."""
    earlier, own = (
        any(fact.unit == "per_share" for each in side for row in each.rows for fact in row.values())
        for side in (run, [sheet])
    )
    return own and not earlier and _marks("income", [sheet]) < len(_MARKS["income"])


def _untitled(kind: Statement, sheets: Sequence[Sheet], report: Report) -> list[Sheet]:
    """Without a title, the company's table is told from a segment's by being the largest."""
    own = [_rows_of_kind(kind, sheet) for sheet in sheets if sheet.titled is None]
    own = [_with_next_page(kind, *pair) for pair in zip_longest(own, own[1:])]
    whole = [sheet for sheet in own if _marks(kind, [sheet]) == len(_MARKS[kind])]
    whole = [sheet for sheet in whole if _is_current([sheet], report) and _is_plain(kind, sheet)]
    if not whole:
        return []
    largest = max(whole, key=lambda sheet: _size(kind, sheet))
    alike = [sheet for sheet in whole if _agree(kind, sheet, largest)]
    fullest = max(alike, key=lambda sheet: len(sheet.keyed(kind)))
    has_bottom_line = kind != "income" or "net_income" in fullest.keyed(kind)
    return [fullest] if has_bottom_line or len(alike) == len(whole) else []


def _with_next_page(kind: Statement, sheet: Sheet, after: Sheet | None) -> Sheet:
    if after is None or (after.table, after.title) != (sheet.table + 1, sheet.title):
        return sheet
    goes_on = after.periods == sheet.periods and _marks(kind, [sheet]) and _marks(kind, [after])
    if goes_on and _carries_on(kind, [sheet], after):
        return replace(sheet, rows=sheet.rows + after.rows)
    return sheet


def _is_plain(kind: Statement, sheet: Sheet) -> bool:
    """Not an investee's, a pro forma or an adjusted one, nor several segments' in one table."""
    keys = Counter(rule.key for row in sheet.rows for rule, _ in fitting(kind, name_of(row)))
    facts = [fact for row in sheet.keyed(kind).values() for fact in row.values()]
    is_reported = all(fact.basis == "reported" and not fact.members for fact in facts)
    is_of_others = frozenset(keywords(sheet.title)) & word_list("titles", "of_others")
    return is_reported and not is_of_others and keys["operating_income"] < 2


def _rows_of_kind(kind: Statement, sheet: Sheet) -> Sheet:
    """A spreadsheet may run the statements together. A row goes with the last line known."""
    if sum(_marks(each, [sheet]) > 0 for each in KINDS) < 2:
        return sheet
    # Those before the first known line go with it, if they stand under its heading.
    first = next((row for row in sheet.rows if _kinds_of(row)), sheet.rows[0])
    is_headed = _heading_of(first) and _heading_of(first) == _heading_of(sheet.rows[0])
    rows, last = [], next(iter(_kinds_of(first)), None) if is_headed else None
    for row in sheet.rows:
        kinds = _kinds_of(row)
        last = last if last in kinds or not kinds else kinds[0]
        rows += [row] if last == kind else []
    return replace(sheet, rows=tuple(rows))


def _kinds_of(row: Cells) -> list[Statement]:
    if "activit" in keywords(next(iter(row.values())).label):
        return ["cash_flow"]
    return [each for each in KINDS if fitting(each, name_of(row))]


def _heading_of(row: Cells) -> str:
    return next(iter(row.values())).label.rpartition(PATH_SEPARATOR)[0]


def _marks(kind: Statement, run: Sequence[Sheet]) -> int:
    keys = {key for sheet in run for key in sheet.keyed(kind)}
    return sum(not keys.isdisjoint(group) for group in _MARKS[kind])


def _is_current(run: Sequence[Sheet], report: Report) -> bool:
    now = report.period
    return not now or any(p.end >= now.end or p.ends_with(now) for s in run for p in s.periods)


def _size(kind: Statement, sheet: Sheet) -> float:
    rows = (row for key, row in sheet.keyed(kind).items() if key in _SIZES)
    return max((abs(fact.value) for row in rows for fact in row.values()), default=0.0)


def _agree(kind: Statement, first: Sheet, second: Sheet) -> bool:
    one, two = first.keyed(kind), second.keyed(kind)
    rows = [(one[key], two[key]) for key in _SIZES if key in one and key in two]
    return all(same_size(a[period], b[period]) for a, b in rows for period in a.keys() & b.keys())


def _titles(table: Table) -> dict[int, tuple[str, Statement | None]]:
    """By the row at which each begins. A sheet's statements may stand under headings of its own."""
    named = [(title, _kind_named(title)) for title in (*_inner_titles(table), table.title)]
    titles = {0: next((each for each in named if each[1]), (table.title, None))}
    chapter = table.section.partition(PATH_SEPARATOR)[0]
    is_a_side = label_of(undated(table.title)).words <= word_list("titles", "sides")
    if not titles[0][1] and is_a_side and (kind := _kind_named(chapter)):
        titles[0] = chapter, kind
    if frozenset(keywords(table.title)) & word_list("titles", "of_others"):
        return {0: (table.title, _kind_named(table.title))}
    for at, row in enumerate(table.row_types[table.header_rows :], table.header_rows):
        name = table.rows[at][0]
        if row.kind != "data" and (kind := _kind_named(name)):
            known = word_list("titles", "plain").union(*chain(*wordings("titles", kind)))
            titles |= {at: (name, kind)} if label_of(undated(name)).head <= known else {}
    return titles


def _inner_titles(table: Table) -> list[str]:
    return [row[0] for row in table.rows[: table.header_rows] if _may_be_a_title(row[0])]


def _may_be_a_title(text: str) -> bool:
    """Not "Cash flows from operating activities"."""
    return bool(text) and frozenset(keywords(text)).isdisjoint(word_class("ACTIVITY"))


def _kind_named(title: str) -> Statement | None:
    words = frozenset(keywords(title))
    # This word has the stem of "consolidated".
    if "consolidating" in title.lower():
        return None
    if len(title.split()) > _LONGEST_TITLE or words & word_list("titles", "never"):
        return None
    return next((kind for kind in reversed(KINDS) if _has_any(words, kind)), None)


def _has_any(words: frozenset[str], name: str) -> bool:
    return any(has_wording(words, wording) for wording in wordings("titles", name))


def _sheets(
    table: Table,
    number: int,
    titles: Mapping[int, tuple[str, Statement | None]],
    cells: Sequence[Fact],
) -> Iterator[Sheet]:
    if is_parent_only(table):
        return
    runs = sorted({each.rows.start for each in table.column_types})
    starts = sorted(titles)
    parts: dict[int, list[Cells]] = defaultdict(list)
    for _, run in groupby(cells, key=lambda fact: _last_up_to(runs, fact)):
        facts = list(run)
        columns = _own_columns(facts)
        for _, row in groupby(facts, key=lambda fact: fact.location.row):
            own = {p: fact for fact in row if (p := columns.get(fact.location.column))}
            if own:
                parts[_last_up_to(starts, next(iter(own.values())))].append(own)
    for start, rows in parts.items():
        yield Sheet(number, *titles[start], tuple(rows))


def _last_up_to(starts: Sequence[int], fact: Fact) -> int:
    return starts[max(bisect_right(starts, fact.location.row or 0) - 1, 0)]


def _own_columns(facts: Sequence[Fact]) -> dict[int | None, Period]:
    """For each period, the column of the company's own figures, in its own currency."""
    columns: dict[int | None, list[Fact]] = defaultdict(list)
    for fact in facts:
        columns[fact.location.column].append(fact)
    currencies = Counter(fact.currency for fact in facts if fact.currency)
    currency = max(currencies, key=currencies.__getitem__, default=None)
    rivals: dict[Period, list[tuple[int, int | None]]] = defaultdict(list)
    for column, cells in columns.items():
        periods = Counter(fact.period for fact in cells if fact.period)
        is_rates = 2 * sum(fact.unit == "fraction" for fact in cells) > len(cells)
        own = {fact.currency for fact in cells} - {None}
        if periods and not is_rates and (not own or currency in own):
            period = max(periods, key=lambda each: (periods[each], each.days))
            rivals[period].append((_standing(cells[0].column), column))
    chosen = {}
    for period, ranked in rivals.items():
        standing, column = max(ranked, key=lambda each: each[0])
        if standing or len(ranked) == 1:
            chosen[column] = period
    return chosen


def _standing(head: str) -> int:
    """A restated column is best, then a total, then one that names only its period."""
    words = frozenset(keywords(column_words(head)))
    if words & word_list("columns", "restated") and words.isdisjoint(word_list("columns", "other")):
        return 3
    if words & word_list("columns", "whole") and words.isdisjoint(word_list("columns", "other")):
        return 2 if words <= word_list("columns", "plain") | word_list("columns", "whole") else 0
    return int(words <= word_list("columns", "plain"))

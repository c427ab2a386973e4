"""The statements as a model to build on: blue inputs with their sources, and live formulas."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from tieout.export.citations import money_words, place_of
from tieout.export.live_totals import Sum, live_totals
from tieout.export.ratio_grid import ratio_grid
from tieout.export.workbook_file import INPUT_COLOUR, new_workbook, write_text
from tieout.financials import Financials
from tieout.financials.grid_rows import GridRow, Value
from tieout.financials.statement_grids import Grid
from tieout.program.formula import formula
from tieout.program.language import Call, Expression, Figure, flatten
from tieout.program.syntax import decimal_text
from tieout.report.records import Fact
from tieout.text.characters import plain
from tieout.text.measures import Unit

_FIRST_ROW = 4
_RESTATED_COLOUR = "#FFF2CC"
_FORMATS = {"fraction": "0.0%;(0.0%)", "ratio": '0.00"x"', "per_share": "#,##0.00_);(#,##0.00)"}
_KEY = "Blue is printed in a report; its note says where. Black is a formula. Shaded was restated."
_OTHER_INPUTS = "Other inputs"


def statements_workbook(financials: Financials, grids: Sequence[Grid]) -> bytes:
    out = io.BytesIO()
    with new_workbook(out) as book:
        model = _Model(book, financials, grids)
        for grid in filter(None, (*grids, ratio_grid(financials, grids))):
            model.write(grid)
        model.write_other_inputs()
    return out.getvalue()


class _Model:
    def __init__(self, book: Any, financials: Financials, grids: Sequence[Grid]) -> None:
        self.book, self.financials = book, financials
        self.currency, self.scale = grids[0].money
        self.style = cache(lambda **look: book.add_format(look))
        self.homes: dict[Expression, tuple[str, str, float]] = {}
        """The sheet, the cell and the value of each figure that is shown."""
        self.others: dict[str, tuple[int, Fact]] = {}
        for grid in grids:
            for at, row in enumerate(grid.rows, _FIRST_ROW):
                for column, period in enumerate(grid.periods, 1):
                    if value := row.values.get(period):
                        home = grid.title, xl_rowcol_to_cell(at, column), value.value
                        self.homes.setdefault(value.expression, home)

    def write(self, grid: Grid) -> None:
        money = money_words(self.currency, self.scale)
        in_scale = f"{money}, except per-share figures. " * bool(money and grid.kind != "ratios")
        sheet = self._sheet(grid.title, in_scale + _KEY)
        head = {"bold": True, "align": "right", "bottom": 1}
        for column, (period, name) in enumerate(grid.periods.items(), 1):
            write_text(
                sheet, 2, column, name.removeprefix("at "), self.style(bold=True, align="right")
            )
            ending = period.end if period.start else None
            sheet.write(
                3, column, ending, self.style(**head, num_format="d mmm yyyy", font_color="#777777")
            )
        sheet.write_blank(3, 0, None, self.style(**head))
        sheet.set_column(1, len(grid.periods), 14)
        totals = live_totals(grid, self.financials)
        for at, row in enumerate(grid.rows):
            look = self.style(bold=row.is_total or not row.values, indent=row.depth, num_format="@")
            write_text(sheet, at + _FIRST_ROW, 0, row.label, look)
            for column, period in enumerate(grid.periods, 1):
                if value := row.values.get(period):
                    place = at + _FIRST_ROW, column
                    self._cell(sheet, place, row, value, totals.get((at, period)))

    def write_other_inputs(self) -> None:
        """Figures that formulas need, from periods that no column shows or from before a split."""
        if not self.others:
            return
        sheet = self._sheet(_OTHER_INPUTS, _KEY)
        sheet.set_column(1, 1, 14)
        sheet.set_column(2, 3, 40)
        for at, fact in self.others.values():
            number = self._in_scale(fact.value, fact.unit)
            look = self.style(num_format=_format(fact.unit, [number]), font_color=INPUT_COLOUR)
            sheet.write_number(at, 1, number, look)
            when = fact.period.describe() if fact.period else ""
            for column, text in ((0, fact.label), (2, when), (3, self._source(fact))):
                write_text(
                    sheet, at, column, text, self.style(num_format="@", indent=min(column, 1))
                )

    def _sheet(self, title: str, remark: str) -> Any:
        report, sheet = self.financials.report, self.book.add_worksheet(title)
        heading = f"{report.company}: {title}" if report.company else title
        write_text(sheet, 0, 0, heading, self.style(bold=True, font_size=13))
        write_text(sheet, 1, 0, remark, self.style(font_color="#777777", italic=True))
        sheet.set_column(0, 0, 62)
        sheet.freeze_panes(_FIRST_ROW, 1)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _cell(
        self, sheet: Any, place: tuple[int, int], row: GridRow, value: Value, total: Sum | None
    ) -> None:
        number = self._in_scale(value.value, row.unit)
        in_row = [self._in_scale(each.value, row.unit) for each in row.values.values()]
        look = {"num_format": _format(row.unit, in_row), "bold": row.is_total, "top": row.is_total}
        look |= {"bg_color": _RESTATED_COLOUR} if value.was else {}
        notes = [self._source(value.program.facts[0])] * value.is_printed
        if value.was:
            notes.append(f"Restated from {value.was.printed} in {self._source(value.was)}")
        if value.is_folded:
            look["italic"] = True
            notes.append("The later filing has no such line, so its totals do not take it in.")
        if total:
            text = self._sum(total, place[1], row.unit)
            notes += ["The last term is the report's own rounding."] * bool(total.rounding)
            sheet.write_formula(*place, text, self.style(**look), number)
        elif value.is_printed:
            sheet.write_number(*place, number, self.style(**look, font_color=INPUT_COLOUR))
        else:
            text = self._formula(value.expression, sheet.name)
            sheet.write_formula(*place, text, self.style(**look), number)
            is_split = any(self.financials.bases.split_since(f) != 1 for f in value.program.facts)
            notes += ["Adjusted for a later stock split."] * is_split
        if notes:
            sheet.write_comment(*place, "\n".join(map(plain, notes)), {"x_scale": 2.5})

    def _sum(self, total: Sum, column: int, unit: Unit | None) -> str:
        cells = [(sign, xl_rowcol_to_cell(at + _FIRST_ROW, column)) for sign, at in total.terms]
        rows = [at for sign, at in total.terms if sign > 0]
        if len(rows) == len(cells) > 2 and rows == [*range(rows[0], rows[-1] + 1)]:
            text = f"SUM({cells[0][1]}:{cells[-1][1]})"
        else:
            text = "".join(f"{'+' if sign > 0 else '-'}{cell}" for sign, cell in cells)
        if total.rounding:
            gap = self._in_scale(total.rounding, unit)
            text += f"{'+' * (gap > 0)}{decimal_text(gap)}"
        return f"={text.removeprefix('+')}"

    def _formula(self, expression: Expression, sheet: str) -> str:
        is_here = self.homes.get(expression, (sheet,))[0] == sheet
        if is_here and isinstance(expression, Call):
            operands = tuple(self._linked(each, sheet) for each in expression.operands)
            linked: Expression = Call(expression.operator, operands)
        else:
            linked = self._linked(expression, sheet)
        text = formula(flatten(linked), lambda fact: fact.id)
        return f"={text.replace('abs(', 'ABS(')}"

    def _linked(self, part: Expression, sheet: str) -> Expression:
        """With each figure replaced by one whose id is the cell that holds it."""
        if part in self.homes:
            home, cell, value = self.homes[part]
            name = cell if home == sheet else f"'{home}'!{cell}"
            return Figure(replace(flatten(part).facts[0], id=name, value=value))
        if isinstance(part, Call):
            return Call(part.operator, tuple(self._linked(each, sheet) for each in part.operands))
        if not isinstance(part, Figure):
            return part
        if part.bare and isinstance(signed := self._linked(Figure(part.fact), sheet), Figure):
            return replace(signed, bare=True)
        at, _ = self.others.setdefault(part.fact.id, (len(self.others) + _FIRST_ROW, part.fact))
        return Figure(replace(part.fact, id=f"'{_OTHER_INPUTS}'!B{at + 1}"))

    def _source(self, fact: Fact) -> str:
        return f"{fact.location.file or self.financials.report.name}, {place_of(fact)}"

    def _in_scale(self, value: float, unit: Unit | None) -> float:
        return float(f"{value / self.scale:.13g}") if unit in ("money", "count", None) else value


def _format(unit: Unit | None, numbers: Sequence[float]) -> str:
    has_decimals = any(round(number, 1) % 1 for number in numbers)
    amount = "#,##0.0_);(#,##0.0);–_)" if has_decimals else "#,##0_);(#,##0);–_)"
    return _FORMATS.get(unit or "", amount)

"""A footing as a workbook, in which each check is a live formula over the printed figures."""

import io
from collections.abc import Sequence
from functools import cache
from typing import Any

from tieout.export.citations import measure_of
from tieout.export.footing_words import as_printed, coverage_line, decimals_of, time_of, whereabouts
from tieout.export.workbook_file import INPUT_COLOUR, new_workbook, write_text
from tieout.financials.footing import Finding, Footing
from tieout.financials.footing.findings import KIND_NAMES
from tieout.financials.precision import last_digit
from tieout.report.records import Fact

_CHECK_HEADS = {
    "Check": 25,
    "Line": 48,
    "Column": 24,
    "Printed": 13,
    "Expected": 13,
    "Gap": 11,
    "Tolerance": 10,
    "Verdict": 9,
    "Printed in": 15,
    "Place": 64,
}
_FIGURE_HEADS = {"Figure": 14, "Printed in": 17, "Line": 56, "Column": 32, "Place": 60, "Fact": 12}
_OVER_NUMBERS = {"Printed", "Expected", "Gap", "Tolerance", "Figure"}
_OVER_NUMBERS |= {"Checks", "Differences", "Figures tested"}
_COVERAGE_HEADS = {"Check": 28, "Checks": 12, "Differences": 12, "Figures tested": 15}


def footing_workbook(footing: Footing) -> bytes:
    out = io.BytesIO()
    with new_workbook(out) as book:
        _Writer(book, footing).write()
    return out.getvalue()


class _Writer:
    def __init__(self, book: Any, footing: Footing) -> None:
        self.book, self.footing = book, footing
        self.style = cache(lambda **look: book.add_format({"valign": "top", **look}))
        # Each figure is written once, so that a correction reaches every check that uses it.
        self.figures = {f.id: f for check in footing.checks for f in check.figures}
        self.cells = {name: f"Figures!A{row}" for row, name in enumerate(self.figures, 2)}

    def write(self) -> None:
        differences = self.footing.differences
        sheet = self._sheet("Differences", _CHECK_HEADS | {"Likeliest cell": 120})
        self._checks(sheet, differences)
        if not differences:
            write_text(sheet, 1, 0, "No differences.", self.style())
        self._coverage(self._sheet("Coverage", _COVERAGE_HEADS))
        self._checks(self._sheet("Ties", _CHECK_HEADS), self.footing.checks[len(differences) :])
        sheet = self._sheet("Figures", _FIGURE_HEADS)
        for row, fact in enumerate(self.figures.values(), 1):
            style = self.style(num_format=_number_format(fact), font_color=INPUT_COLOUR)
            sheet.write_number(row, 0, fact.number, style)
            texts = (measure_of(fact), fact.label, time_of(fact), self._place(fact), fact.id)
            self._texts(sheet, row, 1, texts)

    def _sheet(self, name: str, heads: dict[str, int]) -> Any:
        sheet = self.book.add_worksheet(name)
        for column, (head, width) in enumerate(heads.items()):
            side = "right" if head in _OVER_NUMBERS else "left"
            style = self.style(bold=True, bottom=1, bg_color="#EEF1F4", align=side)
            sheet.set_column(column, column, width)
            write_text(sheet, 0, column, head, style)
        sheet.freeze_panes(1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _checks(self, sheet: Any, checks: Sequence[Finding]) -> None:
        for row, check in enumerate(checks, 1):
            fact, at = check.fact, row + 1
            number = self.style(num_format=_number_format(fact, min(check.figures, key=last_digit)))
            self._texts(sheet, row, 0, (KIND_NAMES[check.kind], fact.label, time_of(fact)))
            sheet.write_formula(row, 3, f"={self.cells[fact.id]}", number, fact.number)
            sheet.write_formula(row, 4, self._sum(check), number, check.expected / fact.scale)
            sheet.write_formula(row, 5, f"=D{at}-E{at}", number, check.gap / fact.scale)
            tolerance = self.style(num_format="0.0#_)")
            sheet.write_number(row, 6, check.tolerance / fact.scale, tolerance)
            verdict = f'=IF(ABS(F{at})>G{at},"differs","ties")'
            sheet.write_formula(row, 7, verdict, self.style(), check.verdict)
            self._texts(sheet, row, 8, (measure_of(fact), self._place(fact), self._cause(check)))
        red = self.style(bold=True, font_color="#C00000")
        rule = {"type": "cell", "criteria": "==", "value": '"differs"', "format": red}
        sheet.conditional_format(1, 7, max(len(checks), 1), 7, rule)

    def _sum(self, check: Finding) -> str:
        """In the scale of the figure under test."""
        terms = []
        for sign, fact in check.terms:
            ratio = fact.scale / check.fact.scale
            scaling = "" if ratio == 1 else f"*{ratio:.12G}"
            terms.append(f"{'+' if sign > 0 else '-'}{self.cells[fact.id]}{scaling}")
        return "=" + "".join(terms).removeprefix("+")

    def _cause(self, check: Finding) -> str:
        if check.suspect is None:
            return ""
        fact, value, reasons = check.suspect
        return (
            f"{fact.label}, {time_of(fact)} ({self.cells[fact.id]}): "
            f"{fact.printed} for {as_printed(value, fact)}; {'; '.join(reasons)}"
        )

    def _coverage(self, sheet: Any) -> None:
        coverage = self.footing.coverage()
        for row, (kind, name) in enumerate(KIND_NAMES.items(), 1):
            write_text(sheet, row, 0, name, self.style())
            sheet.write_row(row, 1, coverage[kind], self.style(num_format="#,##0"))
        line = f"{self.footing.report.name}: {coverage_line(self.footing)}"
        write_text(sheet, len(KIND_NAMES) + 2, 0, line, self.style(bold=True))

    def _place(self, fact: Fact) -> str:
        return whereabouts(fact, self.footing.report)

    def _texts(self, sheet: Any, row: int, first: int, texts: Sequence[str]) -> None:
        for column, text in enumerate(texts, first):
            if text:
                write_text(sheet, row, column, text, self.style(num_format="@"))


def _number_format(fact: Fact, finest: Fact | None = None) -> str:
    digits = f"#,##0.{'0' * decimals_of(fact, finest)}".removesuffix(".")
    return f"{digits}_);({digits})"

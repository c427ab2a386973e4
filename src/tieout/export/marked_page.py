"""A draft with each figure marked, as one HTML page that loads nothing and runs nothing."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from tieout.checking.results import Check
from tieout.export.figure_marks import SIGNS, Mark, summary
from tieout.readers.own_outputs import PAGE_MARK
from tieout.report.records import Report
from tieout.report.transcript import MARKUP, Transcript, WrittenTable
from tieout.text.characters import plain

_PARAGRAPH = re.compile(r"\S.*(?:\n(?![ \t]*(?:[-*•#]|\d+[.)] ))[ \t]*\S.*)*")
_HASHES = re.compile(r"#* *")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LONG = 900


def marked_page(draft: Transcript, check: Check, report: Report, marks: Sequence[Mark]) -> str:
    page = _Page(draft, marks)
    title = _text(f"{draft.name} against {report.name}")
    style = Path(__file__).with_name("marked_page.css").read_text("utf-8")
    wrong = (n for n, mark in enumerate(marks, 1) if mark.statement.verdict == "disagrees")
    links = [f'<a href="#n{n}">{_text(marks[n - 1].statement.printed)}</a>' for n in wrong]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta name="generator" content="{PAGE_MARK}">',
            f"<title>{title}</title><style>{style}</style></head><body>",
            f"<header><h1>{title}</h1><p>{summary(check)}</p>",
            f'<p class="warning">{_text(check.warning)}</p>' if check.warning else "",
            f"<p>Disagreeing: {' · '.join(links)}</p>" if links else "",
            "</header><main>",
            *page.sections(),
            "</main></body></html>\n",
        ]
    )


class _Page:
    def __init__(self, draft: Transcript, marks: Sequence[Mark]) -> None:
        self.draft, self.text = draft, draft.visible or draft.text
        self.marks = sorted(enumerate(marks, 1), key=lambda each: _start(each[1]))
        self.starts = [_start(mark) for _, mark in self.marks]

    def sections(self) -> Iterator[str]:
        """Each paragraph or table, with the notes on its figures beside it."""
        headings = {start for start, _ in self.draft.headings}
        parts = [(table.start, table.end, self._table(table)) for table in self.draft.tables]
        for start, end in self._paragraphs():
            words = _HASHES.match(self.text, start) if start in headings else None
            tag = "h2" if words else "p"
            parts.append(
                (start, end, f"<{tag}>{self._marked(words.end() if words else start, end)}</{tag}>")
            )
        parts.sort()
        shown = 0
        for at, (_, _, body) in enumerate(parts, 1):
            last = bisect_left(self.starts, parts[at][0]) if at < len(parts) else len(self.marks)
            notes = "".join(_note(*each) for each in self.marks[shown:last])
            shown = last
            yield f"<section><div>{body}</div><aside>{notes}</aside></section>"

    def _paragraphs(self) -> Iterator[tuple[int, int]]:
        """A call on one line is cut between sentences, so that notes stay beside their figures."""
        cuts = sorted({said.start for turn in self.draft.turns for said in turn.sentences})
        for paragraph in _PARAGRAPH.finditer(self.draft.prose):
            start, end = paragraph.span()
            while (at := bisect_left(cuts, start + _LONG)) < len(cuts) and cuts[at] < end:
                yield start, cuts[at]
                start = cuts[at]
            yield start, end

    def _table(self, table: WrittenTable) -> str:
        rows = []
        for row in table.rows:
            cells, column = [], 0
            for cell in row:
                cells += [f'<td colspan="{cell.column - column}"></td>'] * (cell.column > column)
                cells.append(f'<td colspan="{cell.span}">{self._marked(cell.start, cell.end)}</td>')
                column = cell.column + cell.span
            rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"

    def _marked(self, start: int, end: int) -> str:
        pieces = []
        within = self.marks[bisect_left(self.starts, start) : bisect_left(self.starts, end)]
        for number, mark in within:
            if mark.place and mark.place[0] >= start:
                first, last = mark.place[0], min(mark.place[1], end)
                verdict = mark.statement.verdict
                pieces += [
                    _text(self.text[start:first]),
                    f'<a class="{verdict}" href="#n{number}" data-mark="{SIGNS[verdict]}{number}" '
                    f'title="{_text(" ".join(mark.lines))}">{_text(self.text[first:last])}</a>',
                ]
                start = last
        return "".join([*pieces, _text(self.text[start:end])])


def _start(mark: Mark) -> int:
    return mark.place[0] if mark.place else mark.statement.start


def _note(number: int, mark: Mark) -> str:
    first, *cells = map(_text, mark.lines)
    figure = f"<b>{number}. {_text(mark.statement.printed)}</b>"
    cited = "".join(f"<small>{cell}</small>" for cell in cells)
    return f'<p id="n{number}" class="{mark.statement.verdict}">{figure} {first}{cited}</p>'


def _text(words: str) -> str:
    return escape(plain(words.replace(MARKUP, "")))

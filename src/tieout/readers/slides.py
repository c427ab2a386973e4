"""PowerPoint decks as text and grids: each slide from the top down, and then its notes."""

import io
import zlib
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import BadZipFile

import pptx
from pptx.exc import PythonPptxError
from pptx.shapes.group import GroupShape

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.files import cut_short

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, PythonPptxError)


def read_slides(data: bytes, name: str) -> list[Block]:
    try:
        slides = enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1)
        return [block for number, slide in slides for block in _slide(slide, number)]
    except _DAMAGE:
        raise cut_short(name) from None


def _slide(slide: Any, page: int) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and (heading := _one_line(title.text)):
        yield Text(heading, heading=True, page=page)
    yield from _shapes((shape for shape in slide.shapes if shape != title), page)
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
        yield from _paragraphs(slide.notes_slide.notes_text_frame, page)


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, page)
        elif getattr(shape, "has_table", False):
            yield Grid([list(_cells(row.cells)) for row in shape.table.rows], page)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart, page)
        elif shape.has_text_frame and not _is_slide_number(shape):
            yield from _paragraphs(shape.text_frame, page)


def _is_slide_number(shape: Any) -> bool:
    return bool(shape.is_placeholder and shape.placeholder_format.type.name == "SLIDE_NUMBER")


def _paragraphs(frame: Any, page: int) -> list[Text]:
    return [Text(text, page=page) for each in frame.paragraphs if (text := _one_line(each.text))]


def _cells(cells: Iterable[Any]) -> Iterator[Cell]:
    for column, cell in enumerate(cells):
        if not cell.is_spanned and (text := _one_line(cell.text)):
            yield Cell(text, column, cell.span_width if cell.is_merge_origin else 1)


def _chart(chart: Any, page: int) -> Iterator[Block]:
    """A chart's data is a table, with a row for each series."""
    if chart.has_title and chart.chart_title.has_text_frame:
        yield from _paragraphs(chart.chart_title.text_frame, page)
    for plot in chart.plots:
        heads = [Cell(str(head), at) for at, head in enumerate(plot.categories, 1)]
        rows = [_series(each) for each in plot.series]
        yield from [Grid([heads, *rows], page)] if heads else []


def _series(series: Any) -> list[Cell]:
    is_percent = "%" in "".join(series._element.xpath(".//c:val//c:formatCode/text()"))
    values = ((at, value) for at, value in enumerate(series.values, 1) if value is not None)
    spelled = (
        Cell(f"{value * 100:.4g}%" if is_percent else f"{value:,.10g}", at) for at, value in values
    )
    return [Cell(series.name, 0), *spelled]


def _one_line(text: str) -> str:
    return " ".join(text.split())

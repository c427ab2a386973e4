"""One note on the fictional Larkspur, in each format that people write in."""

import io
import zipfile

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

TITLE, BYLINE = "Larkspur: a good year", "Analyst: Jane Smith"
PROSE = "Total revenue was $412.6 million in 2024. Operating income was $65.4 million in 2024."
NOTE = "Net income was $41.6 million in 2024."
TABLE = [
    ["$ million", "FY2023", "FY2024", "Change", "FY2025E"],
    ["Revenue", "370.4", "412.6", "11.4%", "450.0"],
    ["Gross profit", "157.4", "118.6", "15.3%", "200.0"],
    ["Diluted EPS", "$1.19", "$1.66", "39%", "$1.90"],
]


def markdown(table=TABLE):
    head, *rows = (f"| {' | '.join(row)} |" for row in table)
    prose = PROSE.replace("$412.6 million", "**$412.6** million")
    rule = "|" + "--:|" * len(table[0])
    return "\n".join(
        [f"# {TITLE}", "", BYLINE, "", f"{prose}[^1]", "", head, rule, *rows, "", f"[^1]: {NOTE}"]
    ).encode()


def page():
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in TABLE)
    body = f"<h1>{TITLE}</h1><p>{BYLINE}</p><p>{PROSE}</p><table>{rows}</table><p>{NOTE}</p>"
    return f"<!doctype html><html><body>{body}</body></html>".encode()


def aligned():
    rows = (row[0].ljust(16) + "".join(cell.rjust(10) for cell in row[1:]) for row in TABLE)
    return "\n".join([TITLE, BYLINE, "", PROSE, "", *rows, "", NOTE]).encode()


def word():
    """A figure is split over two runs, and the note is a footnote."""
    document = docx.Document()
    document.add_heading(TITLE, 1)
    document.add_paragraph(BYLINE)
    paragraph = document.add_paragraph(PROSE[: PROSE.index("2.6")])
    paragraph.add_run(PROSE[PROSE.index("2.6") :]).italic = True
    cited = f'<w:footnoteReference {nsdecls("w")} w:id="2"/>'
    paragraph.add_run()._r.append(parse_xml(cited))
    table = document.add_table(len(TABLE), len(TABLE[0]), style="Light Grid Accent 1")
    for row, texts in zip(table.rows, TABLE, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    note = f'<w:footnote w:id="2"><w:p><w:r><w:t>{NOTE}</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    name = docx.opc.packuri.PackURI("/word/footnotes.xml")
    part = docx.opc.part.Part(name, kind, notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def slides(with_chart=False):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = TITLE
    slide.placeholders[1].text = f"{BYLINE}\n{PROSE}"
    place = Inches(1), Inches(4), Inches(8), Inches(2)
    if with_chart:
        series = CategoryChartData()
        series.categories = ["FY2023", "FY2024"]
        series.add_series("Revenue", (370.4, 421.6))
        slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, series)
    else:
        table = slide.shapes.add_table(len(TABLE), len(TABLE[0]), *place).table
        for row, texts in zip(table.rows, TABLE, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    slide.notes_slide.notes_text_frame.text = NOTE
    return saved(deck)


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def part(content, name):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name)

"""Word documents, written out as the plain HTML that shows the same text and tables."""

import io
import re
import zlib
from collections.abc import Iterator
from html import escape
from itertools import groupby, islice
from typing import Any
from zipfile import BadZipFile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from tieout.readers.blocks import Block
from tieout.readers.files import cut_short
from tieout.readers.html.markup import read_html

_VALUE = qn("w:val")
_TEXTS = {qn("w:tab"): "\t", qn("w:br"): "<br>", qn("w:cr"): "<br>", qn("w:noBreakHyphen"): "-"}
_WRAPPERS = frozenset(
    qn(f"w:{name}")
    for name in ("sdt", "sdtContent", "customXml", "ins", "moveTo", "hyperlink", "smartTag")
) | {qn("w:fldSimple")}
"""What a tracked change deletes is in none of them."""
_MARKS = {"b": "b", "i": "i", "vanish": "del", "strike": "del", "dstrike": "del"}
_UNSHOWN = [mark for mark, tag in _MARKS.items() if tag == "del"]
_OFF = (None, "0", "false")
_NOTES = ("footnote", "endnote")
_TABBED_FIGURES = re.compile(r"\t[ $€£(-]*\d[\d,.]*[ )%]*(?:\t|$)")
_TWIPS_IN_A_POINT = 20


def read_word(data: bytes, name: str) -> list[Block]:
    """Tracked changes are taken as accepted. A note or text box follows its paragraph or table."""
    try:
        document = docx.Document(io.BytesIO(data))
        page = "".join(_Writer(document).blocks(document.element.body))
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, AttributeError):
        raise cut_short(name) from None
    return read_html(page)


def runs_in(document: Any) -> Iterator[tuple[Any, Any]]:
    """The runs in the order read. One in a note or a text box comes with the body's run for it."""
    writer = _Writer(document)
    for element in _children(document.element.body, "w:p", "w:tbl"):
        yield from ((run, None) for run in _shown_runs(element))
        for host, aside in writer.asides(element):
            yield from ((run, host) for run in _shown_runs(aside))


def _shown_runs(parent: Any) -> Iterator[Any]:
    for child in _children(parent, "w:p", "w:tbl", "w:tr", "w:tc", "w:r"):
        if child.tag != qn("w:r"):
            yield from _shown_runs(child)
        elif all(_setting(child, f"w:rPr/w:{mark}") in _OFF for mark in _UNSHOWN):
            yield child


class _Writer:
    def __init__(self, document: Any) -> None:
        styles = document.styles.element.findall(qn("w:style"))
        self.styles = {style.get(qn("w:styleId")): style for style in styles}
        self.notes = {
            (kind, note.get(qn("w:id"))): note
            for link in document.part.rels.values()
            for kind in _NOTES
            if link.reltype.endswith(f"/{kind}s")
            for note in parse_xml(link.target_part.blob)
        }

    def blocks(self, parent: Any, with_notes: bool = True) -> Iterator[str]:
        for is_tabbed, group in groupby(_children(parent, "w:p", "w:tbl"), _is_tabbed):
            elements = list(group)
            if is_tabbed and len(elements) > 1:
                rows = (re.sub("\t+", "<td>", self._runs(each)) for each in elements)
                yield f"<table>{''.join(f'<tr><td>{row}' for row in rows)}</table>"
                elements.clear()
            for element in elements:
                is_table = element.tag == qn("w:tbl")
                yield self._table(element) if is_table else self._paragraph(element)
                for _, aside in self.asides(element) if with_notes else ():
                    yield from self.blocks(aside, with_notes=False)

    def asides(self, element: Any) -> Iterator[tuple[Any, Any]]:
        """The text boxes and notes of a paragraph or table, each after the run that holds it."""
        for run in _shown_runs(element):
            # A box is stored twice, the second time for older programs.
            yield from ((run, box) for box in islice(run.iter(qn("w:txbxContent")), 1))
            for kind in _NOTES:
                for cited in run.iterchildren(qn(f"w:{kind}Reference")):
                    if (note := self.notes.pop((kind, cited.get(qn("w:id"))), None)) is not None:
                        yield run, note

    def _paragraph(self, paragraph: Any) -> str:
        style = self.styles.get(_setting(paragraph, "w:pPr/w:pStyle"))
        named = (_setting(style, "w:name") or "").lower()
        tag = "h2" if named.startswith(("heading", "title", "caption")) else "p"
        indent = float(_setting(paragraph, "w:pPr/w:ind", qn("w:left")) or 0) / _TWIPS_IN_A_POINT
        return f'<{tag} style="margin-left:{indent}pt">{self._runs(paragraph)}</{tag}>'

    def _runs(self, paragraph: Any) -> str:
        written = []
        for run in _children(paragraph, "w:r"):
            tags = [
                tag for mark, tag in _MARKS.items() if _setting(run, f"w:rPr/w:{mark}") not in _OFF
            ]
            tags += ["sup"] * (_setting(run, "w:rPr/w:vertAlign") == "superscript")
            text = _text(run)
            for tag in tags:
                text = "\t".join(f"<{tag}>{piece}</{tag}>" for piece in text.split("\t"))
            written.append(text)
        return "".join(written)

    def _table(self, table: Any) -> str:
        written = ["<table>"]
        for row in _children(table, "w:tr"):
            if _setting(row, "w:trPr/w:del") is not None:
                continue
            skipped = int(_setting(row, "w:trPr/w:gridBefore") or 0)
            written.append(f"<tr><td colspan={skipped}>" if skipped else "<tr>")
            for cell in _children(row, "w:tc"):
                span = int(_setting(cell, "w:tcPr/w:gridSpan") or 1)
                is_covered = _setting(cell, "w:tcPr/w:vMerge") in ("", "continue")
                content = "" if is_covered else "".join(self.blocks(cell, with_notes=False))
                written.append(f"<td colspan={span}>{content}")
        return "".join(written) + "</table>"


def _children(parent: Any, *names: str) -> Iterator[Any]:
    wanted = set(map(qn, names))
    for child in parent:
        if child.tag in wanted:
            yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, *names)


def _setting(element: Any, path: str, attribute: str = _VALUE) -> str | None:
    """Empty where the setting is there without a value, and None where it is not there."""
    for name in path.split("/"):
        element = None if element is None else element.find(qn(name))
    return None if element is None else str(element.get(attribute, ""))


def _text(run: Any) -> str:
    return "".join(
        escape(part.text or "") if part.tag == qn("w:t") else _TEXTS.get(part.tag, "")
        for part in run
    )


def _is_tabbed(element: Any) -> bool:
    """Whether a paragraph is a row of a table that was typed with tab stops."""
    return bool(_TABBED_FIGURES.search("".join(map(_text, _children(element, "w:r")))))

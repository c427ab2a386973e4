"""HTML, with or without inline XBRL, as paragraphs and grids."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tieout.errors import InputError
from tieout.readers.blocks import Block, Cell, Grid, Tag, Text
from tieout.readers.html.inline_xbrl import Resources, cover_tags
from tieout.readers.html.nesting import check_nesting
from tieout.readers.html.styles import Style, read_style
from tieout.readers.limits import MAX_SPAN


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _tags("h1 h2 h3 h4 h5 h6 caption")
_BLOCKS = _HEADINGS | _tags(
    "p div br hr li ul ol dl dt dd tr td th table center blockquote pre section article header "
    "footer main aside figure figcaption page"
)
_BOLD = _HEADINGS | _tags("b strong th")
_STRESSED = _tags("i em u")
_UNSEEN = _tags("script style title head noscript template svg select del s strike")
_PLAIN, _STRESS, _STRONG = range(3)
_NO_STYLE = Style()
_FOOTNOTE = "* "
_SPACE_WIDTH = 2.5
_FOOTNOTE_MARK = re.compile(
    r"(?:[\s,]*(?:\(\w{1,3}\)|\[\w{1,2}\]|\d{1,2}\b|[a-z]\b|[*†‡])){1,6}\s*"
)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\xad]")
_PAGE_COMMENT = re.compile(r"<!--\s*page\s?break", re.IGNORECASE)


def read_html(text: str) -> list[Block]:
    """The visible text and tables of a page, in reading order."""
    check_nesting(text)
    try:
        body = LexborHTMLParser(text).body
    except SelectolaxError as error:
        # Any text is HTML to the parser, so it fails only for want of memory.
        raise MemoryError from error
    return _Page().read(body) if body else []


class _Page:
    """Gathers text as the tree is walked, and cuts it into paragraphs or cells."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.resources = Resources()
        self.page = 1
        self.parts: list[str] = []
        self.tags: list[Tag] = []
        self.lightest = _STRONG

    def read(self, body: LexborNode) -> list[Block]:
        for resources in body.css(r"ix\:resources"):
            self.resources.add(resources)
            resources.decompose()
        self._walk(body, _PLAIN, in_cell=False)
        self._end_paragraph()
        if self.page == 1:
            for block in self.blocks:
                block.page = None
        cover = cover_tags(body)
        return [cover, *self.blocks] if cover.form or cover.cik else self.blocks

    def _walk(self, root: LexborNode, weight: int, in_cell: bool) -> float:
        """Gather the text under `root`, and return the indent at which it starts."""
        parts, indent, started = self.parts, 0.0, False
        stack: list[tuple[LexborNode | None, int, float, Style | None]] = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, weight, outer_indent, block = stack.pop()
                indent = indent if started else outer_indent
                if block:
                    self._edge(in_cell, block.breaks_after)
                continue
            name = node.tag
            if name == "-text":
                text = node.text_content or ""
                parts.append(text)
                if not text.isspace():
                    started = True
                    if weight < self.lightest:
                        self.lightest = weight
            elif name == "-comment":
                if _PAGE_COMMENT.match(node.html or ""):
                    self._edge(in_cell, new_page=True)
            elif name == "ix:nonfraction":
                self._tagged_number(node)
                started = True
            elif (style := _visible_style(node, name)) and _is_mark(node, name, style):
                # A mark that opens a paragraph makes it a footnote. Any other is only in the way.
                parts.append("" if started or in_cell else _FOOTNOTE)
            elif style:
                is_block = name == "table" or (name in _BLOCKS and not style.inline)
                if is_block:
                    self._edge(in_cell, style.breaks_before or name == "page")
                elif style.indent > _SPACE_WIDTH:
                    parts.append(" ")
                if in_cell or not self._read_whole(node, name):
                    stack.append((node.next, weight, indent, style if is_block else None))
                    weight = _weight(name, style, weight)
                    indent += 0 if started else style.indent
                    node = node.first_child
                    continue
            node = node.next
        return indent

    def _tagged_number(self, node: LexborNode) -> None:
        text = node.text()
        self.parts.append(text)
        if tag := self.resources.tag(text, node.attributes):
            self.tags.append(tag)

    def _edge(self, in_cell: bool, new_page: bool) -> None:
        if in_cell:
            self.parts.append("\n")
        elif self.parts:
            self._end_paragraph()
        # One break is often marked twice, by a comment and by a style.
        if new_page and self.blocks and self.blocks[-1].page == self.page:
            self.page += 1

    def _end_paragraph(self) -> None:
        text, weight, tags = self._take()
        if text:
            self.blocks.append(
                Text(text, weight > _PLAIN, tags, self.page, minor=weight == _STRESS)
            )

    def _take(self) -> tuple[str, int, tuple[Tag, ...]]:
        taken = _one_line("".join(self.parts)), self.lightest, tuple(self.tags)
        self.parts.clear()
        self.tags.clear()
        self.lightest = _STRONG
        return taken

    def _read_whole(self, node: LexborNode, name: str | None) -> bool:
        """Read a table or typewritten text at once. A frame around other tables is walked."""
        if name == "pre":
            from tieout.readers.plain_text import read_plain

            for block in read_plain(node.text()):
                block.page = self.page
                self.blocks.append(block)
        elif name == "table" and not _is_frame(node):
            self._table(node)
        else:
            return False
        return True

    def _table(self, table: LexborNode) -> None:
        rows: list[list[Cell]] = []
        covered: dict[int, tuple[int, int]] = {}
        for part in table.iter():
            if part.tag == "caption":
                self._walk(part, _STRONG, in_cell=False)
                self._end_paragraph()
                continue
            for row in part.iter():
                style = _visible_style(row, row.tag)
                cells = self._row(row, style, len(rows), covered) if style else None
                if cells is not None:
                    rows.append(cells)
        if any(rows):
            self.blocks.append(Grid(rows, self.page))

    def _row(
        self, row: LexborNode, row_style: Style, index: int, covered: dict[int, tuple[int, int]]
    ) -> list[Cell] | None:
        """`covered` holds, by first column, the width and last row of cells that span rows."""
        cells, column = [], 0
        for node in row.iter():
            attributes = node.attributes
            style = read_style(attributes.get("style") or "")
            name = node.tag
            if name not in ("td", "th") or (
                style.hidden and "display" in (attributes["style"] or "")
            ):
                continue
            while covered and column in covered and covered[column][1] >= index:
                column += covered[column][0]
            span = _span(attributes["colspan"]) if "colspan" in attributes else 1
            if "rowspan" in attributes:
                covered[column] = span, index + _span(attributes["rowspan"]) - 1
            if node.first_child is not None and not style.hidden and node.text().strip():
                weight = _weight(name, style, _STRONG if row_style.bold else _PLAIN)
                indent = style.indent + self._walk(node, weight, in_cell=True)
                indent += _SPACE_WIDTH * _leading_spaces(self.parts)
                text, weight, tags = self._take()
                if text or (not column and _one_line(node.text())):
                    cells.append(
                        Cell(
                            text or _FOOTNOTE.strip(), column, span, indent, weight == _STRONG, tags
                        )
                    )
            column += span
        return cells if column or covered else None


def _visible_style(node: LexborNode, name: str | None) -> Style | None:
    """The element's style, or None if it is hidden."""
    attributes = node.attributes
    css = attributes.get("style")
    style = read_style(css) if css else _NO_STYLE
    if style.hidden or name in _UNSEEN or "hidden" in attributes:
        return None
    return style


def _is_mark(node: LexborNode, name: str | None, style: Style) -> bool:
    return (style.raised or name == "sup") and _FOOTNOTE_MARK.fullmatch(node.text()) is not None


def _weight(name: str | None, style: Style, inherited: int) -> int:
    if style.bold or (name in _BOLD and style.bold is None):
        return _STRONG
    if inherited == _STRONG and style.bold is None:
        return _STRONG
    return _STRESS if style.stressed or name in _STRESSED or inherited == _STRESS else _PLAIN


def _is_frame(table: LexborNode) -> bool:
    inner = next(filter(None, (part.css_first("table") for part in table.iter())), None)
    return inner is not None and table.css_first("td table td + td") is not None


@lru_cache(maxsize=256)
def _span(text: str | None) -> int:
    digits = (text or "").strip()
    if not digits.isdecimal():
        return 1
    if len(digits) > len(str(MAX_SPAN)) or int(digits) > MAX_SPAN:
        raise InputError(
            f"A table cell spans more than {MAX_SPAN:,} rows or columns. "
            "Open the file in a browser and print it to PDF."
        )
    return int(digits) or 1


def _leading_spaces(parts: list[str]) -> int:
    if parts and parts[0][:1].isalnum():
        return 0
    text = "".join(parts)
    lead = text[: len(text) - len(text.lstrip())]
    return lead.count("\xa0") + 2 * lead.count("\u2002") + 4 * lead.count("\u2003")


def _one_line(text: str) -> str:
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())

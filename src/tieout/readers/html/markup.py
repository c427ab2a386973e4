"""HTML, with or without inline XBRL, as paragraphs and grids."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tieout.readers.blocks import Block, Cell, Grid, Tag, Text
from tieout.readers.files import too_large
from tieout.readers.html.inline_xbrl import NUMBER_ELEMENTS, Filing
from tieout.readers.html.nesting import check_nesting
from tieout.readers.html.styles import Style, style_of
from tieout.readers.html.table_model import PlacedCell, drawn_rows
from tieout.readers.html.tagged_rows import with_tagged_rows
from tieout.readers.html.xhtml import as_html
from tieout.readers.limits import MAX_TAGS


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
_LEAD = 12
_FOOTNOTE = "* "
_SPACE_WIDTH = 2.5
_FOOTNOTE_MARK = re.compile(
    r"(?:[\s,]*(?:\(\w{1,3}\)|\[\w{1,2}\]|\d{1,2}\b|[a-z]\b|[*†‡])){1,6}\s*"
)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\xad]")
_PAGE_COMMENT = re.compile(r"<!--\s*page\s?break", re.IGNORECASE)


def read_html(*pages: str) -> list[Block]:
    """The visible text and tables of a page, or of the pages of one filing, in reading order."""
    bodies = [body for text in pages if (body := _parsed(text).body)]
    filing = Filing()
    for body in bodies:
        filing.add(body)
    cover, blocks = filing.cover(), _Page(filing).read(bodies)
    return [cover, *with_tagged_rows(blocks)] if cover else blocks


def _parsed(text: str) -> LexborHTMLParser:
    if len(text) > MAX_TAGS and text.count("<") > MAX_TAGS:
        raise too_large("The page", f"{MAX_TAGS:,} HTML tags")
    text = as_html(text)
    check_nesting(text)
    try:
        page = LexborHTMLParser(text)
    except SelectolaxError as error:
        # Any text is HTML to the parser, so it fails only for want of memory.
        raise MemoryError from error
    if page.tags("style"):
        from tieout.readers.html.style_sheets import apply_style_sheets

        apply_style_sheets(page)
    return page


class _Page:
    """Gathers text as the tree is walked, and cuts it into paragraphs or cells."""

    def __init__(self, filing: Filing) -> None:
        self.blocks: list[Block] = []
        self.filing = filing
        self.page = 1
        self.parts: list[str] = []
        self.tags: list[Tag] = []
        self.lightest = _STRONG

    def read(self, bodies: list[LexborNode]) -> list[Block]:
        for body in bodies:
            self._edge(in_cell=False, new_page=True)
            self._walk(body, _PLAIN, in_cell=False)
        self._end_paragraph()
        if self.page == 1:
            for block in self.blocks:
                block.page = None
        return self.blocks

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
            elif name in NUMBER_ELEMENTS:
                self._tagged_number(node)
                started = True
            elif (
                name in _UNSEEN
                or (style := style_of(node)).hidden
                or (style.blank and in_cell and _is_a_leaf(node))
            ):
                pass
            elif (style.raised or name == "sup") and _FOOTNOTE_MARK.fullmatch(node.text()):
                # A mark that opens a paragraph makes it a footnote. Any other is only in the way.
                parts.append("" if started or in_cell else _FOOTNOTE)
            else:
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
        if printed := _one_line(text):
            before = "".join(self.parts[-_LEAD:])[-_LEAD:]
            lead = before and _one_line(before + text)[: -len(printed)]
            if tag := self.filing.tag(node, printed, lead):
                self.tags.append(tag)
        self.parts.append(text)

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
        for part in table.iter():
            if part.tag == "caption" and not style_of(part).hidden:
                self._walk(part, _STRONG, in_cell=False)
                self._end_paragraph()
        rows = [self._row(style, cells) for style, cells in drawn_rows(table)]
        if any(rows):
            self.blocks.append(Grid(rows, self.page))

    def _row(self, row_style: Style, placed: list[PlacedCell]) -> list[Cell]:
        cells = []
        for node, style, column, span in placed:
            if not node.text().strip():
                continue
            weight = _weight(node.tag, style, _STRONG if row_style.bold else _PLAIN)
            indent = style.indent + self._walk(node, weight, in_cell=True)
            indent += _SPACE_WIDTH * _leading_spaces(self.parts)
            text, weight, tags = self._take()
            if text or (not column and _one_line(node.text())):
                cells.append(
                    Cell(text or _FOOTNOTE.strip(), column, span, indent, weight == _STRONG, tags)
                )
        return cells


def _weight(name: str | None, style: Style, inherited: int) -> int:
    if style.bold or (name in _BOLD and style.bold is None):
        return _STRONG
    if inherited == _STRONG and style.bold is None:
        return _STRONG
    return _STRESS if style.stressed or name in _STRESSED or inherited == _STRESS else _PLAIN


def _is_a_leaf(node: LexborNode) -> bool:
    """Whether it holds words and no element. An unseen space still parts its neighbours."""
    return not node.text().isspace() and next(node.iter(), None) is None


def _is_frame(table: LexborNode) -> bool:
    inner = next(filter(None, (part.css_first("table") for part in table.iter())), None)
    return inner is not None and table.css_first("td table td + td") is not None


def _leading_spaces(parts: list[str]) -> int:
    if parts and parts[0][:1].isalnum():
        return 0
    text = "".join(parts)
    lead = text[: len(text) - len(text.lstrip())]
    return lead.count("\xa0") + 2 * lead.count("\u2002") + 4 * lead.count("\u2003")


def _one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_INVISIBLE.sub("", line).split())

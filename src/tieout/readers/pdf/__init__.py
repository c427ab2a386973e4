"""PDF files: from the positions of words to paragraphs and grids."""

from tieout.readers.pdf.page_blocks import read_pdf
from tieout.readers.pdf.render import page_size, render_page

__all__ = ["page_size", "read_pdf", "render_page"]

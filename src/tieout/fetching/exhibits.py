"""Which of an 8-K's documents is the earnings release."""

import re

from selectolax.lexbor import LexborHTMLParser

_ADDITIONAL = re.compile(r"EX-99(?:\.?(\d{1,3}))?(?!\d)", re.IGNORECASE)
_RELEASE = re.compile(r"release", re.IGNORECASE)
_COLUMNS = 5


def release_document(index: bytes) -> str | None:
    """From a filing's index page: the exhibit 99 described as a release, or else the first."""
    ranked = []
    for row in LexborHTMLParser(index.decode(errors="replace")).css("table.tableFile tr"):
        cells, link = [cell.text().strip() for cell in row.css("td")], row.css_first("a[href]")
        if link and len(cells) == _COLUMNS and (exhibit := _ADDITIONAL.match(cells[3])):
            name = (link.attributes["href"] or "").rpartition("/")[2]
            # A PDF is a courtesy copy, and not the filed text.
            rank = (
                name.lower().endswith(".pdf"),
                not _RELEASE.search(cells[1]),
                int(exhibit[1] or 1),
            )
            ranked.append((rank, name))
    return min(ranked)[1] if ranked else None

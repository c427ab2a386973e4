"""A whole EDGAR submission: every document of a filing in one text file."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.readers.blocks import Block, CoverTags
from tieout.readers.files import cut_short, decode

_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<(?:SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|SUBMISSION)>"
    rb"|-----BEGIN PRIVACY-ENHANCED|(<DOCUMENT>)\s*<TYPE>)"
)
_TYPE = re.compile(rb"<TYPE>([^\r\n<]*)")
_ENCODED = re.compile(rb"\s*(?:<PDF>|begin \d{3} )")
_HTML = re.compile(r"<(?:html|body|div|p|tr|font)[\s>]", re.IGNORECASE)
_ANNUAL_REPORT = re.compile(r"EX-13\b")
_RELEASE = re.compile(r"EX-99\b")
_COVERS_ONLY = ("8-K", "6-K", "40-F")
"""Under other forms, exhibit 99 is often the statements of some other company."""
_NAME = re.compile(r"(?:COMPANY CONFORMED NAME:\s*|<CONFORMED-NAME>)(.*\S)")
_CIK = re.compile(r"(?:CENTRAL INDEX KEY:\s*|<CIK>)(\d{1,10})")


def is_submission(data: bytes) -> bool:
    """EDGAR serves a single document in the same wrapping, which then need not be closed."""
    start = _START.match(data)
    return start is not None and (not start[1] or b"</TEXT>" in data)


def read_submission(data: bytes, name: str) -> list[Block]:
    """The primary document, and the exhibits that hold the company's statements."""
    from tieout.readers.html.markup import read_html

    documents = list(_documents(data, name))
    if not documents:
        raise cut_short(name)
    form = documents[0][0]
    pages = [
        decode(content, name)
        for index, (kind, content) in enumerate(documents)
        if (index == 0 or _bears_statements(kind, form, content))
        and content.strip()
        and not _ENCODED.match(content)
    ]
    blocks = read_html(*(p if _HTML.search(p) else f"<pre>{html.escape(p)}</pre>" for p in pages))
    first = blocks[0] if blocks else None
    tags = first if isinstance(first, CoverTags) else CoverTags("")
    header = data[: data.find(b"<DOCUMENT>")].decode("latin-1")
    company, cik = _NAME.search(header), _CIK.search(header)
    if not (company and cik):
        return blocks
    filed = replace(
        tags,
        company=tags.company or company[1],
        form=tags.form or form,
        cik=tags.cik or cik[1].zfill(10),
    )
    return [filed, *blocks[tags is first :]]


def _bears_statements(kind: str, form: str, content: bytes) -> bool:
    if _ANNUAL_REPORT.match(kind):
        return True
    is_tagged = b":nonFraction" in content
    return bool(_RELEASE.match(kind)) and (form.startswith(_COVERS_ONLY) or is_tagged)


def _documents(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    end = 0
    while (start := data.find(b"<DOCUMENT>", end)) >= 0:
        opening, end = data.find(b"<TEXT>", start), data.find(b"</TEXT>", start)
        if not 0 <= opening < end:
            raise cut_short(name)
        kind = _TYPE.search(data, start, opening)
        yield kind[1].decode("latin-1").strip() if kind else "", data[opening + 6 : end]

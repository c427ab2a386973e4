"""XHTML respelled, so that the HTML parser builds the tree that an XML parser would.

Filings are often not well-formed enough for an XML parser, and browsers show them all the same.
"""

import re

_OPENING = 8192
_IS_XML = re.compile(r"<\?xml|\sxmlns\b")
_DECLARATION = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']https?://([^"'<>]+)""")
_USUAL_PREFIXES = {
    "xhtml": r"www\.w3\.org/1999/xhtml",
    "ix": r"www\.xbrl\.org/\d+/inlineXBRL",
    "xsi": r"www\.w3\.org/2001/XMLSchema-instance",
    "iso4217": r"www\.xbrl\.org/2003/iso4217",
    "dei": r"xbrl\.sec\.gov/dei/[\d-]+",
    "us-gaap": r"fasb\.org/us-gaap/[\d-]+",
    "srt": r"fasb\.org/srt/[\d-]+",
    "ifrs-full": r"xbrl\.ifrs\.org/taxonomy/[\d-]+/ifrs-full",
}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# These are void in HTML too, or are closed by whatever may follow them.
_CLOSE_THEMSELVES = frozenset({"td", "th", "tr", "br", "hr", "col", "img", "meta", "link"})
_USUAL = ("<td ", "<br/")
_EMPTY = re.compile("/>")
_TAG_NAME = re.compile(r"<([A-Za-z][\w:.-]*)")
_ATTRIBUTES = re.compile(r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+""")


def as_html(text: str) -> str:
    """Empty elements get end tags, CDATA is text, and known namespaces take their usual prefix."""
    if not _IS_XML.search(text, 0, _OPENING):
        return text
    if "<![CDATA[" in text:
        text = _CDATA.sub(lambda data: data[1].replace("&", "&amp;").replace("<", "&lt;"), text)
    if renamed := _unusual_prefixes(text):
        text = re.sub(
            r"""(?<=[<>/"'\s])([\w.-]++):(?=\w)""", lambda m: renamed.get(m[1], m[0]), text
        )
    pieces: list[str] = []
    done = end = 0
    for slash in _EMPTY.finditer(text):
        start, end = text.rfind("<", end, slash.start()), slash.start()
        if start >= 0 and not text.startswith(_USUAL, start) and (name := _open(text, start, end)):
            pieces += text[done:end], f"></{name}>"
            done = slash.end()
    return "".join([*pieces, text[done:]])


def _unusual_prefixes(text: str) -> dict[str, str]:
    return {
        prefix: "" if usual == "xhtml" else f"{usual}:"
        for prefix, address in set(_DECLARATION.findall(text))
        for usual, pattern in _USUAL_PREFIXES.items()
        if (f"<{prefix}:" in text[:_OPENING] if usual == "xhtml" else prefix != usual)
        and re.fullmatch(pattern, address)
    }


def _open(text: str, start: int, end: int) -> str | None:
    """The name of the tag that ends in "/>" there, if HTML would leave it open."""
    tag = _TAG_NAME.match(text, start, end)
    if tag is None or tag[1].lower() in _CLOSE_THEMSELVES:
        return None
    return tag[1] if _ATTRIBUTES.fullmatch(text, tag.end(), end) else None

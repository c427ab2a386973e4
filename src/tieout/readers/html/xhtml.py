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
    *pieces, rest = text.split("/>")
    return "".join([*map(_closed, pieces), rest])


def _unusual_prefixes(text: str) -> dict[str, str]:
    return {
        prefix: "" if usual == "xhtml" else f"{usual}:"
        for prefix, address in set(_DECLARATION.findall(text))
        for usual, pattern in _USUAL_PREFIXES.items()
        if (f"<{prefix}:" in text[:_OPENING] if usual == "xhtml" else prefix != usual)
        and re.fullmatch(pattern, address)
    }


def _closed(piece: str) -> str:
    """`piece` is what comes before a "/>"."""
    tag = _TAG_NAME.match(piece, piece.rfind("<"))
    if tag and tag[1].lower() not in _CLOSE_THEMSELVES and _ATTRIBUTES.fullmatch(piece, tag.end()):
        return f"{piece}></{tag[1]}>"
    return piece + "/>"

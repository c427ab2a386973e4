"""Inline XBRL: what a filing's tags say of its numbers, and of the filing itself."""

import re
from dataclasses import dataclass, field
from datetime import date

from selectolax.lexbor import LexborNode

from tieout.readers.blocks import CoverTags, Tag
from tieout.readers.html.transformations import transformed
from tieout.text.measures import Unit
from tieout.text.period import DAY, Period

NUMBER_ELEMENTS = frozenset({"ix:nonfraction", "nonfraction"})

_POWERS = {str(power): 10.0**power for power in range(-20, 21)}
_DECIMALS = {str(places): places for places in range(-20, 21)}
_CURRENCY = re.compile(r"iso4217:([a-z]{3})", re.IGNORECASE)
_PLAIN = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})*(?:\.[0-9]+)?")
_MIDNIGHT = re.compile(r"T00:00(?::00(?:\.0+)?)?(?![:.\d])")
_NAMES = (
    "EntityRegistrantName",
    "NameOfReportingEntityOrOtherMeansOfIdentification",
    "EntityCurrentLegalOrRegisteredName",
)
"""As the SEC's taxonomy, ESEF's and the United Kingdom's call it."""
_SYMBOL = re.compile(r"(?!NONE$|NA$)[A-Z][A-Z\d.-]{0,9}")


@dataclass(frozen=True, slots=True)
class _Context:
    period: Period | None = None
    members: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()


@dataclass(slots=True)
class Filing:
    """The contexts, units and cover tags of a filing, which all its pages share."""

    contexts: dict[str, _Context] = field(default_factory=dict)
    units: dict[str, tuple[Unit | None, str | None]] = field(default_factory=dict)
    statements: list[tuple[str, str, str]] = field(default_factory=list)
    """The name, context and text of each cover tag."""

    def add(self, body: LexborNode) -> None:
        """Take in a page, and rid it of the parts that are for machines only."""
        cover = ('[name^="dei:"]', *(f'[name$=":{name}"]' for name in _NAMES[1:]))
        unseen = (r"ix\:resources", "resources", r"ix\:hidden", "hidden")
        found = body.css(", ".join((*cover, *unseen)))
        for node in found:
            attributes = node.attributes
            if name := attributes.get("name"):
                context = attributes.get("contextref") or ""
                text = _statement(_continued(node, body))
                self.statements.append((name.rpartition(":")[2], context, text))
            elif _local_name(node) == "resources":
                self._add_resources(node)
        for node in reversed(found):
            if _local_name(node) in unseen:
                node.decompose()

    def _add_resources(self, resources: LexborNode) -> None:
        for node in resources.traverse():
            kind = _local_name(node)
            if kind == "context":
                self.contexts[node.id or ""] = _context(node)
            elif kind == "unit":
                self.units[node.id or ""] = _unit(node)

    def tag(self, node: LexborNode, printed: str, lead: str) -> Tag | None:
        """What an `ix:nonFraction` element says, with those nested in it."""
        nodes, tag = [node], None
        while (inner := nodes[-1].first_child) is not None and inner.tag in NUMBER_ELEMENTS:
            nodes.append(inner)
        for each in reversed(nodes):
            tag = self._tag(each, printed, lead, tag)
        return tag

    def _tag(self, node: LexborNode, printed: str, lead: str, nested: Tag | None) -> Tag | None:
        """An element that is nil, or refers to nothing, adds nothing."""
        attributes = node.attributes
        context = self.contexts.get(attributes.get("contextref") or "")
        scale = _POWERS.get((attributes.get("scale") or "0").strip(" +"))
        if context is None or scale is None or attributes.get("xsi:nil") in ("true", "1"):
            return nested
        unit, currency = self.units.get(attributes.get("unitref") or "", (None, None))
        digits = transformed(printed, attributes.get("format"))
        return Tag(
            printed,
            attributes.get("name") or "",
            scale,
            context.period,
            "fraction" if scale < 1 and not currency else unit,
            currency,
            context.members,
            context.axes,
            _DECIMALS.get(attributes.get("decimals") or ""),
            -1 if attributes.get("sign") == "-" else 1,
            digits,
            digits == printed.replace(",", "") and _PLAIN.fullmatch(printed) is not None,
            lead,
            nested,
        )

    def cover(self) -> CoverTags | None:
        """None for a page with no tags at all."""
        if not (self.contexts or self.statements):
            return None
        said: dict[str, str] = {}
        periods: dict[str, Period | None] = {}
        # Subsidiaries that file with their parent are told apart by a dimension.
        ranked = ((self.contexts.get(ref, _Context()), n, text) for n, ref, text in self.statements)
        for context, name, text in sorted(ranked, key=lambda each: _is_a_subsidiary(each[0])):
            if text and name not in said:
                said[name], periods[name] = text, context.period
        form, cik = said.get("DocumentType"), said.get("EntityCentralIndexKey")
        if form and said.get("AmendmentFlag", "").lower() in ("true", "1", "☒", "☑"):
            form = form.removesuffix("/A") + "/A"
        symbol, year = (
            said.get("TradingSymbol", "").upper(),
            said.get("DocumentFiscalYearFocus", ""),
        )
        spans = (periods.get(name) for name in ("DocumentPeriodEndDate", "DocumentType", *_NAMES))
        return CoverTags(
            "",
            company=next((said[name] for name in _NAMES if name in said), None),
            ticker=symbol if _SYMBOL.fullmatch(symbol) else None,
            form=form,
            cik=cik and cik.zfill(10),
            period=next((span for span in spans if span and span.months >= 2), None),
            fiscal_year=int(year) if len(year) == 4 and year.isdecimal() else None,
        )


def _is_a_subsidiary(context: _Context) -> bool:
    return any(axis.endswith("LegalEntityAxis") for axis in context.axes)


def _continued(node: LexborNode, body: LexborNode) -> list[LexborNode]:
    """A tag, and the `ix:continuation` elements in which its text goes on."""
    parts, following = [node], node.attributes.get("continuedat")
    rest = {n.id: n for n in body.css(r"ix\:continuation, continuation")} if following else {}
    while following and (part := rest.pop(following, None)):
        parts.append(part)
        following = part.attributes.get("continuedat")
    return parts


def _statement(parts: list[LexborNode]) -> str:
    """The text of a tag, less what `ix:exclude` shows but leaves out of it."""
    text = " ".join(part.text() for part in parts)
    for excluded in (each for part in parts for each in part.css(r"ix\:exclude, exclude")):
        text = text.replace(excluded.text(), "", 1)
    return " ".join(text.split())


def _local_name(node: LexborNode) -> str:
    return (node.tag or "").rpartition(":")[2]


def _context(context: LexborNode) -> _Context:
    days, members, axes = {}, [], []
    for node in context.traverse():
        kind = _local_name(node)
        if kind in ("explicitmember", "typedmember"):
            members.append(" ".join(node.text(separator=" ").split()))
            axes.append(node.attributes.get("dimension") or "")
        elif kind in ("startdate", "enddate", "instant"):
            days[kind] = node.text().strip()
    return _Context(_period(days), tuple(members), tuple(axes))


def _period(days: dict[str, str]) -> Period | None:
    """An end with no time is the end of its day. One at 00:00 is the end of the day before."""
    start, end = days.get("startdate"), days.get("enddate") or days.get("instant", "")
    try:
        first = date.fromisoformat(start[:10]) + DAY * ("T24" in start) if start else None
        last = date.fromisoformat(end[:10]) - DAY * bool(_MIDNIGHT.search(end))
    except (ValueError, OverflowError):
        return None
    return Period(first, last) if first is None or first <= last else None


def _unit(unit: LexborNode) -> tuple[Unit | None, str | None]:
    measures = [node.text().strip() for node in unit.traverse() if _local_name(node) == "measure"]
    currency = _CURRENCY.fullmatch(measures[0]) if measures else None
    if currency and len(measures) == 1:
        return "money", currency[1].upper()
    if currency and _CURRENCY.fullmatch(measures[1]):
        return "ratio", None
    if currency:
        return "per_share" if measures[1].endswith("shares") else "money", currency[1].upper()
    return "count" if len(measures) == 1 and not measures[0].endswith("pure") else None, None

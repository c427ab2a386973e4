"""Inline XBRL: the periods, members and units that a filing's tags refer to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from selectolax.lexbor import LexborNode

from tieout.readers.blocks import CoverTags, Tag
from tieout.text.measures import Unit
from tieout.text.period import Period

_POWERS = {str(power): 10.0**power for power in range(-6, 13)}
_CURRENCY = re.compile(r"iso4217:([a-z]{3})", re.IGNORECASE)


_Context = tuple[Period | None, tuple[str, ...], tuple[str, ...]]
"""A period, members and their axes."""


@dataclass(slots=True)
class Resources:
    """The contexts and units of a filing, by id."""

    contexts: dict[str, _Context] = field(default_factory=dict)
    units: dict[str, tuple[Unit | None, str | None]] = field(default_factory=dict)

    def add(self, resources: LexborNode) -> None:
        """Take in an `ix:resources` element."""
        for node in resources.traverse():
            kind = _local_name(node)
            if kind == "context":
                self.contexts[node.id or ""] = _context(node)
            elif kind == "unit":
                self.units[node.id or ""] = _unit(node)

    def tag(self, printed: str, attributes: Mapping[str, str | None]) -> Tag | None:
        """What an `ix:nonFraction` element says, unless it refers to nothing."""
        context = self.contexts.get(attributes.get("contextref") or "")
        scale = _POWERS.get(attributes.get("scale") or "0")
        if context is None or scale is None:
            return None
        unit, currency = self.units.get(attributes.get("unitref") or "", (None, None))
        if scale < 1 and not currency:
            unit = "fraction"
        concept = attributes.get("name") or ""
        places = attributes.get("decimals") or ""
        decimals = int(places) if re.fullmatch(r"[-+]?\d{1,3}", places) else None
        sign = -1 if attributes.get("sign") == "-" else 1
        period, members, axes = context
        return Tag(
            printed.strip(), concept, scale, period, unit, currency, members, axes, decimals, sign
        )


def cover_tags(body: LexborNode) -> CoverTags:
    said: dict[str, str] = {}
    for node in body.css('[name^="dei:"]'):
        said.setdefault((node.attrs["name"] or "")[4:], " ".join(node.text().split()))
    form, cik = said.get("DocumentType"), said.get("EntityCentralIndexKey")
    if form and said.get("AmendmentFlag", "").lower() == "true":
        form = form.removesuffix("/A") + "/A"
    return CoverTags("", form=form, cik=cik and cik.zfill(10))


def _local_name(node: LexborNode) -> str:
    return (node.tag or "").rpartition(":")[2]


def _context(context: LexborNode) -> _Context:
    days, members, axes = [], [], []
    for node in context.traverse():
        kind = _local_name(node)
        if kind in ("explicitmember", "typedmember"):
            axes.append(node.attributes.get("dimension") or "")
            members.append(node.text().strip())
        elif kind in ("startdate", "enddate", "instant"):
            days.append(node.text().strip()[:10])
    try:
        *start, end = sorted(map(date.fromisoformat, days))
    except ValueError:
        return None, tuple(members), tuple(axes)
    return Period(start[0] if start else None, end), tuple(members), tuple(axes)


def _unit(unit: LexborNode) -> tuple[Unit | None, str | None]:
    measures = [node.text().strip() for node in unit.traverse() if _local_name(node) == "measure"]
    currency = _CURRENCY.fullmatch(measures[0]) if measures else None
    if currency and len(measures) == 1:
        return "money", currency[1].upper()
    if currency:
        return "per_share" if measures[1].endswith("shares") else "money", currency[1].upper()
    return "count" if len(measures) == 1 and not measures[0].endswith("pure") else None, None

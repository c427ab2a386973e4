"""A mined call laid out for a terminal: a digest, or all of it."""

from collections.abc import Iterator, Sequence

import typer

from tieout.arguments.argument_map import ArgumentMap, Unit
from tieout.arguments.digest import digest
from tieout.arguments.graph import printable
from tieout.cli.guidance_table import guidance_lines
from tieout.cli.wrapping import wrapped
from tieout.guidance.items import Guidance

_SECTIONS = {"prepared": "prepared remarks", "qa": "Q&A"}
_MOST_GUIDANCE = 24
_MOST_BARE_CLAIMS = 8


def digest_view(found: ArgumentMap) -> Iterator[str]:
    yield from _opening(found)
    shown = sorted(found.guidance, key=_importance, reverse=True)[:_MOST_GUIDANCE]
    if shown:
        yield from ("", typer.style("Guidance", bold=True))
        yield from (line for _, line in guidance_lines([x for x in found.guidance if x in shown]))
    if more := len(found.guidance) - len(shown):
        yield f"  and {more} more"
    topics = digest(found)
    for topic, points in topics.items():
        yield from ("", typer.style(topic, bold=True))
        for point in points:
            speaker = f" ({point.unit.speaker})" if point.unit.speaker else ""
            yield wrapped("  • ", point.text + speaker)
    if not topics and found.claims:
        yield from ("", typer.style("Claims without figures", bold=True))
        surest = sorted(found.claims, key=lambda claim: -claim.confidence)[:_MOST_BARE_CLAIMS]
        yield from (wrapped("  • ", claim.text) for claim in found.claims if claim in surest)
    yield from (
        "",
        "Add --all for every claim with its evidence, and the guidance's sentences.",
        "",
    )


def whole_view(found: ArgumentMap) -> Iterator[str]:
    yield from _opening(found)
    if found.guidance:
        yield from ("", typer.style("Guidance", bold=True))
        lines = list(guidance_lines(found.guidance))
        for at, (item, line) in enumerate(lines, 1):
            yield line
            if at == len(lines) or lines[at][0].start != item.start:
                yield typer.style(wrapped(" " * 6, f"“{item.text}”"), dim=True)
    linked = {link.source for link in found.links}
    heading = None
    for unit in (unit for unit in found.units if unit.id not in linked):
        speaker = f"{printable(unit.speaker or 'Management')}, {_SECTIONS[unit.section]}"
        if speaker != heading:
            yield "\n" + typer.style(heading := speaker, bold=True)
        evidence = found.evidence(unit)
        if unit.role == "premise":
            yield _entry("  · ", unit, unit.confidence, "evidence for no clear claim")
            continue
        yield _entry("  • ", unit, unit.confidence, None if evidence else "no evidence")
        for premise, link in evidence:
            sign, note = ("-", "against") if link.relation == "attack" else ("+", None)
            yield _entry(f"      {sign} ", premise, link.confidence, note)
    yield ""


def _opening(found: ArgumentMap) -> Iterator[str]:
    bare = sum(not found.evidence(claim) for claim in found.claims)
    yield (
        f"{printable(found.file)}: {_counted(found.guidance, 'item')} of guidance, "
        f"{_counted(found.claims, 'claim')} ({bare} with no evidence)"
    )
    if not found.speakers_labelled and any(unit.section == "qa" for unit in found.units):
        yield "The file names no speakers, so some of an analyst's words may pass for management's."


def _counted(things: Sequence[object], noun: str) -> str:
    return f"{len(things)} {noun}{'s' * (len(things) != 1)}"


def _importance(item: Guidance) -> float:
    """The whole company's figures, and ranges, come before a product's or an effect's."""
    is_range = item.low != item.high
    return item.confidence + bool(item.period) + is_range + 2 * item.is_headline


def _entry(bullet: str, unit: Unit, confidence: float, note: str | None) -> str:
    marks = filter(None, (unit.type, "forward-looking" if unit.forward_looking else None, note))
    lines = wrapped(bullet, f"{unit.text} [{', '.join(marks)}, {confidence:.0%}]")
    if unit.explanation:
        label = " " * len(bullet) + "Generated: "
        lines += "\n" + typer.style(wrapped(label, unit.explanation.text), dim=True)
    return lines

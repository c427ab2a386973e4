"""`tieout mine`: the claims made on a call, and the evidence given for them."""

import json
import os
import shutil
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import AsJson
from tieout.cli.progress import progress
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.arguments.argument_map import ArgumentMap, Unit

_WIDEST = 110
_SECTIONS = {"prepared": "prepared remarks", "qa": "Q&A"}


class Graph(StrEnum):
    mermaid = "mermaid"
    graphviz = "graphviz"


def mine(
    calls: Annotated[list[Path], typer.Argument(help="Transcripts: text, JSON, HTML or PDF.")],
    as_json: AsJson = False,
    graph: Annotated[Graph | None, typer.Option(help="Write a graph instead.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="A folder that `tieout train miner` wrote.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add generated explanations. Needs the extra.")
    ] = False,
    explainer: Annotated[
        Path | None, typer.Option(help="Explain with a folder that `tieout train explainer` wrote.")
    ] = None,
) -> None:
    """Map management's claims on an earnings call, with the evidence for each."""
    if as_json and graph:
        raise typer.BadParameter("Give --json or --graph, not both.")
    if graph and (explain or explainer):
        raise typer.BadParameter("A graph has no room for explanations. Leave one of them out.")
    from tieout.arguments.graph import to_graphviz, to_mermaid
    from tieout.arguments.miner import Miner
    from tieout.readers.transcript import read_transcript

    miner = Miner(model)
    finish = _explaining(explainer) if explain or explainer else lambda found: found
    maps = []
    for call in calls:
        try:
            maps.append(finish(replace(miner.mine(read_transcript(call)), file=str(call))))
        except InputError as error:
            typer.echo(f"tieout: {error}", err=True)
            continue
        if as_json:
            typer.echo(json.dumps(maps[-1].to_dict()))
        elif not graph:
            typer.echo("\n".join(_outline(maps[-1])))
    if graph and maps:
        typer.echo(to_mermaid(maps) if graph is Graph.mermaid else to_graphviz(maps))
    if len(maps) < len(calls):
        raise typer.Exit(1)


def _explaining(model: Path | None) -> "Callable[[ArgumentMap], ArgumentMap]":
    # The hub's T5 draws a warning about its configuration that users can do nothing about.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    from tieout.arguments.explainer import Explainer

    explainer = Explainer(model)

    def explain(found: "ArgumentMap") -> "ArgumentMap":
        with progress("explanations") as show:
            return explainer.explain(found, show)

    return explain


def _outline(found: "ArgumentMap") -> Iterator[str]:
    from tieout.arguments.graph import printable

    claims = found.claims
    bare = sum(not found.evidence(claim) for claim in claims)
    ahead = sum(claim.forward_looking for claim in claims)
    counts = f"claims {len(claims)}, with no evidence {bare}, forward-looking {ahead}"
    yield f"{printable(found.file)}: {counts}"
    if not found.speakers_labelled:
        yield "The file names no speakers, so some of an analyst's words may pass for management's."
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


def _entry(bullet: str, unit: "Unit", confidence: float, note: str | None) -> str:
    from tieout.arguments.graph import printable

    marks = filter(None, (unit.type, "forward-looking" if unit.forward_looking else None, note))
    lines = _wrapped(bullet, f"{printable(unit.text)} [{', '.join(marks)}, {confidence:.0%}]")
    if unit.explanation:
        label = " " * len(bullet) + "Generated: "
        lines += "\n" + typer.style(_wrapped(label, printable(unit.explanation.text)), dim=True)
    return lines


def _wrapped(bullet: str, text: str) -> str:
    return textwrap.fill(
        text,
        max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns)),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )

"""`tieout mine`: the guidance and the claims of a call."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import AsJson
from tieout.cli.progress import progress
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.arguments.argument_map import ArgumentMap


class Graph(StrEnum):
    mermaid = "mermaid"
    graphviz = "graphviz"


def mine(
    calls: Annotated[list[Path], typer.Argument(help="Transcripts or earnings releases.")],
    everything: Annotated[
        bool, typer.Option("--all", help="Show every claim with its evidence, and not a digest.")
    ] = False,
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
    """List an earnings call's guidance and main claims."""
    if as_json and graph:
        raise typer.BadParameter("Give --json or --graph, not both.")
    if graph and (explain or explainer):
        raise typer.BadParameter("A graph has no room for explanations. Leave one of them out.")
    from tieout.arguments.graph import to_graphviz, to_mermaid
    from tieout.arguments.miner import Miner
    from tieout.cli.mined_calls import digest_view, whole_view
    from tieout.guidance.finder import find_guidance
    from tieout.readers.transcript import read_transcript

    miner = Miner(model)
    finish = _explaining(explainer) if explain or explainer else lambda found: found
    view = whole_view if everything or explain or explainer else digest_view
    maps = []
    for call in calls:
        try:
            transcript = read_transcript(call)
            guidance = tuple(find_guidance(transcript))
            maps.append(finish(replace(miner.mine(transcript), file=str(call), guidance=guidance)))
        except InputError as error:
            typer.echo(f"tieout: {error}", err=True)
            continue
        if as_json:
            typer.echo(json.dumps(maps[-1].to_dict()))
        elif not graph:
            typer.echo("\n".join(view(maps[-1])))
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

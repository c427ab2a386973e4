"""Argument maps as graphs, with arrows from premises to claims."""

import re
import textwrap
from collections.abc import Sequence

from tieout.arguments.argument_map import ArgumentMap, Unit
from tieout.text.characters import plain

_WIDTH = 48
_MERMAID_SYNTAX = re.compile(r"[^\w ,.?!'’-]|_")


def printable(text: str) -> str:
    return " ".join(plain(text).split())


def to_mermaid(maps: Sequence[ArgumentMap]) -> str:
    lines = ["flowchart RL"]
    for number, found in enumerate(maps, 1):
        lines.append(f'  subgraph f{number}["{_mermaid_text(found.file)}"]')
        for unit in found.units:
            left, right = "[]" if unit.role == "claim" else "()"
            lines.append(f'    f{number}{unit.id}{left}"{_mermaid_text(_caption(unit))}"{right}')
        for link in found.links:
            arrow = "-->" if link.relation == "support" else "-. attack .->"
            lines.append(f"    f{number}{link.source} {arrow} f{number}{link.target}")
        lines.append("  end")
    return "\n".join(lines)


def to_graphviz(maps: Sequence[ArgumentMap]) -> str:
    lines = ["digraph arguments {", "  rankdir=RL", "  node [shape=box]"]
    for number, found in enumerate(maps, 1):
        lines += [f"  subgraph cluster_{number} {{", f'    label="{_dot_text(found.file)}"']
        for unit in found.units:
            style = "bold" if unit.role == "claim" else "rounded"
            label = _dot_text(_caption(unit))
            lines.append(f'    f{number}{unit.id} [label="{label}", style={style}]')
        for link in found.links:
            style = "" if link.relation == "support" else ' [label="attack", style=dashed]'
            lines.append(f"    f{number}{link.source} -> f{number}{link.target}{style}")
        lines.append("  }")
    return "\n".join([*lines, "}"])


def _caption(unit: Unit) -> str:
    speaker = f"{unit.speaker}: " if unit.speaker and unit.role == "claim" else ""
    return speaker + unit.text + (" (forward-looking)" if unit.forward_looking else "")


def _mermaid_text(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", printable(text))


def _dot_text(text: str) -> str:
    lines = textwrap.wrap(printable(text), _WIDTH)
    escaped = (x.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for x in lines)
    return "\\n".join(escaped)

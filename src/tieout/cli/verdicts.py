"""A check laid out for a terminal: disagreements first, then the claims that rest on figures."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

import typer

from tieout.arguments.argument_map import ArgumentMap, Unit
from tieout.checking.results import Check, Statement, Verdict, overall
from tieout.cli.answers import answer_view
from tieout.report.records import Report
from tieout.text.characters import plain

_WIDEST = 110
_MARKS: dict[Verdict, tuple[str, str | None]] = {
    "agrees": ("✓", "green"),
    "disagrees": ("✗", "red"),
    "not_found": ("?", None),
}
_CLAIMS: dict[Verdict, str] = {
    "agrees": "its figures tie out",
    "disagrees": "a figure disagrees",
    "not_found": "its figures are not in the report",
}


def check_view(check: Check, arguments: ArgumentMap | None, report: Report) -> str:
    """Without an argument map, every figure is shown with its working."""
    counts = check.counts
    lines = [
        plain(f"{check.file} against {report.name}"),
        f"Figures: {counts['agrees']} agree, {counts['disagrees']} disagree, "
        f"{counts['not_found']} not found",
        *filter(None, [check.warning]),
    ]
    if check.disagreements:
        lines += ["", typer.style("Disagreements", bold=True)]
        lines += (line for each in check.disagreements for line in _working(each, report))
    if arguments:
        lines += _map(check, arguments)
        lines += ["", "✓ agrees  ✗ disagrees  ? not found. Add --all for each figure's working."]
    elif others := [each for each in check.statements if each.verdict != "disagrees"]:
        lines += ["", typer.style("Other figures", bold=True)]
        lines += (line for each in others for line in _working(each, report))
    return "\n".join(lines)


def _working(statement: Statement, report: Report) -> Iterator[str]:
    speaker = f"{statement.speaker}: " if statement.speaker else ""
    yield ""
    yield _mark(statement.verdict) + _wrapped("  ", f"{speaker}{statement.text}")[1:]
    is_fall = statement.stated < 0 and statement.printed[0] not in "-−(nm"
    yield plain(f"  Stated  {'down ' * is_fall}{statement.printed}")
    if statement.question:
        yield plain(f"  Asked   {statement.question}")
    first, *rest = answer_view(statement.answer, report).splitlines()
    yield f"  Report  {first}"
    yield from (f"        {line}" for line in rest if statement.verdict != "not_found")


def _map(check: Check, arguments: ArgumentMap) -> Iterator[str]:
    shown: set[int] = set()
    claims = []
    for claim in arguments.claims:
        evidence = arguments.evidence(claim)
        units = [claim, *(premise for premise, _ in evidence)]
        figures = [each for unit in units for each in check.within(unit.start, unit.end)]
        if verdict := overall(figures):
            shown.update(each.start for each in figures)
            claims += ["", *_unit("• ", claim, check, f" [{_about(verdict, figures)}]")]
            for premise, link in evidence:
                claims += _unit(f"    {'-' if link.relation == 'attack' else '+'} ", premise, check)
    if claims:
        yield from ("", typer.style("Claims that rest on figures", bold=True), *claims)
    rest = [each for each in check.statements if each.start not in shown]
    if sentences := dict.fromkeys(
        (s.start, s.end, s.text) for s in rest if s.verdict != "not_found"
    ):
        yield from ("", typer.style("Other sentences with figures from the report", bold=True), "")
        for start, end, text in sentences:
            yield _wrapped("· ", text)
            yield _figures("  ", check.within(start, end))


def _about(verdict: Verdict, figures: Sequence[Statement]) -> str:
    agreeing = sum(each.verdict == "agrees" for each in figures)
    if verdict == "agrees" and agreeing < len(figures):
        return f"{agreeing} of its {len(figures)} figures tie out, the rest are not found"
    return _CLAIMS[verdict]


def _unit(bullet: str, unit: Unit, check: Check, note: str = "") -> Iterator[str]:
    yield _wrapped(bullet, unit.text + note)
    if figures := check.within(unit.start, unit.end):
        yield _figures(" " * len(bullet), figures)


def _figures(indent: str, statements: Sequence[Statement]) -> str:
    def said(each: Statement) -> str:
        computed = f" ({each.answer.text})" if each.answer.value is not None else ""
        return f"{_mark(each.verdict)} {plain(each.printed)}{computed}"

    return indent + "   ".join(map(said, statements))


def _mark(verdict: Verdict) -> str:
    mark, colour = _MARKS[verdict]
    return typer.style(mark, fg=colour)


def _wrapped(bullet: str, text: str) -> str:
    indent = " " * len(bullet)
    width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
    lines = textwrap.wrap(plain(text), width - len(indent), break_on_hyphens=False)
    return bullet + f"\n{indent}".join(lines)

"""A check laid out for a terminal: disagreements first, then every other figure."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import typer

from tieout.arguments.argument_map import ArgumentMap, Unit
from tieout.checking.results import Check, Statement, Verdict, overall
from tieout.cli.answers import answer_view
from tieout.cli.guidance_table import guidance_lines
from tieout.cli.wrapping import wrapped
from tieout.export.citations import place_of, shortened
from tieout.export.figure_marks import SIGNS, summary
from tieout.report.records import Report
from tieout.text.characters import plain

_COLOURS: dict[Verdict, str | None] = {"agrees": "green", "disagrees": "red", "not_found": None}
_LEGEND = "✓ agrees  ✗ disagrees  ? not checked."
_CLAIMS: dict[Verdict, str] = {
    "agrees": "its figures tie out",
    "disagrees": "a figure disagrees",
    "not_found": "its figures are not in the report",
}


def check_view(
    check: Check, report: Report, with_working: bool, arguments: ArgumentMap | None
) -> str:
    lines = [plain(f"{check.file} against {report.name}"), f"Figures: {summary(check)}"]
    lines += [wrapped("", check.warning)] if check.warning else []
    others = [each for each in check.statements if each.verdict != "disagrees"]
    sections = {
        "Disagreements": _workings(check.disagreements, report),
        "Guidance, and what was reported": _actuals(check),
        "Claims that rest on figures": _claims(check, arguments) if arguments else (),
        "Other figures": _workings(others, report) if with_working else _listing(others),
    }
    for title, section in sections.items():
        if body := list(section):
            lines += ["", typer.style(title, bold=True), *body]
    if others and not with_working:
        lines += ["", f"{_LEGEND} Add --all for each figure's working."]
    return "\n".join(lines)


def _workings(statements: Sequence[Statement], report: Report) -> Iterator[str]:
    return (line for each in statements for line in _working(each, report))


def _listing(statements: Sequence[Statement]) -> Iterator[str]:
    """Each sentence or row once, and under it a line for each figure."""
    for (_, text), own in groupby(statements, lambda each: (each.start, each.text)):
        yield from ("", wrapped("", text))
        for each in own:
            line = wrapped("    ", f"{each.printed}: {_finding(each)}")
            yield f"  {_mark(each.verdict)} {line[4:]}"


def _finding(statement: Statement) -> str:
    answer = statement.answer
    if statement.verdict == "not_found":
        return answer.reason or "Not in the report."
    labels = dict.fromkeys(shortened(fact.label) for fact in answer.operands)
    places = dict.fromkeys(map(place_of, answer.operands))
    return f"{answer.text}, from {' and '.join(labels)} ({'; '.join(places)})"


def _actuals(check: Check) -> Iterator[str]:
    """Only for a later report. It lists what it cannot give too, for the periods that it covers."""
    periods = {item.period for item in check.guidance if item.actual}
    for item, line in guidance_lines([x for x in check.guidance if x.period in periods]):
        places = dict.fromkeys(map(place_of, item.actual.operands)) if item.actual else ()
        yield plain(f"{line} ({'; '.join(places)})") if places else line


def _working(statement: Statement, report: Report) -> Iterator[str]:
    speaker = f"{statement.speaker}: " if statement.speaker else ""
    yield ""
    yield _mark(statement.verdict) + wrapped("  ", f"{speaker}{statement.text}")[1:]
    is_fall = statement.stated < 0 and statement.printed[0] not in "-−(nm"
    yield plain(f"  Stated  {'down ' * is_fall}{statement.printed}")
    if statement.question:
        yield plain(f"  Asked   {statement.question}")
    first, *rest = answer_view(statement.answer, report).splitlines()
    yield f"  Report  {first}"
    yield from (f"        {line}" for line in rest if statement.verdict != "not_found")


def _claims(check: Check, arguments: ArgumentMap) -> Iterator[str]:
    for claim in arguments.claims:
        evidence = arguments.evidence(claim)
        units = [claim, *(premise for premise, _ in evidence)]
        figures = [each for unit in units for each in check.within(unit.start, unit.end)]
        if verdict := overall(figures):
            yield from ("", *_unit("• ", claim, check, f" [{_about(verdict, figures)}]"))
            for premise, link in evidence:
                yield from _unit(
                    f"    {'-' if link.relation == 'attack' else '+'} ", premise, check
                )


def _about(verdict: Verdict, figures: Sequence[Statement]) -> str:
    agreeing = sum(each.verdict == "agrees" for each in figures)
    if verdict == "agrees" and agreeing < len(figures):
        return f"{agreeing} of its {len(figures)} figures tie out, the rest are not found"
    return _CLAIMS[verdict]


def _unit(bullet: str, unit: Unit, check: Check, note: str = "") -> Iterator[str]:
    yield wrapped(bullet, unit.text + note)
    if figures := check.within(unit.start, unit.end):
        yield _figures(" " * len(bullet), figures)


def _figures(indent: str, statements: Sequence[Statement]) -> str:
    def said(each: Statement) -> str:
        computed = f" ({each.answer.text})" if each.answer.value is not None else ""
        return f"{_mark(each.verdict)} {plain(each.printed)}{computed}"

    return indent + "   ".join(map(said, statements))


def _mark(verdict: Verdict) -> str:
    return typer.style(SIGNS[verdict], fg=_COLOURS[verdict])

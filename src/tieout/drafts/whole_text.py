"""One check of all that a call or a draft holds: sentences, tables and guidance."""

from collections.abc import Callable
from dataclasses import replace

from tieout.answering.answer import Answer
from tieout.checking.results import Check, Statement
from tieout.drafts.cell_verdicts import check_tables
from tieout.guidance.actuals import with_actuals
from tieout.guidance.finder import find_guidance
from tieout.questions.query import Query
from tieout.report.records import Report
from tieout.report.transcript import Transcript

_MANY = 5
_MOSTLY_WRONG = (
    "Most of the figures found differ from the report's. "
    "Make sure that both files are about the same company and period."
)


def check_whole(
    draft: Transcript,
    report: Report,
    check_prose: Callable[[Transcript], Check],
    evaluate: Callable[[Query], Answer],
) -> Check:
    prose = check_prose(replace(draft, text=draft.prose, tables=(), visible=None))
    cells = list(check_tables(draft, report, evaluate))
    # The prose warns, and accuses nothing, when the two files do not belong together.
    if prose.warning:
        cells = [_withheld(cell, prose.warning) for cell in cells]
        guidance = tuple(find_guidance(draft))
    else:
        guidance = with_actuals(find_guidance(draft), report, evaluate)
    counts = (each.counts for each in (prose, Check(draft.name, tuple(cells))))
    is_mostly_wrong = any(each["disagrees"] >= max(_MANY, each["agrees"]) for each in counts)
    return replace(
        prose,
        statements=tuple(sorted([*prose.statements, *cells], key=lambda each: each.start)),
        warning=prose.warning or (_MOSTLY_WRONG if is_mostly_wrong else None),
        guidance=guidance,
    )


def _withheld(cell: Statement, reason: str) -> Statement:
    if cell.verdict == "not_found":
        return cell
    answer = Answer(cell.answer.question, None, 0, reason=reason)
    return replace(cell, verdict="not_found", answer=answer)

"""A benchmark's labelled programs, pointed at the facts of their page."""

import math

from tieout.answering.question_terms import given_in
from tieout.evaluation.benchmark_pages import Conversation, Turn
from tieout.evaluation.official import official_number, printed_value
from tieout.program.execute import ProgramError
from tieout.program.grammar import CONSTANTS
from tieout.program.language import Constant, Figure, Operand, Program, Row
from tieout.program.syntax import parse
from tieout.report.records import Report


def find_printed(report: Report, question: str, word: str) -> Figure | Constant:
    """The operand that a gold program means by a number."""
    wanted, given = official_number(word), given_in(question)
    facts = [*report.facts, *(given.facts if given else ())]
    sizes = (abs(wanted), abs(wanted) * 100)
    close = [f for f in facts if any(math.isclose(abs(f.number), size) for size in sizes)]
    for bare in (False, True):
        for figure in (Figure(fact, bare) for fact in close):
            if math.isclose(printed_value(figure), wanted):
                return figure
    if wanted in CONSTANTS:
        return Constant(wanted)
    raise ProgramError(f"{word} is not on the page")


def gold_program(conversation: Conversation, turn: Turn) -> Program | None:
    """A turn's labelled program, pointing at the page's facts; None if it names something else."""
    report = conversation.report

    def resolve(word: str, is_row: bool) -> Operand:
        if not is_row:
            return find_printed(report, turn.question, word)
        row = max(
            (at for at, cells in enumerate(conversation.table) if cells[0] == word), default=-1
        )
        if facts := tuple(fact for fact in report.facts if fact.location.row == row):
            return Row(word, facts)
        raise ProgramError(f"the row {word!r} has no facts")

    try:
        return parse(turn.program or "", resolve)
    except ProgramError:
        return None

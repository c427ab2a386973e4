"""The evidence for and against a filling, for the chooser."""

import math

from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.filling import Filler
from tieout.answering.formulas.slot_picks import Filling
from tieout.answering.formulas.tidying import content
from tieout.financials.precision import rounds_to
from tieout.program.language import Program, Result
from tieout.text.glossary import keywords

_NOTES = """level change growth cagr average sum rise metric item_formula margin share
    share_of_total quotient guessed_quotient list including excluding halves rivals defined
    derived printed_change year_in_label aside_dropped closing_balance fallback apart"""
_LEAST = """cover cover_own weakest_need weakest_qualifier weakest_name weakest_breakdown
    weakest_item lead twins digits asked_unit usual_unit same_item twin_at_home"""
_MOST = """under_other_item
    missing missing_weight missing_nouns missing_absent_words missing_label_words is_zero
    distant_label_words unasked_head unasked_own contrasts_head other_items_in_head breakdowns_own
    breakdowns_around basis_differs outlook_differs explains_change is_prose is_unprinted_total
    fit_behind"""


def signals_of(
    filling: Filling, program: Program, result: Result, ask: Ask, filler: Filler
) -> dict[str, float]:
    picks = filling.picks
    used = {word for pick in picks for word in keywords(pick.slot.words)}
    asked = [
        word
        for token in content(f"{ask.subject} {ask.rival}")
        for word in keywords(token)
        if "_" not in token
    ]
    signals = {f"plan_{note}": float(note in filling.notes) for note in _NOTES.split()}
    signals |= {f"least_{n}": min(p.feature(n) for p in picks) for n in _LEAST.split()}
    signals |= {f"most_{n}": max(p.feature(n) for p in picks) for n in _MOST.split()}
    return signals | {
        "weakest_slot": min(pick.score for pick in picks),
        "plan_odds": filling.odds,
        "slots": len(picks),
        "better_line_lacks_period": max(filler.ranked[p.slot][0].score - p.score for p in picks),
        "words_unused": sum(word not in used for word in asked),
        "question_words": len(asked),
        "period_assumed": not ask.when.periods,
        "period_any": any(None in pick.periods for pick in picks),
        "is_yes_or_no": isinstance(result, bool),
        "printed_agrees": _is_printed(program, result, filler),
        "result_is_negative": result < 0,
        "result_size": math.log10(abs(result) + 1e-6),
    }


def _is_printed(program: Program, result: Result, filler: Filler) -> bool:
    """Whether an operand's table prints the result too, to its own rounding."""
    tables = {fact.location.table for fact in program.facts}
    lines = (
        line for table in tables - {None} for line in filler.catalog.tables.get(table or 0, ())
    )
    return len(program.facts) > 1 and any(
        fact.value and rounds_to(result, fact)
        for line in lines
        for fact in line.facts
        if fact.unit == "fraction" or fact.is_change
    )

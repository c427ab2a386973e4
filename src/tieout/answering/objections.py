"""What a question can say that no answer may ignore, however confident the proposers are."""

import re
from collections.abc import Mapping, Sequence

from tieout.answering.formulas.line_context import spelled
from tieout.answering.question import Question
from tieout.program.language import Program
from tieout.report.records import Fact
from tieout.text.characters import singular
from tieout.text.date_spelling import DateSpelling
from tieout.text.number_words import CURRENCIES, one_of
from tieout.text.period_parser import find_periods
from tieout.text.words import terms

_IN_CURRENCY = re.compile(rf"(?:\b(?:in|into) |\()({one_of(CURRENCIES)})(?![a-z\d])")
_DOLLARS = {"USD", "CAD", "AUD", "HKD", "SGD", "TWD"}
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]{2,}")
_PERIOD_TO_ITSELF = re.compile(r"(?<!\S)(\S*\d\d) (?:to|vs\.?|versus|through) \1(?![\w.,]\d)\b")
_PERIOD_LEFT_OUT = re.compile(r"(?<=[a-z])(?<! and)(?<! but) not (?:in|at|for) (?:fy ?|q)?\d")
_PROFIT = re.compile(r"\b(?:profits?|earnings|income|ebitda?)\b(?! statement)")
_SALES = re.compile(r"\b(?:revenues?|sales)\b")
_NOT_SALES = re.compile(r"cost|expense|marketing|gain|loss")
_FAULTS = {
    "wrong_question": "No one figure answers this. Ask for a number, or whether A is above B.",
    "wrong_test": "It is not clear whether a number, or a yes or no, is wanted.",
    "wrong_amount": "The nearest figure is an amount of money, which is not what was asked.",
    "wrong_exclusion": "The nearest figure leaves out something that the question includes.",
    "wrong_double_count": "The nearest calculation would count a figure twice.",
}
"""The faults, of those that the audit finds, that no right answer has."""


def objection(
    question: Question,
    program: Program,
    audit: Mapping[str, float],
    earlier: Sequence[Program | None],
) -> str | None:
    """Why the program cannot be the answer, if it cannot."""
    text = question.text.lower()
    labels = " ".join(f"{fact.label} {fact.column}" for fact in program.facts).lower()
    if any(word not in labels for word in _OTHER_SCRIPT.findall(text)):
        return "The question has words that are not English. Ask it in English."
    if held := _other_currency(text, labels, program):
        return f"The report gives this in {held}, and tieout does not convert currencies."
    if _PROFIT.search(text) and not _SALES.search(text) and all(map(_is_sales, program.facts)):
        return "The nearest figure is revenue, and the question asks for a profit."
    if any(not fact.period and DateSpelling().leaves_open(fact.column) for fact in program.facts):
        return "The report's dates do not show which number is the month. Write them as 2024-07-01."
    if _PERIOD_LEFT_OUT.search(text):
        return 'It is not clear what "not" leaves out. Name the period that is wanted.'
    if (same := _PERIOD_TO_ITSELF.search(text)) and find_periods(same[1]):
        return "The question compares a period with itself. Name two periods."
    is_repeat = bool(earlier) and earlier[-1] == program
    if is_repeat and not find_periods(text) and set(terms(text)).isdisjoint(terms(labels)):
        return "This would only repeat the last answer. Name a figure, a period or a calculation."
    return next((reason for fault, reason in _FAULTS.items() if audit.get(fault)), None)


def _is_sales(fact: Fact) -> bool:
    """A report often splits its revenue more finely than its profit."""
    words = f"{fact.label} {spelled(fact.concept or '')}".lower()
    is_other = _PROFIT.search(f"{words} {fact.column.lower()}") or _NOT_SALES.search(words)
    return bool(_SALES.search(words)) and not is_other


def _other_currency(text: str, labels: str, program: Program) -> str | None:
    held = next((fact.currency for fact in program.facts if fact.currency), None)
    for name in _IN_CURRENCY.findall(text):
        is_any_dollar = name in ("$", "dollar", "dollars") and held in _DOLLARS
        if CURRENCIES[name] != held and not is_any_dollar and singular(name) not in labels:
            return held
    return None

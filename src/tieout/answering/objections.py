"""What a question can say that no answer may ignore, however confident the proposers are."""

import re
from collections.abc import Sequence

from tieout.answering.question import Question
from tieout.answering.words import terms
from tieout.program.language import Program
from tieout.program.units import unit_of
from tieout.report.number_words import (
    CURRENCIES,
    CURRENCY_NAMES,
    SCALE_WORDS,
    one_of,
)
from tieout.report.periods import find_periods
from tieout.report.text import singular

_IN_CURRENCY = re.compile(rf"(?:\b(?:in|into) |\()({one_of(CURRENCIES)})(?![a-z\d])")
_DOLLARS = {"USD", "CAD", "AUD", "HKD", "SGD", "TWD"}
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]{2,}")
_RESTRICTION = re.compile(r"(?<=[a-z])(?<! and)(?<! but) not (?:from|in|at|to|by|for|with)\b")
_COMPLEMENT = re.compile(r"\b(?:not?|non|other|outside|international|foreign|excl|rest of|un\w+ed)")
_INCLUDED = re.compile(r"\bincl(?:uding|\.)? (?:the )?(\w{3,})")
_COUNT = re.compile(r"\bhow many\b")
_MONEY = re.compile(rf"\b(?:{one_of(CURRENCY_NAMES, SCALE_WORDS)}|cents|bucks)\b|[$€£]")
_PER_UNIT = re.compile(r"\bper (?:\w+ )?(?:share|unit)\b")
_RATE_LABEL = re.compile(r"\b(?:per|price|average|eps)\b|/")
_PERIOD_TO_ITSELF = re.compile(r"(?<!\S)(\S*\d\d) (?:to|vs\.?|versus|through) \1(?![\w.,]\d)\b")


def objection(
    question: Question, program: Program, earlier: Sequence[Program | None]
) -> str | None:
    """Why the program cannot be the answer, if it cannot."""
    text, facts = question.text.lower(), program.facts
    labels = " ".join(f"{fact.label} {fact.column}" for fact in facts).lower()
    operators = {step.operator for step in program.steps}
    included = [] if "add" in operators else _INCLUDED.findall(text)
    if any(word not in labels for word in _OTHER_SCRIPT.findall(text)):
        return "The question has words that are not English. Ask it in English."
    if held := _other_currency(text, labels, program):
        return f"The report gives this in {held}, and tieout does not convert currencies."
    if _RESTRICTION.search(text) and "subtract" not in operators and not _COMPLEMENT.search(labels):
        return 'It is not clear what "not" leaves out. Write it as "A excluding B".'
    if unit_of(program) == "money" and "divide" not in operators and _asks_no_amount(text, labels):
        return "The nearest figure is an amount of money, which is not what was asked."
    if any(re.search(rf"\bexcl\w*\.? (?:\w+ ){{0,3}}{word}", labels) for word in included):
        return "The nearest figure leaves out something that the question includes."
    if (same := _PERIOD_TO_ITSELF.search(text)) and find_periods(same[1]):
        return "The question compares a period with itself. Name two periods."
    is_repeat = bool(earlier) and earlier[-1] == program
    if is_repeat and not find_periods(text) and set(terms(text)).isdisjoint(terms(labels)):
        return "This would only repeat the last answer. Name a figure, a period or a calculation."
    return None


def _asks_no_amount(text: str, labels: str) -> bool:
    """As with units sold, or a value per share, where the report has only the total."""
    is_count = _COUNT.search(text) and not _MONEY.search(text)
    return bool(is_count or (_PER_UNIT.search(text) and not _RATE_LABEL.search(labels)))


def _other_currency(text: str, labels: str, program: Program) -> str | None:
    held = next((fact.currency for fact in program.facts if fact.currency), None)
    for name in _IN_CURRENCY.findall(text):
        is_any_dollar = name in ("$", "dollar", "dollars") and held in _DOLLARS
        if CURRENCIES[name] != held and not is_any_dollar and singular(name) not in labels:
            return held
    return None

"""What a question can say that no answer may ignore, however confident the proposers are."""

import re
from collections.abc import Iterable, Mapping

from tieout.program.language import Program
from tieout.questions.query import Query
from tieout.text.date_spelling import DateSpelling
from tieout.text.number_words import CURRENCIES

_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]{2,}")
_FAULTS = {
    "wrong_test": "It is not clear whether a number, or a yes or no, is wanted.",
    "wrong_amount": "The nearest figure is an amount of money, which is not what was asked.",
    "wrong_rate": "The nearest figure is a percentage, and the question asks for an amount.",
    "wrong_exclusion": "The nearest figure leaves out something that the question includes.",
    "wrong_inclusion": "The report does not give what the question leaves out. Name its line.",
    "wrong_basis": "The nearest figure is a result, and the question asks what is expected.",
    "wrong_overlap": "One of the figures to be added holds another already. Ask for each.",
    "wrong_bound": "The nearest figure is the other end of the range.",
}
"""The faults, of those that the audit finds, that no right answer has."""


def objection(query: Query, program: Program, audit: Mapping[str, float]) -> str | None:
    """Why the program cannot be the answer, if it cannot."""
    labels = " ".join(f"{fact.label} {fact.column}" for fact in program.facts).lower()
    held = next((fact.currency for fact in program.facts if fact.currency), query.currency)
    is_named = any(
        code == query.currency and name in labels for name, code in CURRENCIES.items() if name[2:]
    )
    if query.currency and held != query.currency and not is_named:
        return f"The report gives this in {held}, and tieout does not convert currencies."
    if any(not fact.period and DateSpelling().leaves_open(fact.column) for fact in program.facts):
        return "The report's dates do not show which number is the month. Write them as 2024-07-01."
    return next((reason for fault, reason in _FAULTS.items() if audit.get(fault)), None)


def is_foreign(text: str, labels: Iterable[str]) -> bool:
    """Whether a question has words in another script, other than the report's own names."""
    words = _OTHER_SCRIPT.findall(text.lower())
    names = " ".join(labels).lower() if words else ""
    return any(word not in names for word in words)

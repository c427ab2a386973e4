"""Answers about financial reports, with the calculation and the cells they came from."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.answering.answer import Answer
    from tieout.api.calls import mine
    from tieout.api.reports import Document, open
    from tieout.report.records import Fact

__all__ = ["Answer", "Document", "Fact", "InputError", "mine", "open"]

# Each name is imported when first used, so that the command line starts at once.
_HOMES = {
    "Answer": "tieout.answering.answer",
    "Document": "tieout.api.reports",
    "Fact": "tieout.report.records",
    "mine": "tieout.api.calls",
    "open": "tieout.api.reports",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

"""Answers about financial reports, with the calculation and the cells they came from."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.answering.answer import Answer
    from tieout.api.calls import mine
    from tieout.api.checks import check
    from tieout.api.footings import foot
    from tieout.api.reports import Document, open
    from tieout.assistant.endpoint import Assistant
    from tieout.checking.results import Check, Statement
    from tieout.fetching.download import fetch
    from tieout.financials.footing import Footing
    from tieout.report.records import Fact

__all__ = [
    "Answer",
    "Assistant",
    "Check",
    "Document",
    "Fact",
    "Footing",
    "InputError",
    "Statement",
    "check",
    "fetch",
    "foot",
    "mine",
    "open",
]

# ONNX Runtime's official builds report usage to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Each name is imported when first used, so that the command line starts at once.
_HOMES = {
    "Answer": "tieout.answering.answer",
    "Assistant": "tieout.assistant.endpoint",
    "Check": "tieout.checking.results",
    "Document": "tieout.api.reports",
    "Fact": "tieout.report.records",
    "Footing": "tieout.financials.footing",
    "Statement": "tieout.checking.results",
    "check": "tieout.api.checks",
    "fetch": "tieout.fetching.download",
    "foot": "tieout.api.footings",
    "mine": "tieout.api.calls",
    "open": "tieout.api.reports",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

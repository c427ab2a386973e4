"""The instructions put before each input, and the way an explanation names its label."""

import re
from typing import Literal

from tieout.training.ppef.finarg1 import LABELS, Example, Task

Instruction = Literal["none", "short", "long"]

_INSTRUCTIONS: dict[tuple[Task, Instruction], str] = {
    ("units", "none"): "{0}",
    ("units", "short"): "Is this a premise or a claim? {0}",
    ("units", "long"): (
        "### Task: A manager said this on an earnings call. Answer claim if it takes a position, "
        "or premise if it gives grounds for one.\n### Sentence: {0}\n### Answer:"
    ),
    ("relations", "none"): "{0} {1}",
    ("relations", "short"): "Link from A to B: support, attack or none? A: {0} B: {1}",
    ("relations", "long"): (
        "### Task: A manager said both of these on an earnings call. Answer support if A is a "
        "reason to accept B, attack if A is a reason to doubt B, or none if it is neither."
        "\n### A: {0}\n### B: {1}\n### Answer:"
    ),
}
# The teacher and the student are told the same thing, except that the teacher sees the label.
_EXPLAIN = (
    "### Task: A manager said this on an earnings call. Say briefly what makes it a premise or a "
    "claim, and close with 'In summary, the sentence is a premise.' or 'In summary, the sentence "
    "is a claim.'\n### Sentence: {0}\n{1}### Explanation:"
)
_SENTIMENT = "Is this financial news positive, neutral or negative? {0}"
_CONCLUSION = re.compile(rf"sentence is an? ({'|'.join(LABELS['units'])})\W*$", re.IGNORECASE)


def label_prompt(example: Example, instruction: Instruction) -> str:
    return _INSTRUCTIONS[example.task, instruction].format(*example.texts)


def explanation_prompt(sentence: str) -> str:
    return _EXPLAIN.format(sentence, "")


def teacher_prompt(example: Example) -> str:
    return _EXPLAIN.format(example.texts[0], f"### It is a: {example.label}\n")


def sentiment_prompt(example: Example) -> str:
    return _SENTIMENT.format(*example.texts)


def concluded_label(explanation: str) -> str | None:
    """The label that an explanation closes with, or None if it was cut off before that."""
    match = _CONCLUSION.search(explanation)
    return match[1].lower() if match else None

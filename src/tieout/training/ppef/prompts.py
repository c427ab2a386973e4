"""The words put before each input, and the way an explanation names its label.

The instructions are the method's settings, quoted from Table 2 of Ding et al. (CC BY 4.0).
"""

import re
from typing import Literal

from tieout.training.ppef.finarg1 import LABELS, Example, Task

Instruction = Literal["none", "short", "long"]

INSTRUCTIONS: dict[tuple[Task, Instruction], str] = {
    ("units", "none"): "{0}",
    ("units", "short"): "Premise or Claim: {0}",
    ("units", "long"): (
        "### Instruction: Which view does the following argument belong to? Premise or Claim?"
        "\n### Sentence: {0}\n### Argument:"
    ),
    ("relations", "none"): "{0} {1}",
    ("relations", "short"): (
        "Judge the relationship between the two sentences. Attack/Support/None: {0}{1}"
    ),
    ("relations", "long"): (
        "Below are two sentences that contain opinions. Please judge the logical relationship "
        "between sentence 1 and sentence 2. The relationship can only be Attack, Support, or "
        "no-relation.\n### Sentence 1: {0}\n### Sentence 2: {1}"
    ),
}
_EXPLAIN = (
    "Below is a sentence belonging to an argumentation, {verb} with its component category of "
    "'Premise' or 'Claim'. Write an explanation that appropriately explains which category the "
    "sentence belongs to and why the sentence falls into this category. Your explanation must end "
    "with 'In summary, the sentence is a premise' or 'In summary, the sentence is a claim'."
    "\n### Sentence: {{0}}\n{category}### Explanation:"
)
EXPLANATION = _EXPLAIN.format(verb="contained", category="")
_TEACHER = _EXPLAIN.format(verb="Paired", category="### Category: {1}\n")

UNRECORDED: dict[tuple[Task, str], str] = {
    ("units", "none"): "{0}",
    ("units", "short"): "Is this a premise or a claim? {0}",
    ("units", "long"): (
        "### Task: A manager said this on an earnings call. Answer claim if it takes a position, "
        "or premise if it gives grounds for one.\n### Sentence: {0}\n### Answer:"
    ),
    ("units", "explanation"): (
        "### Task: A manager said this on an earnings call. Say briefly what makes it a premise or "
        "a claim, and close with 'In summary, the sentence is a premise.' or 'In summary, the "
        "sentence is a claim.'\n### Sentence: {0}\n### Explanation:"
    ),
    ("relations", "none"): "{0} {1}",
    ("relations", "short"): "Link from A to B: support, attack or none? A: {0} B: {1}",
    ("relations", "long"): (
        "### Task: A manager said both of these on an earnings call. Answer support if A is a "
        "reason to accept B, attack if A is a reason to doubt B, or none if it is neither."
        "\n### A: {0}\n### B: {1}\n### Answer:"
    ),
}
"""What the models of version 0.1.0 were trained on. Their folders do not hold their prompt."""

_SENTIMENT = "Is this financial news positive, neutral or negative? {0}"
_CONCLUSION = re.compile(rf"sentence is an? ({'|'.join(LABELS['units'])})\W*$", re.IGNORECASE)


def teacher_prompt(example: Example) -> str:
    return _TEACHER.format(example.texts[0], example.label.title())


def sentiment_prompt(example: Example) -> str:
    return _SENTIMENT.format(*example.texts)


def concluded_label(explanation: str) -> str | None:
    """The label that an explanation closes with, or None if it was cut off before that."""
    match = _CONCLUSION.search(explanation)
    return match[1].lower() if match else None

"""What the explainer is asked, and which of its replies may be shown."""

import re

from tieout.arguments.argument_map import Role

_WORD = re.compile(r"\w+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_QUOTATION = re.compile(r'["“]([^"“”]+)["”]')
_CALLED_A_PREMISE = (
    r"(?<!\bon[- ])\bpremise",
    r"\b(?:as|is|gives|offers|provides|supplies|cites|adds) (?:(?!no |without )\w+ )?evidence\b",
    r"\b(?:as (?:an? )?(?:supporting|support|background)|(?:that|which) (?:supports|backs))\b",
)
_OTHER_ROLE: dict[Role, re.Pattern[str]] = {
    "claim": re.compile("|".join(_CALLED_A_PREMISE), re.IGNORECASE),
    "premise": re.compile(r"\bclaim", re.IGNORECASE),
}


def role_prompt(sentence: str, role: str) -> str:
    return f"Why is this a {role}? {sentence}"


def fault(explanation: str, sentence: str, role: Role) -> str | None:
    """Why an explanation of the sentence must not be shown, if there is a reason."""
    if _OTHER_ROLE[role].search(explanation):
        return "other role"
    if not set(_FIGURE.findall(explanation)) <= set(_FIGURE.findall(sentence)):
        return "new figure"
    if any(_words(quoted) not in _words(sentence) for quoted in _QUOTATION.findall(explanation)):
        return "misquotation"
    if not explanation.rstrip('"”').endswith("."):
        return "cut off"
    return None


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "

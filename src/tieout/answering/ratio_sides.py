"""The two sides of a question that divides or compares, such as "A as a share of B"."""

import re

_SHARE = r"(?:percent\w*|portion|proportion|fraction|share|part|%)"
_TO = r"(?<!due )(?<!related )(?<!attributable )(?<!applicable )to"
_FORMS = tuple(
    map(
        re.compile,
        (
            rf"(?P<first>.*) (?:as|(?:is|was) what) (?:an? |the )?{_SHARE} of (?P<second>.*)",
            rf"ratio (?:of|between) (?P<first>.*?) (?:{_TO}|and|over|versus|vs) (?P<second>.*)",
            rf"{_SHARE} (?:of|did) (?P<first>.*) (?:in relation to|represent of) (?P<second>.*)",
            rf"{_SHARE} (?:is|was|are|were) (?P<first>.*?) of (?P<second>.*)",
            rf"{_SHARE} of (?P<first>.*?) (?:{_TO}|among|out of) (?P<second>(?:the |total ).*)",
            rf"{_SHARE} of (?P<second>.*?) (?:is|are|was|were|came|comes|relate[sd]?|do|does|did"
            r"|due|will|expires?|associated|applicable|attribut\w+|represented|made) (?P<first>.*)",
            r"(?P<first>.*) (?:in relation to|relative to|compared (?:to|with)|divided by|than"
            r"|less|minus|exceed|outperform|versus|vs|over|excluding|without) (?P<second>.*)",
            r"between (?P<first>\D.*?) and (?P<second>.*)",
            r"(?P<first>.*) to (?P<second>.*) ratio",
        ),
    )
)
_LONGEST = 400


def sides_of(question: str) -> tuple[str, str]:
    """The numerator's words and the denominator's. Both are empty in any other question."""
    text = question.lower()[:_LONGEST]
    found = next(filter(None, (form.search(text) for form in _FORMS)), None)
    return (found["first"], found["second"]) if found else ("", "")

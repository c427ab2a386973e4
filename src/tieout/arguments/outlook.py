"""Telling a forecast from a result, and both from the legal notice about forecasts."""

import re

_WE = r"\b(?:we|i)(?:['’](?:re|m|d)| are| am| would)?(?: (?:\w+ly|also|now|still|do|don['’]t|not))*"
_FORWARD = re.compile(
    "|".join(
        [
            rf"{_WE}(?: continue to)? (?:expect|anticipat|plan|intend|aim|hop)(?:e|n?ing)?\b",
            rf"{_WE} (?:project|foresee|forecast|target|guid|rais\w+ our|assum)(?:e|ing)?\b",
            r"\b(?:expects|anticipates|intends|plans to)\b",
            r"\b(?:is|are|remains?) (?:\w+ )?(?:expected|projected|forecast(?:ed)?|planned) to\b",
            r"\b(?:will|won['’]t|gonna)\b|['’]ll\b",
            r"(?:\b(?:is|are|am)|['’](?:s|re|m))(?: \w+)? going to (?!the\b|an?\b|our\b)",
            r"\bshould (?:\w+ly )?(?:be|see|expect|continue|grow|improve|help|rise|fall|drive)\b",
            r"\b(?:going|moving|looking) (?:forward(?! to)|ahead)\b",
            r"\b(?:next|coming) (?:\w+ ){0,2}(?:quarters?|years?|months|decade)\b",
            r"\b(?:in the future|on track (?:to|for)|(?:rest|remainder) of the (?:fiscal )?year)\b",
            r"\bour (?:[\w-]+ ){0,3}(?:guidance|outlook|forecast|goal|target)\b"
            r"(?: for (?:\w+ ){1,4}| )(?:is|remains|assumes|implies|calls|reflects)\b",
        ]
    ),
    re.IGNORECASE,
)
_MANNER_OF_SPEAKING = re.compile(
    r"\b(?:i|we)(?:['’]ll| will|['’]m going to) (?:now |just |also |first |then )?"
    r"(?:say|tell|note|add that|mention|point out|turn|start with|begin with|give you|talk about)\b"
    r"|\byou(?:['’]ll| will) (?:recall|remember|notice|note)\b",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"forward[- ]looking (?:statements?|information)|safe harbou?r|actual (?:\w+ ){1,3}differ"
    r"|risks? (?:and uncertainties|factors)|(?:no|any) (?:obligation|duty) to (?:\w+ )?update"
    r"|reconciliations? (?:\S+ ){0,14}?(?:gaap|release|website)"
    r"|investor relations (?:web ?site|page)"
    r"|(?:filings?|filed) with the (?:sec|securities)|(?:being|is) (?:recorded|webcast)",
    re.IGNORECASE,
)


def is_forward_looking(sentence: str) -> bool:
    return bool(_FORWARD.search(_MANNER_OF_SPEAKING.sub("", sentence)))


def is_legal_notice(sentence: str) -> bool:
    return bool(_NOTICE.search(sentence))

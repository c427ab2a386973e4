"""A claim that gives its own reason: "We are confident, because renewals rose."."""

import re

from tieout.report.transcript import Utterance

REASON_SHARE = 0.66
"""How often the training calls take such a clause for a premise of its own: 91 times in 138."""

_BECAUSE = re.compile(r"\bbecause\b")
# After these the words before "because" assert nothing alone, or the reason is denied.
_DEPENDENT = re.compile(r"(?:\b(?:not|just|is|was|be|and|but|or|\w+ly)|['’]s|n['’]t)$")
_FEWEST_WORDS = 4
_PAUSE = ",;-–— \t\r\n"


def claim_and_reason(sentence: Utterance, source: str) -> tuple[Utterance, Utterance] | None:
    """The two clauses, if the sentence has them. `source` is the text that its offsets count in."""
    spoken = list(_BECAUSE.finditer(sentence.text))
    printed = list(_BECAUSE.finditer(source, sentence.start, sentence.end))
    if len(spoken) != len(printed):
        return None
    for word, place in zip(spoken, printed, strict=True):
        claim, reason = sentence.text[: word.start()].rstrip(_PAUSE), sentence.text[word.start() :]
        if _stand_alone(claim, reason):
            end = sentence.start + len(source[sentence.start : place.start()].rstrip(_PAUSE))
            return (
                Utterance(sentence.start, end, claim),
                Utterance(place.start(), sentence.end, reason),
            )
    return None


def _stand_alone(claim: str, reason: str) -> bool:
    first, second = claim.split(), reason.split()
    return (
        min(len(first), len(second)) >= _FEWEST_WORDS
        and second[1] != "of"
        and not _DEPENDENT.search(first[-1])
    )

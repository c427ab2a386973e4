"""Questions that set one quantity against another, or ask for a yes or no."""

import re
from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.tidying import around, content, without


def is_test(text: str) -> bool:
    """Whether a yes or no is wanted, even without a verb: "R&D up on last year?"."""
    if cues.ASKS_FOR_NUMBER.search(text):
        return False
    if cues.YES_OR_NO.search(text):
        return True
    is_measured = any(
        cue.search(text) for cue in (cues.ASKS, cues.PERCENT, cues.MONEY, cues.POINTS)
    )
    leans = cues.COMPARATIVE.search(text) or re.search(r" (?:up|down|above|below|ahead) ", text)
    return text.endswith("?") and bool(leans) and not is_measured


def with_rival(ask: Ask) -> Ask:
    """Splits the subject at the comparison, and notes which way it points."""
    if gap := cues.GAP.search(ask.subject):
        return replace(ask, subject=f"{gap['left']} {gap['what'] or ''}", rival=gap["right"])
    subject, word, rival = _split(ask)
    if ask.is_test and not rival and not ask.when.compares and cues.SIGN_TEST.search(subject):
        is_below = bool(cues.DOWNWARD.search(subject))
        return replace(ask, subject=without(subject, cues.SIGN_TEST), rival="0", downward=is_below)
    return replace(
        ask, subject=subject, rival=rival, downward=_is_downward(f"{subject} {word}", ask)
    )


def _split(ask: Ask) -> tuple[str, str, str]:
    text = ask.subject
    is_weighed = ask.is_test or cues.COMPARATIVE.search(text) or cues.ASKS_FOR_NUMBER.search(text)
    splits = [*around(cues.RIVAL, text)] if is_weighed else []
    if cues.COMPARATIVE.search(text) or cues.DIFFERENCE.search(text):
        splits += around(cues.VERSUS, text)
    for left, word, right in splits:
        is_ratio = bool(re.search("cover|fund|pay", word)) and not ask.is_test
        named = content(
            without(right, cues.PERCENT, cues.MONEY, cues.CHANGE, cues.POINTS, cues.GROWTH)
        )
        if not named and cues.EARNS.search(right):
            return left, word, "net_income"
        if named and not is_ratio and not re.search(r"\bpre[a-z]+\W*$", right * ask.when.compares):
            return left, word, right
    return text, "", ""


def _is_downward(asked: str, ask: Ask) -> bool:
    if not ask.is_test:
        is_signed = cues.SIGNED.search(" ".join([ask.subject, *ask.asides]))
        return bool(cues.HOW_MUCH_LESS.search(asked)) and not is_signed and ask.measure != "percent"
    # A loss that narrows is a figure that rises, and a cost ratio that improves is one that falls.
    upside_down = cues.LOWER_IS_BETTER if cues.VERDICT.search(asked) else cues.LOSSES
    return bool(cues.DOWNWARD.search(asked.replace("short term", ""))) != bool(
        upside_down.search(asked)
    )

"""Questions that set one quantity against another, or ask for a yes or no."""

import re
from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import Ask
from tieout.answering.formulas.tidying import around, content, without
from tieout.answering.formulas.vocabulary import BASES, WHOLE, has_any, is_silent

_NUMBER = re.compile(r"[$€£ ]*\d")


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


def with_factor(ask: Ask) -> Ask:
    """Takes "twice" or "20% of" out of a comparison. A bare "above 2x" is a threshold."""
    found = cues.FACTOR.search(ask.subject) if ask.is_test else None
    if not found or (found["count"] and all(map(is_silent, ask.subject[found.end() :].split()))):
        return ask
    word = found["count"] or found["word"]
    factor = cues.FACTORS.get(word.lower()) or cues.COUNTS.get(word.lower()) or float(word)
    link = "less than" if word.lower().startswith("halv") else "" if found["link"] else "than"
    before = ask.subject[: found.start()] + (found["link"] or "") * (link != "less than")
    subject = f"{before} {link} {ask.subject[found.end() :]}"
    return replace(ask, subject=subject, factor=factor / 100 if found["percent"] else factor)


def with_rival(ask: Ask) -> Ask:
    """Splits the subject at the comparison, and notes which way it points."""
    if gap := cues.GAP.search(ask.subject):
        return replace(ask, subject=f"{gap['left']} {gap['what'] or ''}", rival=gap["right"])
    subject, word, rival = _split(ask)
    if ask.is_test and not rival and not ask.when.compares and cues.SIGN_TEST.search(subject):
        is_below = bool(cues.DOWNWARD.search(subject))
        return replace(ask, subject=without(subject, cues.SIGN_TEST), rival="0", downward=is_below)
    if ask.is_test and not rival and content(subject) and not _has_direction(ask):
        # "Did it pay a dividend?" asks whether there was one.
        exists = bool(cues.EXISTS.search(subject))
        return replace(ask, rival="0" * exists, is_beyond_a_figure=not exists)
    if (
        ask.is_test
        and rival
        and (fall := cues.FALL.search(subject))
        and not cues.CHANGE.search(rival)
    ):
        # To fall by more than 5% is to change by less than -5%.
        is_less = bool(cues.DOWNWARD.search(f"{subject[fall.end() :]} {word}"))
        factor = -1 if _NUMBER.match(rival) else 1
        return replace(ask, subject=subject, rival=rival, factor=factor, downward=not is_less)
    return replace(
        ask, subject=subject, rival=rival, downward=_is_downward(f"{subject} {word}", ask)
    )


def _has_direction(ask: Ask) -> bool:
    leanings = (cues.CHANGE, cues.GROWTH, cues.COMPARATIVE, cues.RIVAL, cues.DOWNWARD, cues.VERDICT)
    return ask.when.compares or ask.factor != 1 or any(cue.search(ask.subject) for cue in leanings)


def _split(ask: Ask) -> tuple[str, str, str]:
    text = ask.subject
    is_weighed = ask.is_test or cues.COMPARATIVE.search(text) or cues.ASKS_FOR_NUMBER.search(text)
    splits = [*around(cues.RIVAL, text)] if is_weighed else []
    if (
        cues.COMPARATIVE.search(text)
        or cues.DIFFERENCE.search(text)
        or cues.HOW_IT_COMPARES.match(text)
    ):
        splits += around(cues.VERSUS, text)
    if len(cues.GROWTH.findall(text)) > 1:
        splits += around(cues.TAKE, text)
    for left, word, right in splits:
        is_ratio = bool(re.search("cover|fund|pay", word)) and not ask.is_test
        bare = without(right, cues.PERCENT, cues.MONEY, cues.CHANGE, cues.POINTS, cues.GROWTH)
        # "The group's" or "the GAAP one" is a rival too, unless periods are compared.
        named = content(bare) or (has_any(WHOLE | BASES, bare) and not ask.when.compares)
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
    leaning = re.sub(r"short term|lose(?= more| less)", "", asked)
    return bool(cues.DOWNWARD.search(leaning)) != bool(upside_down.search(asked))

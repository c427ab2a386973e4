"""A tidied question's sentences and clauses, put in the order that the planner reads."""

import re

from tieout.answering.formulas import cues
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import content, entries_in, has_arithmetic, without

_OPENING = cues.pattern(r"""
    ^(?P<opening>[^?]+?) [,:] (?:, )*(?P<rest>(?:and |so |please )?(?:what|whats|how|by how|which
    |can|could|would|did|does|do|is|was|were|are|has|have|give|tell|show|calculate|compute|work out
    |taking|I) .*)""")
_AS_SHARE = cues.pattern(r"""
    ^(?:\w+ ){1,3}(?:it|that|this|the answer|the result) (as an? \S+ of .+)""")
_VERB = cues.pattern(" (?:is|are|was|were|has|have|had|looks?|seems?|keeps?) ")
_CHAT = cues.pattern(r"""
    \b(?:I|we|my|our|me)\b|^(?:thinking|before the|ahead of|given|because|since|out of curiosity
    |quick|sanity|to (?!date)|for (?:context|reference)|one more|last one|next question)""")
_REORDERINGS = cues.rewrites(
    (
        r"""^(?:out )?of (.+?) , (what (?:share|percent\w*|%|portion|proportion|fraction|part)
            |how (?:much|many)) (?!of)""",
        r"\2 of \1 ",
    ),
    (r"^((?:excluding|including|without|net of|\w+ing out) .+?) , ([^?]+)", r"\2 \1 "),
    (
        r"\bhow (?:far|much) (above|below|ahead of|behind) (.+?) (?:was|were|is|are) (.+)",
        r"how much was \3 \1 \2",
    ),
    (r"\bexcess of (.+?) over\b", r"difference between \1 and"),
    (
        r"""\b(?:fall|fell|drop|dip|sink|rise|rose|climb|grow|grew|move)\w*
            \s(?:to (?=more|less|over|under)|(?:to )?(?=above|below))""",
        "",
    ),
    (r"\bseparate[sd]? (.+?) from\b", r"difference between \1 and"),
    (r"\bhow much of (.+?) (?:do|does|did) .*\b(?:own|hold)\b", r"\1 ownership %"),
)
_COUNTED = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_SPAN = rf"({_COUNTED} (?:days?|months?|years?))"
_BUCKETS = cues.rewrites(
    (rf"\b(?:(?:more|greater|longer) than|over(?= \d+ days)) {_SPAN}", r"exceeding \1"),
    (rf"\b{_SPAN} or (?:more|longer)", r"exceeding \1"),
    (rf"\b(?:(?:less|fewer|shorter) than|under) {_SPAN}", r"upto \1"),
    (rf"\b{_SPAN} or (?:less|fewer)", r"upto \1"),
)


def substance(text: str) -> list[str]:
    """The words that name a figure, without those that say what to do with it."""
    measures = (cues.POINTS, cues.PERCENT, cues.MONEY)
    return content(without(text, *measures, cues.CAGR, cues.GROWTH, cues.CHANGE, cues.COMPARATIVE))


def question_first(sentences: list[str], speller: Speller) -> list[str]:
    """A closing "By how much?" asks about the sentence before it."""

    def claim(sentence: str) -> tuple[bool, int, int]:
        items = entries_in(sentence, speller.catalog.glossary)
        return has_arithmetic(sentence), len(items), len(substance(sentence))

    for at, sentence in enumerate(sentences):
        others = [*sentences[:at], *sentences[at + 1 :]]
        if others and (found := _AS_SHARE.search(sentence)):
            meant = max(others, key=claim)
            return [f"{meant.strip(' ?.')} {found[1]}", *(s for s in others if s is not meant)]
    computes, items, words = claim(sentences[0])
    if computes or items or (words > 1 and not cues.REFERS_BACK.search(sentences[0])):
        return sentences
    meant = max(sentences, key=claim)
    others = [sentence for sentence in sentences if sentence is not meant]
    is_remark = meant is not sentences[0] and not (has_arithmetic(meant) or "?" in meant)
    subject, *said = _VERB.split(meant, maxsplit=1)
    is_remark &= not any(cue.search(each) for each in said for cue in (cues.CHANGE, cues.GROWTH))
    return [subject if is_remark and substance(subject) else meant, *others]


def without_chat(text: str, speller: Speller) -> str:
    """An opening such as "For my note on Asia," says nothing about the figure but its names."""
    found = _OPENING.match(text)
    if not found or not _CHAT.search(found["opening"]) or has_arithmetic(found["opening"]):
        return text
    if not substance(found["rest"]) or cues.REFERS_BACK.search(found["rest"]):
        return text
    words = content(found["opening"].partition(" ")[2])
    names = [word for word in words if word.istitle() or speller.is_breakdown(word)]
    return " ".join([found["rest"], *names])


def reordered(text: str) -> str:
    return _rewritten(text, _REORDERINGS)


def with_buckets_named(text: str) -> str:
    """In "receivables over 90 days" nothing is divided or compared."""
    return _rewritten(text, _BUCKETS)


def _rewritten(text: str, rules: tuple[tuple[re.Pattern[str], str], ...]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())

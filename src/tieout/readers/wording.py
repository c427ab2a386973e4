"""What the words of a sentence say about each of its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.readers.clock import Clock
from tieout.readers.timing import timing_of
from tieout.report.numbers import Number
from tieout.report.period import Period
from tieout.report.periods import Mention, locate_periods
from tieout.report.records import Unit

Located = tuple[Mention, Period]

_REACH = 160
_LABEL_WORDS = 12
_LISTED = re.compile(r"(?: [a-z]+)?,?(?: and| or)? ")
_MOVES = (
    r"(?:increas|decreas|declin|ris|improv|reduc|expand|contract|chang)(?:e|es|ed|ing)?"
    r"|grew|growth|grown?|rose|fell|up|down|reduction|improvement"
)
_MOVED = re.compile(
    rf"\b(?:{_MOVES})(?: by| of)?(?: approximately| about| nearly| over| an? \w+)? $"
)
_MOVE_AFTER = re.compile(
    r" (?:\w+ )?(?:increase|decrease|decline|growth|higher|lower|reduction|improvement)\b"
)
_RESTATED = re.compile(r",? (?:or|and) |,? ?\(|, ")
_AGAINST = re.compile(
    r"\b(?:from|compared (?:to|with)|versus|vs\.?|than|over|against"
    r"|since)(?: (?:the|a|an|in|approximately|about|same|corresponding|comparable|prior))* $"
)
_PER_SHARE = re.compile(r",? (?:per|a) (?:[\w-]+ ){0,3}(?:share|unit|ads)\b| par value")
_OF_SHARE = re.compile(
    r"\bper (?:\w+ ){0,2}share\b|\beps\b|par value|(?:exercise|share|stock) price"
)
_SHARES = re.compile(r" (?:\w+ ){0,2}(?:shares|options|units|rsus)\b")
_CLAUSE = re.compile(
    r"[;:•]|\b(?:while|whereas|but|which|including|offset by|driven by|due to|reflecting)\b"
)
_EDGE_WORDS = frozenset(
    [
        "a",
        "about",
        "an",
        "and",
        "approximately",
        "are",
        "as",
        "at",
        "be",
        "been",
        "by",
        "company",
        "company's",
        "company’s",
        "compared",
        "during",
        "for",
        "from",
        "had",
        "has",
        "have",
        "in",
        "included",
        "includes",
        "is",
        "it",
        "its",
        "nearly",
        "of",
        "on",
        "or",
        "our",
        "over",
        "respectively",
        "that",
        "the",
        "there",
        "to",
        "total",
        "totaled",
        "totaling",
        "totalled",
        "versus",
        "was",
        "we",
        "were",
        "with",
        "amounted",
        "ended",
        "increased",
        "decreased",
        "grew",
        "rose",
        "fell",
        "declined",
        "up",
        "down",
        "accounted",
        "represented",
        "representing",
        "now",
        "partially",
        "primarily",
        "this",
        "compares",
        "reached",
        "recorded",
        "recognized",
        "reported",
        "also",
    ]
)
_NOUN = re.compile(r" (?:(?:of|in) )?((?:[A-Za-z][\w’'&/-]* ?){1,6})")
_NOUN_END = re.compile(
    r"\b(?:and|or|as|at|by|compared|during|for|from|in|on|to|was|were|is|are|with|which|that"
    r"|respectively|primarily|due|over|under|versus)\b"
)
_WORD = re.compile(r"[^\W\d][\w’'&/.-]*")


@dataclass(frozen=True, slots=True)
class Reading:
    label: str
    period: Period | None
    """None where the sentence does not say."""
    unit: Unit | None
    is_change: bool
    is_comparative: bool
    """Whether it is what an earlier number is compared with: "from $5 million"."""


def read_numbers(
    text: str, numbers: Sequence[Number], clock: Clock, looks_ahead: bool
) -> list[Reading]:
    located = (
        locate_periods(text, clock.calendar, clock.period) if timing_of(text).says_anything else []
    )
    lower = text.lower() if text.isascii() else text.replace("İ", "I").lower()
    plain = _blanked(text, [mention for mention, _ in located])
    usable = [
        (m, p)
        for m, p in located
        if (looks_ahead or not clock.is_future(p)) and not _is_a_term(m, numbers)
    ]
    runs = _runs(lower, numbers)
    readings: list[Reading] = []
    subject, previous_end = "", 0
    for index, run in enumerate(runs):
        start, end = run[0].span[0], run[-1].span[1]
        limit = runs[index + 1][0].span[0] if index + 1 < len(runs) else len(text)
        first = max(previous_end, start - _REACH)
        before = lower[first:start]
        comparative = bool(readings) and _AGAINST.search(before[-50:]) is not None
        noun = _noun(plain, end, limit)
        own = "" if comparative else _subject(plain[first:start])
        # "Sales rose $5 million, or 3%, to $170 million" has one subject.
        subject = own or subject
        names_itself = readings and noun and lower.startswith((" of ", " in "), end)
        label = noun if names_itself else " ".join(filter(None, (subject, noun)))
        moved = _MOVED.search(before[-40:]) or _MOVE_AFTER.match(lower, end)
        restated = readings and readings[-1].is_change and _RESTATED.fullmatch(before)
        periods = _periods(lower, run, previous_end, limit, usable, comparative)
        for number, period in zip(run, periods, strict=True):
            unit = _unit(number, lower, end, label)
            readings.append(Reading(label, period, unit, bool(moved or restated), comparative))
        previous_end = _noun_end(plain, end, limit) if noun else end
    return readings


def _is_a_term(mention: Mention, numbers: Sequence[Number]) -> bool:
    """The "12 months" of "within 12 months" is no period."""
    return mention.is_length and mention.months == 12


def _blanked(text: str, mentions: Sequence[Mention]) -> str:
    for start, end in {mention.span for mention in mentions}:
        text = f"{text[:start]}{',' * (end - start)}{text[end:]}"
    return text


def _runs(lower: str, numbers: Sequence[Number]) -> list[list[Number]]:
    """Numbers listed together, "$5, $6 and $7", share their words."""
    runs: list[list[Number]] = []
    for number in numbers:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.unit == number.unit
            and _LISTED.fullmatch(lower, last.span[1], number.span[0])
            and lower[last.span[1] : number.span[0]] not in (" to ", " from ", " of ")
        ):
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _subject(before: str) -> str:
    for clause in reversed(_CLAUSE.split(before)):
        words = _WORD.findall(clause)
        kept = [index for index, word in enumerate(words) if word.lower() not in _EDGE_WORDS]
        if kept:
            first = kept[0] - (kept[0] > 0 and words[kept[0] - 1].lower() == "total")
            return " ".join(words[first : kept[-1] + 1][:_LABEL_WORDS])
    return ""


def _noun(plain: str, start: int, limit: int) -> str:
    match = _NOUN.match(plain, start, limit)
    words = _NOUN_END.split(match[1])[0].split() if match else []
    return " ".join(word for word in words if word.lower() not in ("the", "our", "its", "a", "an"))


def _noun_end(plain: str, start: int, limit: int) -> int:
    match = _NOUN.match(plain, start, limit)
    return match.start(1) + len(_NOUN_END.split(match[1])[0].rstrip()) if match else start


def _unit(number: Number, lower: str, end: int, label: str) -> Unit | None:
    if number.unit == "money":
        per_share = _PER_SHARE.match(lower, end) or (
            number.decimals >= 2 and _OF_SHARE.search(label.lower())
        )
        return "per_share" if per_share and not number.scale else "money"
    if number.unit or number.scale == 1:
        return number.unit
    counted = _SHARES.match(lower, end) or (
        not number.decimals and lower[end : end + 2].strip().isalpha()
    )
    return "count" if counted else None


def _periods(
    lower: str, run: list[Number], after: int, limit: int, located: list[Located], comparative: bool
) -> list[Period | None]:
    """The period of each number of a run, which stands between `after` and `limit`."""
    start, end = run[0].span[0], run[-1].span[1]
    following = [(m, p) for m, p in located if end <= m.span[0] < limit]
    preceding = [(m, p) for m, p in located if m.span[0] < start]
    if len(run) > 1:
        for candidates in (following, preceding, located):
            if len(candidates) == len(run):
                return [period for _, period in candidates]
        for candidates in (following, preceding):
            if len(candidates) == 2 * len(run):
                return [period for _, period in candidates[::2]]
    opens_clause = (
        following
        and limit < len(lower)
        and re.search(r"[;,]|\band\b", lower[end : following[0][0].span[0]])
    )
    near = [] if opens_clause and preceding else following
    later = [(m, p) for m, p in located if m.span[0] >= limit]
    for candidates in (near,) if comparative else (near, preceding[::-1], later):
        for mention, period in candidates:
            if not _AGAINST.search(lower[max(mention.span[0] - 40, 0) : mention.span[0]]):
                return [period] * len(run)
    return [None] * len(run)

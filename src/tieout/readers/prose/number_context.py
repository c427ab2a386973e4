"""What the words of a sentence say about each of its numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.readers.prose.number_names import blanked, noun_after, shared_out, subject_of
from tieout.readers.tables.clock import Clock
from tieout.text.measures import Unit
from tieout.text.numbers import Number
from tieout.text.period import Period
from tieout.text.period_mentions import lower
from tieout.text.period_parser import Mention, locate_periods

Located = tuple[Mention, Period]

_REACH = 200
_WIDEST_SPREAD = 20
_LISTED = re.compile(r"(?: (?!to |from |of |or )[a-z]+)?,?(?: and)? ")
_MOVED = re.compile(
    r"\b(?:(?:increas|decreas|declin|ris|improv|reduc|chang)(?:e|es|ed|ing)|expanded|contracted"
    r"|grew|growth|grown?|rose|fell|up|down|reduction|improvement)"
    r"(?: by| of)?(?: approximately| about| nearly| over| an? \w+)? $"
)
_MOVE_OF = re.compile(
    r"\ban? (?:\w+ )?(?:increase|decrease|decline|reduction|rise) (?:in|of) [a-z][a-z &'’-]+ of $"
)
_LEFT_OUT = (" excluding ", " net of ", " exclusive of ")
_MOVE_AFTER = re.compile(
    r",? (?:\w+ )?(?:increase|decrease|decline|growth|higher|lower|reduction|improvement)\b"
)
_RESTATED = re.compile(r",? (?:or|and) |,? ?\(|, ")
_AGAINST = re.compile(
    r"\b(?:from|compared (?:to|with)|versus|vs\.?|than|over|against|since)"
    r"(?: (?:the|a|an|in|approximately|about|same|corresponding|comparable|prior))* $"
)
# "Compared with a loss of $4 million in", but not "from $4 million to $5 million in".
_COMPARED = re.compile(
    r"\b(?:compared (?:to|with)|versus|vs\.?|against|from(?= an? | \W{0,2}\d))"
    r"(?=[^\d;]{1,60}\d)(?:(?! to \W{0,2}\d|\bwhile\b)[^;]){1,110}$"
)
_MOVES_ON = re.compile(r";|, and |\b(?:while|whereas|but|(?:in|de)creased?|up|down|resulting)\b")
_COST_OF = re.compile(r",? (?:for|total(?:l?ing)?)(?: approximately| about)? ")
_TIME = re.compile(r"[ -](?:month|week|hour)s?\b")
_NEW_CLAUSE = re.compile(r"[;,]|\band\b")
_PER_SHARE = re.compile(r",? (?:per|a) (?:[\w-]+ ){0,3}(?:share|unit|ads)\b| par value")
_OF_SHARE = re.compile(
    r"\bper (?:\w+ ){0,2}share\b|\beps\b|par value|(?:exercise|share|stock) price", re.IGNORECASE
)
_PER_THING = re.compile(
    r" ?/ ?[a-z]| per (?!annum|year|quarter|month)| an? (?:barrel|ton|hour|day)"
)
_BENCHMARK = re.compile(r"(?:sofr|libor|euribor|sonia|prime(?: rate)?) ?(?:\+|plus) ?$")
_SHARES = re.compile(r" (?:\w+ ){0,2}(?:shares|options|units|rsus)\b")


class Reading(NamedTuple):
    label: str
    period: Period | None
    """None where the sentence does not say."""
    unit: Unit | None
    is_change: bool
    is_comparative: bool
    """Whether it is what an earlier number is compared with: "from $5 million"."""
    is_price: bool
    """Whether it is for each one of something: "$75 per barrel"."""


def read_numbers(
    text: str, numbers: Sequence[Number], clock: Clock, looks_ahead: bool
) -> list[Reading]:
    located = locate_periods(text, clock.calendar, clock.period)
    lowered, plain = lower(text), blanked(text, {mention.span for mention, _ in located})
    usable = [pair for pair in located if _dates_numbers(pair, clock, looks_ahead)]
    usable = [_like_for_like(pair, usable[0][1], clock) for pair in usable]
    runs = _runs(lowered, numbers)
    limits = [*(run[0].span[0] for run in runs[1:]), len(text)]
    compared = _compared_from(lowered, numbers[0].span[1], usable, clock)
    readings: list[Reading] = []
    subject, previous_end, is_change, comparative = "", 0, False, False
    for run, limit in zip(runs, limits, strict=True):
        start, end = run[0].span[0], run[-1].span[1]
        first = max(previous_end, text.rfind(" ", 0, max(start - _REACH, 0)) + 1)
        restates = bool(readings) and _RESTATED.fullmatch(lowered, first, start) is not None
        comparative = comparative if restates else bool(readings) and _is_against(lowered, start)
        if readings and _COST_OF.fullmatch(lowered, first, start):
            subject = readings[-1].label
        # "Sales rose $5 million, or 3%, to $170 million" has one subject.
        subject = subject if comparative else subject_of(plain[first:start]) or subject
        noun, previous_end = noun_after(plain, end, limit)
        names_itself = bool(readings and noun) and (
            lowered.startswith((" of ", " in "), end)
            or not (run[0].unit or restates or comparative)
        )
        names_itself |= bool(noun) and lowered.endswith(_LEFT_OUT, 0, start)
        is_change = (is_change and restates) or _is_a_move(lowered, start, end)
        own = [pair for pair in usable if _may_date(lowered, pair[0], start, compared)]
        periods = _periods(lowered, run, limit, own, comparative)
        subjects = ["" if names_itself else subject] * len(run)
        if len(run) > 1 and periods[0] == periods[1] and "respectively" in lowered:
            subjects = shared_out(subjects[0], len(run))
        for number, period, words in zip(run, periods, subjects, strict=True):
            label = f"{words} {noun}".strip()
            unit = _unit(number, lowered, end, label)
            is_price = _PER_THING.match(lowered, end) is not None
            readings.append(Reading(label, period, unit, is_change, comparative, is_price))
    return readings


def _dates_numbers(located: Located, clock: Clock, looks_ahead: bool) -> bool:
    """Neither the "2030" of "notes due 2030" nor the "12 months" of "within 12 months"."""
    mention, period = located
    if looks_ahead:
        return True
    return not clock.is_future(period) and not (mention.months == 12 and mention.is_length)


def _like_for_like(located: Located, first: Period, clock: Clock) -> Located:
    """In "the first quarter of 2024, against $5 million in 2023", 2023 is its first quarter."""
    mention, period = located
    if not mention.is_bare_year or mention.fiscal or not 0 < first.months < 12:
        return located
    years = clock.calendar.fiscal_year(period.end) - clock.calendar.fiscal_year(first.end)
    return (mention, clock.calendar.shifted(first, -12)) if years == -1 else located


def _compared_from(text: str, first: int, located: list[Located], clock: Clock) -> dict[int, int]:
    """By the start of each mention that closes a comparison with an earlier figure, its opening."""
    return {
        mention.span[0]: words.start()
        for mention, period in located
        if not (clock.period and period.ends_with(clock.period))
        and (words := _COMPARED.search(text, max(first, mention.span[0] - _REACH), mention.span[0]))
    }


def _may_date(text: str, mention: Mention, start: int, compared: dict[int, int]) -> bool:
    """In "21%, compared with 19% in 2023", the year is that of the 19% alone."""
    at = mention.span[0]
    return at not in compared or (
        compared[at] < start and not _MOVES_ON.search(text, at, start + 1)
    )


def _is_a_move(text: str, start: int, end: int) -> bool:
    if text.endswith(" of ", 0, start) and _MOVE_OF.search(text, max(start - 80, 0), start):
        return True
    return bool(_MOVED.search(text, max(start - 36, 0), start) or _MOVE_AFTER.match(text, end))


def _is_against(text: str, start: int) -> bool:
    return _AGAINST.search(text, max(start - 40, 0), start) is not None


def _runs(text: str, numbers: Sequence[Number]) -> list[list[Number]]:
    """Numbers listed together, "$5, $6 and $7", share their words."""
    runs: list[list[Number]] = []
    for number in numbers:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.unit == number.unit
            and _LISTED.fullmatch(text, last.span[1], number.span[0])
        ):
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _unit(number: Number, text: str, end: int, label: str) -> Unit | None:
    if number.unit == "money" and not number.scale:
        is_price = _PER_SHARE.match(text, end) or (number.decimals > 1 and _OF_SHARE.search(label))
        return "per_share" if is_price else "money"
    start = number.span[0]
    is_spread = number.decimals and not number.unit and abs(number.number) < _WIDEST_SPREAD
    if is_spread and _BENCHMARK.search(text, max(start - 20, 0), start):
        return "fraction"
    if number.unit or number.scale == 1 or _TIME.match(text, end):
        return number.unit
    is_whole = number.value.is_integer() and text[end : end + 2].strip().isalpha()
    return "count" if is_whole or _SHARES.match(text, end) else None


def _periods(
    text: str, run: list[Number], limit: int, located: list[Located], comparative: bool
) -> Sequence[Period | None]:
    """The period of each number of a run. The next run starts at `limit`."""
    start, end = run[0].span[0], run[-1].span[1]
    preceding = [pair for pair in located if pair[0].span[0] < start]
    following = [pair for pair in located if end <= pair[0].span[0] < limit]
    if len(run) > 1:
        for candidates in (following, preceding, located):
            # "$5 and $9 for the three and six months of 2024 and 2023" are both of 2024.
            if len(candidates) in (len(run), 2 * len(run)):
                return [period for _, period in candidates[:: len(candidates) // len(run)]]
    is_cut_off = (
        following and limit < len(text) and _NEW_CLAUSE.search(text, end, following[0][0].span[0])
    )
    near = [] if is_cut_off and preceding else following
    later = [pair for pair in located if pair[0].span[0] >= limit]
    for mention, period in near if comparative else (*near, *preceding[::-1], *later):
        if not _is_against(text, mention.span[0]):
            return [period] * len(run)
    return [None] * len(run)

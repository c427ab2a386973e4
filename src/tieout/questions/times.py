"""What a question says about time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tieout.questions.query import When
from tieout.questions.tokens import Token, Tokens, content, has, says
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import MONTH_NAMES, Period
from tieout.text.period_parser import Mention, find_periods, locate_periods

_TIME = frozenset({"time"})
_DAY_COUNTS = (*range(89, 93), *range(180, 185), *range(270, 275), *range(360, 367))
_NO_TIME = (
    *("term", "on_closing", "day_count", "series", "by_quarter", "which", "naming"),
    *("low_end", "high_end"),
)
"""Roles of phrases that may hold a word such as "year" or "end", and name no period."""
_RUNS = ("cagr", "growth", "change", "average", "sum", "series")
_MOST_PERIODS = 20
_MONTHS = {name.lower(): number for number, name in enumerate(MONTH_NAMES, 1)}


@dataclass(frozen=True, slots=True)
class Clock:
    """All that reading needs to know of a report."""

    calendar: FiscalCalendar
    period: Period | None


def dated(tokens: Tokens, text: str, clock: Clock, earlier: When | None) -> Tokens:
    """The tokens with each phrase about time as one. `text` is what their spans point into."""
    tokens = _marked(tokens)
    letters = [" "] * len(text)
    start, end = tokens[0].span[0], tokens[-1].span[1]
    letters[start:end] = text[start:end]
    for token in tokens:
        if token.plays(*_NO_TIME):
            letters[slice(*token.span)] = "x" * (token.span[1] - token.span[0])
    visible = "".join(letters)
    mentions = [m for m in find_periods(visible) if clock.calendar.transition or not m.transition]
    anchor = _anchor(tokens, mentions, clock, earlier)
    located = locate_periods(visible, clock.calendar, anchor, first_question=earlier is None)
    for mention in dict.fromkeys([*(mention for mention, _ in located), *mentions]):
        periods = [period for each, period in located if each == mention]
        if earlier and anchor and mention.is_bare_year and 0 < anchor.months < 12:
            # After a question about a quarter, "and 2022?" means that year's.
            years = (mention.year or 0) - clock.calendar.fiscal_year(anchor.end)
            periods = [clock.calendar.shifted(anchor, 12 * years)]
        tokens = _with_time(tokens, mention, tuple(periods))
    return _with_bare_months(_with_counted(tokens, clock), clock)


def _marked(tokens: Tokens) -> Tokens:
    """Marks the words of time that are none: "on year-end stock", "360 days", "the 2019 plan"."""
    marked = list(tokens)
    for at, (token, after) in enumerate(pairwise([*tokens, Token("")])):
        before = tokens[max(at - 1, 0)]
        is_led = before.plays("source", "divide", "may_divide") or before.text in ",(:"
        is_days = after.plays("days") or token.unit == "days"
        is_plain = token.word in ("ending", "closing")
        is_named = after.is_content or after.word in ("net", "total", "balances", "balance")
        if token.plays("closing") and is_named and not after.value and (is_led or is_plain):
            if after.entry or any(each.entry for each in tokens[at + 2 : at + 3]) or not is_plain:
                marked[at] = replace(token, roles=frozenset({"on_closing", "silent"}))
        elif token.value in _DAY_COUNTS and is_days and not before.plays("multiply"):
            marked[at] = replace(token, roles=frozenset({"day_count", "silent"}))
            for later in range(at + 1, min(at + 3, len(tokens))):
                if tokens[later].plays("days", "period"):
                    marked[later] = replace(tokens[later], roles=marked[at].roles)
        elif token.plays("number") and after.word in ("plan", "program", "facility", "offering"):
            marked[at] = replace(token, roles=frozenset({"naming"}))
    return tuple(marked)


def _anchor(
    tokens: Tokens, mentions: Sequence[Mention], clock: Clock, earlier: When | None
) -> Period | None:
    """The period that "a year earlier" and the like count from."""
    if not earlier or not earlier.periods or has(tokens, "latest"):
        return clock.period
    asked, year_of = earlier.periods[0], clock.calendar.fiscal_year
    if clock.period and any(mention.offset == 0 and not mention.same for mention in mentions):
        # "This year" is the report's, whichever year was last asked about.
        return clock.calendar.shifted(asked, 12 * (year_of(clock.period.end) - year_of(asked.end)))
    return asked


def _with_time(tokens: Tokens, mention: Mention, periods: tuple[Period, ...]) -> Tokens:
    start, end = mention.span
    inside = [at for at, t in enumerate(tokens) if t.span[0] < end and start < t.span[1]]
    if not inside or any(tokens[at].mention for at in inside):
        return tokens
    # A mention may be parted by the subject, as in "Q2 revenue in 2023".
    parted = len(find_periods(" ".join(tokens[at].text for at in inside))) > 1
    own = [tokens[at] for at in inside]
    kept = _between_times(own) if parted else ()
    time = Token(own[0].text, mention.span, _TIME, mention=mention, periods=periods)
    return (*tokens[: inside[0]], time, *kept, *tokens[inside[-1] + 1 :])


def _between_times(tokens: Sequence[Token]) -> Tokens:
    text, starts = "", []
    for token in tokens:
        starts.append(len(text))
        text += f"{token.text} "
    spans = [mention.span for mention in find_periods(text)]
    pairs = zip(tokens, starts, strict=True)
    return tuple(t for t, at in pairs if t.entry or not any(a <= at < b for a, b in spans))


def _with_counted(tokens: Tokens, clock: Clock) -> Tokens:
    """A run that is given by its length alone: "three-year", "the next five years"."""
    for at, (count, length) in enumerate(pairwise(tokens)):
        is_count = count.value in range(2, _MOST_PERIODS) and not count.unit
        is_term = at and tokens[at - 1].word in ("within", "than", "after", "beyond", "under")
        if is_count and length.mention and length.mention.is_length and length.mention.months == 12:
            length = replace(length, text="years", roles=frozenset({"years"}))
        elif is_count and length.periods and not count.plays("number"):
            return (*tokens[:at], *tokens[at + 1 :])
        # "The 15-year notes" are no run of years.
        is_run = length.word.endswith("s") or has(tokens, *_RUNS)
        is_length = is_count and is_run and not is_term and length.plays("years", "quarters")
        if is_length and clock.period:
            size, months = int(count.value or 0), 12 if length.plays("years") else 3
            mention = Mention((count.span[0], length.span[1]), months=months, count=size)
            is_ahead = bool(at) and tokens[at - 1].plays("ahead")
            last = clock.calendar.ending(clock.period.end, months)
            ends = [clock.calendar.shifted(last, months * n) for n in (1, size) if is_ahead]
            time = Token(count.text, mention.span, _TIME, mention=mention, periods=tuple(ends))
            return (*tokens[: at - is_ahead], time, *tokens[at + 2 :])
    return tokens


def _with_bare_months(tokens: Tokens, clock: Clock) -> Tokens:
    """In a question, "the December balance" and "vs December" name the latest such date."""
    found = list(tokens)
    for at, token in enumerate(tokens):
        month = _MONTHS.get(token.word[:3]) if not token.roles and token.text != "may" else None
        located = month and locate_periods(f"at {token.text}", clock.calendar, clock.period)
        if located:
            mention, period = located[0]
            found[at] = Token(token.text, token.span, _TIME, mention=mention, periods=(period,))
    return tuple(found)


def when_of(tokens: Tokens, clock: Clock, earlier: When | None) -> When:
    times = [token for token in tokens if token.mention]
    mentions = [token.mention for token in times if token.mention]
    named = [token for token in times if token.periods]
    absolute = [token for token in named if token.mention and token.mention.offset is None]
    named = absolute if len(absolute) > 1 else named
    anchor = earlier.periods[0] if earlier and earlier.periods else clock.period
    steps = [12 if each.comparison == "year" else 3 for each in mentions if each.comparison]
    offsets = [(t.mention.offset, t.mention.is_length) for t in named if t.mention]
    if offsets == [(-12, False), (None, True)] and _is_base(named[0], tokens, anchor):
        # "Up on last year, on a nine-month basis."
        named, steps = named[1:], [12]
    is_listed = any(
        leading(token, tokens).plays("against", "second", "add") or token.mention.closes_range
        for token in named[1:]
        if token.mention
    )
    is_listed &= not named[2:] or leading(named[1], tokens).word not in ("from", "by")
    if len({token.periods[0].months for token in named} - {0}) > 1 and not is_listed:
        # In "Q1, from the half-year and Q2" the later periods only say where to look.
        named = named[:1]
    periods = _distinct([period for token in named for period in token.periods])
    is_base = len(periods) == 1 and _is_base(named[0], tokens, anchor)
    lengths = [t.mention for t in times if t.mention and t.mention.count and not t.periods]
    count = lengths[0].count if lengths else None
    by_quarter = has(tokens, "by_quarter") or any(each.months == 3 for each in lengths)
    is_between = says(tokens, "between")
    if len(periods) == 1 and clock.period and _is_deadline(named[0], tokens, clock.period):
        coming = clock.calendar.shifted(clock.calendar.ending(clock.period.end, 12), 12)
        periods, is_between = (periods[0], coming), True
    return When(
        periods=() if is_base else periods,
        base=periods[0] if is_base else None,
        step=steps[0] if steps else None,
        years=count if lengths and lengths[0].months == 12 else count and -(-count // 4),
        is_range=is_between or any(m.closes_range or (m.count or 0) > 1 for m in mentions),
        is_counted=any((mention.count or 0) > 1 for mention in mentions),
        has_length=any(map(_has_length, mentions)),
        by_quarter=by_quarter,
    )


def flaw_in(tokens: Tokens) -> str | None:
    """A note for periods that make no sense: "income not in 2024", "from 2024 to 2024"."""
    for at, (first, link, last) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if first.word == "not" and link.plays("preposition") and last.periods:
            return "period_left_out"
        is_link = link.plays("against") or link.word in ("to", "through")
        is_same = first.periods and (first.periods, first.text) == (last.periods, last.text)
        if is_link and is_same and not content(tokens[at + 3 : at + 4]):
            return "period_to_itself"
    return None


def _distinct(periods: list[Period]) -> tuple[Period, ...]:
    """One for each end. Of a date and the spans that end on it, the shortest span."""
    kept: list[Period] = []
    for period in sorted(periods, key=lambda each: (each.start is None, each.days)):
        if not any(period.ends_with(other) for other in kept):
            kept.append(period)
    return tuple(sorted(kept, key=lambda each: each.end, reverse=True))


def leading(time: Token, tokens: Tokens) -> Token:
    """The word that leads up to a period: "than" in "than it was in the first quarter"."""
    for token in reversed(tokens[: tokens.index(time)]):
        if token.word not in ("in", "at", "the", "it", "was", "they", "were", "its", "where"):
            return token
    return Token("")


def _is_base(time: Token, tokens: Tokens, anchor: Period | None) -> bool:
    period, before = time.periods[0], leading(time, tokens)
    is_earlier = anchor is not None and period.end < anchor.end and not period.ends_with(anchor)
    moves = has(tokens, "change", "growth", "grew", "more", "cagr", "percent", "points")
    is_against = before.plays("against") or (before.plays("weakly_against") and moves)
    opens = before.plays("weakly_against") and not content(tokens[: tokens.index(time)])
    is_since = bool(time.mention and time.mention.since)
    return is_earlier and (is_since or is_against or (opens and tokens[-1] is time))


def _is_deadline(time: Token, tokens: Tokens, own: Period) -> bool:
    is_later = (time.periods[0].end - own.end).days > 400
    lead = leading(time, tokens)
    return is_later and lead.plays("deadline") and (has(tokens, "due") or lead.plays("spanning"))


def _has_length(mention: Mention) -> bool:
    named = mention.months or mention.quarter or mention.half or mention.year_to_date
    return bool(named or mention.year or mention.fiscal)


def undated(tokens: Tokens) -> Tokens:
    """Without its periods, each of which takes its preposition along."""
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        if not token.plays("time"):
            kept.append(token)
            continue
        # In "H1 capex over H1 sales" the period is an adjective, and "over" divides.
        is_adjective = any(t.is_content and not t.plays("change") for t in tokens[at + 1 : at + 2])
        is_operand = is_adjective and any(each.is_content for each in kept)
        while kept and kept[-1].plays("preposition"):
            if is_operand and kept[-1].plays("may_divide", "and", "of", "divide"):
                break
            kept.pop()
    return tuple(kept)

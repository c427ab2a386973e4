"""Reading a sentence from number to number: the words that lead to each, and those that follow."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.checking import idioms
from tieout.checking.assertions import Assertion
from tieout.checking.number_gaps import gaps_around, stated_numbers, without_hedge
from tieout.checking.rounding import allowance
from tieout.checking.subjects import (
    SHARES_BOUGHT,
    IsJoined,
    subject_after,
    subject_before,
    subject_of_action,
)
from tieout.text.numbers import Number

_LIMITS = re.compile(r" ?(?:in(?! (?:line|part|total|spite|terms))|for|within|across|per) ", re.I)
_GOES_ON = re.compile(r" (?:(?:for|from|to|on|in|at) \w|and \w+[.,])")
_EARNINGS = re.compile(r"earnings|eps", re.I)
_LAST_WORD = re.compile(r"(\w+) $")
_COMPARED_WITH = re.compile(
    r"(?:\b(?:compare[ds]|versus|vs)\b|(?:up|down|^,?) from)(?: [^\s,]+){0,5} $"
)
_NO_NOUNS = {"", "back", "out"} | idioms.PREPOSITIONS | idioms.DETERMINERS | idioms.ACTIONS
_NAMES_A_RATE = re.compile(r" (?:(?!of |on |in )[\w-]+ ){0,3}(?:margin|tax rate|ratio)\b")
"""In "income was $9 million, or a 29% margin", the second figure does not restate the first."""
_LONGEST_CAPTION = 6


def read_assertions(text: str, is_joined: IsJoined) -> list[Assertion]:
    """One for each number of a sentence, in order."""
    numbers = stated_numbers(text)
    *before, end = gaps_around(text, numbers)
    hedged = [without_hedge(_with_sign_spoken(*pair)) for pair in zip(before, numbers, strict=True)]
    lead, *tails = *(gap for _, gap in hedged), end
    found: list[Assertion] = []
    is_paired = "respectively" in text
    for number, (hedge, _), tail in zip(numbers, hedged, tails, strict=True):
        if found and _closes_range(found[-1], number, text):
            low = found[-1]
            both = replace(low, number=number, allowed=low.allowed.reaching(allowance(number, "")))
            said, lead = _with_tail(both, None if low.subject else "", tail, is_joined)
            found[-1] = replace(said, number=low.number)
        else:
            if idioms.RESTATES.match(lead) and _NAMES_A_RATE.match(tail):
                lead = "with "
            blank = Assertion(number, allowance(number, hedge), group=len(found))
            said, verb = _with_lead(blank, lead, found, is_joined, is_paired=is_paired)
            said, lead = _with_tail(said, verb, tail, is_joined)
            said = _continuing(said, found[-1]) if found and not said.subject else said
        found.append(said)
    return _shared_out(found) if is_paired else found


def listed_with(assertions: Sequence[Assertion], at: int) -> range:
    """The places of the list that a figure is in: "$5, $6 and $7"."""
    start = max(n for n in range(at + 1) if n == 0 or not assertions[n].is_listed)
    ends = (n for n in range(at + 1, len(assertions)) if not assertions[n].is_listed)
    return range(start, next(ends, len(assertions)))


def _closes_range(last: Assertion, number: Number, text: str) -> bool:
    is_rising = last.number.unit == number.unit and last.number.value < number.value
    is_linked = idioms.RANGE.match(text[last.number.span[1] : number.span[0]]) is not None
    # In "rose $5 million to $90 million" and "from 5% to 7%", the second figure stands alone.
    is_span = not last.move or not re.search(r"[a-z%]", last.number.printed)
    return is_rising and is_linked and is_span and not last.is_earlier


def _with_sign_spoken(lead: str, number: Number) -> str:
    """In a note, "Sales +5%" and "(-3%)" are changes."""
    if lead.endswith("+"):
        return f"{lead[:-1]}up "
    is_fall = number.number < 0 and number.unit == "fraction" and not number.printed[0].isalpha()
    return f"{lead}down " if is_fall and not idioms.IS.search(lead) else lead


def _with_lead(
    blank: Assertion,
    lead: str,
    earlier: Sequence[Assertion],
    is_joined: IsJoined,
    *,
    is_paired: bool,
) -> tuple[Assertion, str | None]:
    """Also the word before the number, where the subject may be still to come."""
    last = earlier[-1] if earlier else None
    if last and idioms.RESTATES.match(lead):
        return _restating(blank, last), None
    if last and idioms.LISTS.match(lead) and (like := _like(blank, earlier)):
        listed = replace(blank, move=like.move, is_earlier=like.is_earlier, is_listed=like is last)
        return listed, None if is_paired and like.subject else ""
    if linked := _linked(blank, lead, last, is_joined):
        return linked, None
    word = found[1].lower() if (found := _LAST_WORD.search(lead)) else ""
    # A note may leave out the verb: "Sales $120 million".
    is_noun = word not in _NO_NOUNS
    is_caption = len(lead.split()) <= _LONGEST_CAPTION and (
        last is None or lead.startswith((",", ";", " and "))
    )
    if is_noun and is_caption and blank.unit and not word.endswith(("ed", "ing")):
        subject, is_cut = subject_before(lead, is_joined)
        if subject:
            # "Europe grew 11%, and Asia 9%" leaves out the second verb.
            move = last.move if last and last.is_percent and blank.is_percent else ""
            return replace(blank, subject=subject, move=move, is_cut=is_cut or bool(move)), None
    return replace(blank, is_loose=True), word


def _like(blank: Assertion, earlier: Sequence[Assertion]) -> Assertion | None:
    """In "rose 5% to $9 in the quarter and 7% to $17 in the half", the 7% is like the 5%."""
    kin = (each for each in reversed(earlier) if each.group == earlier[-1].group)
    kind = blank.number.unit, blank.is_points
    return next((each for each in kin if (each.number.unit, each.is_points) == kind), None)


def _linked(
    blank: Assertion, lead: str, last: Assertion | None, is_joined: IsJoined
) -> Assertion | None:
    """Where the lead ends in words that tie a subject to its figure: "was", "rose", "from"."""

    def named(head: str) -> Assertion:
        subject, is_cut = subject_before(head, is_joined)
        return replace(blank, subject=subject, is_cut=is_cut and last is None)

    if found := idioms.MOVE_OF.search(lead) or idioms.MOVED.search(lead):
        what = found.groupdict().get("what")
        said = named(f"{what} " if what else lead[: found.start()])
        return replace(said, move=found["move"].lower())
    if found := idioms.AGAINST.search(lead):
        has_verb = idioms.MOVED.search(found[0].removesuffix("from "))
        said = named(lead[: found.start()]) if has_verb else blank
        is_rate = last and last.move and last.is_percent and blank.is_percent and "from" not in lead
        return replace(said, is_earlier=True, move="changed" if is_rate else "")
    if found := idioms.IS.search(lead):
        head = lead[: found.start()]
        said, is_earlier = named(head), _COMPARED_WITH.search(head) is not None
        is_bare = is_earlier and said.subject.lower() in idioms.BARE_NAMES
        return replace(blank if is_bare else said, is_earlier=is_earlier)
    if (found := idioms.MOVED_IT.search(lead)) and not idioms.HEDGES["about"].search(found["what"]):
        # Unless "we" did it, "reduced sales by 2%" is the effect of one thing on sales.
        said = replace(named(f"{found['what']} "), move=found["move"].lower())
        return replace(said, is_loose=not found["agent"]) if said.subject else None
    return None


def _with_tail(
    said: Assertion, verb: str | None, tail: str, is_joined: IsJoined
) -> tuple[Assertion, str]:
    """Also what is left of the tail, to lead to the next number."""
    if per_share := idioms.PER_SHARE.match(tail):
        is_basic = "basic" in per_share[0] and "diluted" not in per_share[0]
        said = replace(said, is_per_share=True, place="basic" if is_basic else said.place)
        tail = tail[per_share.end() :]
        if not said.subject and (verb == "earned" or _EARNINGS.search(per_share[0])):
            said, verb = replace(said, subject="earnings", is_loose=False), None
    moved = None if said.move and verb is None else idioms.MOVE_AFTER.match(tail)
    if moved:
        return _moved_after(said, moved, tail[moved.end() :], is_joined)
    noun, rest = subject_after(tail, is_joined)
    if said.is_percent and not said.move and tail.startswith(" of ") and noun:
        if said.subject or verb is None:
            return replace(said, whole=noun), rest
        clause = re.split(r"\b(?:up|down)\b", idioms.CLAUSE_END.split(rest)[0])[0]
        return replace(said, subject=f"percent of {noun}{clause}".strip(" ."), is_loose=False), rest
    is_limited = bool(noun and _LIMITS.match(tail))
    if verb is None or (said.is_listed and is_limited and said.unit == "fraction"):
        place = noun if noun.startswith("per ") else f"in {noun}"
        return (replace(said, place=place), rest) if is_limited else (said, tail)
    subject = subject_of_action(verb, noun, idioms.NEW_CLAUSE.split(rest)[0], said.is_amount)
    if not subject:
        return said, tail
    is_all = verb in idioms.HAVING or noun.startswith("total ")
    is_cut = subject == noun and (not is_all or _GOES_ON.match(rest) is not None)
    named = replace(said, subject=subject, is_cut=is_cut, is_loose=False)
    return replace(named, move="", is_earlier=False), rest


def _moved_after(
    said: Assertion, moved: re.Match[str], rest: str, is_joined: IsJoined
) -> tuple[Assertion, str]:
    """As in "a 4% increase in volume", "4% volume growth" and "was 3% lower"."""
    word = (moved["adjective"] or moved["move"]).lower()
    move = {"above": "up", "more": "up", "below": "down", "less": "down"}.get(word, word)
    subject, _ = subject_before(moved["what"] or "", is_joined)
    if not subject and (moved["adjective"] or rest.startswith((" in ", " of "))):
        subject, rest = subject_after(rest, is_joined)
    said = replace(said, subject=subject, is_earlier=False) if subject else said
    return replace(said, move=move, is_loose=word in ("above", "below")), rest


def _restating(blank: Assertion, last: Assertion) -> Assertion:
    """As in "rose $5 million, or 3%" and "was $12 million, or $0.26"."""
    is_cents = blank.unit == "money" and not blank.number.scale and bool(last.number.scale)
    return replace(
        _continuing(replace(blank, is_per_share=is_cents), last),
        move=last.move,
        is_earlier=last.is_earlier,
        is_loose=last.is_loose or (blank.is_points and not last.move),
    )


def _continuing(said: Assertion, last: Assertion) -> Assertion:
    """A figure that names no subject has that of the figure before it."""
    is_cost = last.subject == SHARES_BOUGHT and said.unit == "money"
    is_share = said.is_points or (said.is_percent and not said.move)
    is_cents = last.is_per_share and said.unit == "money" and not said.number.scale
    is_elsewhere = is_cost or (said.place and said.place != last.place)
    return replace(
        said,
        subject="share repurchases" if is_cost else last.subject,
        place=said.place or last.place,
        whole=said.whole or (last.whole if is_share else ""),
        group=said.group if is_elsewhere else last.group,
        is_loose=(said.is_loose and not is_cost)
        or last.is_loose
        or last.subject.startswith("percent of"),
        is_cut=last.is_cut,
        is_per_share=said.is_per_share or is_cents,
    )


def _shared_out(found: list[Assertion]) -> list[Assertion]:
    """In "sales and orders rose 5% and 7%, respectively", each figure has a subject of its own."""
    shared = []
    for at, said in enumerate(found):
        places = listed_with(found, at)
        names = re.split(r",? and |, ", found[places[0]].subject)
        if len(names) == len(places) > 1:
            said = replace(said, subject=names[at - places[0]], group=at, is_loose=True)
        alike = sum(_kind(other) == _kind(found[at]) for other in found)
        shared.append(replace(said, is_paired=alike > 1))
    return shared


def _kind(said: Assertion) -> tuple[object, ...]:
    return said.group, said.number.unit, said.is_points, bool(said.move), said.is_earlier

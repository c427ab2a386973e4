"""What a sentence says of each of its numbers: the subject, level or change, and the basis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from tieout.checking.figure_wording import SAYS, WORDS, naming_words
from tieout.text.numbers import Number, find_numbers
from tieout.text.period_parser import find_periods

_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\w[\w&'’/-]*|[,;:()?+~]|\.(?!\w)|(?<= )[-–—](?= )")
_LENGTH = re.compile(r"[ -](?:months?|weeks?|years?|quarters?|hours?|minutes?)\b")
_NAME = re.compile(r"(?:[\w,] [A-Z][\w'’]+|\b(?:slide|chart|page|type|year|fiscal|Q\d of)) $")
_COUPON = re.compile(r"(?<=%) (?:[\w-]+ ){0,3}(?:notes|debentures|bonds) due", re.IGNORECASE)
_AS_A_SHARE = re.compile(r",? as an?(?= percent)")
_RANGE = re.compile(r" ?(?:to|[-–]) ?")
_LISTED = re.compile(r",? and |, ")
_PERIODS = re.compile(r"§(?:,|,? and) (?:the )?§|§ and \w+ §|\w and §")
_CLAUSE_END = re.compile(
    r"[;(]|,(?! (?:exclud|adjust\w+ for|in constant|on an? [\w -]+ basis))"
    r"|\b(?:and|while|but|with|driven|due|which|or|as(?! (?:reported|adjusted)))\b"
)
_MOVES = WORDS["up"] | WORDS["down"] | WORDS["either"]
_LINKS = WORDS["links"] | WORDS["verbs"] | WORDS["arrives"] | WORDS["against"] | _MOVES
_BREAKS = WORDS["breaks"] | WORDS["verbs"] | (_MOVES - WORDS["move_nouns"] - {"plus"})
_LONGEST_SUBJECT = 12
_LONGEST_DOER = 5
_REACH = 300


@dataclass(frozen=True, slots=True)
class Clause:
    number: Number
    subject: str = ""
    whole: str = ""
    """What the figure is a share of."""
    hints: str = ""
    """The subject before this one, which this one may only narrow: "and 5% in Europe"."""
    move: str = ""
    """The word that makes the figure a change; empty for a level."""
    hedge: str = ""
    group: int = 0
    """The same for the figures of a sentence that have one subject."""
    place: tuple[int, int] = (0, 1)
    """Its place in a list of figures that "respectively" shares out, and the list's length."""
    cues: frozenset[str] = frozenset()
    """Named signs in its words, such as "adjusted", "forecast", "piece" or "earlier"."""
    tail: str = ""
    """The end of its subject, where that follows a figure."""

    @property
    def sign(self) -> int:
        """0 where the words do not settle it, as with a cost that "improved"."""
        if self.number.number < 0 or self.move in WORDS["down"] or "minus" in self.cues:
            return -1
        if self.move:
            return int(self.move in WORDS["up"])
        words = set(self.subject.lower().split())
        return -1 if words & WORDS["loss"] else int(bool(words & WORDS["profit"]))

    def cued(self, *cues: str) -> "Clause":
        return replace(self, cues=self.cues.union(cues))


def stated_numbers(text: str) -> list[Number]:
    """Not the digits of a product's or a bond's name, nor a length of time."""

    def is_figure(number: Number) -> bool:
        start, end = number.span
        if number.unit or number.scale:
            return bool(number.unit or (number.scale or 1) > 1) and not _COUPON.match(text, end)
        return not (_LENGTH.match(text, end) or _NAME.search(text, max(start - 30, 0), start))

    return [*filter(is_figure, find_numbers(text, spelled=True))]


def read_clauses(text: str) -> list[Clause]:
    numbers = stated_numbers(text)
    if not numbers:
        return []
    edges = [0, *(edge for number in numbers for edge in number.span), len(text)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    masked = list(text)
    for mention in find_periods(text):
        masked[slice(*mention.span)] = "§" * (mention.span[1] - mention.span[0])
    untimed = (SAYS["timing"].sub(" ", "".join(masked[a:b])) for a, b in spans)
    gaps = [_TOKEN.findall(_AS_A_SHARE.sub("", each)) for each in untimed]
    clauses: list[Clause] = []
    for at, number in enumerate(numbers):
        tail, gaps[at + 1] = _cut_tail(gaps[at + 1], at + 1 < len(numbers))
        clause = _clause(number, gaps[at], tail, gaps[at + 1], clauses[-1] if clauses else None)
        clauses.append(_with_cues(clause, text, spans[at], spans[at + 1], clauses))
    clauses = _with_ranges(text, clauses)
    return _paired(text, clauses, gaps, bool(_PERIODS.search("".join(masked))))


def _cut_tail(gap: list[str], is_followed: bool) -> tuple[list[str], list[str]]:
    """The words that belong to the figure before a gap, and those left for the next."""
    words = [word.lower() for word in gap]
    size = int(words[:1] in (["higher"], ["lower"], ["better"]))
    size += len(list(takewhile(lambda word: word not in _BREAKS, words[size:])))
    size = next((at for at in range(size - 1) if _is_cause(words[at : at + 2])), size)
    rest = words[size:]
    # In "$5 million in cash and debt was $3 million", the debt is the next figure's.
    runs_on = is_followed and all(word in _LINKS and word not in ",(" for word in rest)
    if "and" in words[:size] and (runs_on or words[0] == "and" or rest[:1] == ["we"]):
        size = 0 if words[0] == "and" else size - 1 - words[:size][::-1].index("and")
    while size and words[size - 1] in _LINKS - _MOVES:
        size -= 1
    return gap[:size], gap[size:]


def _is_cause(pair: Sequence[str]) -> bool:
    """As with "fueled by"."""
    return pair[0].endswith("ed") and pair[1] == "by"


def _lead(gap: list[str]) -> tuple[list[str], list[str], str]:
    """The subject that ends a gap, the linking words after it, and the word before it."""
    words = [word.lower() for word in gap]
    end = len(words)
    while end and (words[end - 1] in _LINKS or _is_adverb(words[end - 1])):
        end -= 1
    links = words[end:]
    if links[:1] == [","] and WORDS["verbs"].union(_MOVES) & {*links[1:2]} and "," in words[:end]:
        end = words.index(",") or end
    start = end
    while start and end - start < _LONGEST_SUBJECT and words[start - 1] not in _BREAKS:
        start -= 1
    if (
        words[start : start + 1] == ["and"]
        and words[start - 1 : start] == [","]
        and not _MOVES & {*links}
    ):
        # The subject is a list: "cash, cash equivalents, and investments".
        while start and end - start < _LONGEST_SUBJECT and words[start - 1] not in _BREAKS - {","}:
            start -= 1
    before = words[start - 1] if start else ""
    doing = dropwhile(lambda word: word in (",", "which", "that"), reversed(gap[: start - 1]))
    doer = takewhile(lambda word: word.lower() not in _BREAKS, doing)
    named = list(doer)[:_LONGEST_DOER][::-1] if before in WORDS["yields"] else []
    return [*named, *gap[start:end]], links, before


def opening_of(words: Sequence[str]) -> str:
    """The words up to a sentence's first verb or comma, which often name what it is about."""
    return " ".join(takewhile(lambda word: word.lower() not in _BREAKS, words[:_LONGEST_SUBJECT]))


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in ("supply", "assembly", "family", "italy")


def _predicate(words: list[str]) -> list[str]:
    said = dropwhile(lambda word: word in _LINKS, words)
    return opening_of([*said]).split() if WORDS["verbs"] & {*words[:1]} else []


def _clause(
    number: Number, gap: list[str], tail: list[str], rest: list[str], last: Clause | None
) -> Clause:
    head, links, before = _lead(gap)
    after = [word.lower() for word in tail]
    has_verb = not WORDS["verbs"].isdisjoint(links)
    move = _move(number, [word.lower() for word in head], links, before, after)
    cues = {"minus"} if {"minus", "negative"} & {*links[-2:]} else set()
    if not move and (WORDS["against"] - {"than"}) & {*links}:
        cues.add("earlier")
    if not move and "to" in links:
        cues |= {f"went {way}" for way in ("up", "down") if not WORDS[way].isdisjoint(links)}
    whole = ""
    if number.unit == "fraction" and not move and after[:1] == ["of"]:
        # In "55% of our rope is made in Spain", the subject comes last.
        whole, tail = " ".join(tail[1:]), [] if naming_words(" ".join(head)) else _predicate(rest)
    is_level_after = bool(last and last.move and not move and "to" in links)
    if after[:1] == ["on"] and (move or is_level_after):
        # As in "sales fell 8% on lower prices".
        tail = []
    own, added = (
        " ".join(words) if naming_words(" ".join(words)) else "" for words in (head, tail)
    )
    if last is None:
        subject = f"{own} {added}".strip()
        return Clause(number, subject, whole, opening_of(gap), move, tail=added).cued(*cues)
    is_parallel = not has_verb and bool({"and", "or", ","} & {*links, before, *head[:1]})
    if not move and is_parallel and number.unit == last.number.unit and not cues and not whole:
        move = last.move if not WORDS["arrives"].union(["of"]) & {*links} else ""
    elif (
        not move
        and {"or", "("} & {*links}
        and not has_verb
        and number.unit == "fraction"
        and not whole
    ):
        move = last.move
    clause = Clause(number, last.subject, whole, last.hints, move, "", last.group, tail=last.tail)
    is_narrowed = after[:1] != ["of"] and {*after[:1]} & WORDS["prepositions"] and _MOVES & {*links}
    if is_level_after and not own:
        clause = replace(clause, subject=f"{last.subject} {added}".strip(), tail=added or last.tail)
        cues.add("inherited")
    elif own or (added and not is_narrowed and "earlier" not in cues):
        subject, hints = f"{own} {added}".strip(), f"{last.hints} {last.subject}".strip()
        clause = replace(clause, subject=subject, hints=hints, group=last.group + 1, tail=added)
    elif added and is_narrowed:
        clause = replace(clause, subject=f"{last.subject} {added}", group=last.group + 1, tail="")
    else:
        clause = replace(clause, whole=whole or (last.whole if not move else ""))
        is_restated = "earlier" in last.cues and not (move or has_verb or "to" in links)
        cues |= {"inherited", *(["earlier"] if is_restated else [])}
        if before == "we" or "we" in links:
            # As in "and on rope we were up 5%", where the subject is out of reach.
            cues.add("unpaired")
    return clause.cued(*cues)


def _move(number: Number, head: list[str], links: list[str], before: str, after: list[str]) -> str:
    named = takewhile(lambda word: word not in WORDS["prepositions"], after[:4])
    if noun := next((word for word in named if word in WORDS["move_nouns"]), ""):
        return noun
    for word in reversed(links):
        if word in _MOVES:
            return word
        is_rate = number.unit == "fraction" and "growth" in (*links, *head)
        if word in WORDS["arrives"] | WORDS["against"] and not is_rate and word != "than":
            return ""
    nouns = [word for word in (*after[:2], *head) if word in WORDS["move_nouns"]]
    if nouns or {*after[:1]} & _MOVES:
        return nouns[0] if nouns else after[0]
    return before if before in _MOVES and not WORDS["verbs"].union(["of"]) & {*links} else ""


def _with_cues(
    clause: Clause, text: str, lead: tuple[int, int], tail: tuple[int, int], done: Sequence[Clause]
) -> Clause:
    start = clause.number.span[0]
    said = text[max(start - _REACH, 0) : start]
    opening = SAYS["new_clause"].split(said)[-1]
    following = text[tail[0] : min(tail[1], tail[0] + _REACH)]
    closing = _CLAUSE_END.split(following)[0]
    lead_words = text[max(lead[0], start - _REACH) : start]
    own = f"{lead_words} {closing}"
    if done:
        # The words right after a figure are about that one.
        own = re.sub(r"^.*?(?:[,;(]|\b(?:and|or|while|but|with)\b)", "", own, count=1)
    cues = {name for name in ("adjusted", "reported", "recast") if SAYS[name].search(own)}
    if SAYS["leaving_out"].search(said) and not clause.move:
        cues.discard("recast")
    if not cues and SAYS["opens_adjusted"].match(text):
        cues = {"adjusted"}
    elif not cues and SAYS["opens_recast"].match(text, 0, start):
        cues = {"recast"}
    if done and not cues and "inherited" in clause.cues:
        cues = {"adjusted", "reported"} & done[-1].cues
    is_estimate = SAYS["estimate"].search(f"{lead_words}#{closing}")
    words = f"{opening} {closing}"
    is_declared = SAYS["declared"].search(words)
    found = {
        "adjusted nearby": SAYS["adjusted"].search(text),
        "recast nearby": SAYS["recast"].search(f"{said} {following}"),
        "piece": is_declared or SAYS["piece"].search(words) or SAYS["within"].match(following),
        "declared": is_declared,
        "spread out": SAYS["spread_out"].search(words),
        "of others": SAYS["of_others"].search(opening),
        "unpaired": not (clause.number.unit or following.strip()) and lead_words.endswith(") "),
        "past": SAYS["past"].search(said),
        "per share": SAYS["per_share"].match(following),
        "estimate": is_estimate,
        "forecast": is_estimate or _is_forecast(said, closing),
        "sequential": SAYS["sequential"].search(
            f"{re.split('[,%]| and ', lead_words)[-1]} {closing}"
        ),
    }
    hedges = (
        name for name in ("under", "nearly", "over", "about") if SAYS[name].search(said[-30:])
    )
    subject = f"{clause.subject} per share" if found["per share"] else clause.subject
    if found["per share"] and "share" in clause.subject:
        subject = f"{done[-1].subject if done else ''} {clause.subject}".strip()
    if not clause.move and clause.number.unit == "fraction" and "earlier" not in clause.cues:
        first = next(iter(find_periods(following)), None)
        if first and first.comparison and first.span[0] < 3:
            clause = replace(clause, move="changed")
    clause = replace(clause, subject=subject, hedge=next(hedges, ""))
    return clause.cued(*cues, *(name for name, match in found.items() if match))


def _is_forecast(before: str, after: str) -> bool:
    """By the last word that looks ahead or back."""
    before, after = (SAYS["looking_back"].sub("", words) for words in (before, after))
    ahead, back = ([m.end() for m in SAYS[name].finditer(before)] for name in ("forecast", "past"))
    if ahead:
        return not back or ahead[-1] > back[-1] - 25
    return not back and bool(SAYS["forecast"].search(" ".join(after.split()[:3])))


def _with_ranges(text: str, clauses: list[Clause]) -> list[Clause]:
    """The two ends of a range share the words before the first and those after the second."""
    for at in range(len(clauses) - 1):
        low, high = clauses[at : at + 2]
        lead = text[: low.number.span[0]]
        link = text[low.number.span[1] : high.number.span[0]]
        is_range = _RANGE.fullmatch(link) or (
            link == " and " and lead.endswith(("between ", "to be "))
        )
        is_alike = low.number.unit == high.number.unit
        is_alike &= "earlier" not in low.cues or "forecast" in low.cues
        is_step = low.move and low.number.unit == "money" and "forecast" not in low.cues
        if is_range and is_alike and not is_step and high.number.value < 2 * low.number.value + 0.1:
            subject = low.subject if "inherited" in high.cues else f"{low.subject} {high.subject}"
            both = replace(low, subject=subject, whole=high.whole, move=low.move or high.move)
            both = replace(both, cues=(low.cues | high.cues - {"inherited"}) - {"earlier"})
            clauses[at : at + 2] = both.cued("low"), replace(both, number=high.number).cued("high")
    return clauses


def _paired(
    text: str, clauses: list[Clause], gaps: Sequence[list[str]], lists_periods: bool
) -> list[Clause]:
    """Shares listed subjects out among listed figures. A list left over may be one of periods."""
    runs: list[list[int]] = []
    for at, clause in enumerate(clauses):
        link = text[clauses[at - 1].number.span[1] : clause.number.span[0]] if at else ""
        is_alike = clause.number.unit == clauses[at - 1].number.unit and "high" not in clause.cues
        is_alike &= ("point" in clause.number.printed) <= (
            "%" not in clauses[at - 1].number.printed
        )
        if _LISTED.fullmatch(link) and is_alike:
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in (run for run in runs if len(run) > 1):
        first, last, size = clauses[run[0]], clauses[run[-1]], len(run)
        earlier = clauses[max(run[0] - size, 0) : run[0]]
        if "inherited" in first.cues and len({each.group for each in earlier}) == size:
            subjects = [(each.subject, each.group) for each in earlier]
        else:
            said = first.subject if size == 2 else " ".join(gaps[run[0]]).replace(" ,", ",")
            names = _LISTED.split(said)
            groups = range(len(clauses) + run[0], len(clauses) + run[0] + size)
            subjects = list(zip(names, groups, strict=True)) if len(names) == size else []
        if lists_periods:
            subjects = []
        if not subjects and "respectively" not in text and not lists_periods:
            continue
        for place, at in enumerate(run):
            added = "" if "inherited" in last.cues else last.subject
            clause = replace(first, number=clauses[at].number, place=(place, size))
            subject, group = subjects[place] if subjects else (first.subject, first.group)
            clause = replace(clause, subject=f"{subject} {added}".strip(), group=group)
            clause = replace(clause, whole=last.whole, hints=first.subject)
            clauses[at] = clause.cued("shared out") if subjects else clause
    return clauses

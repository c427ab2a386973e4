"""What a guided figure is of: its metric, period, basis and unit, from the words around it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.guidance.items import Basis, Guidance
from tieout.guidance.metric_names import SHARE_OF, Name
from tieout.guidance.outlook_wording import find_cues, word_lists
from tieout.guidance.ranges import RESPECTIVELY, Range
from tieout.guidance.signals import Remark
from tieout.text.measures import Unit

ON_THE_QUARTER = " on the quarter"
_MEMORY = 25
_NEAR = 3
_SHORT = 60
_BELONGS_AFTER = re.compile(r"(?: per share|(?: net)? new)?(?: (?:in|of|on)(?: our| the)?)? ")
_JOINS = re.compile(r",? (?:of|for|in|from|and|on|excluding|ex|per)(?: our| the)? ")
_TOPIC = re.compile(
    r"(?:(?:and|now|so),? )?(?:for|in|within|at|\w+ing (?:with|to)) (?:our |the )?", re.IGNORECASE
)
_SEQUENTIAL = re.compile(r"\bsequential|\bquarter.o\w+.quarter\b", re.IGNORECASE)
_ON_THE_YEAR = re.compile(r"\byear.o\w+.year\b", re.IGNORECASE)
_PLACES_IT = re.compile(
    r"(?: (?!with|below|above|than)[\w&-]+){0,5}? (?:in|for|by|during|over|through)\b"
)
_PER_SHARE = re.compile(r"\beps\b|\b(?:per|a) (?:\w+ ){0,2}share\b", re.IGNORECASE)
_COUNTED = re.compile(r"\bshares\b|\bcount\b", re.IGNORECASE)
_IS_RATE = re.compile(r"\b(?:margins?|rates?|ratio|yield|retention|occupancy|percent\w*)\b", re.I)
_CLAUSE_END = re.compile(r";|,? and |, (?!on an? |in constant|excluding)| or ")
_BOTH_BASES = re.compile(r"\bgaa?p and non-? ?gaa?p ", re.IGNORECASE)
_ONE_BASIS = re.compile(r"^(?:gaa?p and )?(?:non-? ?)?gaa?p ", re.IGNORECASE)
_FOR_ALL = re.compile(r"\bon an? ([\w-]+) basis\b|\b(?:our|all) ([\w-]+) guidance\b", re.IGNORECASE)


def describe(
    remarks: Sequence[Remark], at: int, figure: Range, earlier: Sequence[Guidance], chance: float
) -> list[Guidance]:
    """One item for each period, and none if the scale or subject was not said.

    `earlier` is the turn's guidance so far.
    """
    remark, said = remarks[at], remarks[at].said
    last = earlier[-1] if earlier else None
    if last and last.start < remarks[max(0, at - _NEAR)].said.start:
        last = None
    # After "revenue of X, with a currency headwind of Y", the subject is still revenue.
    main = next((x for x in earlier[::-1] if not is_an_effect(x.metric)), last) if last else None
    subject, is_own, move = _subject(remarks, at, figure, main)
    subject = _on_both_bases(remark, figure, subject)
    figure = _with_unit(figure, subject, remark)
    if figure.unit is None or not (subject or move):
        return []
    opens, closes = _stretch(remark, figure)
    around = (
        said.text[opens : figure.span[1]] + _CLAUSE_END.split(said.text[figure.span[1] : closes])[0]
    )
    follows_amount = bool(last and not is_own and last.unit != "fraction")
    metric, change_of = _metric(subject, move, figure, around, follows_amount)
    item = Guidance(
        metric,
        _period(remarks, at, figure, last),
        figure.low,
        figure.high,
        figure.unit,
        figure.currency if figure.unit in ("money", "per_share") else None,
        _basis(remarks, at, figure, subject),
        said.start,
        said.end,
        said.text,
        figure.span,
        round(chance, 3),
        change_of,
    )
    named = [each for each in remark.horizons if each.name and each.span[1] <= figure.span[0]][-2:]
    if (
        len(named) == 2
        and len(remark.ranges) == 1
        and item.period == named[1].name != named[0].name
    ):
        link = said.text[named[0].span[1] : named[1].span[0]]
        if link in (" and ", " and the "):
            return [replace(item, period=named[0].name), item]
    return [item]


def is_an_effect(metric: str) -> bool:
    """Whether it is what something adds to a metric or takes from it, which no report prints."""
    return bool(word_lists("names")["effects"].intersection(metric.lower().split()))


def _stretch(remark: Remark, figure: Range) -> tuple[int, int]:
    """From the figure before to the figure after."""
    at = [each.span for each in remark.ranges].index(figure.span)
    start = remark.ranges[at - 1].span[1] if at else 0
    return start, min((r.span[0] for r in remark.ranges[at + 1 :]), default=len(remark.said.text))


def _subject(
    remarks: Sequence[Remark], at: int, figure: Range, last: Guidance | None
) -> tuple[str, bool, str | None]:
    """The metric's name, whether it was said with the figure, and any word for its movement."""
    remark, text = remarks[at], remarks[at].said.text
    opens, closes = _stretch(remark, figure)
    before = [n for n in remark.names if opens <= n.span[0] and n.span[1] <= figure.span[0]]
    if opens and before and _BELONGS_AFTER.fullmatch(text, opens, before[0].span[0]):
        before = before[1:]
    following = [n for n in remark.names if figure.span[1] <= n.span[0] < closes]
    after = next(iter(following), None)
    if after and not _BELONGS_AFTER.fullmatch(_without_periods(remark, figure.span[1], after)):
        after = None
    moves = [name for name in (after, *before[-1:]) if name and name.is_move]
    move = moves[0].text if moves else None
    if listed := _respective(remark, figure):
        return listed, True, move
    metrics = [name for name in before if name.is_metric]
    is_adjacent = after and after.span[0] == figure.span[1] + 1 and after.text != "shares"
    if after and after.is_metric and (is_adjacent or not metrics):
        return _topical(remark, _joined(text, after, following)), True, move
    if metrics:
        own = [name for name in metrics if not _is_attached(text, name, metrics)] or metrics
        # "Capital spending, including leases, of" is about capital spending.
        own = [n for n in own if not _is_aside(text, n, figure)] or own
        return _topical(remark, _joined(text, own[-1], before)), True, move
    if after and after.is_move and following[1:] and _is_attached(text, following[1], following):
        return _joined(text, after, following), True, None
    if last and last.start == remark.said.start and (figure.is_move or move or not before):
        return last.change_of or last.metric, False, move
    later = next((name for name in following if name.is_metric), None)
    if later and not _CLAUSE_END.search(text, figure.span[1], later.span[0]):
        return later.text, True, move
    plain = [name for name in (*before[:1], after) if name and not name.is_move]
    # An answer's loose words seldom name anything.
    if plain and (remark.turn.section == "prepared" or not plain[0].text.islower()):
        return _topical(remark, plain[0].text), True, move
    if last:
        return last.change_of or last.metric, False, move
    near = (name for each in remarks[max(0, at - 1) : at + 1][::-1] for name in each.names)
    return next((name.text for name in near if name.is_metric), ""), False, move


def _without_periods(remark: Remark, start: int, name: Name) -> str:
    """The words between a figure and a name, as in "$20 million in 2025 cost savings"."""
    ends = [h.span for h in remark.horizons if start <= h.span[0] and h.span[1] == name.span[0] - 1]
    return remark.said.text[start : ends[0][0] if ends else name.span[0]]


def _respective(remark: Remark, figure: Range) -> str | None:
    """In "A and B of 1 and 2, respectively", the name at the figure's place in the list."""
    if not RESPECTIVELY.search(remark.said.text) or len(remark.ranges) < 2:
        return None
    names = [name for name in remark.names if name.span[1] <= remark.ranges[0].span[0]]
    names = names[-len(remark.ranges) :]
    if len(names) < len(remark.ranges) or not names[-1].is_metric:
        return None
    name = names[[each.span for each in remark.ranges].index(figure.span)]
    shared = names[-1].text.partition(" ")[2]
    return name.text if name.is_metric else f"{name.text} {shared}".strip()


def _on_both_bases(remark: Remark, figure: Range, subject: str) -> str:
    """ "GAAP and non-GAAP margins of 60% and 62%" are one each. A single figure is of both."""
    both = _BOTH_BASES.search(remark.said.text, 0, figure.span[0])
    rest = _ONE_BASIS.sub("", subject)
    if not both or not remark.said.text.startswith(rest, both.end()):
        return subject
    pair = [each.span for each in remark.ranges if each.span[0] > both.end()][:2]
    if len(pair) == 2 and figure.span in pair and RESPECTIVELY.search(remark.said.text):
        return f"{('GAAP', 'non-GAAP')[pair.index(figure.span)]} {rest}"
    return f"GAAP and non-GAAP {rest}"


def _is_aside(text: str, name: Name, figure: Range) -> bool:
    is_closed = "," in text[name.span[1] : figure.span[0]]
    return is_closed and text[: name.span[0]].lower().endswith((", including ", "at current "))


def _is_attached(text: str, name: Name, names: Sequence[Name]) -> bool:
    return any(_ties(text, other.span[1], name) for other in names)


def _ties(text: str, end: int, name: Name) -> bool:
    link = text[end : name.span[0]]
    return bool(_JOINS.fullmatch(link)) or (link == ", " and name.text.startswith("excluding"))


def _joined(text: str, name: Name, names: Sequence[Name]) -> str:
    """With the names that little words tie to it: "sales of turbines", "R&D and SG&A"."""
    start, end = name.span
    for other in names:
        if other.span[0] > end and _ties(text, end, other):
            end = other.span[1]
    for other in reversed(names):
        if text[other.span[1] : start] in (" and ", " of ") and not other.is_move:
            start = other.span[0]
    return text[start:end]


def _topical(remark: Remark, name: str) -> str:
    """ "For Marine, we expect sales of" is Marine's sales."""
    text, first = remark.said.text, remark.names[0]
    is_topic = _TOPIC.fullmatch(text, 0, first.span[0]) and text[first.span[1] :].startswith(",")
    is_apart = not (first.is_metric or first.text in name or find_cues(first.text, "basis"))
    return f"{first.text} {name}" if is_topic and is_apart else name


def _metric(
    subject: str, move: str | None, figure: Range, around: str, follows_amount: bool
) -> tuple[str, str | None]:
    """The metric's name, and for a movement the name of what moves."""
    moves = word_lists("names")["moves"]
    still = " ".join(word for word in subject.split() if word.lower() not in moves)
    step = ON_THE_QUARTER if _SEQUENTIAL.search(around) else ""
    if not still:
        return subject or move or "", None
    if still != subject or move:
        return (subject if still != subject else f"{subject} {move}") + step, still
    is_percent = figure.unit == "fraction" and figure.scale == 0.01
    share = SHARE_OF.search(around) if is_percent else None
    subject = (
        f"{subject} as a share of {share[1]}" if share and not _IS_RATE.search(subject) else subject
    )
    is_rate = bool(share or _IS_RATE.search(subject))
    if is_percent and not is_rate and (follows_amount or _ON_THE_YEAR.search(around)):
        return f"{subject} growth{step}", subject
    if figure.is_move:
        word = "growth" if is_percent and not is_rate else "change"
        return f"{subject} {'impact' if 'impact' in around else word}{step}", subject
    return subject, None


def _with_unit(figure: Range, subject: str, remark: Remark) -> Range:
    following = remark.said.text[figure.span[1] : figure.span[1] + 24]
    is_per_share = _PER_SHARE.search(subject) or _PER_SHARE.match(following.lstrip())
    unit: Unit | None = figure.unit
    if figure.scale == 1 and unit in (None, "money") and is_per_share:
        unit = "per_share"
    elif unit in (None, "money") and _COUNTED.search(subject) and "purchas" not in subject.lower():
        unit = "count"
    elif unit is None:
        links = (remark.said.text[figure.span[1] : name.span[0]] for name in remark.names)
        counted = any(link in (" ", " new ", " net new ", " more ") for link in links)
        unit = "count" if counted else "money" if figure.scale > 1 else None
    return replace(figure, unit=unit)


def _period(remarks: Sequence[Remark], at: int, figure: Range, last: Guidance | None) -> str | None:
    remark, text = remarks[at], remarks[at].said.text
    ahead = [each for each in remark.horizons if each.name]
    closes = _stretch(remark, figure)[1]
    after = [h for h in ahead if h.span[0] >= figure.span[1]]
    before = [h for h in ahead if h.span[1] <= figure.span[0]]
    own = next((h for h in after if h.span[0] < closes), None)
    link = text[figure.span[1] : own.span[0] + 4] if own else ""
    if own and not _CLAUSE_END.search(link) and (_PLACES_IT.match(link) or not before):
        return own.name
    if before:
        return before[-1].name
    if last and last.start == remark.said.start:
        return last.period
    if after and not last:
        return after[0].name
    for each in reversed(remarks[max(0, at - _MEMORY) : at]):
        if each.tense < 0 and each.ranges:
            break
        if heading := _heading(each):
            return heading
    return last.period if last else None


def _heading(remark: Remark) -> str | None:
    """A period that opens a sentence holds for the next ones. A later one is an aside."""
    first = next((each for each in remark.horizons if each.name), None)
    if first is None or remark.tense < 0:
        return None
    if remark.ranges and not any(cue.kind in ("expect", "guidance") for cue in remark.cues):
        return None
    if remark.ranges:
        return first.name if first.span[0] < remark.ranges[0].span[0] else None
    cues = (cue for cue in remark.cues if cue.kind == "guidance")
    is_announced = any(abs(cue.start - first.span[0]) < _SHORT for cue in cues)
    return first.name if is_announced or len(remark.said.text) < _SHORT else None


def _basis(remarks: Sequence[Remark], at: int, figure: Range, subject: str) -> Basis | None:
    if _BOTH_BASES.match(subject):
        return None
    remark, text = remarks[at], remarks[at].said.text
    opens, closes = _stretch(remark, figure)
    lead = _CLAUSE_END.split(text[opens : figure.span[0]])[-1]
    tail = _CLAUSE_END.split(text[figure.span[1] : closes])[0]
    stated = [
        match[1] or match[2]
        for each in remarks[max(0, at - _NEAR * 2) : at + 1][::-1]
        if each is remark or not each.ranges
        for match in _FOR_ALL.finditer(each.said.text)
    ]
    own = (subject,) if RESPECTIVELY.search(text) else (f"{subject} {lead} {tail}",)
    return next(filter(None, map(basis_in, (*own, *stated))), None)


def basis_in(words: str) -> Basis | None:
    kinds = {cue.kind for cue in find_cues(words, "basis")}
    return ("adjusted" if "adjusted" in kinds else "reported") if kinds else None

"""What shows whether a figure is guidance: the tense around it, its form and its period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.guidance.horizons import Horizon, Reported
from tieout.guidance.metric_names import Name, find_names
from tieout.guidance.outlook_wording import Cue, find_cues, word_lists
from tieout.guidance.ranges import Range, find_ranges
from tieout.report.transcript import Transcript, Turn, Utterance
from tieout.text.glossary import Glossary

_AHEAD = ("expect", "guidance", "revise", "plan", "will", "assume")
_FIRM = ("expect", "guidance", "revise")
_BEHIND = ("past", "earlier")
_FAR = 300
_MEMORY = 8
_LONGEST_SENTENCE = 2000
_BASE = re.compile(
    r"\b(?:(?<!range )(?<!ranging )(?<!ranges )(?<!anywhere )(?<!somewhere )"
    r"(?<!wind )(?<!impact )(?<!benefit )(?<!revenue )from|versus|vs\.?"
    r"|compare[ds] (?:to|with)|on top of)(?: (?!to\b)[\w'’-]+){0,5} $"
    r"|\bcompared (?:to|with)(?: (?!to\b)[\w&'’-]+){0,10} of $|\b(?:average|level|base) of $"
    r"|\bpreviously (?:stated \w+ of )?$"
    r"|\b(?:prior|previous|original|initial|earlier)(?: [\w-]+){0,3} "
    r"(?:guid\w+|outlook|view|range|estimate|expectations?|forecast)(?: range)?(?: of| was| for)?"
    r"(?: about| approximately| between)? $",
    re.IGNORECASE,
)
_STARTS_A_RANGE = re.compile(r"\b(?:grow|increase|be|range)\w* from $", re.IGNORECASE)
_RESULT = re.compile(
    r"(?<!guide )(?<!guidance )\b(?:was|were|grew|rose|fell|totall?ed|have \w+ed by"
    r"|donated|spent|paid|returned|repurchased|generated|delivered|achieved|recorded|raised)"
    r"(?: (?:up|down|about|approximately|roughly|nearly|over|by|an?|\w+ing))* $|\bplus or $"
)
_DONE = re.compile(r"(?: [\w-]+){0,3} (?:that )?we (?:made|had|saw|[a-z]{3,}ed) (?:in|last|this)\b")
_SAID_THEN = re.compile(
    r"\b(?:last (?:quarter|year|time)|a year ago|previously|originally),? (?:we|i) "
    r"(?:had |were |was )?(?:[a-z]+ed|said|gave|told|set)\b",
    re.IGNORECASE,
)
_NOW = re.compile(r"\b(?:now|today|still|continue|remains?)\b", re.IGNORECASE)
_MARKET_SIZE = re.compile(
    r"\b(?:addressable|tam|market (?:size|opportunity|of|is|to)"
    r"|(?:illion|of) (?:market|opportunity))\b",
    re.IGNORECASE,
)
_OTHERS_PLAN = re.compile(
    r"\b(?:governments?|union|officials|economists|analysts|customers|competitors|they|usda|eia"
    r"|iea|imf|iata|fed|gartner|idc|consensus|third[- ]part\w+)\b"
    r"(?:'re| (?!we\b)\w+){0,3} (?:plan|expect|forecast|express|project|estimat)",
    re.IGNORECASE,
)
_WE_DID = re.compile(r"\b[Ww]e(?:['’]ve| have| had| also| already| \w+ly)* ([a-z]{2,}[^e\W]ed)\b")
_CHANGED_OURS = re.compile(
    r"\w+ed our (?!(?:[\w&-]+ ){0,7}(?:guid|outlook|forecast|target|range|expect|estim|budget))"
)
_REFERS_BACK = re.compile(
    r"(?:(?:and|so),? )?(?:this|that|it|which)(?:['’]s| is| (?:\w+ ){0,2}(?:re\w+|includes)s?)\b",
    re.I,
)
_OURS = re.compile(r"\b(?:we|our|i|my|the company|management)\b", re.IGNORECASE)
_OF_THE_PAST = re.compile(
    r" (?:\w+ ){0,3}(?:we (?:\w+ed|had|saw)|last|a year ago|previously|recognized|recorded)\b"
)

_SIDES = ("before", "after")
_FOR = (*_AHEAD, "ahead", "firm", "hedge")
_AGAINST = (*_BEHIND, "against", "present", "asker", "world", "economy", "terms", "supposing")
DIRECTIONS = {
    **{f"{kind}_{side}": 1 for kind in _FOR for side in _SIDES},
    **{f"{kind}_{side}": -1 for kind in _AGAINST for side in _SIDES},
    **dict.fromkeys(("nearest_is_ahead", "tense", "carried_tense", "tense_or_carried"), 1),
    **dict.fromkeys(("lean_just_before", "lean_before", "lean_after", "outlook_goes_on"), 1),
    "refers_back": 1,
    **dict.fromkeys(("is_range", "is_amount", "near_metric", "is_ours", "we_look_ahead"), 1),
    **dict.fromkeys(("period_ahead", "nearest_period_ahead"), 1),
    **dict.fromkeys(("of_the_past", "asks", "is_bare", "in_questions"), -1),
}
"""Which way each signal may push. A few hundred labels are too few to find that out."""


@dataclass(frozen=True, slots=True)
class Remark:
    """A sentence of management's, with all that was read in it."""

    turn: Turn
    said: Utterance
    ranges: list[Range]
    """Its figures, less those that are only compared with."""
    cues: list[Cue]
    horizons: list[Horizon]
    names: list[Name]

    @property
    def tense(self) -> int:
        """1 if it looks ahead, -1 if it looks back, 0 if it shows neither."""
        kinds = [cue.kind for cue in self.cues if cue.kind in (*_AHEAD, *_BEHIND)]
        if not kinds:
            return 0
        return 1 if kinds[0] in _AHEAD or "expect" in kinds else -1


def read_remarks(call: Transcript, glossary: Glossary) -> Iterator[list[Remark]]:
    """For each of management's turns, its sentences."""
    opening = (said.text for turn in call.turns for said in turn.sentences)
    reported = Reported.heard_in(opening)
    for turn in call.turns:
        if turn.side == "management":
            yield [_remark(turn, said, reported, glossary) for said in turn.sentences]


def _remark(turn: Turn, said: Utterance, reported: Reported, glossary: Glossary) -> Remark:
    text = said.text[:_LONGEST_SENTENCE]
    stated, cues = find_ranges(text), find_cues(text)
    deeds = (Cue("past", *deed.span(1)) for deed in _WE_DID.finditer(text))
    cues += [deed for deed in deeds if not any(c.start <= deed.start < c.end for c in cues)]
    # "We reduced our debt" is a result, and "we reduced our target" is guidance.
    cues = [
        cue._replace(kind="past") if _CHANGED_OURS.match(text, cue.start) else cue for cue in cues
    ]
    cues.sort(key=lambda cue: cue.start)
    ranges = [each for each in stated if not _is_base(text, each)]
    is_wanted = ranges or any(cue.kind in _AHEAD for cue in cues) or len(text) < _FAR / 3
    horizons = reported.horizons(text) if is_wanted else []
    taken = [each.span for each in stated] + [each.span for each in horizons]
    names = find_names(text, taken, glossary) if is_wanted else []
    return Remark(turn, said, ranges, cues, horizons, names)


def _is_base(text: str, figure: Range) -> bool:
    """Whether it is what guidance is set against: last year's figure, or the old guidance."""
    lead = text[max(0, figure.span[0] - 120) : figure.span[0]]
    base = _BASE.search(lead)
    if not base or (figure.low != figure.high and _STARTS_A_RANGE.search(lead)):
        return False
    words = base[0].lower()
    # In "$50 million from currency and $40 million from tariffs", the second is no base.
    return not (words.startswith("from") and re.search(r"\b(?:and|by|is|will|we)\b", words))


def is_ruled_out(remark: Remark, figure: Range) -> bool:
    """A result, old guidance, a question, a declared dividend or a market's size."""
    text, (start, end) = remark.said.text, figure.span
    near = text[max(0, start - 70) : end + 30]
    if _RESULT.search(text[max(0, start - 40) : start]) or _DONE.match(text, end):
        return True
    if (then := _SAID_THEN.search(text, 0, start)) and not _NOW.search(text, then.end(), start):
        return True
    if text.endswith("?") and not _OURS.search(text):
        return True
    is_vast = figure.scale >= 1e12 and figure.currency in (None, "USD", "EUR", "GBP")
    if is_vast or (figure.unit != "fraction" and _MARKET_SIZE.search(near)):
        return True
    if "dividend" in near and not any(
        c.kind in ("expect", "plan", "guidance") and c.start < start for c in remark.cues
    ):
        return True
    others = _OTHERS_PLAN.search(text, 0, start)
    return bool(others and not _OURS.search(text, others.end(), start))


def signals(remarks: Sequence[Remark], at: int, figure: Range) -> dict[str, float]:
    """The features of one figure of `remarks[at]`."""
    remark = remarks[at]
    return _of_words(remark, figure) | _of_form(remark, figure) | _of_neighbours(remarks, at)


def _of_words(remark: Remark, figure: Range) -> dict[str, float]:
    start, end = figure.span
    before = [cue for cue in remark.cues if cue.end <= start]
    after = [cue for cue in remark.cues if cue.start >= end]
    found: dict[str, float] = {}
    groups = {kind: (kind,) for kind in word_lists("cues")} | {"ahead": _AHEAD, "firm": _FIRM}
    for name, kinds in groups.items():
        behind = min((start - cue.end for cue in before if cue.kind in kinds), default=_FAR)
        beyond = min((cue.start - end for cue in after if cue.kind in kinds), default=_FAR)
        found[f"{name}_before"] = max(0, _FAR - behind)
        found[f"{name}_after"] = max(0, _FAR - beyond)
    tensed = [cue.kind for cue in before if cue.kind in (*_AHEAD, *_BEHIND, "against")]
    found["nearest_is_ahead"] = (1 if tensed[-1] in _AHEAD else -1) if tensed else 0
    found["tense"] = remark.tense
    text = remark.said.text
    found["of_the_past"] = bool(_OF_THE_PAST.match(text, end))
    found["asks"] = text.endswith("?")
    ahead = (cue for cue in before if cue.kind in _AHEAD)
    found["we_look_ahead"] = any(_OURS.search(text, max(c.start - 25, 0), c.end) for c in ahead)
    found["is_ours"] = bool(_OURS.search(text))
    return found


def _of_form(remark: Remark, figure: Range) -> dict[str, float]:
    start, end = figure.span
    gaps = (max(n.span[0] - end, start - n.span[1]) for n in remark.names if n.is_metric)
    counts = any(n.is_metric and 0 < n.span[0] - end <= len(" net new ") for n in remark.names)
    nearest = min(remark.horizons, key=lambda each: abs(each.span[0] - start), default=None)
    return {
        "is_range": None not in (figure.low, figure.high) and figure.low != figure.high,
        "is_bare": not figure.unit and figure.scale == 1 and not counts,
        "is_amount": figure.unit in ("money", "per_share", "fraction") or figure.scale > 1e3,
        "near_metric": max(0, _FAR - min(gaps, default=_FAR)),
        "period_ahead": any(each.name for each in remark.horizons),
        "nearest_period_ahead": (1 if nearest.name else -1) if nearest else 0,
        "in_questions": remark.turn.section == "qa",
    }


def _of_neighbours(remarks: Sequence[Remark], at: int) -> dict[str, float]:
    """A list of guidance goes on without a verb: "Operating margin of 34%."."""
    earlier = remarks[max(0, at - _MEMORY) : at][::-1]
    later, text = remarks[at + 1 : at + 4], remarks[at].said.text
    last = next((each for each in earlier if each.tense), None)
    carried = last.tense if last else 0
    is_firm = bool(last and last.tense > 0 and any(cue.kind in _FIRM for cue in last.cues))

    def lean(near: Sequence[Remark]) -> float:
        return sum(each.tense for each in near if each.ranges)

    return {
        "carried_tense": carried,
        "tense_or_carried": remarks[at].tense or (carried if is_firm or carried < 0 else 0),
        "lean_just_before": lean(earlier[:2]),
        "lean_before": lean(earlier),
        "lean_after": lean(later),
        # Speech recognition ends a sentence at a pause, and goes on in lower case.
        "refers_back": carried if _REFERS_BACK.match(text) or text[:1].islower() else 0,
        "outlook_goes_on": _is_in_outlook(remarks, at),
    }


def _is_in_outlook(remarks: Sequence[Remark], at: int) -> bool:
    """Whether guidance was announced, and no result has been given since."""
    for each in reversed(remarks[max(0, at - 3 * _MEMORY) : at]):
        if each.tense < 0 and each.ranges:
            return False
        if each.tense > 0 and any(cue.kind in _FIRM for cue in each.cues):
            return True
    return False

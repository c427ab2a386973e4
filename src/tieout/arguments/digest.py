"""The few claims of a call that are worth a reader's time, by topic."""

from collections import Counter
from dataclasses import dataclass

from tieout.arguments.argument_map import ArgumentMap, Unit
from tieout.guidance.outlook_wording import find_cues, word_lists
from tieout.guidance.ranges import find_ranges
from tieout.text.words import terms

_POINTS_A_TOPIC = 2
_LONGEST = 260
_SHORTEST = 3
_SHARED_WORDS = 0.5


@dataclass(frozen=True, slots=True)
class Point:
    """A claim, or a result that stands alone, and the evidence that holds its figures."""

    unit: Unit
    evidence: Unit | None
    topic: str
    weight: float

    @property
    def text(self) -> str:
        return " ".join(each.text for each in (self.unit, self.evidence) if each)


def digest(found: ArgumentMap) -> dict[str, list[Point]]:
    """Topics in a fixed order, without what the guidance table already says."""
    ends = {(item.low, item.high) for item in found.guidance}
    guided = {item.start for item in found.guidance} | {
        unit.start
        for unit in found.units
        if unit.forward_looking and any((x.low, x.high) in ends for x in find_ranges(unit.text))
    }
    linked = {link.source for link in found.links}
    points = [
        point
        for unit in found.units
        if unit.start not in guided and (point := _point(unit, found, guided, unit.id in linked))
    ]
    topics: dict[str, list[Point]] = {topic: [] for topic in word_lists("topics")}
    shown: list[Point] = []
    for point in sorted(points, key=lambda each: -each.weight):
        if len(topics[point.topic]) < _POINTS_A_TOPIC and not any(
            _repeats(point, x) for x in shown
        ):
            topics[point.topic].append(point)
            shown.append(point)
    return {t: sorted(own, key=lambda x: x.unit.start) for t, own in topics.items() if own}


def _point(unit: Unit, found: ArgumentMap, guided: set[int], is_linked: bool) -> Point | None:
    """None for what has no figure or topic, or cannot be read without the sentence before."""
    if not _stands_alone(unit):
        return None
    evidence = None
    if not _figures(unit):
        backing = [
            (_figures(premise) + link.confidence, premise)
            for premise, link in found.evidence(unit)
            if _figures(premise) and premise.start not in guided and _bears_on(premise, unit)
        ]
        if not backing:
            return None
        evidence = max(backing, key=lambda each: each[0])[1]
    figured = evidence or unit
    votes = Counter(cue.kind for each in (unit, figured) for cue in find_cues(each.text, "topics"))
    if not votes or not find_cues(figured.text, "topics"):
        return None
    first = find_cues(figured.text, "topics")[0].kind
    topic = max(votes, key=lambda kind: votes[kind] + 2 * (kind == first))
    weight = (
        _figures(figured)
        + unit.confidence
        + 1.5 * (unit.role == "claim")
        + (unit.section == "prepared")
        + bool(find_cues(figured.text, "stress"))
        - 0.5 * is_linked
        - len(unit.text) / _LONGEST
    )
    return Point(unit, evidence, topic, weight)


def _bears_on(premise: Unit, claim: Unit) -> bool:
    """The miner's links are often wrong, so the two must also share a topic or some words."""
    own, theirs = ({cue.kind for cue in find_cues(x.text, "topics")} for x in (premise, claim))
    glue = set(terms(" ".join(word_lists("names")["glue"])))
    shared = set(terms(premise.text)) & set(terms(claim.text)) - glue
    return _stands_alone(premise) and bool(own & theirs or shared)


def _stands_alone(unit: Unit) -> bool:
    first = unit.text.split(maxsplit=1)[0].strip(",").lower().replace("’", "'")
    is_whole = not unit.text[0].islower() and first not in word_lists("openings")["dependent"]
    return is_whole and len(unit.text) <= _LONGEST and len(terms(unit.text)) >= _SHORTEST


def _figures(unit: Unit) -> int:
    """Amounts and percentages, of which two are as good as more."""
    return min(2, sum(bool(each.unit or each.scale > 1) for each in find_ranges(unit.text)))


def _repeats(point: Point, other: Point) -> bool:
    def values(each: Point) -> set[float | None]:
        return {figure.high for figure in find_ranges(each.text) if figure.unit != "fraction"}

    if (point.evidence or point.unit) == (other.evidence or other.unit):
        return True
    own, theirs = set(terms(point.text)), set(terms(other.text))
    is_reworded = len(own & theirs) > _SHARED_WORDS * len(own | theirs)
    return is_reworded or bool(values(point) & values(other) - {None})

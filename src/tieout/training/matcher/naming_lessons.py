"""What the matcher is taught: something that was said, and the lines that it means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from tieout.answering.matcher_input import LineText, Part, figure_parts, words_of
from tieout.evaluation.question_scores import Label
from tieout.report.records import PATH_SEPARATOR
from tieout.training.matcher.namings import Naming, NamingIndex, plain
from tieout.training.matcher.report_lines import ReportLines

_LONGEST_STEP = 14
_FRAMES = (
    *("{}",) * 12,
    *("what was {}?", "what were {} in the quarter?", "{} for fiscal year", "how much was {}"),
    *("{} at year end", "give me {} for Q2", "can you tell me the company's {} last year"),
    *("{} FY", "{} latest quarter", "what did they report for {}", "how big is {}", "total {}"),
    *("{} growth yoy", "how did {} change versus a year ago", "{} for the six months ended June"),
)
_REMARKS = (
    *("{} was #", "{} came in at #", "we delivered {} of #", "we had # of {}", "# in {}"),
    *("{} grew 5% year over year to #", "{} for the quarter totaled approximately #, up 7%"),
    *("we ended the year with # in {}", "turning to {}. It was #", "{} of # was a record"),
    *("for the full year, {} reached #, compared to $1.9 billion a year ago",),
    *("{} declined from $3.1 billion to #", "{}, as we expected, was roughly flat at #"),
)
_CHANGE_REMARKS = (
    *("{} was up #", "{} of $1.2 billion increased # year over year", "a # decline in {}"),
    *("{} was $3.4 billion, down # versus last year", "we grew {} #", "{} rose # sequentially"),
)
_JOINTS = (".", ".", ".", ", and", ", while")
_FIGURES: dict[str | None, str] = {
    "money": "$1.2 billion",
    "fraction": "1.2%",
    "per_share": "$1.23",
    "count": "1.2 million",
}


@dataclass(frozen=True, slots=True)
class Lesson:
    said: Sequence[Part]
    lines: frozenset[int]
    among: int
    """How many of the first lines compete."""


def question_lessons(labels: Iterable[Label], lines: ReportLines) -> Iterator[Lesson]:
    """A lesson for each line that a question uses. A follow-up may not name its lines."""
    for label in labels:
        if not label.question.history:
            for right in dict.fromkeys(filter(None, map(lines.cited, label.evidence))):
                said = [("phrase", label.question.text)]
                yield Lesson(said, lines.printings(right), len(lines.texts))


def figure_lessons(text: str, lines: ReportLines, spoken: bool = False) -> Iterator[Lesson]:
    for mention in lines.mentions(text, spoken):
        yield Lesson(figure_parts(text, *mention.span), mention.lines, lines.in_tables)


def naming_lessons(namings: Sequence[Naming]) -> tuple[list[LineText], list[Lesson]]:
    """Every label as a line of one imagined report, and a lesson for each name and label."""
    lines: dict[tuple[str, ...], tuple[int, LineText]] = {}
    meant: dict[str, set[int]] = defaultdict(set)
    for naming in namings:
        own = {
            lines.setdefault(tuple(words_of(label)), (len(lines), LineText(label)))[0]
            for label in naming.labels
        }
        for name in (*naming.names, *naming.labels):
            meant[name.lower()] |= own
    lessons = [
        Lesson([("phrase", name)], frozenset(own), len(lines)) for name, own in meant.items()
    ]
    return [line for _, line in lines.values()], lessons


def concept_names(reports: Iterable[ReportLines]) -> dict[str, list[str]]:
    """For each XBRL concept, its own words and the labels that companies print for it."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for lines in reports:
        for concept, own in _tagged(lines).items():
            names[concept][re.sub(r"(?<=[a-z])(?=[A-Z])", " ", concept.partition(":")[2])] = None
            for line in own:
                steps = lines.texts[line].label.split(PATH_SEPARATOR)
                # "Basic" or "Other" says little without its parent.
                label = " ".join(steps[-1 if len(plain(steps[-1])) > 1 else -2 :])
                if 1 < len(plain(label)) <= _LONGEST_STEP and "balance" not in label.lower():
                    names[concept][label] = None
    return {concept: list(own) for concept, own in names.items()}


def _tagged(lines: ReportLines) -> dict[str, set[int]]:
    tagged = defaultdict(set)
    for line, facts in enumerate(lines.facts[: lines.in_tables]):
        for fact in facts:
            if fact.concept and not fact.members:
                tagged[fact.concept].add(line)
    return tagged


class Paraphraser:
    """Draws new names for one report's lines, from the names of their steps and their tags."""

    def __init__(
        self, lines: ReportLines, index: NamingIndex, concepts: Mapping[str, Sequence[str]]
    ) -> None:
        self._texts, self._among = lines.texts, lines.in_tables
        self._steps = [_named_steps(text, index) for text in lines.texts[: lines.in_tables]]
        self._with: dict[Naming, set[int]] = defaultdict(set)
        for line, steps in enumerate(self._steps):
            for step in steps:
                self._with[step].add(line)
        self._askable = [line for line, steps in enumerate(self._steps) if steps]
        self._tagged = [(concepts[tag], frozenset(own)) for tag, own in _tagged(lines).items()]

    def by_steps(self, random: Random, count: int) -> Iterator[Lesson]:
        for line in self._some(random, count):
            yield self._lesson(*self._name(line, random), random)

    def by_speech(self, random: Random, count: int) -> Iterator[Lesson]:
        """A line's figure in a made-up remark, between remarks on other lines."""
        for line in self._some(random, count):
            name, lines = self._name(line, random)
            unit = self._texts[line].unit
            before, after = self._remark(line, name, random)
            others = [
                self._figure(other).join(self._remark(other, self._name(other, random)[0], random))
                for other in self._some(random, 3)
            ]
            before = f"{others[0]}. {others[1]}{random.choice(_JOINTS)} {before}"
            figure, after = self._figure(line), f"{after}{random.choice(_JOINTS)} {others[2]}"
            said = figure_parts(before + figure + after, len(before), len(before + figure))
            right = frozenset(each for each in lines if self._texts[each].unit == unit)
            yield Lesson(said, right, self._among)

    def _remark(self, line: int, name: str, random: Random) -> list[str]:
        """The words before and after the figure."""
        remarks = _CHANGE_REMARKS if self._texts[line].is_change else _REMARKS
        return [side.format(name) for side in random.choice(remarks).split("#")]

    def _figure(self, line: int) -> str:
        return _FIGURES.get(self._texts[line].unit, "12")

    def _some(self, random: Random, count: int) -> list[int]:
        return random.choices(self._askable, k=count) if self._askable else []

    def _name(self, line: int, random: Random) -> tuple[str, frozenset[int]]:
        """A name, such as "European top line" for "Revenue > Europe", and the lines it fits."""
        own, *others = self._steps[line]
        steps = [own, *(step for step in others if random.random() < 0.6)]
        fitting = set.intersection(*(self._with[step] for step in steps))
        # A name means the line that it names, before any part of that line.
        whole = frozenset(each for each in fitting if self._steps[each][0] in steps)
        random.shuffle(steps)
        names = (random.choice(random.choice((s.names, s.names, s.labels))) for s in steps)
        return " ".join(names), whole

    def by_tags(self, random: Random, count: int) -> Iterator[Lesson]:
        for names, lines in random.sample(self._tagged, min(count, len(self._tagged))):
            yield self._lesson(random.choice(names), lines, random)

    def _lesson(self, name: str, lines: frozenset[int], random: Random) -> Lesson:
        return Lesson([("phrase", random.choice(_FRAMES).format(name))], lines, self._among)


def _named_steps(text: LineText, index: NamingIndex) -> list[Naming]:
    """The row's own step, then its column's and its parent. One with no names is its own name."""
    path = [step for step in text.label.split(PATH_SEPARATOR) if plain(step)]
    column = text.column.rpartition(PATH_SEPARATOR)[2]
    above = " ".join([text.title, *path[:-1]])
    steps = [(step, above) for step in path[-1:]] + [(step, "") for step in (column, *path[-2:-1])]
    return [
        index.find(step, over) or Naming((own,), (own,))
        for step, over in steps
        if path and 0 < len(words := plain(step)) <= _LONGEST_STEP and (own := " ".join(words))
    ]

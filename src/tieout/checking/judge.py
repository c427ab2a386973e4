"""The verdicts on the figures of one sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.checking.asking import LIKELY, PLAUSIBLE, Asker, Reply
from tieout.checking.comparing import compare, distance
from tieout.checking.doubts import FORECAST, Difference
from tieout.checking.landmarks import Landmarks
from tieout.checking.readings import Reading, question_of, readings_of
from tieout.checking.records import Verdict
from tieout.checking.spoken import Spoken
from tieout.checking.support import Support, best_supported, support_for
from tieout.checking.twins import in_another_table

_MOST_READINGS = 5
_LEAST_COVER = 0.5
_NEARLY_ALL = 1.4
"""Neither a segment nor a quarter comes this close to the whole."""


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    answer: Answer
    reading: Reading | None = None


def not_found(answer: Answer, reason: str) -> Finding:
    """The figure that came nearest is kept, but not as an answer."""
    nearest = answer.operands or answer.nearest
    return Finding("not_found", Answer(answer.question, None, 0.0, reason=reason, nearest=nearest))


class Judge:
    def __init__(self, asker: Asker, landmarks: Landmarks) -> None:
        self.asker, self.landmarks, self.report = asker, landmarks, landmarks.report

    def findings(self, figures: Sequence[Spoken]) -> list[Finding]:
        """A figure that agrees settles what the others of its subject are about."""
        agreed: dict[int, Finding] = {}
        kin: dict[int, list[Finding]] = defaultdict(list)
        for at in sorted(range(len(figures)), key=lambda at: _vagueness(figures[at])):
            own = kin[figures[at].said.group]
            if found := self._agreement(figures[at], own):
                agreed[at] = found
                own.append(found)
        return [
            agreed.get(at) or self._difference(spoken, kin[spoken.said.group])
            for at, spoken in enumerate(figures)
        ]

    def _agreement(self, spoken: Spoken, kin: Sequence[Finding]) -> Finding | None:
        first: Answer | None = None
        for reading in self._every_reading(spoken, kin):
            if first and first.value is not None and _is_a_long_shot(spoken, reading):
                continue
            reply = self._reply(spoken, reading)
            for answer in reply.candidates:
                holds = compare(spoken, answer, self.report) == "holds"
                if holds and self._is_meant(spoken, reading, answer, reply):
                    return Finding("agrees", answer, reading)
            first = first or reply.answer
            # The right size the wrong way round says more than a match with some other period.
            if compare(spoken, first, self.report) == "reversed":
                break
        return None

    def _is_meant(self, spoken: Spoken, reading: Reading, answer: Answer, reply: Reply) -> bool:
        """Whether an answer of the stated size is also an answer to what was said."""
        landmarks, facts, allowed = self.landmarks, answer.operands, spoken.said.allowed
        is_guidance = any(fact.basis == "guidance" for fact in facts)
        if answer.confidence < PLAUSIBLE or is_guidance != (reading.basis == "guidance"):
            return False
        if not self._is_of_its_part(reading, answer):
            return False
        if answer.confidence >= LIKELY:
            return True
        cover = landmarks.cover(reading.subject, facts)
        if landmarks.fits(reading.subject, answer) and (answer.definition or cover > _LEAST_COVER):
            return allowed.is_precise or reply.answer.value is None
        is_elsewhere = landmarks.other_parts(f"{reading.part} {spoken.sentence}", facts)
        return allowed.is_exact and cover > _LEAST_COVER and not is_elsewhere

    def _is_of_its_part(self, reading: Reading, answer: Answer) -> bool:
        return (
            not reading.part or self.landmarks.cover(reading.part, answer.operands) >= _LEAST_COVER
        )

    def _difference(self, spoken: Spoken, kin: Sequence[Finding]) -> Finding:
        readings = self._readings(spoken, kin)
        if not readings:
            return not_found(Answer(Question(""), None, 0.0), _why_unasked(spoken))
        reading, known = self._meant(spoken, readings), tuple(each.answer for each in kin)
        answer = best_supported(spoken, self._reply(spoken, reading), known, self.landmarks)
        if spoken.is_forecast:
            return not_found(answer, FORECAST)
        if answer.value is None:
            return Finding("not_found", answer)
        support = support_for(spoken, answer, known, self.landmarks)
        doubt = Difference(spoken, reading, answer, support, known, self.landmarks).doubt()
        return not_found(answer, doubt) if doubt else Finding("disagrees", answer, reading)

    def _meant(self, spoken: Spoken, readings: Sequence[Reading]) -> Reading:
        """The likeliest, but an amount's size tells a segment or a quarter from the whole."""
        first, said = readings[0], spoken.said
        rivals = [r for r in readings if (r.basis, r.measure) == (first.basis, first.measure)]
        answer = self._reply(spoken, first).answer
        if answer.value is None or not self._is_of_its_part(first, answer):
            rivals = [each for each in rivals if self._stands_in(spoken, each, first)]
        elif said.move or not said.is_amount:
            return first

        def gap(reading: Reading) -> float:
            return distance(spoken, self._reply(spoken, reading).answer)

        return min(rivals, key=gap, default=first)

    def _stands_in(self, spoken: Spoken, reading: Reading, unanswered: Reading) -> bool:
        """Whether the whole company or year is meant, where the report lacks the likelier part."""
        answer = self._reply(spoken, reading).answer
        if (
            answer.value is None
            or reading == unanswered
            or reading.part not in ("", unanswered.part)
        ):
            return False
        is_then = (reading.period, reading.base) == (unanswered.period, unanswered.base)
        is_in_passing = not spoken.topic.is_announced and unanswered.part == spoken.topic.part
        is_balance = all(fact.period and not fact.period.start for fact in answer.operands)
        is_known = self.landmarks.is_part(unanswered.part)
        if is_then and (is_in_passing or (is_balance and not is_known and not spoken.said.move)):
            return True
        if support_for(spoken, answer, (), self.landmarks) is Support.SIZE:
            return is_then
        is_flow = spoken.said.is_amount and not spoken.said.move
        is_whole = is_flow and distance(spoken, answer) < _NEARLY_ALL
        return is_whole and (is_known or not is_then)

    def _every_reading(self, spoken: Spoken, kin: Sequence[Finding]) -> Iterator[Reading]:
        readings = self._readings(spoken, kin)
        yield from readings
        if readings and (other := in_another_table(spoken, readings[0], self.landmarks)):
            yield other

    def _readings(self, spoken: Spoken, kin: Sequence[Finding]) -> list[Reading]:
        """None where asking could change nothing, since each question takes time."""
        said, landmarks = spoken.said, self.landmarks
        if not said.subject:
            return []
        readings = readings_of(spoken, landmarks, kin[0].reading if kin else None)[:_MOST_READINGS]
        twins = (
            f
            for f in landmarks.twins(said.allowed)
            if (f.basis == "guidance") == spoken.is_forecast
        )
        if any(landmarks.cover(spoken.measure, [fact]) >= _LEAST_COVER for fact in twins):
            return readings
        # A figure that the report does not print can only be computed, or wrong.
        is_known = bool(kin or landmarks.entries(spoken.measure))
        if spoken.is_forecast or not (is_known or landmarks.has_words(spoken.measure)):
            return []
        if said.move or is_known:
            return readings
        return readings[:2] if said.unit and not said.is_loose else []

    def _reply(self, spoken: Spoken, reading: Reading) -> Reply:
        return self.asker.ask(question_of(spoken, reading, self.landmarks))


def _is_a_long_shot(spoken: Spoken, reading: Reading) -> bool:
    """A rate of one digit matches the year to date by chance too often, unless that came up."""
    topic, period = spoken.topic, reading.period
    is_to_date = period is not None and 3 < period.months < 12
    is_unsaid = period not in (spoken.timing.period, topic.period, topic.anchor)
    is_coarse = bool(spoken.said.move) and not spoken.said.allowed.is_precise
    return is_to_date and is_unsaid and is_coarse


def _vagueness(spoken: Spoken) -> tuple[bool, bool, bool]:
    return spoken.said.is_earlier, bool(spoken.said.move), not spoken.said.allowed.is_precise


def _why_unasked(spoken: Spoken) -> str:
    if spoken.is_forecast:
        return FORECAST
    if not spoken.said.subject:
        return "Its sentence does not name what it measures."
    return f'The report has no such figure for "{spoken.measure}".'

"""The verdicts on the figures of one sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.checking.asking import LIKELY, PLAUSIBLE, Asker, Reply
from tieout.checking.excuses import FORECAST, UNCLEAR, Difference
from tieout.checking.figure_comparison import compare, distance, is_balance
from tieout.checking.figure_questions import Reading, question_of, readings_of
from tieout.checking.match_signs import best_supported, likeliest, support_for
from tieout.checking.printed_matches import in_another_table, is_a_change, why_out_of_reach
from tieout.checking.report_names import Landmarks
from tieout.checking.results import Verdict
from tieout.checking.spoken_figure import Spoken

_MOST_READINGS = 5
_LEAST_COVER = 0.5


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    answer: Answer
    reading: Reading | None = None
    """The one that bore the figure out."""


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
        if spoken.is_adjusted and not allowed.is_precise and not landmarks.cover("adjusted", facts):
            return False
        if answer.confidence >= LIKELY:
            return True
        if spoken.said.move and len(facts) == 1 and not is_a_change(facts[0], landmarks):
            return False
        cover = landmarks.cover(reading.subject, facts)
        if landmarks.fits(reading.subject, answer) and (answer.definition or cover > _LEAST_COVER):
            return allowed.is_precise or reply.answer.value is None
        is_elsewhere = landmarks.parts.are_other(f"{reading.part} {spoken.sentence}", facts)
        return allowed.is_exact and cover > _LEAST_COVER and not is_elsewhere

    def _is_of_its_part(self, reading: Reading, answer: Answer) -> bool:
        parts = filter(None, (reading.part, *self.landmarks.parts.named_in(reading.measure)))
        return all(self.landmarks.cover(part, answer.operands) >= _LEAST_COVER for part in parts)

    def _difference(self, spoken: Spoken, kin: Sequence[Finding]) -> Finding:
        readings = self._readings(spoken, kin)
        if not readings:
            return not_found(Answer(Question(""), None, 0.0), _why_unasked(spoken))
        reading, known = self._meant(spoken, readings), tuple(each.answer for each in kin)
        answer = best_supported(
            spoken, reading, self._reply(spoken, reading), known, self.landmarks
        )
        if spoken.is_forecast:
            return not_found(answer, FORECAST)
        if answer.value is None:
            return Finding("not_found", answer)
        support = support_for(spoken, answer, known, self.landmarks)
        doubt = Difference(spoken, reading, answer, support, known, self.landmarks).doubt()
        return not_found(answer, doubt) if doubt else Finding("disagrees", answer)

    def _meant(self, spoken: Spoken, readings: Sequence[Reading]) -> Reading:
        """The likeliest, but an amount's size tells a segment or a quarter from the whole."""
        said, first = spoken.said, self._best_named(spoken, readings)
        rivals = [r for r in readings if (r.basis, r.measure) == (first.basis, first.measure)]
        answer = self._answer(spoken, first)
        if answer.value is None or not self._is_of_its_part(first, answer):
            rivals = [each for each in rivals if self._stands_in(spoken, each, first)]
        elif said.move or not said.is_amount:
            return first

        def gap(reading: Reading) -> float:
            return distance(spoken, self._answer(spoken, reading))

        return min(rivals, key=gap, default=first)

    def _best_named(self, spoken: Spoken, readings: Sequence[Reading]) -> Reading:
        """Where the report has no line for a bare "margin", the usual meaning stands for it."""
        first = readings[0]
        for reading in readings:
            if replace(reading, measure=first.measure) == first:
                answer = self._answer(spoken, reading)
                if answer.value is not None and self.landmarks.fits(reading.subject, answer):
                    return reading
        return first

    def _stands_in(self, spoken: Spoken, reading: Reading, unanswered: Reading) -> bool:
        """Whether the whole company is meant, where the report lacks the likelier part."""
        if not unanswered.part or reading != replace(unanswered, part=""):
            return False
        answer = self._answer(spoken, reading)
        is_in_passing = not spoken.topic.is_announced and unanswered.part == spoken.topic.part
        is_known = unanswered.part in self.landmarks.parts
        is_companys = is_balance(answer) and not is_known and not spoken.said.move
        return answer.value is not None and (is_in_passing or is_companys)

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
        for twin in landmarks.twins(said.allowed):
            is_alike = (twin.basis == "guidance") == spoken.is_forecast
            if is_alike and landmarks.cover(spoken.measure, [twin]) >= _LEAST_COVER:
                return readings
        # A figure that the report does not print can only be computed, or wrong.
        is_known = bool(kin) or any(landmarks.entries(each.measure) for each in readings)
        if spoken.is_adjusted and "adjusted" not in landmarks.bases:
            return []
        if spoken.is_forecast or not (is_known or landmarks.has_words(spoken.measure)):
            return []
        if said.move or is_known:
            return readings
        return [] if said.is_loose or said.is_cut else readings[:2]

    def _answer(self, spoken: Spoken, reading: Reading) -> Answer:
        return likeliest(spoken, reading, self._reply(spoken, reading), self.landmarks)

    def _reply(self, spoken: Spoken, reading: Reading) -> Reply:
        question = question_of(spoken, reading, self.landmarks)
        if reason := why_out_of_reach(spoken, reading, self.landmarks):
            return Reply(Answer(Question(question), None, 0.0, reason=reason), ())
        return self.asker.ask(question)


def _is_a_long_shot(spoken: Spoken, reading: Reading) -> bool:
    """A rate of one digit matches the year to date by chance too often, unless that came up."""
    topic, period = spoken.topic, reading.period
    is_to_date = period is not None and 3 < period.months < 12
    is_unsaid = period not in (spoken.timing.period, topic.period, topic.anchor)
    is_rate = bool(spoken.said.move) or spoken.said.unit == "fraction"
    is_coarse = is_rate and not spoken.said.allowed.is_precise
    return is_to_date and is_unsaid and is_coarse


def _vagueness(spoken: Spoken) -> tuple[bool, bool, bool]:
    return spoken.said.is_earlier, bool(spoken.said.move), not spoken.said.allowed.is_precise


def _why_unasked(spoken: Spoken) -> str:
    if spoken.is_forecast:
        return FORECAST
    if not spoken.said.subject or spoken.said.is_loose or spoken.said.is_cut:
        return UNCLEAR
    return f'The report has no such figure for "{spoken.measure}".'

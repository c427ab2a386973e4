"""Answers that are not one number: series, breakdowns, rankings, ranges and several metrics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.answering.answer import Answer
from tieout.answering.matching.line_index import LineIndex
from tieout.answering.part_groups import Group, Groups
from tieout.answering.planning.operands import completions
from tieout.answering.planning.timings import run_of, timings
from tieout.answering.planning.trend_programs import added, trend_of
from tieout.answering.question import Question
from tieout.answering.single_values import SingleValues
from tieout.financials.line_items import LineItem
from tieout.program.execute import ProgramError
from tieout.program.language import Call, Figure, flatten
from tieout.questions.paraphrase import paraphrase, spelled
from tieout.questions.query import Phrase, Query, Reading, Term, When, phrases_in, with_phrases
from tieout.report.records import Fact
from tieout.text.glossary import keywords
from tieout.text.period import Period

_LENIENCY = 0.6
"""Items bear one another out, so each needs less confidence than a lone answer."""
_LEAST_CHANCE = 0.3
"""Low, since a breakdown that was not the one meant is still true, and its names show it."""
_USUAL_YEARS, _USUAL_QUARTERS = 5, 8


@dataclass(frozen=True, slots=True)
class SeveralValues:
    """Serves one question."""

    single: SingleValues
    part_weights: Mapping[str, float]
    question: Question

    def answer(self, query: Query) -> Answer:
        if query.shape == "series" or query.by == "period":
            items = self._series(query)
        else:
            items = self._named(query) if query.others else self._parts(query)
        items = [replace(item, alternatives=()) for item in items]
        given = [item for item in items if not item.is_declined]
        is_named = query.others or query.by == "period"
        if len(given) < 2 or (query.shape == "ranking" and is_named and given != items):
            return self._declined(query, items)
        if query.shape != "ranking":
            return self._listed(query, items)
        ranked = sorted(given, key=lambda item: float(item.value or 0), reverse=not query.downward)
        whole = self._listed(query, ranked)
        winner = replace(ranked[0], items=whole.items, confidence=whole.confidence)
        return replace(winner, reading=whole.reading, query=query)

    def whole_range(self, answer: Answer) -> Answer:
        """One end of a range is no answer unless that end was asked for. Both pool their odds."""
        found = [each for each in (answer, *answer.alternatives) if each.program]
        ranges = [self._range_of(each) for each in found]
        if not ranges or not ranges[0] or not found[0].query or found[0].query.end:
            return answer
        pairs = zip(found, ranges, strict=True)
        confidence = min(sum(each.confidence for each, ends in pairs if ends == ranges[0]), 1)
        if confidence < _LENIENCY * self.single.chooser.threshold:
            return answer
        ends = (Answer.computed(self.question, flatten(Figure(f)), confidence) for f in ranges[0])
        items = [replace(end, name=name) for end, name in zip(ends, ("Low", "High"), strict=True)]
        return self._listed(replace(found[0].query, shape="range"), items)

    def _range_of(self, answer: Answer) -> tuple[Fact, Fact] | None:
        is_lookup = answer.program and answer.program.steps[-1].operator == "lookup"
        return self._index.ranges.get(answer.operands[0].id) if is_lookup else None

    def _listed(self, query: Query, items: Sequence[Answer]) -> Answer:
        confidence = min((item.confidence for item in items if not item.is_declined), default=0.0)
        used = {fact.period for item in items for fact in item.operands[:1] if fact.period}
        is_undated = not (query.when.periods or query.when.compares) and query.trend == "level"
        told = replace(query, when=When(tuple(used))) if is_undated and len(used) == 1 else query
        reading = paraphrase(told, self._index.report.calendar)
        whole = Answer(self.question, None, confidence, reading=reading, query=query)
        return replace(whole, items=tuple(items))

    def _one(self, query: Query, name: str) -> Answer:
        own = replace(query, shape="number", others=(), by="", downward=False)
        answer = self.single.choose(self.question, self.single.weigh([Reading(own)]), _LENIENCY)
        return replace(answer, name=name)

    def _series(self, query: Query) -> list[Answer]:
        """A period that was asked for and is missing stays in the list, with the reason."""
        report, when = self._index.report, query.when
        is_spanned = when.base or (when.by_quarter and when.periods and when.periods[0].months > 3)
        is_named = bool(len(when.periods) > 1 or when.years or is_spanned)
        items = []
        for period in reversed(run_of(when, report) if is_named else self._usual_run(when)):
            own = When((period,), step=when.step, has_length=when.has_length and is_named)
            item = self._one(replace(query, when=own), report.calendar.name(period))
            dates = {fact.period for fact in item.operands}
            if period.months != 12 and dates and all(each and not each.start for each in dates):
                item = replace(item, name=f"{period.end:%b %Y}")
            items.append(item)
        return items if is_named else [item for item in items if not item.is_declined] or items[-1:]

    def _usual_run(self, when: When) -> tuple[Period, ...]:
        calendar = self._index.report.calendar
        last = next(iter(when.periods), self._index.report.period)
        if last is None:
            return ()
        if when.by_quarter or (last.months < 12 and when.step != 12):
            last = calendar.ending(last.end, 3)
            return tuple(calendar.shifted(last, -3 * n) for n in range(_USUAL_QUARTERS))
        return tuple(calendar.shifted(last, -12 * n) for n in range(_USUAL_YEARS))

    def _named(self, query: Query) -> list[Answer]:
        calendar, glossary = self._index.report.calendar, self._index.glossary
        if query.shape == "several":
            terms = (query.subject, *query.others)
            return [
                self._one(replace(query, subject=term), spelled(term, calendar)) for term in terms
            ]
        items = []
        for term, other in zip(query.others, (*query.others[1:], query.others[0]), strict=True):
            _, whole, _ = next(completions("greater", term, other, glossary))
            subject = _narrowed(query.subject, whole)
            items.append(self._one(replace(query, subject=subject), spelled(term, calendar)))
        return items

    def _parts(self, query: Query) -> list[Answer]:
        groups = Groups(query, self.single.formulas).all()
        groups.sort(key=lambda group: -group.chance(self.part_weights))
        # Several tables may lend the same names.
        distinct = {(*each.parts, each.is_of_subject): each for each in reversed(groups)}
        for group in [each for each in groups if each in distinct.values()][:3]:
            if (chance := group.chance(self.part_weights)) < _LEAST_CHANCE:
                break
            parts = dict(self._entrants(query, group))
            if group.is_of_subject:
                found = (self._printed(query, name, line, group) for name, line in parts.items())
                items = [item for item in found if item]
            else:
                items = [self._one(replace(query, segment=name), name) for name in parts]
            values = [item.value for item in items if not item.is_declined]
            if 2 * len(set(values)) > max(len(items), 2):
                return [replace(item, confidence=chance * item.confidence) for item in items]
        return []

    def _entrants(self, query: Query, group: Group) -> Iterator[tuple[str, LineItem]]:
        """A ranking leaves out what it is told to, and "Other", which is no one business."""
        avoided = set(keywords(query.avoid))
        for name, line in group.parts.items():
            words = set(keywords(name))
            is_rest = words <= {"other", "all", "corporat"} and query.shape == "ranking"
            if not is_rest and not (avoided and words <= avoided):
                yield name, line
        is_amount = query.shape == "breakdown" and query.trend == "level" and group.is_of_subject
        if is_amount and len(group.reconciling) == 1:
            yield group.reconciling[0].segment or group.reconciling[0].label, group.reconciling[0]

    def _printed(self, query: Query, name: str, line: LineItem, group: Group) -> Answer | None:
        amount = self._index.amount
        for _, periods in timings(query.when, query.trend, self._index.report):
            values = [value for period in periods if (value := amount(line, period, False))]
            if len(values) < len(periods) or not (value := trend_of(query.trend, values, periods)):
                continue
            if query.unit == "fraction" and query.trend == "level":
                parts = [group.whole] if group.whole else group.parts.values()
                wholes = [whole for part in parts if (whole := amount(part, periods[0], False))]
                value = Call("divide", (value, added(wholes))) if wholes else value
            try:
                item = Answer.computed(self.question, flatten(value), 1)
            except ProgramError:
                return None
            when = replace(query.when, periods=tuple(filter(None, periods)), base=None)
            own = replace(query, shape="number", segment=name, when=when, downward=False)
            return replace(item, name=name, reading=paraphrase(own, self._index.report.calendar))
        return None

    def _declined(self, query: Query, items: Sequence[Answer]) -> Answer:
        missing = next((item for item in reversed(items) if item.is_declined), None)
        subject = spelled(query.subject, self._index.report.calendar)
        subject = "its figures" if query.subject == Phrase() else f'"{subject}"'
        by = f" by {query.by}" if query.by else ""
        reason = f"No table of the report breaks {subject} down{by} for that period."
        if query.shape == "series" or query.by == "period":
            reason = f"The report gives {subject} for one period only."
        if missing and (query.others or query.shape == "series" or query.by == "period"):
            reason = missing.reason or reason
        nearest = missing.nearest if missing else items[0].operands if items else ()
        return replace(self._listed(query, ()), reason=reason, nearest=nearest)

    @property
    def _index(self) -> LineIndex:
        return self.single.formulas.describer.index


def _narrowed(subject: Term, entrant: Term) -> Term:
    """The subject for one entrant of a ranking, or the entrant itself where it is the subject."""
    if not isinstance(entrant, Phrase) or not any(each.words for each in phrases_in(subject)):
        return entrant
    return with_phrases(subject, lambda phrase: Phrase(f"{entrant.words} {phrase.words}"))

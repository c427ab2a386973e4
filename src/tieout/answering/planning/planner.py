"""Working out a whole query: its subject in each period, and then its trend or its comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.fillings import Filling, Way, either, noted
from tieout.answering.planning.operands import combined, completions
from tieout.answering.planning.term_planner import TermPlanner
from tieout.answering.planning.timings import Periods, is_ahead, timings
from tieout.answering.planning.trend_programs import trend_of
from tieout.program.execute import ProgramError
from tieout.program.language import Call, Constant, flatten
from tieout.program.units import unit_of
from tieout.questions.query import Amount, Phrase, Term, Trend, When
from tieout.questions.tokens import entries, has, tokenize
from tieout.text.measures import Unit

_TREND_UNITS: dict[Trend, Unit] = {"growth": "fraction", "cagr": "fraction", "multiple": "ratio"}


class Planner(TermPlanner):
    def fillings(self) -> list[Filling]:
        """Each has the one value that answers the query."""
        query = self.query
        basis = {"guidance": "expected", "adjusted": "adjusted"}.get(query.basis or "")
        basis = None if has(self._tokens(query.subject), query.basis or "") else basis
        end = query.end if query.end != "middle" else None
        scope = " ".join(filter(None, (basis, query.segment, end)))
        inner = replace(self, scope=scope, hints=query.hints, unit=query.unit)
        if query.shape == "yes_or_no":
            return inner._test()
        computed: Way = (1, partial(inner._in_time, query.subject, query.trend))
        if query.trend not in ("change", "growth", "cagr") or not isinstance(query.subject, Phrase):
            return either([computed])
        printed = partial(inner._printed_change, query.subject)
        # Only the company can work out its organic growth.
        if has(self._tokens(query.subject), "restated"):
            return either([(1, printed), (0.5, computed[1])])
        is_usual = query.when.step != 3 and not query.when.is_range and query.trend != "cagr"
        return either([computed, (0.8 if is_usual else 0.3, printed)])

    def _in_time(self, term: Term, trend: Trend) -> list[Filling]:
        report, when = self.filler.index.report, self.query.when
        is_outlook = self.query.basis == "guidance" and trend == "level" and bool(when.periods)
        own, calendar = report.period, report.calendar
        if is_outlook and own and when.periods[0] == calendar.year_to_date(own.end):
            # What is expected for "this year" is for all of it.
            when = When((calendar.year(calendar.fiscal_year(own.end)),))
        sets = timings(when, trend, report)
        return either((odds, partial(self._trended, term, trend, each)) for odds, each in sets)

    def _trended(self, term: Term, asked: Trend, periods: Periods) -> Iterator[Filling]:
        when = self.query.when
        is_against = when.base or (asked == "change" and when.periods[1:])
        for each in self._over(term, periods):
            # A percentage moves by points, whichever way the question puts it.
            is_rate = asked in ("growth", "change") and _unit_of(each) == "fraction"
            if is_rate and self._is_growth(each) and not is_against:
                yield replace(each, values=each.values[:1], periods=periods[:1])
                continue
            trend = "change" if is_rate else asked
            values = each.values[::-1] if self.query.downward and trend == "change" else each.values
            values = each.values if self.query.rival else values
            if values and (value := trend_of(trend, values, periods)):
                unit = _TREND_UNITS.get(trend, each.unit)
                yield replace(each.weighted(1, trend), values=(value,), unit=unit, periods=periods)

    def _is_growth(self, rate: Filling) -> bool:
        """Whether its line is a rate of growth already: "Comparable sales (% change)"."""
        names = " ".join(pick.line.name for pick in rate.picks if not rate.picks[1:])
        tokens = tokenize(names, self.filler.index.glossary)
        is_comparable = any(entry.key == "comparable_sales" for entry in entries(tokens))
        return is_comparable or has(tokens, "change", "growth")

    def _over(self, term: Term, periods: Periods) -> list[Filling]:
        """The subject in each period. A year to come may be a row of a schedule."""
        report = self.filler.index.report
        plain: Way = (1, partial(self._subject, term, periods))
        day = periods[0].end if periods[0] and not periods[0].start and not periods[1:] else None
        if day and not report.calendar.ends_quarter(day) and not is_ahead(periods[0], report):
            # "The notes issued in May" are told by the sentence, whatever period it is given.
            told = replace(self, scope=f"{self.scope} {day:%B}")
            in_month = partial(told._subject, term, (None,))
            return either([plain, (0.8, lambda: noted(in_month(), "year_in_label"))])
        if not all(each and each.months == 12 and is_ahead(each, report) for each in periods):
            return either([plain])
        due: Way = (1, partial(self._scheduled, term, periods))
        return either([due, plain] if has(self._tokens(term), "due") else [plain, due])

    def _scheduled(self, term: Term, periods: Periods) -> list[Filling]:
        calendar, years = self.filler.index.report.calendar, []
        for period in filter(None, periods):
            inner = replace(self, scope=f"{self.scope} {calendar.fiscal_year(period.end)}")
            found = noted(inner._subject(term, (None,)), "year_in_label")
            years.append([each for each in found if each.picks and each.values])
        if len(years) == 1 or not all(years):
            return years[0] if len(years) == 1 else []
        table = years[0][0].picks[0].line.table
        best = [max(each, key=lambda f: f.picks[0].line.table == table) for each in years]
        values = tuple(each.values[0] for each in best)
        return [replace(best[0], values=values, picks=sum((each.picks for each in best), ()))]

    def _subject(self, term: Term, periods: Periods) -> list[Filling]:
        query = self.query
        if query.end == "middle":
            low, high = (replace(self, scope=f"{self.scope} {end}") for end in ("low", "high"))
            sides = low.fill(term, periods), high.fill(term, periods)
            ends = combined("add", *sides, self.filler.index)
            return [_scaled(each, "divide", [2] * len(periods)) for each in ends]
        if query.annualised and query.trend != "cagr":
            printed = replace(self, scope=f"{self.scope} annualized")
            times = [12 / period.months for period in periods if period and period.months]
            found = self.fill(term, periods) if len(times) == len(periods) else []
            yearly = [_scaled(each, "multiply", times) for each in found if 1 not in times] or found
            return either([(1, partial(printed._printed, term, periods)), (0.9, lambda: yearly)])
        return self.fill(term, periods)

    def _printed_change(self, phrase: Phrase) -> list[Filling]:
        """The report may print the answer itself: "sales rose 8%", "net change in cash"."""
        query = self.query
        unit: Unit | None = None if query.trend == "change" else "fraction"
        words = f"{phrase.words} {'change' if query.trend == 'change' else 'growth'}"
        slot = replace(self._slot(words, unit), is_change=True)
        when = When(query.when.periods[:1], has_length=query.when.has_length)
        found = either(
            (odds, partial(self._dated, slot, periods))
            for odds, periods in timings(when, "level", self.filler.index.report)[:2]
        )
        return noted(found, "printed_change")

    def _dated(self, slot: Slot, periods: Periods) -> Iterator[Filling]:
        return (replace(each, periods=periods) for each in self.filler.fill(slot, periods))

    def _test(self) -> list[Filling]:
        query, report = self.query, self.filler.index.report
        if query.rival is None:
            sets = timings(query.when, "change", report)
            return either((odds, partial(self._moved, periods)) for odds, periods in sets)
        glossary = self.filler.index.glossary
        sides = completions("greater", query.subject, query.rival, glossary)
        return either((odds, partial(self._against, left, right)) for odds, left, right in sides)

    def _moved(self, periods: Periods) -> Iterator[Filling]:
        for each in self._over(self.query.subject, periods):
            if each.values:
                new, old = (replace(each, values=(value,)) for value in each.values)
                pair = new.values[0], _scaled(old, "multiply", [self.query.factor]).values[0]
                test = Call("greater", pair[::-1] if self.query.downward else pair)
                yield replace(each.weighted(1, "rise"), values=(test,), unit=None, periods=periods)

    def _against(self, left: Term, right: Term) -> list[Filling]:
        query = self.query
        first = self._operand(right)._in_time(left, query.trend)
        second = [Filling((Constant(right.value),))] if isinstance(right, Amount) else []
        second = second or self._operand(left)._in_time(right, query.trend)
        second = [_scaled(each, "multiply", [query.factor]) for each in second]
        sides = (second, first) if query.downward else (first, second)
        found = combined("greater", *sides, self.filler.index)
        return noted((replace(f, periods=first[0].periods) for f in found), "rivals")


def _scaled(filling: Filling, operator: str, factors: Sequence[float]) -> Filling:
    pairs = zip(filling.values, factors, strict=False)
    values = tuple(v if by == 1 else Call(operator, (v, Constant(by))) for v, by in pairs)
    return replace(filling, values=values)


def _unit_of(filling: Filling) -> Unit | None:
    try:
        return filling.unit or (unit_of(flatten(filling.values[0])) if filling.values else None)
    except ProgramError:
        return None

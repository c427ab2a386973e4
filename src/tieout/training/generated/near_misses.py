"""Near misses: questions that look answerable, about something that the report lacks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from tieout.text.glossary import Glossary
from tieout.training.generated.analyst_names import company_name, entry_names, lowered
from tieout.training.generated.askable_lines import Bag, bag
from tieout.training.generated.askable_measures import Measure
from tieout.training.generated.askables import Book
from tieout.training.generated.first_questions import Unsuited, needed
from tieout.training.generated.follow_ups import Follower
from tieout.training.generated.meanings import Ask
from tieout.training.generated.phrasings import WORDING
from tieout.training.generated.quarter_spans import Span, span_of

_YEARS_BACK = 5


@dataclass(frozen=True, slots=True)
class Peers:
    """What other reports speak of."""

    companies: tuple[str, ...]
    parts: tuple[str, ...]
    labels: tuple[str, ...]

    @classmethod
    def of(cls, books: Sequence[Book]) -> "Peers":
        companies = (company_name(book.report.company) for book in books if book.report.ticker)
        parts = (
            measure.part
            for book in books
            for measure in book.parts.values()
            if measure.key == "revenue" and measure.is_one_part
        )
        labels = (
            lowered(line.leaf)
            for book in books
            for line in book.ledger.lines
            if line.is_consolidated
            and line.first.unit == "money"
            and 2 <= len(line.leaf.split()) <= 4
        )
        return cls(
            *(tuple(dict.fromkeys(filter(None, each))) for each in (companies, parts, labels))
        )


class Misser:
    def __init__(self, follower: Follower, peers: Peers, glossary: Glossary) -> None:
        self.follower, self.peers, self.glossary = follower, peers, glossary
        self.drafter, self.voice, self.draw = follower.drafter, follower.voice, follower.draw
        self.book = self.drafter.book
        self.kinds: dict[Callable[[], str], float] = {
            self._other_period: 36,
            self._other_base: 5,
            self._other_part: 24,
            self._unsplit_item: 8,
            self._other_item: 10,
            self._other_label: 6,
            self._other_basis: 5,
            self._other_company: 6,
        }

    def kind(self) -> Callable[[], str]:
        return self.draw.choices(list(self.kinds), list(self.kinds.values()))[0]

    def follow(self, last: Ask) -> str:
        if last.measure.part and self.draw.random() < 0.5:
            return self.follower.about(last, self._absent_part(last.measure))[1]
        return self.follower.at(last, self._absent_span(last.measure))[1]

    def _asked(self, measure: Measure, span: Span) -> str:
        """Mostly a look-up, as among the questions that have an answer."""
        operation = self.draw.choices(("value", "growth", "change"), (8, 1.4, 0.6))[0]
        if operation == "value" or measure.unit == "fraction":
            return self.voice.question(Ask("value", measure, span))
        return self.voice.question(Ask(operation, measure, span, span.back(4)))

    def _other_period(self) -> str:
        drafter = self.drafter
        ask = self.draw.choices((drafter.lookup, drafter.margin, drafter.metric), (8, 1, 1))[0]()
        return self._asked(ask.measure, self._absent_span(ask.measure))

    def _other_base(self) -> str:
        ask = self.drafter.growth()
        base = ask.span.back(self.draw.choice((1, 4, 8, 12)) if ask.span.months <= 3 else 12)
        if not base.kind or not self._lacks_span(ask.measure, base) or not self._lacks_change(ask):
            raise Unsuited
        is_run = ask.span.kind == "year" and self.draw.random() < 0.5
        operation = self.draw.choice(("cagr", "average")) if is_run else "growth"
        return self.voice.question(replace(ask, operation=operation, base=base))

    def _other_part(self) -> str:
        key = self.draw.choice(("revenue",) * 5 + ("operating_income", "operating_margin"))
        whole = needed(self.drafter.metrics.get(key))
        measure, span = self._absent_part(whole), self.drafter.span(whole)
        if key == "revenue" and self.draw.random() < 0.15:
            return self.voice.question(Ask("mix", measure, span, other=whole))
        return self._asked(measure, span)

    def _unsplit_item(self) -> str:
        """An item that the report gives for the company, but not for this part of it."""
        part = self.drafter.part().part
        whole = needed(self.book.whole.get(self.drafter.one_of(WORDING["parts"]["items"])))
        entry = self.book.entries[whole.key]
        wordings = (*entry.names, *entry.labels, "profit", "income", "earnings")
        if (whole.key, part) in self.book.parts or self._speaks_of(wordings, bag(part)):
            raise Unsuited
        if any(
            line.concept in entry.concepts and line.first.members for line in self.book.ledger.lines
        ):
            raise Unsuited
        return self._asked(replace(whole, part=part), self.drafter.span(whole))

    def _other_item(self) -> str:
        entries = self.book.entries
        entry = entries[self.drafter.one_of(list(entries))]
        lacking = [entries[key] for key in entry.ingredients] if entry.formulas else [entry]
        for each in (entry, self.drafter.one_of(lacking)):
            wordings = (*each.names, *each.labels)
            if self.drafter.metrics.get(each.key) or self._speaks_of(wordings):
                raise Unsuited
        if len(entry.formulas) > 1 or "optional" in "".join(entry.formulas) or each.formulas:
            raise Unsuited
        own = self.book.own
        span = own.lasting(0) if entry.statement == "balance" else own
        measure = Measure(entry_names(entry), entry.unit or "money", (span,), lambda _: None)
        return self._asked(measure, span)

    def _other_label(self) -> str:
        label = self.drafter.one_of(self.peers.labels)
        # One word that the report never uses shows that the line is not there under another name.
        if all(any(self.book.mentions(frozenset({term}))) for term in bag(label)):
            raise Unsuited
        if self.glossary.expand(label):
            raise Unsuited
        own = self.book.own
        return self._asked(Measure((label,), "money", (own,), lambda _: None), own)

    def _other_basis(self) -> str:
        keys = ("revenue", "eps", "net_income", "operating_income", "capex", "operating_margin")
        measure = needed(self.drafter.metrics.get(self.drafter.one_of(keys)))
        basis, form = self.drafter.one_of(WORDING["missing"]["qualifiers"])
        marks = WORDING["missing"]["ahead"].split() if basis == "guidance" else [basis, "core"]
        if any(self._speaks_of(measure.names, bag(mark)) for mark in marks):
            raise Unsuited
        if any(fact.basis == basis and fact.location.table for fact in self.book.report.facts):
            raise Unsuited
        own = self.book.own
        span = (
            Span((own.end + 1) // 4 * 4 + 3, 12)
            if basis == "guidance"
            else self.drafter.span(measure)
        )
        names = (self.voice.form([form]).format(self.draw.choice(measure.names)),)
        return self.voice.question(Ask("value", replace(measure, names=names, key=""), span))

    def _other_company(self) -> str:
        company = self.drafter.one_of(self.peers.companies)
        ask = self.drafter.kind()()
        if bag(company) & bag(self.book.report.company or company) or any(
            self.book.mentions(bag(company))
        ):
            raise Unsuited
        return self.voice.question(ask, company)

    def _absent_part(self, measure: Measure) -> Measure:
        countries = WORDING["parts"]["countries"]
        part = self.drafter.one_of(countries if self.draw.random() < 0.3 else self.peers.parts)
        for wording in (part, *self.glossary.expand(part)):
            for fact in self.book.mentions(bag(wording)):
                if fact.location.table is not None or fact.unit in ("money", "fraction"):
                    raise Unsuited
        if any(bag(part) & bag(known) for _, known in self.book.parts):
            raise Unsuited
        return replace(measure, part=part)

    def _absent_span(self, measure: Measure) -> Span:
        own = self.book.own
        years = [Span(4 * (own.year - back) + 3, 12) for back in range(-1, _YEARS_BACK)]
        earliest = min(measure.spans, default=own)
        near = [earliest.back(4)] * 8 + [Span(own.end + 1, 3), *years, *self.drafter.nearby_spans()]
        span = self.draw.choice(near)
        span = span.lasting(0) if measure.is_balance else span
        if not (span.kind and measure.lines and self._lacks_span(measure, span)):
            raise Unsuited
        return span

    def _lacks_span(self, measure: Measure, span: Span) -> bool:
        """Not even under other words, in a sentence, or in a table whose dates went unread."""
        entry = self.book.entries.get(measure.key)
        wordings = [line.leaf for line in measure.lines] + list(entry.names if entry else ())
        calendar = self.book.report.calendar
        for terms in dict.fromkeys(bag(f"{measure.part} {wording}") for wording in wordings):
            for fact in self.book.mentions(terms):
                found = span_of(fact.period, calendar)
                if (
                    found
                    and found.end == span.end
                    and (found.months == span.months or not span.months)
                ):
                    return False
                if found is None and str(span.year) in f"{fact.label} {fact.column}":
                    return False
        return measure.at(span) is None

    def _lacks_change(self, ask: Ask) -> bool:
        """A sentence may give sequential growth without the quarter before."""
        return not self._speaks_of(ask.measure.names, bag("sequentially"))

    def _speaks_of(self, wordings: Iterable[str], also: Bag = frozenset()) -> bool:
        return any(any(self.book.mentions(bag(wording) | also)) for wording in wordings)

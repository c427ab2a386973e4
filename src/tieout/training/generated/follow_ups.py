"""Follow-up questions, which change one thing about the question before."""

from collections.abc import Callable
from dataclasses import replace

from tieout.training.generated.askable_measures import Measure
from tieout.training.generated.first_questions import Drafter, Unsuited, needed
from tieout.training.generated.meanings import OVER_TIME, Ask
from tieout.training.generated.phrasings import WORDING, tidy
from tieout.training.generated.quarter_spans import Span
from tieout.training.generated.voice import Voice

Turn = tuple[Ask, str]

_PROFITS = ("gross_profit", "operating_income", "net_income", "free_cash_flow", "ebitda")


class Follower:
    def __init__(self, drafter: Drafter, voice: Voice) -> None:
        self.drafter, self.voice, self.draw = drafter, voice, drafter.draw
        self._moves: dict[Callable[[list[Ask]], Turn], float] = {
            self._subject: 6,
            self._period: 5,
            self._compared: 3,
            self._restated: 6,
            self._divided: 2.5,
            self._part: 1.5,
            self._summed: 3,
        }

    def follow(self, asks: list[Ask]) -> Turn:
        if not asks[-1].measure.is_dated:
            raise Unsuited
        return self.draw.choices(list(self._moves), list(self._moves.values()))[0](asks)

    def at(self, last: Ask, span: Span) -> Turn:
        """The same question for another period."""
        apart = last.span.end - last.base.end if last.base else 0
        is_as_long = span.months == last.span.months
        if apart and not (last.operation in OVER_TIME and (is_as_long or apart == 4)):
            raise Unsuited
        base = span.back(apart) if apart else None
        if span == last.span or not span.kind or (base and not base.kind):
            raise Unsuited
        ask = replace(last, span=span, base=base)
        relative = {4: "year_before", 1: "quarter_before"}.get(last.span.end - span.end)
        if relative and is_as_long and self.draw.random() < 0.55:
            return ask, self._say(relative)
        said = self.voice.speller.say(span, relative=last.span.end == self.drafter.book.own.end)
        return ask, self._say("period", p=said.bare, when=said.when)

    def about(self, last: Ask, measure: Measure) -> Turn:
        """The same question for another line, or another part of the business."""
        before = last.measure
        is_paired = last.other and last.operation not in ("mix", "share", "ratio", "absorbed")
        if measure is before or is_paired or before.definition or (last.other and last.other.part):
            raise Unsuited
        if measure.is_balance != before.is_balance or (measure.unit != before.unit and last.base):
            raise Unsuited
        if measure.part and measure.key == before.key:
            name = self.voice.part(measure.part)
        else:
            name = self.voice.name(
                replace(measure, part="") if measure.part == before.part else measure
            )
        return replace(last, measure=measure), self._say("subject", x=name)

    def _say(self, kind: str, **fields: str) -> str:
        return self.voice.typed(tidy(self.voice.form(WORDING["follow"][kind]).format(**fields)))

    def _subject(self, asks: list[Ask]) -> Turn:
        last, drafter = asks[-1], self.drafter
        measure = last.measure
        if (
            measure.key
            and last.other is None
            and self.draw.random() < (0.25 if measure.part else 0.6)
        ):
            margins = WORDING["formulas"]["margins"]
            keys = margins if measure.key in margins else list(drafter.book.whole)
            return self.about(last, needed(drafter.metrics.get(drafter.one_of(keys), measure.part)))
        sibling = drafter.sibling(measure)
        # "And X?" after a question on one part would be read as X of that part.
        if bool(sibling.part) != bool(measure.part):
            raise Unsuited
        if last.operation in ("mix", "share") and drafter.total_of(sibling) is not last.other:
            raise Unsuited
        return self.about(last, sibling)

    def _period(self, asks: list[Ask]) -> Turn:
        last = asks[-1]
        return self.at(last, self.drafter.one_of([*last.measure.spans, last.span.back(4)]))

    def _compared(self, asks: list[Ask]) -> Turn:
        last = asks[-1]
        if last.operation not in ("value", "derived"):
            raise Unsuited
        operation = self.drafter.one_of(
            ("growth", "growth", "growth", "change", "change", "rose", "cagr")
        )
        if operation == "cagr":
            if last.span.kind != "year":
                raise Unsuited
            ask = replace(last, operation=operation, base=last.span.back(8))
            old = self.voice.speller.say(last.span.back(8), relative=False).bare
            return ask, self._say(operation, old=old, n=self.voice.count(2))
        ask = replace(last, operation=operation, base=self.drafter.base(last.measure, last.span))
        if len(asks) > 1 and asks[-2].measure is last.measure and asks[-2].span != last.span:
            raise Unsuited
        special = f"{operation}_{last.measure.unit}"
        is_special = special in WORDING["follow"] and self.draw.random() < 0.7
        return ask, self._say(special if is_special else operation, vs=self.voice.against(ask))

    def _restated(self, asks: list[Ask]) -> Turn:
        last = asks[-1]
        if last.operation == "change":
            return replace(last, operation="growth"), self._say("in_percent")
        if last.operation != "growth" or last.measure.unit != "money" or self.draw.random() < 0.6:
            raise Unsuited
        if self.draw.random() < 0.7:
            return replace(last, operation="change"), self._say("in_amount")
        base = needed(last.base).back(4)
        old = self.voice.speller.say(base, relative=False).bare
        return replace(last, base=base), self._say("against", old=old)

    def _divided(self, asks: list[Ask]) -> Turn:
        last = asks[-1]
        if last.operation != "value":
            raise Unsuited
        if self.draw.random() < 0.6:
            operation = "mix" if last.measure.part else "share"
            total = self.drafter.total_of(last.measure)
            return replace(last, operation=operation, other=total), self._say("share")
        other = self.drafter.scale_of(last.measure)
        is_margin = last.measure.key in _PROFITS and self.draw.random() < 0.5
        text = self._say("margin" if is_margin else "ratio", y=self.voice.name(other))
        return replace(last, operation="ratio", other=other), text

    def _part(self, asks: list[Ask]) -> Turn:
        last = asks[-1]
        if last.other or not last.measure.key:
            raise Unsuited
        part = "" if last.measure.part else self.drafter.part().part
        ask = replace(last, measure=needed(self.drafter.metrics.get(last.measure.key, part)))
        kind = self.draw.choice(("part", "subject")) if part else "whole"
        return ask, self._say(kind, x=self.voice.part(part))

    def _summed(self, asks: list[Ask]) -> Turn:
        if len(asks) != 2 or any(ask.operation != "value" for ask in asks):
            raise Unsuited
        first, second = (ask.measure for ask in asks)
        is_listed = second.lines and second.lines[0] in self.drafter.book.totals
        if asks[0].span != asks[1].span or first.unit != "money" or not is_listed:
            raise Unsuited
        if self.drafter.total_of(first) is not self.drafter.total_of(second):
            raise Unsuited
        return replace(asks[0], operation="sum", other=second), self._say("sum")

"""A follow-up as an edit of the query before it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tieout.questions.clauses import substance
from tieout.questions.frame import MOVING, Frame, is_reversed
from tieout.questions.query import (
    MOVEMENTS,
    Arithmetic,
    During,
    Phrase,
    Query,
    Reading,
    Term,
    When,
    phrases_in,
    said_in,
    terms_in,
    with_phrases,
)
from tieout.questions.shapes import readings_of
from tieout.questions.tagger import shipped_tagger
from tieout.questions.tokens import (
    Tokens,
    content,
    entries,
    has,
    says,
    tokenize,
    without,
    words_of,
)
from tieout.text.glossary import Glossary

_NOT_A_NAME = (
    *MOVING,
    *("split", "series", "by_quarter", "level", "narrows", "carries_on", "rival", "downward"),
    *("annualised", "midpoint", "low_end", "high_end", "which", "most", "least", "average"),
)
_OPENING = ("carries_on", "add", "subtract", "divide", "multiply")
_LEANING = (
    *(*_OPENING, "pronoun", "both", "points_back", "narrows", "percent", "share", "as"),
    *("may_divide", "excluding", "including", "sum"),
    *("add_first", "subtract_first", "divide_first"),
)
"""A question that names an item and has none of these inherits nothing, whatever the model says."""
_KEPT = ("segment", "currency", "annualised", "end", "closing_balances", "day_count")
_UNLIKELY = 0.2
"""Below this chance of being a follow-up, a question is not even tried as one."""


def followed(
    frame: Frame, earlier: tuple[Query, ...], alone: list[Reading], glossary: Glossary
) -> list[Reading]:
    """`alone` are the readings that inherit nothing, which a question with its own figure gets."""
    last, core = earlier[-1], frame.parts.core
    named = without(substance(core), *_NOT_A_NAME)
    leans = has(core, *_LEANING)
    goes_on = has(core[:1], *_OPENING) or (says(core[:1], "as") and not has(core, "question"))
    chance = 1 if goes_on else shipped_tagger().follows(core)
    if chance < _UNLIKELY or (entries(named) and not leans):
        return alone
    last = replace(last, shape="number") if last.shape == "why" else last
    if earlier[1:] and earlier[-2].subject == last.subject and has(core, *MOVING, "both"):
        last = _with_both_periods(last, earlier[-2], frame)
    both = (
        (_scoped(earlier[-2]), _scoped(last))
        if earlier[1:] and earlier[-2].subject != last.subject
        else None
    )
    grammar = replace(frame.grammar, it=last.subject, both=both)
    edits = [
        edit
        for reading in readings_of(replace(frame, grammar=grammar))
        for edit in _Editor(frame, last, glossary).edits(reading)
    ]
    is_dated = has(core, "time") or frame.measure
    edits = [edit for edit in edits if is_dated or replace(edit.query, hints=last.hints) != last]
    if not named or (leans and chance > 0.5):
        return edits
    # A bare name may be another segment for the last question, or a figure of its own.
    edits = [edit for edit in edits if "new_subject" not in edit.notes]
    fresh = [reading.noted("stands_alone") for reading in alone]
    if chance <= 0.5:
        return [*fresh, *edits]
    is_name = not any(token.text.islower() for token in named)
    return [*edits, *(each.noted("new_subject", 0.7) for each in fresh if not is_name)]


def _with_both_periods(last: Query, before: Query, frame: Frame) -> Query:
    """After one figure in two periods, "and the change?" is between those."""
    own = frame.clock.period
    pair = [next(iter(each.when.periods), own) for each in (last, before)]
    periods = sorted({period for period in pair if period}, key=lambda p: p.end, reverse=True)
    is_pair = len(periods) == 2 and len({period.months for period in periods} - {0}) < 2
    if not is_pair or frame.when.compares or {last.trend, before.trend} != {"level"}:
        return last
    return replace(last, when=When(tuple(periods), has_length=last.when.has_length))


def _scoped(query: Query) -> Term:
    return with_phrases(query.subject, lambda p: Phrase(f"{query.segment} {p.words}".strip()))


class _Editor:
    def __init__(self, frame: Frame, last: Query, glossary: Glossary) -> None:
        self.frame, self.last, self.glossary = frame, last, glossary
        self.core = frame.parts.core

    def edits(self, reading: Reading) -> Iterator[Reading]:
        new = reading.query
        rest = self._unsaid(new)
        for rank, (odds, note, subject) in enumerate(self._subjects(new)):
            query = replace(rest, subject=subject)
            if note == "operand" and new.trend == "level":
                query = replace(query, trend="level", when=self._when(new.when, moves=False))
            if note in ("new_scope", "new_subject") and query.segment == self.last.segment:
                query = replace(query, segment="")
            is_rival = reading.is_rival and not rank
            yield replace(reading, query=query, is_rival=is_rival, follows=True).noted(note, odds)

    def _unsaid(self, new: Query) -> Query:
        """Whatever the follow-up leaves unsaid is as before."""
        last, measure = self.last, self.frame.measure
        asks_level = has(self.core, "level") or (
            has(self.core, "points_back")
            and has(self.core, "question")
            and bool(entries(self.core))
        )
        trend, unit = new.trend, new.unit
        if trend == "level" and not asks_level:
            trend, unit = last.trend, unit or last.unit
            if (trend in MOVEMENTS and measure) or (
                measure == "points" and has(self.core, "counted")
            ):
                trend, unit = "growth" if measure == "percent" else "change", None
        elif last.trend in MOVEMENTS and not (has(self.core, *MOVING) or measure or asks_level):
            trend = last.trend
        if self._asks_how_much(new):
            trend = "level" if last.rival else "growth" if measure == "percent" else "change"
            return replace(last, shape="number", downward=False, factor=1, rival=None, trend=trend)
        keeps_shape = new.shape == "number" and new.trend == "level" and not asks_level
        keeps_shape &= last.shape != "series" or not new.when.periods
        shaped = last if keeps_shape else new
        about = tokenize(said_in(last.subject), self.glossary)
        is_same = new.shape == "yes_or_no" and new.subject == last.subject
        if is_same and is_reversed((*self.core, *about)) != is_reversed(self.core):
            shaped = replace(new, downward=not new.downward)
        asked = next(iter(last.when.periods), self.frame.clock.period)
        then = new.when.periods[0] if new.when.periods and not new.when.compares else None
        if new.shape == "yes_or_no" and not new.rival and asked and then and then.end < asked.end:
            # "Was it higher the year before?" sets that year against the one last asked about.
            shaped = replace(shaped, downward=not shaped.downward)
            new = replace(new, when=replace(new.when, periods=(asked, then)))
        moves = trend != "level" or shaped.shape in ("series", "yes_or_no", "ranking")
        return replace(
            shaped,
            trend=trend,
            unit=unit,
            when=self._when(new.when, moves=moves),
            basis=new.basis or (None if new.when.periods else last.basis),
            definitions=(*last.definitions, *new.definitions),
            **{name: getattr(new, name) for name in ("statement", "hints", "avoid")},
            **{name: getattr(new, name) or getattr(last, name) for name in _KEPT},
        )

    def _asks_how_much(self, new: Query) -> bool:
        """As "by how much?" does after a yes or no."""
        is_measured = self.frame.measure or has(self.core, "question")
        is_bare = new.shape == "number" and not substance(self.core) and not new.when.periods
        return bool(self.last.shape == "yes_or_no" and is_measured and is_bare)

    def _when(self, new: When, *, moves: bool) -> When:
        old = self.last.when
        if not moves:
            old = When(old.periods[:1], has_length=old.has_length)
        if new.periods:
            is_year_on_year = len(old.periods) < 2 and not old.base
            step = new.step or (old.step if is_year_on_year else None)
            has_length = new.has_length or (old.has_length and bool(new.periods[0].start))
            return replace(new, step=step, years=new.years or old.years, has_length=has_length)
        if new.base or new.step or new.years or new.by_quarter:
            return replace(
                new, periods=old.periods[:1], has_length=old.has_length or new.has_length
            )
        return old

    def _subjects(self, new: Query) -> Iterator[tuple[float, str, Term]]:
        old, subject = self.last.subject, new.subject
        if self.last.rival and self._asks_how_much(new):
            yield 1, "operand", Arithmetic("subtract", old, self.last.rival)
            return
        is_itself = isinstance(subject, Arithmetic) and subject.left == subject.right == old
        if is_itself:
            return
        is_operand = old in terms_in(subject) or has(self.core, "both", "sum")
        if isinstance(subject, Arithmetic | During) and is_operand:
            # "And its share of sales?" changes the whole of the last share.
            is_share = isinstance(old, Arithmetic) and old.operator == "share"
            if isinstance(subject, Arithmetic) and is_share and subject.operator == "share":
                subject = Arithmetic("share", next(phrases_in(old)), subject.right)
            yield 1, "operand", subject
            return
        if subject == old or not isinstance(subject, Phrase):
            yield 1, "same_subject" if subject == old else "new_subject", subject
            return
        said = without(
            tokenize(subject.words, self.glossary), "narrows", "carries_on", "level", "including"
        )
        if not content(said) and not has(said, "whole", "reported"):
            yield 1, "same_subject", old
            return
        target = next(phrases_in(old), Phrase())
        for odds, note, words in self._renamings(tokenize(target.words, self.glossary), said):
            yield odds, note, self._renamed(old, target, words, is_scope=not entries(said))
        # A lone name is another segment, and no figure of its own.
        is_named = any(token.text.islower() for token in content(without(said, "adjusted")))
        if is_named and not has(self.core, "points_back"):
            yield 0.85, "new_subject", subject

    def _renamed(self, term: Term, target: Phrase, words: str, *, is_scope: bool) -> Term:
        """The first phrase takes the new words. A new scope reaches the operands beside it too."""
        tokens = tokenize(words, self.glossary)
        scope = words_of(token for token in tokens if not token.entry)
        is_share = isinstance(term, Arithmetic) and term.operator == "share"

        def edit(phrase: Phrase) -> Term:
            own = tokenize(phrase.words, self.glossary)
            if phrase is target:
                return Phrase(words)
            if is_share or not is_scope or not entries(own):
                return phrase
            return Phrase(f"{scope} {words_of(token for token in own if token.entry)}".strip())

        return with_phrases(term, edit) if term is not target else Phrase(words)

    def _renamings(self, old: Tokens, new: Tokens) -> Iterator[tuple[float, str, str]]:
        """Each way in which the new words may take the place of some of the old."""
        items = tuple(token for token in old if token.entry or token.plays("profit", "margin"))
        scope = tuple(token for token in content(old) if token not in items)
        points_back = has(self.core, "points_back")
        if narrows := has(self.core, "narrows", "part_of"):
            yield 1, "narrowed", words_of((*new, *old))
        if entries(new) or has(new, "profit", "margin"):
            is_profit = any(entry.key != "revenue" for entry in entries(items)[-1:])
            if has(new, "margin") and not entries(new) and is_profit:
                yield 1, "new_item", words_of((*old, *new))
            if scope and (len(content(new)) <= len(entries(new)) + 1 or points_back):
                yield 1, "new_item", words_of((*scope, *new))
            if not (scope and points_back):
                yield 0.9 if scope else 1, "new_subject", words_of(new)
            return
        if has(new, "adjusted", "reported"):
            yield 1, "new_basis", words_of((*new, *without(old, "adjusted", "reported")))
            return
        for item in items[-1:]:
            # "And operating?" after "gross margin" swaps a word inside the item's name.
            swapped = " ".join([words_of(new), *item.text.split()[1:]])
            is_name = " " in item.text and entries(tokenize(swapped, self.glossary)[:1])
            if is_name and len(tokenize(swapped, self.glossary)) == 1:
                yield 1, "new_item", f"{words_of(scope)} {swapped}".strip()
        # A new name keeps the basis, and takes the place of all of an old name.
        items, scope = (
            (*(t for t in scope if t.plays("adjusted")), *items),
            without(scope, "adjusted"),
        )
        groups = [tuple(run) for _, run in groupby(scope, lambda t: t.text[0].isupper() or t)]
        swaps = [
            sum(groups[:at] + groups[at + size :], ())
            for size in (1, 2)
            for at in range(len(groups))
        ]
        kept = [each for each in dict.fromkeys(swaps) if each] if content(new) else []
        for rest in sorted(kept, key=len, reverse=True)[:4]:
            yield 0.9, "new_scope", words_of((*new, *rest, *items))
        # A name alone can take the place of another name, but not of "phone net adds".
        is_lost = not items and all(token.text.islower() for token in scope)
        if not is_lost or any(token.text.islower() for token in content(new)):
            yield 1 if items else 0.9, "new_scope", words_of((*new, *items))
        if scope and not narrows:
            yield 0.8, "narrowed", words_of((*new, *old))

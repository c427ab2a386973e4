"""A follow-up is read as an edit of the question before it."""

from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import MOVEMENTS, Ask
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.followup_edits import Editor, renaming
from tieout.answering.formulas.question_time import When
from tieout.answering.formulas.reading import read
from tieout.answering.formulas.slot_features import Describer
from tieout.answering.formulas.tidying import content, entries_in, has_arithmetic, without
from tieout.answering.formulas.vocabulary import BASES, WHOLE, has_any
from tieout.text.glossary import keywords
from tieout.text.period import Period

Readings = list[tuple[float, Ask]]

_LAST_OPERAND = cues.pattern(rf"(?:{cues.DIVIDE.pattern}|{cues.TAKE.pattern}) (it|that|this)\W*$")
_BACK_THEN = cues.pattern(r"\bwhat (?:was|were) (?:it|that|they) (?:back )?then\b")
_SINCE = cues.pattern(r"\bsince(?: then)?\W*$")


def follow(earlier: Ask, text: str, describer: Describer) -> Readings:
    """The things that a later question may ask, each with its odds, best first."""
    fresh = read(text, describer.speller)
    if _stands_alone(fresh, describer):
        return [(1, fresh)]
    new = read(text, describer.speller, earlier)
    edited = _edited(earlier, new, describer)
    return [
        (odds, replace(ask, before=earlier, is_beyond_a_figure=new.is_beyond_a_figure))
        for odds, ask in edited
    ]


def _stands_alone(ask: Ask, describer: Describer) -> bool:
    """Whether a question names its own figure and points back at nothing."""
    text = ask.literal
    if cues.CARRIES_ON.search(text) or cues.REFERS_BACK.search(text) or cues.BOTH.fullmatch(text):
        return False
    if not content(
        without(ask.subject.partition(SHARE)[0], cues.TOGETHER)
    ) and cues.TOGETHER.search(text):
        return False
    if not content(ask.subject) or _lacks_first_operand(ask) or cues.NARROWS.match(text):
        return False
    entries = [entry for _, entry in entries_in(ask.subject, describer.catalog.glossary)]
    is_sentence = bool(cues.ASKS.search(text)) or ask.is_test
    is_calculation = bool(ask.motion or ask.rival) or has_arithmetic(ask.subject)
    is_dated = bool(ask.when.periods) and len(content(ask.subject)) > 1
    if not entries:
        return is_calculation or (len(content(ask.subject)) > 1 and (is_sentence or is_dated))
    is_scoped = len(content(ask.subject)) > 1 and not text.endswith("?")
    return is_sentence or is_calculation or is_scoped or bool(ask.when.periods)


def _edited(earlier: Ask, new: Ask, describer: Describer) -> Readings:
    if both := _of_both(earlier, new):
        return [(1, both)]
    new, when = _retimed(earlier, new, describer.catalog.report.period)
    if earlier.motion and not new.motion and _asks_for_level(new, describer):
        earlier = replace(earlier, motion="", measure="", is_test=False, downward=False)
        when = When(when.periods[:1], has_length=when.has_length)
    base = _remeasured(earlier, new, when)
    if renamed := renaming(base, new.subject, describer.catalog.glossary):
        return [(1, renamed)]
    if _lacks_first_operand(new):
        return [(1, _as_operand(earlier, new, when))]
    if found := _LAST_OPERAND.search(new.subject):
        subject = f"{new.subject[: found.start(1)]} {earlier.subject}"
        return [(1, replace(new, subject=subject, literal=subject, when=when))]
    named = [word for word in new.subject.split() if content(word) or word.lower() in BASES]
    if not named:
        return _remeasured_readings(earlier, new, when, describer)
    if new.rival or has_arithmetic(new.subject):
        span = When(earlier.when.periods[:1], has_length=earlier.when.has_length)
        return [(1, replace(new, when=_when(span, new.when)))]
    avoided = set(keywords(new.avoid))
    kept = [word for word in base.subject.split() if avoided.isdisjoint(keywords(word))]
    editor = Editor(replace(base, subject=" ".join(kept)), " ".join(named), describer)
    return list(editor.readings(narrows=bool(cues.NARROWS.search(new.literal))))


def _retimed(earlier: Ask, new: Ask, own: Period | None) -> tuple[Ask, When]:
    """The follow-up's periods, which may lean on those last asked about or the report's own."""
    if new.when.base and _BACK_THEN.search(new.literal):
        new = replace(new, when=When((new.when.base,), has_length=True), motion="")
    when = _when(earlier.when, new.when)
    if cues.COMPARATIVE.search(new.literal) and not earlier.motion and not new.when.compares:
        # "How much lower was it in Q1?" compares with the period last asked about.
        asked = earlier.when.periods or ((own,) if own and new.when.periods else ())
        periods = sorted({*asked, *new.when.periods}, key=lambda p: p.end, reverse=True)
        when = replace(when, periods=tuple(periods))
        if len(periods) == 2 and periods[1] in new.when.periods:
            new = replace(new, downward=not new.downward)
    if _SINCE.search(new.subject) and earlier.when.periods:
        when = When(base=earlier.when.periods[0])
        new = replace(new, subject=without(new.subject, _SINCE))
    return new, when


def _asks_for_level(ask: Ask, describer: Describer) -> bool:
    """After a growth rate, "what were its sales?" wants the sales, and "and costs?" a rate."""
    names_item = bool(entries_in(ask.subject, describer.catalog.glossary))
    return bool(
        cues.LEVEL.search(ask.literal) or (names_item and cues.ASKS_FOR_LEVEL.search(ask.literal))
    )


def _of_both(earlier: Ask, new: Ask) -> Ask | None:
    """A question about the last two answers: "the two together", "how much did it move?"."""
    first, rest = earlier.before, without(new.subject, cues.BOTH, cues.CUMULATIVE)
    adds = bool(cues.CUMULATIVE.search(new.literal))
    going_on = replace(new, subject=rest)
    if first and adds and first.subject != earlier.subject and _lacks_first_operand(going_on):
        both = replace(earlier, subject=f"{first.subject} + {earlier.subject}")
        return _as_operand(both, going_on, earlier.when)
    if first is None or content(rest) or SHARE in rest or new.when.compares or new.when.periods:
        return None
    if first.subject != earlier.subject:
        if adds:
            return replace(earlier, subject=f"{first.subject} + {earlier.subject}")
        if cues.RATIO.search(new.literal):
            return replace(earlier, subject=f"{first.subject} / {earlier.subject}")
        is_gap = new.motion and (cues.BOTH.search(new.literal) or "diff" in new.literal)
        return replace(first, rival=earlier.subject, measure=new.measure) if is_gap else None
    periods = {*first.when.periods[:1], *earlier.when.periods[:1]}
    if len(periods) < 2 or earlier.motion or not (new.motion or adds):
        return None
    when = replace(earlier.when, periods=tuple(sorted(periods, key=lambda p: p.end, reverse=True)))
    asked = replace(earlier, when=when, motion=new.motion or "sum", measure=new.measure)
    return replace(asked, is_test=new.is_test, downward=new.downward)


def _when(old: When, said: When) -> When:
    has_length = old.has_length or said.has_length
    if len(said.periods) > 1:
        return said
    if said.base or (said.step and not said.periods):
        return replace(
            said, periods=old.periods[:1], has_length=old.has_length if old.periods else has_length
        )
    if said.periods:
        return replace(
            said, step=said.step or old.step, has_length=has_length, years=said.years or old.years
        )
    return replace(old, periods=old.periods[:1], years=said.years) if said.years else old


def _lacks_first_operand(ask: Ask) -> bool:
    """Whether the earlier subject is one operand of a new calculation: "as a share of sales?"."""
    if ask.rival:
        return not content(ask.subject)
    marks = (
        cues.DIVIDE,
        cues.ADD_OR_TAKE,
        cues.INCLUDING,
        cues.EXCLUDING,
        cues.SHARE_MARK,
        cues.PER,
    )
    found = (mark.search(ask.subject) for mark in marks)
    return any(each and not content(ask.subject[: each.start()]) for each in found)


def _as_operand(earlier: Ask, new: Ask, when: When) -> Ask:
    subject = earlier.subject.partition(SHARE)[0] if SHARE in new.subject else earlier.subject
    if not new.motion:
        when = When(when.periods[:1], has_length=when.has_length)
    subject = f"{subject} {without(new.subject, cues.PRONOUN).replace('net of', 'minus')}"
    kept = replace(earlier, when=when, motion=new.motion, measure=new.measure, is_test=new.is_test)
    return replace(kept, subject=subject, literal=subject, rival=new.rival, downward=new.downward)


def _remeasured_readings(earlier: Ask, new: Ask, when: When, describer: Describer) -> Readings:
    ask = _remeasured(earlier, new, when)
    if not has_any(WHOLE, new.subject) or new.motion or new.when.periods or new.measure:
        return [(1, ask)]
    # "And company-wide?" drops the segment.
    whole = " ".join(word for word in new.subject.split() if word.lower() in WHOLE)
    return list(Editor(replace(ask, scope=""), whole, describer).widenings())


def _remeasured(earlier: Ask, new: Ask, when: When) -> Ask:
    """The earlier subject, with whatever the follow-up says about periods and measures."""
    ask = replace(
        earlier,
        when=when,
        avoid=new.avoid,
        statement=new.statement or earlier.statement,
        day_count=new.day_count or earlier.day_count,
        quarterly=new.quarterly or earlier.quarterly,
    )
    if new.closing_balances:
        ask = replace(ask, closing_balances=True, subject=without(ask.subject, cues.MEAN))
    elif cues.MEAN.search(new.subject):
        ask = replace(ask, closing_balances=False)
    if new.motion:
        return _moved(ask, new)
    if earlier.is_test and (new.measure or "how much" in new.literal.lower()):
        return replace(ask, is_test=False, downward=False, measure=new.measure)
    if new.measure == "amount" and not earlier.motion:
        subject = ask.subject.partition(SHARE)[0]
        return replace(ask, subject=subject, literal=subject, measure="amount", unit=new.unit)
    downward = ask.downward and new.measure != "percent"
    return replace(
        ask, measure=new.measure or ask.measure, unit=new.unit or ask.unit, downward=downward
    )


def _moved(ask: Ask, new: Ask) -> Ask:
    """A bare "and versus 2019?" keeps the kind of comparison. "What's the change?" does not."""
    is_longer = new.motion == "sum" and new.when.years and ask.motion in MOVEMENTS
    if (new.motion == "compared" or is_longer) and ask.motion in (*MOVEMENTS, "cagr"):
        return replace(ask, measure=new.measure or ask.measure)
    is_same_kind = new.motion == ask.motion and not ask.is_test
    measure = new.measure or (ask.measure if is_same_kind else "")
    literal = f"{ask.subject} {'growth' if new.motion == 'growth' else 'change'}"
    moved = replace(ask, motion=new.motion, measure=measure, literal=literal)
    return replace(moved, is_test=new.is_test, downward=new.downward)

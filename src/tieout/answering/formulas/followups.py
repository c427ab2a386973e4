"""A follow-up is read as an edit of the question before it."""

from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.edits import Editor
from tieout.answering.formulas.features import Describer
from tieout.answering.formulas.reading import SHARE, Ask, read
from tieout.answering.formulas.tidying import content, entries_in, has_arithmetic, without
from tieout.answering.formulas.timing import When
from tieout.answering.formulas.vocabulary import BASES, WHOLE, has_any
from tieout.answering.glossary import keywords

Readings = list[tuple[float, Ask]]


def follow(earlier: Ask, text: str, describer: Describer) -> Readings:
    """The things that a follow-up may ask, each with its odds, best first."""
    new = read(text, describer.speller, earlier)
    return [
        (odds, replace(ask, before=earlier)) for odds, ask in _readings(earlier, new, describer)
    ]


def _readings(earlier: Ask, new: Ask, describer: Describer) -> Readings:
    speller = describer.speller
    if both := _of_both(earlier, new):
        return [(1, both)]
    named = [word for word in new.subject.split() if content(word) or word.lower() in BASES]
    when = _when(earlier, new)
    if _refers_back(new):
        return [(1, _with_earlier_subject(earlier, new, when))]
    if not named:
        return [(1, _remeasured(earlier, new, when))]
    is_elliptical = bool(cues.CARRIES_ON.search(new.literal)) or not cues.ASKS.search(new.literal)
    is_elliptical |= bool(cues.NARROWS.search(new.literal) or cues.PRONOUN.search(new.literal))
    is_elliptical |= not entries_in(new.subject, speller.index.glossary)
    if not is_elliptical or SHARE in new.subject or new.rival or has_arithmetic(new.subject):
        span = When(earlier.when.periods[:1], has_length=earlier.when.has_length)
        return [(1, replace(new, when=_when(replace(earlier, when=span), new)))]
    base = _remeasured(earlier, new, when)
    if new.avoid:
        kept = [w for w in base.subject.split() if not set(keywords(w)) & set(keywords(new.avoid))]
        base = replace(base, subject=" ".join(kept))
    editor = Editor(base, " ".join(named), describer)
    return list(editor.readings(narrows=bool(cues.NARROWS.search(new.literal))))


def _of_both(earlier: Ask, new: Ask) -> Ask | None:
    """A question about the last two answers: "the two together", "how much did it move?"."""
    first, rest = earlier.before, without(new.subject, cues.BOTH, cues.CUMULATIVE)
    if first is None or content(rest) or SHARE in rest or new.when.compares or new.when.periods:
        return None
    adds = bool(cues.CUMULATIVE.search(new.literal))
    if first.subject != earlier.subject:
        if adds:
            return replace(earlier, subject=f"{first.subject} + {earlier.subject}")
        is_gap = new.motion and cues.BOTH.search(new.literal)
        return replace(first, rival=earlier.subject, measure=new.measure) if is_gap else None
    own = (first.when.periods or earlier.when.periods)[:1] + earlier.when.periods[:1]
    if len(set(own)) < 2 or earlier.motion or not (new.motion or adds):
        return None
    when = replace(
        earlier.when, periods=tuple(sorted(own, key=lambda period: period.end, reverse=True))
    )
    return replace(
        earlier,
        when=when,
        motion=new.motion or "sum",
        measure=new.measure,
        is_test=new.is_test,
        downward=new.downward,
    )


def _when(earlier: Ask, new: Ask) -> When:
    old, said = earlier.when, new.when
    has_length = old.has_length or said.has_length
    if len(said.periods) > 1:
        return said
    if said.base or (said.step and not said.periods):
        return replace(
            said,
            periods=old.periods[:1],
            has_length=old.has_length or (not old.periods and said.has_length),
        )
    if said.periods:
        return replace(
            said, step=said.step or old.step, has_length=has_length, years=said.years or old.years
        )
    return replace(old, periods=old.periods[:1], years=said.years) if said.years else old


def _refers_back(new: Ask) -> bool:
    """Whether the earlier subject is one operand of a new calculation: "as a share of sales?"."""
    if new.rival:
        return not content(new.subject)
    for mark in (cues.DIVIDE, cues.ADD_OR_TAKE, cues.INCLUDING, cues.EXCLUDING):
        if (found := mark.search(new.subject)) and not content(new.subject[: found.start()]):
            return True
    part, mark, _ = new.subject.partition(SHARE)
    return bool(mark and not content(part))


def _with_earlier_subject(earlier: Ask, new: Ask, when: When) -> Ask:
    subject = earlier.subject.partition(SHARE)[0] if SHARE in new.subject else earlier.subject
    if not new.motion:
        when = When(when.periods[:1], has_length=when.has_length)
    kept = replace(earlier, when=when, motion=new.motion, measure=new.measure, is_test=new.is_test)
    subject = f"{subject} {without(new.subject, cues.PRONOUN)}"
    return replace(kept, subject=subject, literal=subject, rival=new.rival, downward=new.downward)


def _remeasured(earlier: Ask, new: Ask, when: When) -> Ask:
    """The earlier subject, with whatever the follow-up says about periods and measures."""
    ask = replace(earlier, when=when, avoid=new.avoid, statement=new.statement or earlier.statement)
    ask = replace(
        ask, day_count=new.day_count or ask.day_count, quarterly=new.quarterly or ask.quarterly
    )
    if new.closing_balances:
        ask = replace(ask, closing_balances=True, subject=without(ask.subject, cues.MEAN))
    if new.motion:
        is_same_kind = (
            new.motion == "moved"
            and earlier.motion == "grew"
            and not cues.CHANGE.search(new.literal)
        )
        measure = new.measure or (earlier.measure if earlier.motion else "")
        motion = earlier.motion if is_same_kind else new.motion
        keeps_test = earlier.is_test and not cues.ASKS.search(without(new.literal, cues.CARRIES_ON))
        is_test = new.is_test or keeps_test
        downward = earlier.downward if keeps_test and not new.is_test else new.downward
        return replace(ask, motion=motion, measure=measure, is_test=is_test, downward=downward)
    if earlier.is_test and (new.measure or "how much" in new.literal):
        return replace(ask, is_test=False, downward=False, measure=new.measure)
    if new.measure == "amount" and not earlier.motion:
        subject = ask.subject.partition(SHARE)[0]
        return replace(ask, subject=subject, literal=subject, measure="amount", unit=new.unit)
    if cues.MEAN.search(new.subject):
        ask = replace(ask, closing_balances=False)
    is_whole = has_any(WHOLE, new.subject) and not content(new.subject)
    ask = replace(ask, scope="", hints="") if is_whole else ask
    return replace(ask, measure=new.measure or ask.measure, unit=new.unit or ask.unit)

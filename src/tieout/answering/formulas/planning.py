"""The plan for a whole question: its quantity, its periods and its comparison."""

import re
from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.arithmetic import Arithmetic
from tieout.answering.formulas.metrics import Namer
from tieout.answering.formulas.plans import (
    Combined,
    Dated,
    Length,
    Noted,
    Number,
    Plan,
    Trend,
    Trended,
    either,
)
from tieout.answering.formulas.reading import SHARE, Ask
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import content, entries_in, has_arithmetic, without
from tieout.answering.formulas.timing import When, timings
from tieout.answering.glossary import keywords
from tieout.report.records import Unit

Trends = tuple[tuple[float, Trend], ...]

_CLAUSE = re.compile(rf"{cues.ASIDE.pattern}|[(),]", re.I)


def plan_for(ask: Ask, speller: Speller) -> Plan:
    if not ask.when.due:
        return _in_time(ask, speller)
    labelled = replace(ask, subject=f"{ask.when.due} {ask.subject}", when=When(), motion="")
    due = _in_time(labelled, speller)
    if len(ask.when.periods) > 1:
        years = ask.when.due.split()
        every = range(int(min(years)), int(max(years)) + 1) if ask.when.is_range else years
        subject = " + ".join(
            f"{year} {without(ask.subject, cues.ADD_OR_TAKE, cues.CUMULATIVE)}"
            for year in list(every)[:5]
        )
        due = _in_time(replace(labelled, subject=subject), speller)
    readings = [Noted(due, "year_in_label"), _in_time(ask, speller)]
    first, second = readings if cues.DUE.search(ask.literal) else readings[::-1]
    return either((1, first), (0.8, second))


def _in_time(ask: Ask, speller: Speller) -> Plan:
    report, namer = speller.index.report, Namer(ask, speller)
    trends = _trends(ask)
    computed = (
        _compared(ask, namer, trends)
        if ask.rival
        else Trended(_quantity(ask, namer), trends, ask.downward)
    )
    periods = timings(ask.when, trends[0][1], report, quarterly=ask.quarterly)
    dated = either(*((odds, Dated(computed, each)) for odds, each in periods))
    if trends[0][1] == "level" or ask.is_test or ask.rival:
        return dated
    # The report may print the answer itself: "comparable sales growth", "net change in cash".
    unit: Unit | None = (
        "fraction" if trends[0][1] in ("growth", "cagr") or ask.measure == "points" else None
    )
    words = without(ask.literal, cues.POINTS, cues.PERCENT, cues.MONEY)
    slot = replace(namer.slot(words, unit=unit, is_whole=True), is_change=True)
    level = timings(
        replace(ask.when, periods=ask.when.periods[:1], base=None), "level", report, quarterly=False
    )
    printed = Noted(
        either(*((odds, Dated(slot, each)) for odds, each in level[:2])), "printed_change"
    )
    if _is_label(ask, speller):
        return either((1, printed), (0.8, dated))
    is_usual_comparison = (
        ask.when.step != 3 and not ask.when.is_range and ask.motion in ("moved", "grew")
    )
    return either((1, dated), (0.8 if is_usual_comparison else 0.3, printed))


def _is_label(ask: Ask, speller: Speller) -> bool:
    """Whether a row's own name holds the cue, as "change in fair value" does."""
    entries = [entry for _, entry in entries_in(ask.subject, speller.index.glossary)]
    if (
        any(entry.key == "comparable_sales" for entry in entries)
        or "organic" in ask.subject.lower()
    ):
        return ask.measure != "points"
    if (
        ask.when.compares
        or ask.measure
        or (len(content(ask.subject)) == 1 and ask.statement != "cash_flow")
    ):
        return False
    asked = set(keywords(" ".join(content(ask.literal))))
    return any(asked <= set(keywords(name)) for name in speller.index.names)


def _trends(ask: Ask) -> Trends:
    if ask.is_test and not ask.rival:
        return ((1, "rise"),)
    if ask.motion not in ("moved", "grew"):
        return ((1, ask.motion or "level"),)
    if ask.measure in ("amount", "points"):
        return ((1, "change"),)
    if (
        ask.measure == "percent"
        or "growth" in ask.literal.lower()
        or (ask.rival and ask.motion == "grew")
    ):
        return ((1, "growth"),)
    is_amount = cues.CHANGE.search(ask.literal) or cues.COMPARATIVE.search(ask.literal)
    return (
        ((0.85, "change"), (0.3, "growth"))
        if is_amount and ask.motion == "moved"
        else ((0.85, "growth"), (0.3, "change"))
    )


def _compared(ask: Ask, namer: Namer, trends: Trends) -> Plan:
    arithmetic = Arithmetic(namer, depth=1)
    subject, rival = ask.subject, ask.rival
    is_number = isinstance(arithmetic.plan(rival), Number)
    options = []
    for odds, left, right in (
        [(1.0, subject, rival)] if is_number else arithmetic.completions(subject, rival)
    ):
        first: Plan = Trended(
            replace(arithmetic, hints="" if is_number else rival).plan(left), trends[:1]
        )
        second = replace(arithmetic, hints=subject).plan(right)
        second = second if is_number else Trended(second, trends[:1])
        first, second = (second, first) if ask.downward else (first, second)
        operator = (
            "greater" if ask.is_test else "divide" if ask.measure == "multiple" else "subtract"
        )
        plan: Plan = Combined(operator, first, second, "alike")
        if ask.measure == "percent" and not ask.is_test and not ask.motion:
            plan = Combined("subtract", Combined("divide", first, second, "alike"), Number(1))
        options.append((odds, Noted(plan, "rivals", "ratio" if operator == "divide" else None)))
    return either(*options)


def _quantity(ask: Ask, namer: Namer) -> Plan:
    subject, namer = _with_definitions(ask, namer)
    unit = ask.unit
    if ask.measure == "percent" and not ask.motion and SHARE not in subject:
        unit = "fraction"
    if cues.ANNUALISED.search(subject):
        plain = Arithmetic(namer, depth=1).plan(without(subject, cues.ANNUALISED))
        yearly = Noted(Combined("multiply", plain, Length("per_year")), "annualised")
        return either((1, namer.slot(subject, is_whole=True)), (0.9, yearly))
    if cues.MIDPOINT.search(subject):
        low, high = (
            namer.slot(f"{end}_end {without(subject, cues.MIDPOINT)}", unit=unit)
            for end in ("low", "high")
        )
        middle = Noted(Combined("divide", Combined("add", low, high, "alike"), Number(2)), "list")
        return either((1, middle), (0.8, namer.slot(subject, is_whole=True)))
    plan = _with_asides(subject, namer, unit)
    entries = [entry for _, entry in entries_in(subject, namer.glossary)]
    is_amount = not any(entry.unit in ("fraction", "ratio") for entry in entries)
    if (
        unit == "fraction"
        and is_amount
        and not re.search(r"[/÷]| (?:over|to|margin|divided)\b", subject)
    ):
        whole = "" if not entries or entries[-1].key == "revenue" else "revenue"
        share = Arithmetic(namer).plan(f"{subject} {SHARE} {whole}")
        return either((1, share), (0.9, plan)) if entries else either((1, plan), (0.8, share))
    return plan


def _with_definitions(ask: Ask, namer: Namer) -> tuple[str, Namer]:
    """Takes out "taking EBITDA as ...", so that it replaces the glossary's formula."""
    subject, defined, others = ask.subject, {}, []
    for text in (ask.subject, *ask.asides):
        found = cues.DEFINES.search(text) or cues.EQUALS.search(text)
        named = entries_in(found["name"], namer.glossary) if found else []
        if not found or not named or not has_arithmetic(text[found.end() :]):
            others += [text] * (text is not ask.subject and has_arithmetic(text))
            continue
        body, then = _until_the_question(text[found.end() :])
        rest = f"{text[: found.start()]} {then}" if text is ask.subject else ask.subject
        if not content(rest):
            continue
        subject, entry = rest, named[-1][1]
        plan = Arithmetic(replace(namer, defined=dict(defined)), depth=1).plan(body)
        if entry.unit == "days" and not cues.TIMES.search(body):
            plan = Combined("multiply", plan, namer.days())
        defined[entry.key] = Noted(plan, "defined", entry.unit, f"{entry.name} = {_as_words(body)}")
    if others and not defined:
        subject = f"{subject} ; {_until_the_question(others[0])[0]}"
    return subject, replace(namer, defined=defined)


def _until_the_question(text: str) -> tuple[str, str]:
    """A definition, and what the sentence goes on to ask."""
    found = re.search(r", (?:and )?(?:what|how|give|compute|calculate|the)\b", text, re.I)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def _with_asides(subject: str, namer: Namer, unit: Unit | None) -> Plan:
    """A clause with arithmetic defines the clause before it. Any other clause may be left aside."""
    arithmetic = Arithmetic(namer)
    whole = arithmetic.plan(subject, unit)
    breaks = [(subject[: m.start()], subject[m.end() :]) for m in _CLAUSE.finditer(subject)]
    breaks = [(head, tail) for head, tail in breaks if content(head) and content(tail)]
    for head, tail in breaks:
        if has_arithmetic(tail) and not _is_open(head) and not _continues(tail):
            return _defined(head, tail, namer, unit)
    if not breaks:
        return whole
    head, tail = breaks[0]
    inside, _, after = tail.partition(")")
    parts = [(f"{head} {after}", inside), (f"{inside} {after}", head)]
    is_gloss = ")" in tail or bool(cues.ASIDE.search(subject))
    options = [
        (
            0.8 if is_gloss else 0.5,
            Noted(replace(arithmetic, hints=aside).plan(kept, unit), "aside_dropped"),
        )
        for kept, aside in parts
        if is_gloss or entries_in(kept, namer.glossary)
    ]
    return either((1, whole), *options)


def _defined(head: str, tail: str, namer: Namer, unit: Unit | None) -> Plan:
    glossary = namer.glossary
    body, _, after = tail.rpartition(")") if tail.count(")") > tail.count("(") else (tail, "", "")
    if _continues(after):
        return Arithmetic(namer).plan(f"{body} {after}", unit)
    head = f"{head} {after}"
    named = entries_in(head, glossary)
    entry = named[-1][1] if named else None
    if not entries_in(body, glossary) and len(content(head)) and not cues.DIVIDE.search(body):
        # "Lease liabilities, current plus long-term": the head belongs to every operand.
        shared = replace(
            namer, ask=replace(namer.ask, scope=f"{namer.ask.scope} {' '.join(content(head))}")
        )
        return either((1, Arithmetic(shared).plan(body)), (0.8, Arithmetic(namer, head).plan(body)))
    is_quotient = bool(
        cues.DIVIDE.search(body) or SHARE in body or re.search(r" (?:over|to) ", body)
    )
    own = Arithmetic(namer, head).plan(body)
    tokens = [token for token, _ in named]
    scope = " ".join(
        word for word in content(head) if word not in tokens and word not in content(body)
    )
    if scope and entry:
        scoped = replace(namer, ask=replace(namer.ask, scope=f"{namer.ask.scope} {scope}"))
        own = either((1, Arithmetic(scoped).plan(body)), (0.8, own))
    definition = f"{entry.name if entry else _as_words(head)} = {_as_words(body)}"
    if entry and entry.is_metric and entry.unit in ("fraction", "ratio") and not is_quotient:
        part = {entry.ingredients[0]: Noted(own, "defined")}
        return Arithmetic(replace(namer, defined=part)).plan(head, unit)
    if entry and entry.unit == "days" and not cues.TIMES.search(body):
        own = Combined("multiply", own, namer.days())
    defined = Noted(own, "defined", entry.unit if entry and entry.is_metric else None, definition)
    return either(
        (1, defined), (0.5, Noted(Arithmetic(namer, body).plan(head, unit), "aside_dropped"))
    )


def _is_open(head: str) -> bool:
    """Whether a clause is an operand of arithmetic that goes on past its end."""
    return any(mark.search(head) for mark in (cues.ADD_OR_TAKE, cues.CUMULATIVE)) or head.split()[
        -1
    ] in ("/", "over")


def _continues(tail: str) -> bool:
    marks = (cues.DIVIDE, cues.ADD_OR_TAKE, cues.TIMES, re.compile(SHARE))
    return any((m := mark.search(tail)) and not content(tail[: m.start()]) for mark in marks)


def _as_words(text: str) -> str:
    return " ".join(text.replace("_", " ").replace(SHARE, "/").strip(" .?,;:").split())

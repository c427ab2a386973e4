"""A definition given in the question wins over the glossary's."""

import re
from dataclasses import replace

from tieout.answering.formulas import cues
from tieout.answering.formulas.arithmetic import Arithmetic
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.named_plans import Namer
from tieout.answering.formulas.plans import Combined, Noted, Plan, either
from tieout.answering.formulas.tidying import around, content, entries_in, has_arithmetic
from tieout.answering.formulas.vocabulary import WHOLE, has_any
from tieout.text.glossary import Entry
from tieout.text.measures import Unit

_CLAUSE = cues.pattern(rf"{cues.ASIDE.pattern}|[(),?](?!\d)")
_ASKS_ON = cues.pattern(r", (?:and )?(?:what|how|give|compute|calculate|the)\b")
_QUOTIENT = cues.pattern(rf"{cues.DIVIDE.pattern}|{SHARE}| (?:over|to) ")
_NEXT_DEFINITION = cues.pattern(r" (?:, and|,|and) (?=\S+ (?:as|is|=) )")


def with_definitions(namer: Namer) -> tuple[str, Namer]:
    """Takes out "taking EBITDA as ...", so that it replaces the glossary's formula."""
    subject, others = namer.ask.subject, []
    asides = [each for aside in namer.ask.asides for each in _NEXT_DEFINITION.split(aside)]
    for at, text in enumerate([subject, *asides]):
        found = cues.DEFINES.search(text) or cues.EQUALS.search(text)
        named = entries_in(found["name"], namer.glossary) if found else []
        if not found or not named or not has_arithmetic(text[found.end() :]):
            others += [text] if at and has_arithmetic(text) else []
            continue
        body, *then = _ASKS_ON.split(text[found.end() :], maxsplit=1)
        rest = subject if at else " ".join([text[: found.start()], *then])
        if content(rest):
            entry = named[-1][1]
            plan = _definition(entry, body, Arithmetic(namer, depth=1).plan(body), namer)
            subject, namer = rest, replace(namer, defined={**namer.defined, entry.key: plan})
    if others and not namer.defined:
        subject = f"{subject} ; {_ASKS_ON.split(others[0])[0]}"
    return subject, namer


def with_asides(subject: str, namer: Namer, unit: Unit | None) -> Plan:
    """A clause with arithmetic defines the clause before it. Any other may be left aside."""
    arithmetic = Arithmetic(namer)
    for head, _, tail in around(cues.LEADS_IN, subject):
        is_metric = any(entry.is_metric for _, entry in entries_in(head, namer.glossary))
        if is_metric and not has_arithmetic(head) and has_arithmetic(tail):
            return _defined(head, tail, namer, unit)
    breaks = [(subject[: m.start()], subject[m.end() :]) for m in _CLAUSE.finditer(subject)]
    breaks = [(head, tail) for head, tail in breaks if content(head) and content(tail)]
    for head, tail in breaks:
        is_in_list = not cues.ARITHMETIC.search(tail) and not entries_in(head, namer.glossary)
        if has_arithmetic(tail) and not is_in_list and not _is_open(head) and not _continues(tail):
            return _defined(head, tail, namer, unit)
    whole = arithmetic.plan(subject, unit)
    if not breaks:
        return whole
    head, tail = breaks[0]
    inside, _, after = tail.partition(")")
    if _continues(inside) or cues.EXCLUDING.search(inside):
        return whole
    if " and " in inside and has_any(WHOLE, head) and not after.strip(" ?."):
        listed = _defined(head, re.sub(" , (?:and )?| and ", " + ", inside), namer, unit)
        return either((1, whole), (0.9, listed))
    is_gloss = ")" in tail or bool(cues.ASIDE.search(subject))
    odds = 0.8 if is_gloss else 0.5
    options = [
        (odds, Noted(replace(arithmetic, hints=aside).plan(kept, unit), "aside_dropped"))
        for kept, aside in ((f"{head} {after}", inside), (f"{inside} {after}", head))
        if (is_gloss or entries_in(kept, namer.glossary)) and not has_arithmetic(aside)
    ]
    return either((1, whole), *options)


def _defined(head: str, tail: str, namer: Namer, unit: Unit | None) -> Plan:
    is_bracketed = tail.count(")") > tail.count("(")
    body, _, after = tail.rpartition(")") if is_bracketed else (tail, "", "")
    if _continues(after):
        return Arithmetic(namer).plan(f"{body} {after}", unit)
    head = f"{head} {after}"
    named = entries_in(head, namer.glossary)
    own = Arithmetic(namer, head).plan(body)
    is_quotient = bool(_QUOTIENT.search(body))
    if not is_quotient and not entries_in(body, namer.glossary):
        # "Lease liabilities, current plus long-term": the head belongs to every operand.
        return either((1, _scoped(body, content(head), namer)), (0.8, own))
    if not named:
        if parts := [word for word in content(head) if namer.speller.is_breakdown(word)]:
            own = either((1, _scoped(body, parts, namer)), (0.4, own))
        return Noted(own, "defined", None, f"{_as_words(head)} = {_as_words(body)}")
    entry, said = named[-1][1], {*content(body), *(token for token, _ in named)}
    if scope := [word for word in content(head) if word not in said]:
        is_part = any(namer.speller.is_breakdown(word) for word in scope)
        own = either((1, _scoped(body, scope, namer)), (0.3 if is_part else 0.8, own))
    if entry.is_metric and entry.unit in ("fraction", "ratio") and not is_quotient:
        # "FCF margin (CFO less capex)" defines only the numerator.
        part = {entry.ingredients[0]: Noted(own, "defined")}
        return Arithmetic(replace(namer, defined=part)).plan(head, unit)
    standard = Noted(Arithmetic(namer, body).plan(head, unit), "aside_dropped")
    return either((1, _definition(entry, body, own, namer)), (0.6, standard))


def _scoped(body: str, scope: list[str], namer: Namer) -> Plan:
    ask = replace(namer.ask, scope=" ".join([namer.ask.scope, *scope]))
    return Arithmetic(replace(namer, ask=ask)).plan(body)


def _definition(entry: Entry, body: str, plan: Plan, namer: Namer) -> Plan:
    if entry.unit == "days" and _QUOTIENT.search(body) and not re.search(r"\d|days", body):
        plan = Combined("multiply", plan, namer.days())
    unit = entry.unit if entry.is_metric else None
    return Noted(plan, "defined", unit, f"{entry.name} = {_as_words(body)}")


def _is_open(head: str) -> bool:
    """Whether a clause is an operand of arithmetic that goes on past its end."""
    adds = cues.ADD_OR_TAKE.search(head) or cues.CUMULATIVE.search(head)
    return bool(adds or cues.ARITHMETIC.fullmatch(head.split()[-1]))


def _continues(tail: str) -> bool:
    marks = (cue.search(tail) for cue in (cues.ARITHMETIC, cues.EXCLUDING))
    return any(found and not content(tail[: found.start()]) for found in marks)


def _as_words(text: str) -> str:
    return " ".join(text.replace("_", " ").replace(SHARE, "/").strip(" .?,;:").split())

"""Reading a question into an `Ask`: periods first, then the cues, leaving the subject."""

import re
from dataclasses import replace
from typing import cast

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import MOVEMENTS, Ask, Measure, Motion
from tieout.answering.formulas.clause_order import (
    question_first,
    reordered,
    substance,
    with_buckets_named,
    without_chat,
)
from tieout.answering.formulas.comparisons import is_test, with_factor, with_rival
from tieout.answering.formulas.cues import SHARE
from tieout.answering.formulas.long_questions import Trimmed, trim
from tieout.answering.formulas.question_time import When, read_when
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import (
    around,
    content,
    entries_in,
    has_arithmetic,
    tidy,
    without,
)
from tieout.report.records import Report
from tieout.text.glossary import Statement, keywords
from tieout.text.measures import Unit

_MEASURES: dict[Measure, re.Pattern[str]] = {
    "points": cues.POINTS,
    "multiple": cues.MULTIPLE,
    "percent": cues.PERCENT,
    "amount": cues.MONEY,
}
_GATHERINGS: dict[Motion, re.Pattern[str]] = {
    "average": cues.MEAN,
    "max": cues.HIGHEST,
    "min": cues.LOWEST,
    "sum": cues.CUMULATIVE,
}
_UNITS: dict[Unit, re.Pattern[str]] = {
    "per_share": cues.pattern(r"\bper (?:\w+ )?(?:share|unit)\b"),
    "count": cues.pattern(r"""
        \bhow many (?!(?:more |fewer )?(?:dollars|times|\w* ?points|bps|cents))
        |^shares (?:repurchased|bought)|\bnumber of\b|\bcount\b|\bunits\b"""),
    "money": cues.pattern(r"\$(?! \d)|\bdollars?\b(?! roll| retention)"),
}
_QUANTITY = cues.pattern(r"[$€£ ]*\d[\d.,]*(?: ?(?:%|percent|[mb]illion|[mbk]n?|x))?\W*")


def read(text: str, speller: Speller, earlier: Ask | None = None) -> Ask:
    days = cues.DAY_COUNT.search(text)
    statements = [name for name, cue in cues.STATEMENTS.items() if cue.search(text)]
    plain = without(cues.DAY_COUNT.sub(" days ", text), cues.CLOSING_BALANCES, cues.QUARTERLY)
    trimmed = trim(plain, speller.catalog.glossary)
    when, sentences = _dated(trimmed, speller.catalog.report, earlier.when if earlier else None)
    core, *asides = question_first([tidy(each, speller) for each in sentences], speller)
    core = reordered(without_chat(core, speller))
    # "Did it fall? Give the change in percent." asks for a number.
    orders = " ".join(aside for aside in asides if not substance(aside))
    asks_whether = is_test(core) and not (_measure(orders) or cues.ASKS_FOR_NUMBER.search(orders))
    core = core if asks_whether else with_buckets_named(core)
    ask = Ask(
        without(core, cues.NEGATION, cues.CONCESSION),
        when=when,
        is_test=asks_whether,
        is_beyond_a_figure=_is_beyond_a_figure(text, core, asks_whether),
        asides=tuple(asides),
        hints=" ".join([tidy(trimmed.sources, speller), *_items_told(core, asides, speller)]),
        avoid=" ".join(cues.NEGATION.findall(core)),
        statement=cast(Statement, statements[0]) if len(statements) == 1 else None,
        closing_balances=bool(cues.CLOSING_BALANCES.search(text)),
        day_count=int(days[1]) if days else None,
        quarterly=bool(cues.QUARTERLY.search(text) or cues.MEAN_OF_QUARTERS.search(text)),
    )
    return _understood(ask, speller)


def _is_beyond_a_figure(text: str, core: str, is_test: bool) -> bool:
    if is_test:
        ranks = cues.RANKS.search(core) and not (cues.VERSUS.search(core) or " than " in core)
        return bool(ranks or cues.DENIES.search(core))
    is_gathered = cues.MEAN.search(core) or cues.CUMULATIVE.search(core)
    asks_no_number = cues.ASKS_FOR_WORDS.match(core) and not cues.ASKS_FOR_NUMBER.search(core)
    return bool(asks_no_number or (cues.LISTS.search(text) and not is_gathered))


def _items_told(core: str, asides: list[str], speller: Speller) -> list[str]:
    """Where the question itself names no item, a remark before it may have."""
    glossary = speller.catalog.glossary
    told = entries_in(" ".join(asides), glossary)
    return [] if entries_in(core, glossary) else [token for token, _ in told]


def _dated(trimmed: Trimmed, report: Report, earlier: When | None) -> tuple[When, list[str]]:
    """The question's periods, or failing that another sentence's, and the words that are left."""
    sentences = (trimmed.core, *trimmed.asides)
    read_out = [read_when(sentence, report, earlier) for sentence in sentences]
    when = read_out[0][0]
    if not (when.periods or when.base):
        told = next((other for other, _ in read_out if other.periods), when)
        is_compared = any(cues.CHANGE.search(s) or cues.COMPARATIVE.search(s) for s in sentences)
        periods = (
            told.periods if is_compared or cues.MEAN.search(trimmed.core) else told.periods[:1]
        )
        when = replace(told, periods=periods, step=when.step or told.step)
    return when, [words for _, words in read_out]


def _understood(ask: Ask, speller: Speller) -> Ask:
    """Takes the cues out of the subject and into the fields."""
    ask = with_factor(ask)
    text = _with_verbs_as_nouns(ask.subject, speller)
    unit = next((unit for unit, cue in _UNITS.items() if cue.search(text)), None)
    subject = _with_share_marked(text, speller)
    measure = _measure(subject) or _measure(" ".join(ask.asides))
    ask = with_rival(replace(ask, subject=subject, literal=text, unit=unit, measure=measure))
    orders = " ".join(aside for aside in ask.asides if not substance(aside))
    ask = replace(ask, motion=_motion(ask) or _motion(replace(ask, subject=orders)))
    return replace(ask, subject=_bare(ask.subject, ask), rival=_bare(ask.rival, ask))


def _with_verbs_as_nouns(text: str, speller: Speller) -> str:
    if entries_in(text, speller.catalog.glossary) or cues.PROFIT.search(text):
        return text
    if cues.EMPLOYS.search(text):
        return f"{re.sub(r'(?i)people|ppl|persons', '', text)} headcount"
    if cues.SELLS.search(text) and "how many" not in text.lower():
        return f"{text} revenue"
    return f"{text} earnings" if cues.EARNS.search(text) else text


def _with_share_marked(text: str, speller: Speller) -> str:
    """Every way of asking for a share becomes "part ÷% whole"."""
    found = next(around(cues.SHARE_OF, text), None)
    is_of_sales = cues.HOW_MUCH_OF_SALES.search(text) and not cues.OF_CHANGE.search(text)
    if not found and (cues.PERCENT.search(text) or is_of_sales):
        found = next(around(cues.HOW_MUCH_OF, text), None)
    if not found:
        bare = next(around(cues.BARE_SHARE, text), None)
        return f"{bare[0]} {bare[2]} {SHARE}" if bare and content(bare[0]) else text
    before, _, after = found
    uncued = without(before, cues.POINTS, cues.PERCENT, cues.GROWTH, cues.CHANGE)
    is_named = any(not speller.is_company(word) for word in content(uncued))
    asks_on = before.lower().endswith("what") and any(
        content(p) for *_, p in around(cues.LINK, after)
    )
    if (is_named or cues.PRONOUN.search(before)) and not asks_on:
        return f"{before} {SHARE} {after}"
    for whole, link, part in (*around(cues.LINK, after), *around(cues.PLACE_LINK, after)):
        if keywords(whole) and (content(part) or cues.PRONOUN.search(part)):
            if link == "in" and not entries_in(whole, speller.catalog.glossary):
                whole, part = part, whole
            lead = "" if is_named and "," in before else before
            return f"{lead} {link if link == 'outside' else ''} {part} {SHARE} {whole}"
    return f"{before} {SHARE} {after}"


def _measure(text: str) -> Measure:
    text = re.sub(r"(?<=\d) (?:%|percent)|\$ (?=\d)", "", text)
    return next((name for name, cue in _MEASURES.items() if cue.search(text)), "")


def _motion(ask: Ask) -> Motion:
    text, when = ask.subject, ask.when
    if cues.CAGR.search(text) or (cues.ANNUALISED.search(text) and len(when.periods) > 1):
        return "cagr"
    if cues.OF_CHANGE.search(ask.literal):
        return "share_of_change" if SHARE in text else "moved"
    if cues.GROWTH.search(ask.literal if ask.rival else text):
        return "growth" if ask.rival or "growth" in text.lower() else "grew"
    if ask.rival:
        return "moved" if cues.CHANGE.search(without(text, cues.DIFFERENCE)) else ""
    if cues.CHANGE.search(text) or cues.COMPARATIVE.search(text) or ask.is_test:
        return "moved"
    if len(when.periods) > 1 or when.years or ask.quarterly:
        if motion := next((name for name, cue in _GATHERINGS.items() if cue.search(text)), None):
            return motion
        is_totalled = re.search(r"\btotal|\+|\bplus\b", text, re.I) or when.is_range
        if is_totalled and ask.measure in ("", "amount") and not when.step and not ask.quarterly:
            return "sum"
    if len(when.periods) > 1 and cues.ADD_OR_TAKE.search(text) and not has_arithmetic(text):
        return "moved"
    return "compared" if when.compares else ""


def _bare(text: str, ask: Ask) -> str:
    """Without the cues that have been understood."""
    if _QUANTITY.fullmatch(text):
        return text
    gone = [cues.POINTS] if ask.measure == "points" else []
    gone += [cues.CAGR, cues.GROWTH, cues.PERCENT, cues.MONEY]
    if ask.motion in (*MOVEMENTS, "cagr") or ask.rival:
        gone += [cues.COMPARATIVE, cues.CHANGE, cues.SIGNED]
    if ask.motion in _GATHERINGS:
        gone.append(_GATHERINGS[ask.motion])
    if ask.motion:
        gone += [cues.YEARS, cues.MULTIPLE, *[cues.ANNUALISED] * (ask.motion == "cagr")]
    bare = without(text, *gone, *([cues.RIVAL] if ask.is_test else []))
    return bare if has_arithmetic(bare) or not ask.motion else without(bare, cues.ADD_OR_TAKE)

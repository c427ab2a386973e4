"""What one question asks: of what, when, and how it is to be compared."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from tieout.answering.formulas import cues
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.tidying import (
    around,
    content,
    entries_in,
    has_arithmetic,
    tidy,
    without,
)
from tieout.answering.formulas.timing import When, read_when
from tieout.answering.formulas.wordy import trim
from tieout.answering.glossary import Statement, keywords
from tieout.report.records import Unit

Motion = Literal["", "moved", "grew", "cagr", "average", "sum", "max", "min"]
Measure = Literal["", "percent", "amount", "points", "multiple"]

SHARE = "÷%"
"""Stands in a subject between a part and its whole."""


@dataclass(frozen=True, slots=True)
class Ask:
    subject: str
    """The words that name the quantity, with any arithmetic between them."""
    literal: str = ""
    """The same with its cues left in, since they may belong to a label."""
    when: When = field(default_factory=When)
    motion: Motion = ""
    measure: Measure = ""
    is_test: bool = False
    """A yes or no is wanted."""
    rival: str = ""
    """Another quantity that the subject is compared with."""
    downward: bool = False
    asides: tuple[str, ...] = ()
    """Other sentences of the question, which may define its terms."""
    scope: str = ""
    """Words that narrow every operand."""
    hints: str = ""
    avoid: str = ""
    statement: Statement | None = None
    unit: Unit | None = None
    closing_balances: bool = False
    day_count: int | None = None
    before: "Ask | None" = None
    """The turn before it, which "the two" also refers to."""
    quarterly: bool = False


def read(text: str, speller: Speller, earlier: Ask | None = None) -> Ask:
    days = cues.DAY_COUNT.search(text)
    statements = [name for name, cue in cues.STATEMENTS.items() if cue.search(text)]
    closing = bool(cues.CLOSING_BALANCES.search(text))
    quarterly = bool(cues.QUARTERLY.search(text))
    text = without(cues.DAY_COUNT.sub(" days ", text), cues.CLOSING_BALANCES, cues.QUARTERLY)
    trimmed = trim(text, speller.index.glossary)
    report, before = speller.index.report, earlier.when if earlier else None
    when, core = read_when(trimmed.core, report, before)
    others = [read_when(aside, report, before) for aside in trimmed.asides]
    if not (when.periods or when.base):
        told = next((other for other, _ in others if other.periods), when)
        when = replace(told, step=when.step or told.step)
        if not any(
            cues.CHANGE.search(each) or cues.COMPARATIVE.search(each) or cues.MEAN.search(core)
            for each in (core, *trimmed.asides)
        ):
            when = replace(when, periods=when.periods[:1])
    core = tidy(core, speller)
    asides = [tidy(aside, speller) for _, aside in others]
    if not _names_something(core, speller) and asides:
        # "... What is the result?" asks about the sentence before it.
        told_of = max(
            asides,
            key=lambda aside: (
                has_arithmetic(aside),
                len(entries_in(aside, speller.index.glossary)),
            ),
        )
        if entries_in(told_of, speller.index.glossary) or has_arithmetic(told_of):
            core, asides = told_of, [core, *(aside for aside in asides if aside is not told_of)]
    ask = Ask(
        without(core, cues.NEGATION),
        when=when,
        is_test=bool(cues.YES_OR_NO.search(core))
        and not re.search(r"\b(?:what|how much|how many)\b", core, re.I),
        hints=tidy(trimmed.sources, speller),
        asides=tuple(asides),
        avoid=" ".join(cues.NEGATION.findall(core)),
        statement=cast(Statement, statements[0]) if len(statements) == 1 else None,
        closing_balances=closing,
        day_count=int(days[1]) if days else None,
        quarterly=quarterly,
    )
    return understand(ask, speller)


def _names_something(text: str, speller: Speller) -> bool:
    return bool(entries_in(text, speller.index.glossary)) or has_arithmetic(text)


def understand(ask: Ask, speller: Speller) -> Ask:
    """Take the cues out of the subject and into the fields."""
    text = _with_verbs_as_nouns(ask.subject, speller)
    ask = replace(ask, literal=text, unit=_unit(text))
    text = _with_share_marked(text, speller)
    everything = " ".join([text, *ask.asides])
    ask = replace(ask, measure=_measure(text) or _measure(everything))
    ask = _with_rival(replace(ask, subject=text), everything)
    ask = replace(ask, motion=_motion(ask, speller))
    return replace(ask, subject=_bare(ask.subject, ask), rival=_bare(ask.rival, ask))


def _with_verbs_as_nouns(text: str, speller: Speller) -> str:
    if entries_in(text, speller.index.glossary):
        return text
    if re.search(r"\bpeople\b.* (?:employ|work)", text, re.I):
        return f"headcount {text}"
    if cues.SELLS.search(text) and "how many" not in text.lower():
        return f"revenue {text}" if not cues.YES_OR_NO.search(text) else f"{text} revenue"
    return f"{text} earnings" if cues.EARNS.search(text) else text


def _unit(text: str) -> Unit | None:
    if re.search(
        r"\bhow many (?!(?:more |fewer )?(?:dollars|times|\w* ?points|bps|cents))", text, re.I
    ):
        return "count"
    if re.search(r"\bnumber of\b|\bcount\b|\bunits\b", text, re.I):
        return "count"
    if re.search(r"\bper (?:\w+ )?share\b", text, re.I):
        return "per_share"
    return "money" if re.search(r"\$(?! \d)|\bdollars?\b", text, re.I) else None


def _with_share_marked(text: str, speller: Speller) -> str:
    """Every way of asking for a share becomes "part ÷% whole"."""
    found = next(around(cues.SHARE_OF, text), None)
    if not found and cues.PERCENT.search(text):
        found = next(around(cues.HOW_MUCH_OF, text), None)
    if not found:
        bare = next(around(cues.BARE_SHARE, text), None)
        return f"{bare[0]} {bare[2]} {SHARE}" if bare and content(bare[0]) else text
    before, _, after = found
    named = [w for w in content(_uncued(before)) if not speller.is_company(w)]
    asks_on = re.search(r"\bwhat$", before, re.I) and any(
        content(part) for _, _, part in around(cues.LINK, after)
    )
    if (named or cues.PRONOUN.search(before)) and not asks_on:
        return f"{before} {SHARE} {after}"
    for link in (cues.LINK, cues.PLACE_LINK):
        for whole, word, part in around(link, after):
            if keywords(whole) and (content(part) or cues.PRONOUN.search(part)):
                is_reversed = not entries_in(whole, speller.index.glossary) and word == "in"
                whole, part = (part, whole) if is_reversed else (whole, part)
                before = "" if named and "," in before else before
                return f"{before} {word if word == 'outside' else ''} {part} {SHARE} {whole}"
    return f"{before} {SHARE} {after}"


def _uncued(text: str) -> str:
    return without(text, cues.POINTS, cues.PERCENT, cues.GROWTH, cues.CHANGE, cues.COMPARATIVE)


def _measure(text: str) -> Measure:
    text = re.sub(r"(?<=\d) (?:%|percent)|\$ (?=\d)", "", text)
    measures: dict[Measure, re.Pattern[str]] = {
        "points": cues.POINTS,
        "multiple": cues.MULTIPLE,
        "percent": cues.PERCENT,
        "amount": cues.MONEY,
    }
    return next((name for name, cue in measures.items() if cue.search(text)), "")


def _with_rival(ask: Ask, everything: str) -> Ask:
    text = ask.subject
    if gap := cues.GAP.search(text):
        return replace(ask, subject=f"{gap['left']} {gap['what'] or ''}", rival=gap["right"])
    asked, rival = text, ""
    for left, word, right in around(cues.RIVAL, text):
        is_ratio = bool(re.search("cover|fund", word)) and not ask.is_test
        if content(_bare(right, ask)) and not is_ratio and not rival:
            asked, text, rival = f"{left} {word}", left, right
    if ask.is_test and not rival and not ask.when.compares and cues.SIGN_TEST.search(text):
        text, rival = without(text, cues.SIGN_TEST), "0"
    if ask.is_test:
        downward = bool(cues.DOWNWARD.search(re.sub(r"\bless (?!.*than)|\bshort term", "", asked)))
        downward ^= (
            bool(
                (cues.LOWER_IS_BETTER if cues.VERDICT.search(asked) else cues.LOSSES).search(asked)
            )
            and rival != "0"
        )
    else:
        is_fall = re.search(r"\b(?:much|many)(?: \S+)? (?:less|lower|smaller|fewer|below)\b", asked)
        downward = bool(is_fall) and not cues.SIGNED.search(everything) and ask.measure != "percent"
    return replace(ask, subject=text, rival=rival, downward=downward)


def _motion(ask: Ask, speller: Speller) -> Motion:
    text, when = ask.subject, ask.when
    if cues.CAGR.search(text):
        return "cagr"
    if cues.GROWTH.search(text):
        return "grew"
    spans = len(when.periods) > 1 or when.years or ask.quarterly
    if ask.rival:
        return "moved" if when.compares and cues.CHANGE.search(text) else ""
    is_moved = cues.CHANGE.search(text) or _is_comparative(text)
    if spans and not is_moved and not ask.is_test:
        gathered: dict[Motion, re.Pattern[str]] = {
            "average": cues.MEAN,
            "max": cues.HIGHEST,
            "min": cues.LOWEST,
            "sum": cues.CUMULATIVE,
        }
        if motion := next((name for name, cue in gathered.items() if cue.search(text)), None):
            return motion
        is_totalled = when.is_range or re.search(r"\btotal\b|\+|\bplus\b", text)
        if len(when.periods) > 1 and is_totalled and not ask.measure and not when.step:
            return "sum"
    return "moved" if is_moved or when.compares or ask.is_test else ""


def _is_comparative(text: str) -> bool:
    return any(
        word != "less" or re.search(r"much$", before)
        for before, word, _ in around(cues.COMPARATIVE, text)
    )


def _bare(text: str, ask: Ask) -> str:
    """Without the cues that have been understood."""
    gone = [cues.POINTS] * (ask.measure == "points") + [cues.CAGR, cues.GROWTH]
    if re.search(r"\d", text) and not re.search(
        "[a-z]{3}", without(text, cues.PERCENT).replace("illion", "")
    ):
        return text
    gone += [cues.PERCENT, cues.MONEY]
    if ask.motion in ("moved", "grew", "cagr") or ask.rival or ask.is_test:
        text = re.sub(r"(?<=much) less\b|\bless(?= than|$)", " ", text)
        gone += [cues.CHANGE, _COMPARATIVE_ONLY, cues.SIGNED]
    if ask.is_test:
        gone.append(cues.RIVAL)
    if ask.motion in ("cagr", "average", "sum", "max", "min", "grew"):
        gone.append(cues.YEARS)
    by_motion = {
        "average": cues.MEAN,
        "sum": cues.CUMULATIVE,
        "max": cues.HIGHEST,
        "min": cues.LOWEST,
    }
    return without(text, *gone, *([by_motion[ask.motion]] if ask.motion in by_motion else []))


_COMPARATIVE_ONLY = re.compile(rf"(?!less\b){cues.COMPARATIVE.pattern}", re.I)

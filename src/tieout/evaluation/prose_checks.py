"""A large test of checking, made from reports alone.

A report's prose states figures that its tables confirm. With the prose taken out of the report,
those sentences are statements that should agree, and altered ones should disagree. A figure is
confirmed by its digits and a row's label, so the labels owe nothing to the answering model.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tieout.checking.results import Check, overall
from tieout.financials.precision import last_digit, same_size
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.report.transcript import Transcript, Turn, Utterance
from tieout.text.glossary import keywords

_SENTENCES_BEFORE = 2
_LONGEST_SENTENCE = 500
_PASSES = 3
"""Only every third sentence is altered at a time, so that most of its context stays true."""
_IDLE = frozenset(keywords("total net consolidated loss expense"))
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")
_OPPOSITES = {"increased": "decreased", "increase": "decrease", "up": "down", "rose": "fell"}
_OPPOSITES |= {down: up for up, down in _OPPOSITES.items()}
_DIRECTION = re.compile(rf"\b({'|'.join(_OPPOSITES)})(?: by| of)? $")


@dataclass(frozen=True, slots=True)
class Case:
    """A sentence with a figure that a table confirms, and the same with that figure made wrong."""

    sentence: int
    altered: str
    fault: str


def tables_only(report: Report) -> Report:
    facts = tuple(fact for fact in report.facts if fact.location.table is not None)
    return replace(report, facts=facts, sentences=())


def make_cases(report: Report, most: int, seed: int = 0) -> list[Case]:
    chance = random.Random(f"{seed} {report.name}")
    rows = _rows(report)
    prose = (f for f in report.facts if f.location.table is None and f.basis != "guidance")
    cases = {}
    for at, facts in groupby(prose, key=lambda fact: fact.location.sentence or 0):
        text = report.sentences[at].text
        words = frozenset(keywords(text))
        named = [row for label, row in rows if label <= words]
        confirmed = [fact for fact in facts if _is_confirmed(fact, named)]
        if confirmed and len(text) <= _LONGEST_SENTENCE:
            cases[text] = Case(at, *_altered(text, chance.choice(confirmed), chance))
    chosen = chance.sample(list(cases.values()), min(most, len(cases)))
    return sorted(chosen, key=lambda case: case.sentence)


def run_cases(
    report: Report, cases: Sequence[Case], check: Callable[[Transcript], Check]
) -> Iterator[tuple[Case | None, bool, Check]]:
    """Each case, whether it was altered, and its figures. First, with no case, the whole text."""
    for turn in range(-1, _PASSES):
        altered = cases[turn::_PASSES] if turn >= 0 else []
        transcript, places = _as_transcript(report, cases, altered)
        found = check(transcript)
        if turn < 0:
            yield None, False, found
        for case in altered if turn >= 0 else cases:
            own = tuple(found.within(*places[case.sentence]))
            yield case, turn >= 0, replace(found, statements=own)


def tally(results: Iterator[tuple[Case | None, bool, Check]]) -> Counter[str]:
    count: Counter[str] = Counter()
    for case, is_altered, found in results:
        verdict = overall(list(found.statements))
        if case is None:
            count.update(each.verdict for each in found.statements)
        elif is_altered:
            for kind in ("altered", f"altered {case.fault}"):
                count.update({kind: 1, f"{kind} caught": verdict == "disagrees"})
        else:
            count.update(true=1, confirmed=verdict == "agrees")
    return count


def summarise(count: Counter[str]) -> dict[str, float]:
    """Percentages. `accused` is of the unaltered figures that got a verdict either way."""

    def percent(part: int, whole: int) -> float:
        return round(100 * part / max(whole, 1), 1)

    faults = sorted(key for key in count if re.fullmatch(r"altered (?!caught)\w+", key))
    return {
        "sentences": count["true"],
        "right": percent(count["confirmed"] + count["altered caught"], 2 * count["true"]),
        "confirmed": percent(count["confirmed"], count["true"]),
        "caught": percent(count["altered caught"], count["altered"]),
        **{
            key.replace("altered ", "caught_"): percent(count[f"{key} caught"], count[key])
            for key in faults
        },
        "figures_with_verdicts": count["agrees"] + count["disagrees"],
        "accused": percent(count["disagrees"], count["agrees"] + count["disagrees"]),
    }


def _rows(report: Report) -> list[tuple[frozenset[str], list[Fact]]]:
    rows: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in report.facts:
        if fact.location.table is not None and fact.period and not fact.is_change:
            rows[fact.location.table, fact.location.row, fact.unit].append(fact)
    labelled = (
        (frozenset(keywords(last_step(row[0].label))) - _IDLE, row) for row in rows.values()
    )
    return [(label, row) for label, row in labelled if label]


def _is_confirmed(fact: Fact, rows: Sequence[list[Fact]]) -> bool:
    if fact.unit not in ("money", "per_share", "fraction") or not fact.period or not fact.value:
        return False
    now = [(f, row) for row in rows for f in row if f.period and f.period.matches(fact.period)]
    if not fact.is_change:
        is_telling = abs(fact.value) >= 20 * last_digit(fact)
        return is_telling and any(f.unit == fact.unit and same_size(f, fact) for f, _ in now)
    earlier = fact.period.shifted(-12)
    return any(
        abs(abs(change) - abs(fact.value)) <= last_digit(fact) / 2
        for new, row in now
        for old in row
        if old.value and old.period and old.period.matches(earlier) and new.unit != "fraction"
        for change in [
            new.value / old.value - 1 if fact.unit == "fraction" else new.value - old.value
        ]
    )


def _altered(text: str, fact: Fact, chance: random.Random) -> tuple[str, str]:
    start, end = fact.location.span or (0, 0)
    printed, roll = text[start:end], chance.random()
    if roll < 0.4 and (way := _DIRECTION.search(text, 0, start)):
        turned = f"{text[: way.start()]}{_OPPOSITES[way[1]]}{text[way.end(1) :]}"
        return turned.replace("an decrease", "a decrease").replace(
            " a increase", " an increase"
        ), "direction"
    if roll > 0.88 and "illion" in printed:
        other = printed.replace(*(("mill", "bill") if "mill" in printed else ("bill", "mill")))
        return f"{text[:start]}{other}{text[end:]}", "scale"

    def wrong(digits: re.Match[str]) -> str:
        size, decimals = float(digits[0].replace(",", "")), len(digits[0].partition(".")[2])
        step = max(size * chance.uniform(0.05, 0.4), 3 * 0.1**decimals)
        return f"{size + (step if step >= size or chance.random() < 0.5 else -step):,.{decimals}f}"

    fault = "change" if fact.is_change else "level"
    return f"{text[:start]}{_DIGITS.sub(wrong, printed, count=1)}{text[end:]}", fault


def _as_transcript(
    report: Report, cases: Sequence[Case], altered: Sequence[Case]
) -> tuple[Transcript, dict[int, tuple[int, int]]]:
    """A turn for each section: its heading, then the cases with the sentences just before them."""
    sentences, texts = report.sentences, {case.sentence: case.altered for case in altered}
    kept = {
        at
        for case in cases
        for at in range(max(case.sentence - _SENTENCES_BEFORE, 0), case.sentence + 1)
        if sentences[at].section == sentences[case.sentence].section
    }
    whole, turns, places = "", [], {}
    for section, run in groupby(sorted(kept), key=lambda at: sentences[at].section):
        headings = [(None, heading) for heading in section.split(PATH_SEPARATOR)[-2:] if heading]
        said = []
        for at, text in [*headings, *((at, texts.get(at, sentences[at].text)) for at in run)]:
            said.append(Utterance(len(whole), len(whole) + len(text), text))
            whole += f"{text}\n"
            places[-1 if at is None else at] = said[-1].start, said[-1].end
        turns.append(Turn(None, None, "management", "prepared", (tuple(said),)))
    return Transcript(report.name, whole, tuple(turns), labelled=False), places

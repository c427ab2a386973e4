"""Several reports of one company, as one report whose lines run through them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from tieout.errors import InputError
from tieout.financials.bases import Bases
from tieout.financials.breakdowns import Breakdown
from tieout.financials.counterparts import (
    Pair,
    note_pairs,
    note_tables,
    plain_words,
    statement_pairs,
)
from tieout.financials.filing_lines import Filing
from tieout.financials.line_items import LineItem, Term
from tieout.financials.precision import TELLING_DIGITS, same_size
from tieout.financials.same_company import refuse_strangers
from tieout.readers.limits import MAX_REPORTS
from tieout.report.currencies import in_currency
from tieout.report.records import Fact, Location, Report, Sentence, Table, last_step
from tieout.text.glossary import Glossary

_AMENDMENT_HOLDS = timedelta(days=350)
"""A quarterly report of the next year may have been filed before the amendment was."""
_NOTES_REACH = 4
"""How many later filings a note is looked for in. A year has four."""


@dataclass(frozen=True, slots=True)
class Restatement:
    """A figure for which a later report gives another value."""

    earlier: Fact
    later: Fact

    def to_dict(self) -> dict[str, Any]:
        return {"earlier": self.earlier.to_dict(), "later": self.later.to_dict()}


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Combined(Report):
    """Each fact's location names its file. A figure that was restated is not among the facts."""

    restated: Sequence[Restatement]
    lines: Sequence[LineItem]
    breakdowns: Sequence[Breakdown]
    bases: Bases = field(repr=False)


def combine(reports: Sequence[Report], glossary: Glossary | None = None) -> Report:
    """The first report's ids stay as they are; the second's gain "f2", and so on."""
    reports = [vetted(report) for report in reports]
    if len(reports) == 1:
        return reports[0]
    if len(reports) > MAX_REPORTS:
        raise InputError(f"That is over {MAX_REPORTS} reports. Give the ones that you need.")
    return _as_one(_numbered_on(reports), glossary or Glossary.load())


def in_one_currency(report: Report, currency: str | None, glossary: Glossary) -> Report:
    """As `in_currency`, with the lines of several filings joined anew from the facts that stay."""
    kept = in_currency(report, currency)
    if kept is report or not isinstance(report, Combined):
        return kept
    ids = {fact.id for fact in kept.facts}
    ids |= {each.earlier.id for each in report.restated if each.later.id in ids}
    own = [filing.report for filing in report.bases.filings]
    own = [replace(each, facts=tuple(f for f in each.facts if f.id in ids)) for each in own]
    return replace(_as_one(own, glossary), name=report.name)


def _as_one(given: Sequence[Report], glossary: Glossary) -> Combined:
    # The sort is stable, so of two that nothing tells apart, the one given last is the later.
    filings = [Filing.of(report, glossary) for report in sorted(given, key=_recency)]
    pairs = _counterparts(filings)
    refuse_strangers(filings, pairs)
    chains = _chains(filings, pairs)
    ranks = {f.report.name: (_precedence(f.report), at) for at, f in enumerate(filings)}
    restated = _restatements(chains, given, ranks)
    joined = _joined(chains, restated, ranks)
    latest = filings[-1].report
    named = (latest, *given)
    return Combined(
        " + ".join(report.name for report in given),
        tuple(fact for report in given for fact in report.facts if fact.id not in restated),
        latest.tables,
        latest.sentences,
        latest.calendar,
        latest.period,
        next((each.company for each in named if each.company), None),
        next((each.ticker for each in named if each.ticker), None),
        latest.form,
        latest.cik,
        paragraphs=tuple(each for report in given for each in report.paragraphs),
        restated=tuple(restated.values()),
        lines=_in_order(filings, joined),
        breakdowns=_breakdowns(filings, joined),
        bases=Bases(filings),
    )


def vetted(report: Report) -> Report:
    """With the doubts that a scan's own totals raise. `combine` has vetted what it joined."""
    if isinstance(report, Combined) or not any(fact.recognised for fact in report.facts):
        return report
    # Footing imports this module.
    from tieout.financials.footing.misreadings import with_doubts

    return with_doubts(report, Glossary.load())


def restatements(report: Report, facts: Iterable[Fact]) -> list[Restatement]:
    """The earlier values that these facts, or their copies in other tables, replace."""
    if not isinstance(report, Combined):
        return []
    marks = {_mark(fact) for fact in facts}
    values = {mark[0] for mark in marks}
    near = (each for each in reversed(report.restated) if abs(each.later.value) in values)
    return list({_mark(e.earlier): e for e in near if _mark(e.later) in marks}.values())


def _numbered_on(reports: Sequence[Report]) -> list[Report]:
    """With distinct names and ids, and with the tables and sentences of them all."""
    tables: tuple[Table, ...] = tuple(table for report in reports for table in report.tables)
    sentences: tuple[Sentence, ...] = tuple(s for report in reports for s in report.sentences)
    names = [report.name for report in reports]
    moved, first_table, first_sentence = [], 0, 0
    for nth, report in enumerate(reports, 1):
        name = report.name if names.count(report.name) == 1 else f"{report.name} ({nth})"
        facts = tuple(_moved(f, nth, name, first_table, first_sentence) for f in report.facts)
        prose = tuple(
            p._replace(location=replace(p.location, file=name)) for p in report.paragraphs
        )
        moved.append(
            replace(
                report, name=name, facts=facts, tables=tables, sentences=sentences, paragraphs=prose
            )
        )
        first_table += len(report.tables)
        first_sentence += len(report.sentences)
    return moved


def _moved(fact: Fact, nth: int, file: str, tables: int, sentences: int) -> Fact:
    place = fact.location
    location = Location(
        place.page,
        None if place.table is None else place.table + tables,
        place.row,
        place.column,
        None if place.sentence is None else place.sentence + sentences,
        place.span,
        place.sheet,
        place.box,
        file,
        tables,
    )
    return replace(fact, id=fact.id if nth == 1 else f"f{nth}{fact.id}", location=location)


def _recency(report: Report) -> tuple[date, bool, bool]:
    """For one period, a filing comes after the release, and an amendment after the filing."""
    is_filing = (report.form or "8-K") not in ("8-K", "6-K")
    is_tagged = any(fact.concept for fact in report.facts)
    return report.period.end if report.period else date.min, _amends(report), is_filing or is_tagged


def _precedence(report: Report) -> date:
    end = report.period.end if report.period else date.min
    return end + _AMENDMENT_HOLDS if _amends(report) and end.year < date.max.year else end


def _amends(report: Report) -> bool:
    """By its form, or by a column that restates the very period that it reports on."""
    now = report.period
    own = (f for f in report.facts if now and f.period and f.period.ends_with(now))
    return (report.form or "").endswith("/A") or any("restated" in f.column.lower() for f in own)


def _counterparts(filings: Sequence[Filing]) -> dict[tuple[int, int], list[Pair]]:
    """For an earlier and a later filing, pairs of the later one's line and the earlier one's."""
    notes = [note_tables(filing.others, filing.report.tables) for filing in filings]
    pairs = {}
    for one, earlier in enumerate(filings):
        unmatched = notes[one]
        for two in range(one + 1, len(filings)):
            found = list(note_pairs(notes[two], unmatched)) if two - one <= _NOTES_REACH else []
            matched = {line for _, line in found}
            unmatched = [t for t in unmatched if not any(r[0] in matched for r in t.rows.values())]
            pairs[one, two] = [*statement_pairs(filings[two].primary, earlier.primary), *found]
    return pairs


def _chains(
    filings: Sequence[Filing], pairs: Mapping[tuple[int, int], Sequence[Pair]]
) -> list[list[LineItem]]:
    """Each line's editions, the latest first. A line joins the nearest later one that fits.

    It may fit a still later one too, which then carries on both: only the filing of a year
    later prints a quarter's figures again, and so shows that their line was renamed.
    """
    places = {line: at for at, filing in enumerate(filings) for line in filing.lines}
    homes = {line: [line] for filing in reversed(filings) for line in filing.lines}
    for one in reversed(range(len(filings))):
        for later, line in (p for two in range(one + 1, len(filings)) for p in pairs[one, two]):
            both = homes[later] + homes[line]
            if len({places[each] for each in both}) == len(both):
                both.sort(key=places.__getitem__, reverse=True)
                homes |= dict.fromkeys(both, both)
    return [chain for line, chain in homes.items() if chain[0] is line]


Ranks = Mapping[str, tuple[date, int]]
"""By file. Of two values for one figure, that of the higher rank stands."""


def _by_rank(chain: Sequence[LineItem], ranks: Ranks) -> list[LineItem]:
    return sorted(chain, key=lambda line: ranks[line.first.location.file or ""], reverse=True)


def _restatements(
    chains: Sequence[Sequence[LineItem]], reports: Sequence[Report], ranks: Ranks
) -> dict[str, Restatement]:
    """By the id of the earlier fact. A restated figure goes from every table that repeats it.

    Only a later statement can restate a statement's figure, as notes are matched less surely.
    """
    confirmed = set()
    newer: dict[tuple[object, ...], Fact] = {}
    for chain in (chain for chain in chains if len(chain) > 1 or chain[0].statement):
        printed = [line for line in _by_rank(chain, ranks) if not line.parts]
        for at, line in enumerate(printed):
            for old in line.facts:
                later = (old.period and other.printed(old.period) for other in printed[:at])
                new = next(filter(None, later), None)
                if same_size(old, new) if new else line.statement:
                    confirmed.add(_mark(old))
                elif new:
                    newer.setdefault(_mark(old), new)
    values = {mark[0] for mark in newer}
    near = (fact for report in reports for fact in report.facts if abs(fact.value) in values)
    marked = ((fact, _mark(fact)) for fact in near)
    return {f.id: Restatement(f, newer[m]) for f, m in marked if m in newer and m not in confirmed}


def _mark(fact: Fact) -> tuple[object, ...]:
    """What the copies of one figure have in common. Four digits need no label to tell them."""
    label = "" if sum(map(str.isdigit, fact.printed)) > TELLING_DIGITS else last_step(fact.label)
    words = frozenset(plain_words(label)) - {"total"}
    return abs(fact.value), fact.period, fact.location.file, words


def _joined(
    chains: Sequence[Sequence[LineItem]], restated: Mapping[str, Restatement], ranks: Ranks
) -> dict[LineItem, LineItem]:
    """From each filing's own line to the line that runs through them all."""
    joined: dict[LineItem, LineItem] = {}
    keys: set[str | None] = {None}
    for chain in chains:
        editions, facts = _by_rank(chain, ranks), list[Fact]()
        for at, line in enumerate(editions):
            standing = (fact for fact in line.facts if fact.id not in restated)
            facts += [
                fact
                for fact in standing
                if not (fact.period and any(e.printed(fact.period) for e in editions[:at]))
            ]
        if facts:
            key = next((line.key for line in chain if line.key not in keys), None)
            keys.add(key)
            whole = replace(chain[0], facts=facts, key=key, editions=tuple(editions))
            joined |= dict.fromkeys(chain, whole)
    for whole in set(joined.values()):
        whole.parts = tuple(joined.get(part, part) for part in whole.parts)
        whole.terms = tuple(Term(sign, joined.get(line, line)) for sign, line in whole.terms)
        whole.repeats = joined.get(whole.repeats) if whole.repeats else None
    return joined


def _in_order(filings: Sequence[Filing], joined: Mapping[LineItem, LineItem]) -> list[LineItem]:
    """A statement's line that was later dropped stays under the line that it followed."""
    primary: list[LineItem] = []
    for filing in reversed(filings):
        at = 0
        for line in (joined[line] for line in filing.primary if line in joined):
            if line not in primary:
                primary.insert(at, line)
            at = primary.index(line) + 1
    others = (joined[x] for filing in reversed(filings) for x in filing.others if x in joined)
    return [*primary, *dict.fromkeys(others)]


def _breakdowns(filings: Sequence[Filing], joined: Mapping[LineItem, LineItem]) -> list[Breakdown]:
    """The latest filing's first, and then those of earlier ones that it does not carry on."""
    found: dict[object, Breakdown] = {}
    for each in (each for filing in reversed(filings) for each in filing.breakdowns):
        parts, others = (
            tuple(joined[line] for line in lines if line in joined)
            for lines in (each.parts, each.reconciling)
        )
        whole = joined.get(each.whole) if each.whole else None
        if len(parts) == len(each.parts):
            own = replace(each, whole=whole, parts=parts, reconciling=others)
            found.setdefault((parts, others), own)
    return list(found.values())

"""Which lines are the glossary's items: for the whole company, and for its parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from tieout.report.records import Fact
from tieout.text.glossary import Entry, Glossary
from tieout.training.generated.askable_lines import Bag, Ledger, Line, bag, merged, tag_words
from tieout.training.generated.prose_figures import STAFF
from tieout.training.generated.quarter_spans import Span
from tieout.training.generated.wording import WORDING, pattern

Found = tuple[Line, dict[Span, Fact]]
"""The line that stands for something, and its facts from every table."""

_FEWEST_IN_STATEMENT = 3
_LONGEST_PART = 5
_NET = re.compile(r",? net$", re.IGNORECASE)
_AROUND_PART = re.compile(
    r"^(?:total|worldwide) "
    r"|(?:,? (?:net |operating )?(?:revenues?|sales)| segment| total)(?:, net)?$",
    re.IGNORECASE,
)


class Items:
    """Recognises the glossary's entries by their concepts and wordings."""

    def __init__(self, glossary: Glossary) -> None:
        self.entries = glossary.entries
        entries = glossary.entries.values()
        self._concepts = {concept: entry for entry in entries for concept in entry.concepts}
        self.named: dict[Bag, Entry] = {bag(name): e for e in entries for name in e.names}
        self._labelled = {bag(label): e for e in entries for label in e.labels} | self.named

    def worded(self, label: str) -> Entry | None:
        return self._labelled.get(bag(_NET.sub("", label))) if bag(label) else None

    def of(self, line: Line) -> Entry | None:
        entry = self._concepts.get(line.concept)
        if entry is None and not (line.first.concept or "").startswith("us-gaap"):
            under = None if line.is_balance else self.worded(f"{line.parent} {line.leaf}")
            entry = under or self.worded(line.leaf)
        return entry if entry and _suits(entry, line) else None

    def whole(self, ledger: Ledger) -> dict[str, Found]:
        """The consolidated figure of each entry that the report prints."""
        lines: dict[Entry, list[Line]] = defaultdict(list)
        for line in ledger.lines:
            is_plain = line.is_consolidated or not (line.first.members or line.column)
            if is_plain and (entry := self.of(line)):
                lines[entry].append(line)
        statements = _statements(lines)
        found = {}
        for entry, candidates in lines.items():
            if entry.is_metric and not entry.prefer_printed:
                continue
            chosen = _choose(entry, candidates, statements)
            if facts := merged(chosen):
                found[entry.key] = chosen[0], ledger.history(chosen[0]) | facts
        return found

    def parts(self, ledger: Ledger, whole: dict[str, Found]) -> dict[tuple[str, str], Found]:
        """Items of segments, products and geographies, by item and the part's name."""
        lines: dict[tuple[str, Bag], list[Line]] = defaultdict(list)
        names: dict[Bag, str] = {}
        for line in ledger.lines:
            entry = self._split_item(line)
            if entry is None or (entry.key in whole and merged([whole[entry.key][0], line])):
                continue
            printed = next((p for p in (line.leaf, line.parent) if self.worded(p) is entry), "")
            for name in self._part_names(line, entry):
                if ledger.is_clear(line, f"{name} {printed or line.leaf}") or (
                    line.concept and _alone_in_concept(ledger, line, name)
                ):
                    lines[entry.key, bag(name)].append(line)
                    names.setdefault(bag(name), name)
                    break
        return {
            (key, names[name]): (alike[0], ledger.history(alike[0]) | facts)
            for (key, name), alike in lines.items()
            if (facts := merged(alike))
        }

    def _split_item(self, line: Line) -> Entry | None:
        if line.table is None or line.is_consolidated:
            return None
        if any(map(pattern("parts", "not_members").search, line.first.members)):
            return None
        entry = self.of(line)
        if entry is None and not line.concept:
            entry = self.worded(line.parent or line.heading)
            entry = entry if entry and entry.key in ("revenue", "operating_income") else None
        is_split = entry and entry.key in WORDING["parts"]["items"] and _suits(entry, line)
        return entry if is_split else None

    def _part_names(self, line: Line, entry: Entry) -> Iterator[str]:
        """The shortest first."""
        own = [text for text in (line.leaf, line.column) if bag(text)]
        own = [_AROUND_PART.sub("", text) for text in own if self.worded(text) is not entry]
        if not all(map(self._is_part, own)):
            return
        members = bag(" ".join(map(tag_words, line.first.members)))
        above = [_AROUND_PART.sub("", line.parent), line.heading if members else ""]
        above = [
            text for text in above if self._is_part(text) and (not members or members & bag(text))
        ]
        yield from filter(None, [" ".join(own), *(" ".join([text, *own]) for text in above)])

    def _is_part(self, text: str) -> bool:
        if not bag(text) or len(text.split()) > _LONGEST_PART or self.worded(text):
            return False
        return not pattern("parts", "not_names").search(text.lower())


def _suits(entry: Entry, line: Line) -> bool:
    if entry.statement and line.is_balance != (entry.statement == "balance"):
        return False
    return line.first.unit == (entry.unit or "money") and line.first.basis == "reported"


def _alone_in_concept(ledger: Ledger, line: Line, name: str) -> bool:
    terms = bag(name)
    alike = [o for o in ledger.about(terms) if o.concept == line.concept and o.core <= line.core]
    return bool(merged([line, *alike]))


def _statements(lines: dict[Entry, list[Line]]) -> set[tuple[str | None, int | None]]:
    """The tables that are main statements: those that hold the most of a statement's items."""
    counts = Counter(
        (entry.statement, table)
        for entry, candidates in lines.items()
        for table in {line.table for line in candidates}
        if entry.statement and table is not None
    )
    most: Counter[str | None] = Counter()
    for (statement, _), count in counts.items():
        most[statement] = max(most[statement], count)
    return {
        place
        for place, count in counts.items()
        if count >= max(_FEWEST_IN_STATEMENT, 0.85 * most[place[0]])
    }


def _choose(
    entry: Entry, candidates: list[Line], statements: set[tuple[str | None, int | None]]
) -> list[Line]:
    main = [line for line in candidates if (entry.statement, line.table) in statements]
    tagged = [line for line in candidates if line.concept in entry.concepts]
    if entry.statement:
        # Outside the statements, a tag often stands on a figure that only resembles the item.
        words = frozenset[str]().union(*map(bag, entry.names))
        is_led = any(line in main for line in tagged)
        tagged = [line for line in tagged if is_led or bag(line.leaf) & words - {"net"}]
    if tagged:
        pool = [line for line in tagged if line in main] or tagged
        best = min(pool, key=lambda line: (entry.concepts.index(line.concept), line.table is None))
        same = [line for line in tagged if line.concept == best.concept and line.table is not None]
        return [best, *(line for line in same if merged([best, line]))]
    if entry.statement:
        # A statement that prints both means the part that belongs to the shareholders.
        return [line for line in main if "attributabl" in line.core] or main
    in_tables = [line for line in candidates if line.table is not None and not line.parent]
    return in_tables or [line for line in candidates if line.leaf == STAFF or line.table is None]

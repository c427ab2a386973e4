"""The scale of the tables that state none, settled once the whole report has been read.

The best evidence comes first: the table's own figures printed elsewhere, then those of all the
tables that were read at the same scale, then a standing note, then the report's usual scale.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from tieout.readers.outline.cover import Cover
from tieout.readers.outline.headings import names_a_statement
from tieout.readers.tables.award_counts import whole_stock, with_whole_awards
from tieout.readers.tables.cell_facts import PlacedGrid, TableFacts, read_table
from tieout.readers.tables.doubted_figures import with_doubts
from tieout.readers.tables.scale_notes import ScaleNote, scale_note
from tieout.readers.tables.scale_votes import CLEAR_MATCH, Votes, Witnesses, winner
from tieout.readers.tables.unit_clues import is_about_money, names_an_amount
from tieout.readers.tables.worded_scales import with_worded_scales, worded_figures
from tieout.report.records import Fact, last_step

SAME_FIGURES = "the same figures elsewhere in the report"
_USUAL = "the scale of the report's other tables"
_LIKE_THE_LAST = "the table before it, which has the same lines"
_FEWEST_SHARED = 4
_LIKE_SIZE = 30
_MOST_TIMES_LARGER = 100
"""Than the largest amount of known size. Notional amounts can be tens of times the assets."""
_OUT_OF_PROPORTION = 10
"""The same, for lines that are not named as amounts."""
_HIGHEST_PER_SHARE = 1000
_FEWEST_WHOLE_DOLLARS = 10_000
_UNSCALED_TOPICS = re.compile(
    r"\bper (?!(?:common )?share)|prices\b|statistics|performance|plans? or programs?"
    r"|units of|^item 5"
)


@dataclass(slots=True)
class ReadTable:
    placed: PlacedGrid
    found: TableFacts

    @property
    def scale(self) -> float:
        return (self.found.note and self.found.note.amounts) or 1.0

    @property
    def is_stated(self) -> bool:
        """Whether the words are its own, and not those of a table or paragraph further up."""
        around, stated = self.placed.around, self.found.stated
        return stated is not None and not (around.note_is_distant and stated is around.note)

    @property
    def is_statement(self) -> bool:
        return names_a_statement(self.placed.around.title)

    def figures(self) -> list[Fact]:
        """The numbers that the table's scale applies to, or would if it had one."""
        note = self.found.note
        return [
            fact
            for fact in self.found.facts
            if fact.value and not fact.concept and fact.location.span is None
            if fact.scale_source == (note and note.source)
            if fact.unit in ("money", None) or _may_be_earnings(fact)
        ]

    def holds_amounts(self, figures: Sequence[Fact]) -> bool:
        """Whether it is safe to guess a scale: it is no table of prices, counts or pages."""
        about = self.placed.around.section.lower(), self.placed.around.title.lower()
        columns = " ".join({fact.column for fact in figures}).lower()
        if _UNSCALED_TOPICS.search(" ".join((*about, columns))) or 3 * len(figures) <= len(
            self.found.facts
        ):
            return False
        named = sum(_is_named_an_amount(fact) for fact in figures)
        is_titled = self.is_statement or any(map(names_an_amount, about))
        return 3 * named > len(figures) or (self.found.has_currency and is_titled)

    def is_vouched_for(self, figures: Sequence[Fact], size: float) -> bool:
        """Whether a scale from elsewhere may stand. `size` is the largest amount known."""
        about = f"{self.placed.around.section} {self.placed.around.title}".lower()
        heads = (part for each, _ in self.placed.sections for head in each.columns for part in head)
        goes_on = self.placed.around.nth and not self.placed.layout.header_rows
        if goes_on or any(map(scale_note, heads)):
            return True
        words = (f"{fact.label} {fact.column}".lower() for fact in figures)
        is_money = any(map(is_about_money, words)) or is_about_money(about)
        if not (is_money or self.found.has_currency):
            return False
        is_in_proportion = (
            self.scale * max(abs(fact.number) for fact in figures) <= _OUT_OF_PROPORTION * size
        )
        return is_in_proportion or self.holds_amounts(figures) or "notional" in about


def _leave_out_figures(table: ReadTable) -> None:
    unsure = set(map(id, table.figures()))
    kept = [fact for fact in table.found.facts if id(fact) not in unsure]
    table.found = replace(table.found, facts=kept)


def _is_named_an_amount(fact: Fact) -> bool:
    is_no_price = fact.unit == "per_share" and abs(fact.number) >= _HIGHEST_PER_SHARE
    return is_no_price or names_an_amount(f"{fact.label} {fact.column}".lower())


def _may_be_earnings(fact: Fact) -> bool:
    """With no scale to go by, the amounts in a table of earnings per share pass for per share."""
    return fact.unit == "per_share" and fact.value % 1 == 0 and "share" in fact.label.lower()


def settle_scales(tables: Sequence[ReadTable], prose: Iterable[Fact], cover: Cover) -> None:
    """Read again each table whose scale the evidence changes."""
    said = list(prose)
    _settle_amounts(tables, said, cover)
    if worded := worded_figures(said):
        for table in tables:
            table.found = replace(table.found, facts=with_worded_scales(table.found.facts, worded))
    for table in tables:
        doubted = with_doubts(table.found.facts, table.found.note, table.placed.around.title)
        table.found = replace(table.found, facts=doubted)
    if stock := whole_stock(fact for table in tables for fact in table.found.facts):
        for table in tables:
            table.found = replace(table.found, facts=with_whole_awards(table.found.facts, stock))


def _settle_amounts(tables: Sequence[ReadTable], prose: Sequence[Fact], cover: Cover) -> None:
    unsure = [(t, figures) for t in tables if not t.is_stated and (figures := t.figures())]
    if not unsure:
        return
    usual = _usual_scale(tables)
    trusts_bare = usual is None and not cover.notation.prose_is_scaled
    known = [*_known_in_tables(tables), *_known_in_prose(prose, trusts_bare)]
    witnesses = Witnesses(known)
    votes = [witnesses.votes(figures) for _, figures in unsure]
    pooled: dict[float, Votes] = defaultdict(Counter)
    for (table, _), own in zip(unsure, votes, strict=True):
        pooled[table.scale] += own
    ceiling = _ceiling(tables, known)
    size = max((abs(fact.value) for fact in known), default=math.inf)
    for (table, figures), own in zip(unsure, votes, strict=True):
        if scale := winner(own, 2 * CLEAR_MATCH):
            _rescale(table, scale, SAME_FIGURES, cover)
            continue
        if table.placed.grid.is_scale_in_doubt:
            _leave_out_figures(table)
            continue
        before = tables[max(table.placed.index - 1, 0)]
        if not table.found.note and before.is_stated and _is_laid_out_like(figures, before):
            _rescale(table, before.scale, _LIKE_THE_LAST, cover)
            continue
        if not (table.found.note or table.holds_amounts(figures)):
            continue
        # With nothing stated anywhere, one "$4.3 billion" is better than a guess of whole dollars.
        shared = winner(pooled[table.scale], 4 * CLEAR_MATCH if usual or table.found.note else 1)
        largest = max(abs(fact.number) for fact in figures)
        likely = (shared, table.found.note and table.scale, usual)
        scale = next((scale for scale in likely if scale and scale * largest <= ceiling), 1.0)
        _rescale(table, scale, _USUAL if usual == scale else SAME_FIGURES, cover, is_guess=True)
        if table.scale > 1 and not own[scale] and not table.is_vouched_for(figures, size):
            _leave_out_figures(table)


def _is_laid_out_like(figures: Sequence[Fact], table: ReadTable) -> bool:
    """Whether they repeat most of its lines at about their size, as each investee's table does."""
    own, other = (
        {last_step(fact.label): abs(fact.number) for fact in facts}
        for facts in (figures, table.figures())
    )
    shared = [own[name] / other[name] for name in own.keys() & other.keys()]
    is_repeated = len(shared) >= _FEWEST_SHARED and 2 * len(shared) > max(len(own), len(other))
    is_money = any(fact.unit == "money" for fact in figures)
    return is_repeated and is_money and 1 / _LIKE_SIZE < median(shared) < _LIKE_SIZE


def _rescale(
    table: ReadTable, scale: float, source: str, cover: Cover, is_guess: bool = False
) -> None:
    """A guess is carried in as a standing note is, so tables of counts or of pay turn it down."""
    if scale == table.scale:
        return
    note = ScaleNote(scale, None, None, source) if scale > 1 else None
    around = table.placed.around
    own = around.note if around.note and around.note.amounts is None else None
    if is_guess or own:
        around = replace(around, note=own, carried_note=note)
    else:
        around = replace(around, note=note, carried_note=None)
    table.found = read_table(replace(table.placed, around=around), cover)


def _known_in_tables(tables: Sequence[ReadTable]) -> Iterator[Fact]:
    for table in tables:
        # A chart's caption, "Revenue $B", is easily taken for that of the table after it.
        is_stated = table.is_stated and table.scale < 1e9
        for fact in table.found.facts:
            if fact.unit == "money" and fact.value and (fact.concept or is_stated):
                yield fact


def _known_in_prose(prose: Iterable[Fact], trusts_bare: bool) -> Iterator[Fact]:
    """Bare amounts may be in a scale that the report states somewhere, or nowhere."""
    for fact in prose:
        is_worded = fact.scale_source is not None and fact.scale_source in fact.printed
        is_whole = fact.scale == 1 and fact.value >= _FEWEST_WHOLE_DOLLARS
        if fact.unit == "money" and fact.value and (is_worded or (is_whole and trusts_bare)):
            yield fact


def _usual_scale(tables: Sequence[ReadTable]) -> float | None:
    """That of the primary statements, or else of most tables of amounts."""
    amounts = [table for table in tables if table.found.has_currency or table.is_statement]
    scaled = [table for table in amounts if table.found.note]
    # Billions are for summaries, even under a statement's name.
    statements = Counter(
        t.scale for t in scaled if t.is_stated and t.is_statement and t.scale < 1e9
    )
    if statements:
        return statements.most_common(1)[0][0]
    for scale, times in Counter(table.scale for table in scaled).most_common(1):
        if times > 1 and 2 * times > len(amounts):
            return scale
    return None


def _ceiling(tables: Sequence[ReadTable], known: Sequence[Fact]) -> float:
    """Only a primary statement shows how large the company is."""
    if not any(table.is_stated and table.is_statement for table in tables):
        return math.inf
    return _MOST_TIMES_LARGER * max((abs(fact.value) for fact in known), default=math.inf)

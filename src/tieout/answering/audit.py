"""How well a program fits a query, whichever proposer wrote it."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from tieout.answering.matching.candidates import OWN_PLACES, Describer, agreement
from tieout.answering.matching.line_index import NEAR, OWN, Floats
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.needs import Need, modifiers
from tieout.answering.planning.proposals import Attempt
from tieout.answering.question import Proposal
from tieout.program.execute import execute
from tieout.program.language import Call, Expression, Figure, Program, nest
from tieout.program.units import unit_of
from tieout.questions.query import MOVEMENTS, Arithmetic, Term, phrases_in, said_in
from tieout.questions.tokens import has
from tieout.report.records import Fact
from tieout.text.glossary import Entry, keywords
from tieout.text.measures import Unit

_DEEPEST = 3
_MOST_OF_A_WHOLE = 3
"""A cost may exceed sales, but a "share" of several wholes has the wrong whole."""
_MOST_OF_A_RATE = 1e7
"""No amount "per" something is so large."""
_RATES = ("fraction", "ratio", "days")


class Audit:
    """A figure that is printed in several places is described by all of their words."""

    def __init__(
        self, attempt: Attempt, proposals: Sequence[Proposal], describer: Describer
    ) -> None:
        self.describer, self.index, self.query = describer, describer.index, attempt.query
        query, needs = self.query, describer.needs
        terms = [query.subject, query.rival, *(term for _, term in query.definitions)]
        self.operators = {operator for term in terms for operator in _operators(term)}
        said = ", ".join([query.segment, *(p.words for term in terms for p in phrases_in(term))])
        self.asked = needs.of(said)
        named = [need for need in self.asked if not need.token.plays("margin", "average", "ratio")]
        self.needs = [need for need in named if not need.is_loose] or self.asked
        implied = [self._need(entry) for entry in self._implied()]
        self.wanted = [*self.needs, *implied]
        facts = {fact for each in proposals for fact in each.program.facts}
        self.rows = {fact: self.index.copies(fact) for fact in facts}
        rows = sorted({row for each in self.rows.values() for row in each})
        explaining = [*self.asked, *needs.of(query.hints), *implied]
        unasked = describer.unasked(explaining, np.array(rows, np.intp))
        self.unasked = dict(zip(rows, unasked, strict=True))
        self.chances: dict[int, float] = {}
        for pick in (pick for picks in attempt.filler.ranked.values() for pick in picks[:20]):
            row = int(pick.candidates.rows[pick.at])
            self.chances[row] = max(self.chances.get(row, 0), pick.score)

    def of(self, proposal: Proposal) -> dict[str, float]:
        program = proposal.program
        facts = [fact for fact in program.facts if self.rows[fact]]
        needs = self.needs
        if proposal.signals.get("plan_excluding"):
            # "Non-Marine" is met by taking Marine away.
            named = (self.describer.needs.of(need.text.removeprefix("non-")) for need in needs)
            needs = [next(iter(own), need) for own, need in zip(named, needs, strict=True)]
        words = self._words(facts, needs) | self._operands(facts) if facts and needs else {}
        shape = self._shape(program, proposal.unit or unit_of(program))
        ends = self.index.ranges.get(program.facts[0].id) if not program.facts[1:] else None
        unasked = {"low": ends[1], "high": ends[0]}.get(self.query.end or "") if ends else None
        bars = {"inclusion": self._leaves_in(facts), "bound": unasked == program.facts[0]}
        return words | shape | {f"wrong_{name}": is_wrong for name, is_wrong in bars.items()}

    def _leaves_in(self, facts: Sequence[Fact]) -> bool:
        """Whether nothing near the operands mentions what the question wants left out."""
        term, rows = self.query.subject, [row for fact in facts for row in self.rows[fact]]
        if not (isinstance(term, Arithmetic) and term.operator == "excluding" and rows):
            return False
        needs = self.describer.needs.of(said_in(term.right))
        is_apart = any(need.token.word.startswith(("current", "restricted")) for need in needs)
        is_adjusted = any(fact.basis == "adjusted" for fact in facts)
        is_met = any(self._met(need, rows) > 0 for need in needs)
        return bool(needs) and not (is_met or is_apart or is_adjusted)

    # Whether the operands account for the words, and the words for the operands

    def _words(self, facts: Sequence[Fact], needs: list[Need]) -> dict[str, float]:
        index = self.index
        rows = [row for fact in facts for row in self.rows[fact]]
        met = np.array([self._met(need, rows) for need in needs])
        each = np.array([[n.closeness[self.rows[f]].max() for n in needs] for f in facts])
        weights = np.array([need.weight for need in needs])
        is_item = np.array([need.entry is not None for need in needs])
        is_absent = np.array([need.closeness.max() < NEAR for need in needs]) & ~is_item
        best_line = np.max(weights @ np.array([need.closeness for need in needs]))
        unmet = [need for need, near in zip(needs, met, strict=True) if near < NEAR]
        likeness = self.describer.unmet_likeness(unmet, np.array(rows)).max() if unmet else 1
        kinds = {
            "word": np.ones(len(needs), np.bool_),
            "item": is_item,
            "label_word": [n.closeness[~index.is_prose].max(initial=0) > OWN for n in needs]
            & ~is_item,
            "segment": [not index.segment_words.isdisjoint(n.words) for n in needs] & ~is_item,
            "name": [need.is_name for need in needs],
            "modifier": modifiers(needs),
            "contrast": [need.is_contrast for need in needs],
            "noun": [not need.is_verb for need in needs],
            "known_word": ~is_absent,
        }
        return {f"weakest_{kind}": met[own].min(initial=1) for kind, own in kinds.items()} | {
            "words_met": weights @ met / weights.sum(),
            "words_in_names": weights @ (met > OWN) / weights.sum(),
            "words_behind_best_line": (best_line - weights @ met) / weights.sum(),
            "weakest_likeness": float(likeness),
            "unmet_words": len(unmet),
            "unmet_weight": weights @ (1 - met),
            "unmet_absent_words": is_absent.sum(),
            "one_sided_words": ((each.min(axis=0) < NEAR) & (met > OWN) & ~is_item).sum(),
            "met_weight": weights @ (met > OWN),
            "order_of_operands": _order(each),
            "question_words": len(needs),
        }

    def _operands(self, facts: Sequence[Fact]) -> dict[str, float]:
        own = [self.rows[fact] for fact in facts]
        plainest = [min(rows, key=lambda r: self.unasked[r][OWN_PLACES, 0].sum()) for rows in own]
        words, contrasts, segments = np.max([self.unasked[row] for row in plainest], axis=0).T
        return {
            "weakest_operand": min(
                max(n.closeness[rows].max() for n in self.wanted) for rows in own
            ),
            "operands_as_slots": min(max(self.chances.get(row, 0) for row in rows) for rows in own),
            "stray_head_words": words[Place.HEAD],
            "stray_words": words[OWN_PLACES].sum(),
            "stray_contrasts": contrasts[OWN_PLACES].sum(),
            "stray_segments": segments[OWN_PLACES].max(),
            "copies": min(map(len, own)),
            "only_in_prose": any(self.index.is_prose[rows].all() for rows in own),
            "all_keyed": all(any(self.index.lines[row].key for row in rows) for rows in own),
        }

    def _met(self, need: Need, rows: list[int], depth: int = 0) -> float:
        """A metric is met by a line of its name, or by lines for all of a formula's terms."""
        met = [float(need.closeness[rows].max())]
        if need.entry and need.entry.key in dict(self.query.definitions):
            return 1
        if need.entry and depth < _DEEPEST and met[0] < 1:
            for keys in need.entry.required:
                terms = (self._need(self.index.glossary.entries[key]) for key in keys)
                met.append(min((self._met(term, rows, depth + 1) for term in terms), default=0))
        return max(met)

    def _implied(self) -> Iterator[Entry]:
        """The items that a right program may cite although the question does not name them."""
        entries = self.index.glossary.entries
        found = [need.entry for need in self.needs if need.entry]
        if not found or "share" in self.operators or has((n.token for n in self.asked), "margin"):
            found.append(entries["revenue"])
        for entry in found:
            parts = (entries[key] for key in entry.ingredients if entry.is_metric)
            found += [part for part in parts if part not in found]
            yield entry

    def _need(self, entry: Entry) -> Need:
        return self.describer.needs.of_entry(entry)

    # Whether the arithmetic, the periods and the unit are those asked for

    def _shape(self, program: Program, unit: Unit | None) -> dict[str, float]:
        query, facts, last = self.query, program.facts, program.steps[-1].operator
        unit_fit = 0 if query.shape == "yes_or_no" else agreement(self._unit(), unit)
        faults = self._arithmetic(program, unit) | self._periods(program) | {"unit": unit_fit == -1}
        own, named = self.index.report.period, query.when.periods
        is_current = not own or any(not f.period or f.period.ends_with(own) for f in facts)
        return {f"wrong_{name}": is_wrong for name, is_wrong in faults.items()} | {
            "faults": sum(faults.values()),
            "unit_fit": unit_fit,
            "asks_movement": query.trend in MOVEMENTS,
            "asks_arithmetic": bool(self.operators),
            "period_assumed": not named,
            "is_lookup": len(facts) == 1,
            "is_quotient": last == "divide",
            "places": len({(fact.location.table, fact.location.sentence) for fact in facts}),
            "divides_by_its_total": last == "divide" and self.index.is_term(facts[0], facts[-1]),
            "is_dated_otherwise": not named and not is_current,
            "is_span_for_date": bool(named) and not named[0].start and all(map(_months, facts)),
            "is_outlook_unasked": query.basis != "guidance"
            and any(f.basis == "guidance" for f in facts),
        }

    def _unit(self) -> Unit | None:
        query = self.query
        if query.trend in ("growth", "cagr", "multiple") or "share" in self.operators:
            return "fraction"
        if query.unit or self.operators or not self.needs:
            return query.unit
        last = self.asked[-1] if self.asked[-1].token.plays("rate") else self.needs[-1]
        if last.entry:
            return last.entry.unit or ("money" if last.entry.statement else None)
        return "fraction" if last.token.plays("rate") else None

    def _arithmetic(self, program: Program, unit: Unit | None) -> dict[str, bool]:
        query, facts, asked = self.query, program.facts, self.operators
        used = {step.operator for step in program.steps}
        pairs = list(combinations(facts, 2))
        follows = [pair for pair in pairs if self._is_one_line(*pair)]
        compares = "add" not in used and any(_months(a) == _months(b) for a, b in follows)
        labels = keywords(" ".join(f"{fact.label} {fact.column}" for fact in facts))
        is_change = (
            any(fact.is_change for fact in facts) or "chang" in labels or "increas" in labels
        )
        is_gathered = query.trend in ("sum", "average") and all(f.label.isdecimal() for f in facts)
        is_free = bool(asked or query.rival or query.unit or query.end or is_gathered) or any(
            (need.entry and need.entry.formulas) or need.token.plays("margin", "average")
            for need in self.asked
        )
        is_metric = any(
            n.token.plays("average") or (n.entry and n.entry.is_metric) for n in self.asked
        )
        is_level = query.trend == "level" and query.shape != "yes_or_no"
        is_amount = unit == "money" and "divide" not in used
        is_total = is_amount and abs(execute(program)) > _MOST_OF_A_RATE
        return {
            "test": (query.shape == "yes_or_no") != ("greater" in used),
            "no_movement": query.trend in MOVEMENTS and not follows and not is_change,
            "movement": is_level and not (asked or is_metric) and compares,
            "no_division": bool(asked & {"divide", "share"})
            and "divide" not in used
            and unit not in _RATES,
            "no_addition": bool(asked & {"add", "subtract"}) and len(facts) == 1,
            "amount": (is_amount and ("share" in asked or query.unit in ("count", "fraction")))
            or (is_total and "divide" in asked and _is_per(query.subject)),
            "rate": unit == "fraction" and query.unit == "money" and not asked,
            "share": "share" in asked and abs(execute(program)) > _MOST_OF_A_WHOLE,
            "exclusion": "including" in asked and "add" not in used and "exclud" in labels,
            "combination": len(follows) < len(pairs) and not is_free,
            "double_count": any(
                one == other or self.index.is_term(one, other) or self.index.is_term(other, one)
                for one, other in _added(nest(program))
            ),
        }

    def _periods(self, program: Program) -> dict[str, bool]:
        """A period may be printed, or lie between the ends of printed ones."""
        when, facts = self.query.when, program.facts
        used = [fact.period for fact in facts if fact.period]
        named = when.periods[:1] if len(facts) == 1 else (*when.periods, when.base)
        labels = " ".join(f"{fact.label} {fact.column}" for fact in facts)
        year_of = self.index.report.calendar.fiscal_year
        asked = [period for period in named if period]
        # The rows of a schedule are balances at the report's date, each named for its year.
        due = {fact.label for fact in facts} if len(facts) > 1 else set()
        asked = [period for period in asked if str(year_of(period.end)) not in due]
        unmet = [period for period in asked if not any(map(period.ends_with, used))]
        lengths = {period.months for period in used} - {0}
        wanted = when.periods[0].months if when.periods and when.has_length else 0
        is_summed = any(step.operator == "add" for step in program.steps)
        is_unlabelled = any(str(year_of(period.end)) not in labels for period in unmet)
        return {
            "end": bool(used) and bool(unmet) and len(lengths) < 2,
            "year": bool(used) and is_unlabelled and len(lengths) < 2,
            "length": len(lengths) == 1 and wanted not in {0, *lengths} and not is_summed,
        }

    def _is_one_line(self, first: Fact, second: Fact) -> bool:
        is_alike = first.label == second.label or not set(self.rows[first]).isdisjoint(
            self.rows[second]
        )
        return is_alike and first.period != second.period


def _operators(term: Term | None) -> Iterator[str]:
    if isinstance(term, Arithmetic):
        yield from (term.operator, *_operators(term.left), *_operators(term.right))


def _is_per(term: Term) -> bool:
    return isinstance(term, Arithmetic) and " per " in term.words


def _order(closeness: Floats) -> float:
    """1 where the question names the first operand before the last, and -1 where after it."""
    lead = closeness[0] - closeness[-1]
    first, last = np.flatnonzero(lead > 0.2), np.flatnonzero(lead < -0.2)
    return float(np.sign(last.mean() - first.mean())) if len(first) and len(last) else 0


def _added(part: Expression) -> Iterator[tuple[Fact, Fact]]:
    """The pairs of facts that are added to one another."""
    if isinstance(part, Call) and part.operator == "add":
        yield from combinations(_terms(part), 2)
    elif isinstance(part, Call):
        for operand in part.operands:
            yield from _added(operand)


def _terms(part: Expression) -> list[Fact]:
    if isinstance(part, Call) and part.operator == "add":
        return [fact for operand in part.operands for fact in _terms(operand)]
    return [part.fact] if isinstance(part, Figure) else []


def _months(fact: Fact) -> int:
    return fact.period.months if fact.period else 0

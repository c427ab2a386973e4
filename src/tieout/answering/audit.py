"""How well a program fits a query, whichever proposer wrote it."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from tieout.answering.matching.candidates import OWN_PLACES, Describer, agreement
from tieout.answering.matching.line_index import NEAR, OWN
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.needs import Need
from tieout.answering.planning.proposals import Attempt
from tieout.answering.planning.timings import is_ahead
from tieout.answering.question import Proposal
from tieout.program.execute import execute
from tieout.program.language import Call, Expression, Figure, Program, nest
from tieout.program.units import unit_of
from tieout.questions.query import MOVEMENTS, Arithmetic, Term, phrases_in, said_in
from tieout.report.records import Fact
from tieout.text.glossary import keywords
from tieout.text.measures import Unit

_DEEPEST = 3
_WITHOUT = keywords("excluding ex less before without")
_MOST_OF_A_WHOLE = 3
"""A cost may exceed sales, but a "share" of several wholes has the wrong whole."""
_MOST_OF_A_RATE = 1e7
"""No amount "per" something is so large."""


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
        facts = {fact for each in proposals for fact in each.program.facts}
        self.rows = {fact: self.index.copies(fact) for fact in facts}
        rows = sorted({row for each in self.rows.values() for row in each})
        unasked = describer.unasked([*self.asked, *needs.of(query.hints)], np.array(rows, np.intp))
        self.unasked = dict(zip(rows, unasked, strict=True))
        self.chances: dict[int, float] = {}
        for pick in (pick for picks in attempt.filler.ranked.values() for pick in picks[:20]):
            row = int(pick.candidates.rows[pick.at])
            self.chances[row] = max(self.chances.get(row, 0), pick.score)

    def of(self, proposal: Proposal) -> dict[str, float]:
        program = proposal.program
        facts = [fact for fact in program.facts if self.rows[fact]]
        needs, read = self.needs, self.describer.needs.of
        if proposal.signals.get("plan_excluding"):
            # "Non-Marine" is met by taking Marine away.
            needs = [next(iter(read(need.text.removeprefix("non-"))), need) for need in needs]
        words = self._words(facts, needs) | self._operands(facts) if facts and needs else {}
        shape = self._shape(program, proposal.unit or unit_of(program))
        ends = self.index.ranges.get(program.facts[0].id) if not program.facts[1:] else None
        unasked = {"low": ends[1], "high": ends[0]}.get(self.query.end or "") if ends else None
        bars = {"inclusion": self._leaves_in(facts), "bound": unasked == program.facts[0]}
        return words | shape | {f"wrong_{name}": is_wrong for name, is_wrong in bars.items()}

    def _leaves_in(self, facts: Sequence[Fact]) -> bool:
        """Whether a lone figure ignores what the question wants left out, or is that very thing."""
        term, rows = self.query.subject, self.rows[facts[0]] if len(facts) == 1 else []
        if not (isinstance(term, Arithmetic) and term.operator == "excluding" and rows):
            return False
        needs = self.describer.needs.of(said_in(term.right))
        is_apart = any(need.token.word.startswith(("current", "restricted")) for need in needs)
        near = max((self._met(need, rows) for need in needs), default=NEAR)
        says_so = any(self.index.closeness(word)[rows].max() > OWN for word in _WITHOUT)
        return not (is_apart or facts[0].basis == "adjusted" or says_so or 0 < near <= OWN)

    # Whether the operands account for the words, and the words for the operands

    def _words(self, facts: Sequence[Fact], needs: list[Need]) -> dict[str, float]:
        rows = [row for fact in facts for row in self.rows[fact]]
        met = np.array([self._met(need, rows) for need in needs])
        weights = np.array([need.weight for need in needs])
        best_line = np.max(weights @ np.array([need.closeness for need in needs]))
        unmet = [need for need, near in zip(needs, met, strict=True) if near < NEAR]
        likeness = self.describer.unmet_likeness(unmet, np.array(rows)).max() if unmet else 1
        kinds = self.describer.needs.kinds(needs)
        return {f"weakest_{kind}": met[own].min(initial=1) for kind, own in kinds.items()} | {
            "words_met": weights @ met / weights.sum(),
            "words_behind_best_line": (best_line - weights @ met) / weights.sum(),
            "weakest_likeness": float(likeness),
            "unmet_weight": weights @ (1 - met),
            "met_weight": weights @ (met > OWN),
            "question_words": len(needs),
        }

    def _operands(self, facts: Sequence[Fact]) -> dict[str, float]:
        own = [self.rows[fact] for fact in facts]
        plainest = [min(rows, key=lambda r: self.unasked[r][OWN_PLACES, 0].sum()) for rows in own]
        words, segments = np.max([self.unasked[row] for row in plainest], axis=0).T
        return {
            "operands_as_slots": min(max(self.chances.get(row, 0) for row in rows) for rows in own),
            "stray_head_words": words[Place.HEAD],
            "stray_words": words[OWN_PLACES].sum(),
            "stray_segments": segments[OWN_PLACES].max(),
            "only_in_prose": any(self.index.is_prose[rows].all() for rows in own),
        }

    def _met(self, need: Need, rows: list[int], depth: int = 0) -> float:
        """A metric is met by a line of its name, or by lines for all of a formula's terms."""
        met = [float(need.closeness[rows].max())]
        if need.entry and need.entry.key in dict(self.query.definitions):
            return 1
        if need.entry and depth < _DEEPEST and met[0] < 1:
            for keys in need.entry.required:
                terms = map(self.describer.needs.of_key, keys)
                met.append(min((self._met(term, rows, depth + 1) for term in terms), default=0))
        return max(met)

    # Whether the arithmetic, the periods and the unit are those asked for

    def _shape(self, program: Program, unit: Unit | None) -> dict[str, float]:
        query, facts, last = self.query, program.facts, program.steps[-1].operator
        unit_fit = 0 if query.shape == "yes_or_no" else agreement(self._unit(), unit)
        faults = self._arithmetic(program, unit) | self._periods(program) | {"unit": unit_fit == -1}
        return {f"wrong_{name}": is_wrong for name, is_wrong in faults.items()} | {
            "faults": sum(faults.values()),
            "unit_fit": unit_fit,
            "asks_movement": query.trend in MOVEMENTS,
            "asks_arithmetic": bool(self.operators),
            "period_assumed": not query.when.periods,
            "months_back": query.when.step or 0,
            "is_lookup": len(facts) == 1,
            "is_quotient": last == "divide",
            "places": len({(fact.location.table, fact.location.sentence) for fact in facts}),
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
        follows = any(self._is_one_line(*pair) for pair in combinations(facts, 2))
        labels = keywords(" ".join(f"{fact.label} {fact.column}" for fact in facts))
        is_change = (
            any(fact.is_change for fact in facts) or "chang" in labels or "increas" in labels
        )
        is_amount = unit == "money" and "divide" not in used
        is_total = is_amount and abs(execute(program)) > _MOST_OF_A_RATE
        return {
            "test": (query.shape == "yes_or_no") != ("greater" in used),
            "no_movement": query.trend in MOVEMENTS and not follows and not is_change,
            "no_addition": bool(asked & {"add", "subtract"}) and len(facts) == 1,
            "amount": (is_amount and ("share" in asked or query.unit in ("count", "fraction")))
            or (is_total and "divide" in asked and _is_per(query.subject)),
            "rate": unit == "fraction" and query.unit == "money" and not asked,
            "share": "share" in asked and abs(execute(program)) > _MOST_OF_A_WHOLE,
            "exclusion": "including" in asked and "add" not in used and "exclud" in labels,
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
        is_unmet = any(not any(map(period.ends_with, used)) for period in named if period)
        lengths = {period.months for period in used} - {0}
        wanted = when.periods[0].months if when.periods and when.has_length else 0
        is_summed = any(step.operator == "add" for step in program.steps)
        is_result = all(f.location.table is not None and f.basis != "guidance" for f in facts)
        is_past = bool(used) and all(p.start and not is_ahead(p, self.index.report) for p in used)
        return {
            "basis": self.query.basis == "guidance" and is_result and is_past,
            "end": bool(used) and is_unmet and len(lengths) < 2,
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


def _added(part: Expression) -> Iterator[tuple[Fact, Fact]]:
    """The pairs of facts that are added to one another."""
    if isinstance(part, Call):
        yield from combinations(_terms(part), 2)
        yield from chain.from_iterable(map(_added, part.operands))


def _terms(part: Expression) -> list[Fact]:
    if isinstance(part, Call) and part.operator == "add":
        return [fact for operand in part.operands for fact in _terms(operand)]
    return [part.fact] if isinstance(part, Figure) else []

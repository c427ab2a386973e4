"""How well a program fits a query, whichever proposer wrote it."""

from itertools import chain, permutations, starmap

import numpy as np

from tieout.answering.matching.candidates import Describer
from tieout.answering.matching.line_index import NEAR, OWN
from tieout.answering.matching.needs import Need
from tieout.answering.planning.proposals import Attempt
from tieout.answering.planning.timings import is_ahead
from tieout.answering.question import Proposal
from tieout.program.execute import execute
from tieout.program.language import Program
from tieout.program.units import unit_of
from tieout.questions.query import MOVEMENTS, Arithmetic, Term, said_in, terms_in
from tieout.questions.tokens import is_shown_apart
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
    def __init__(self, attempt: Attempt, describer: Describer) -> None:
        self.describer, self.index, self.query = describer, describer.index, attempt.query
        query = self.query
        terms = [query.subject, query.rival, *(term for _, term in query.definitions)]
        parts = (part for term in terms for part in terms_in(term))
        self.operators = {part.operator for part in parts if isinstance(part, Arithmetic)}
        asked = describer.needs.of(f"{query.segment}, {said_in(*terms)}")
        named = [need for need in asked if not need.token.plays("margin", "average", "ratio")]
        self.needs = [need for need in named if not need.is_loose] or asked
        self.chances: dict[int, float] = {}
        for pick in (pick for picks in attempt.filler.ranked.values() for pick in picks[:20]):
            row = int(pick.candidates.rows[pick.at])
            self.chances[row] = max(self.chances.get(row, 0), pick.score)

    def of(self, proposal: Proposal) -> dict[str, float]:
        """Signals for the chooser. Those that begin with "wrong" are faults."""
        program, facts = proposal.program, proposal.program.facts
        copies = [rows for rows in map(self.index.copies, facts) if rows]
        chances = (max(self.chances.get(row, 0) for row in rows) for rows in copies)
        faults = self._faults(program, proposal.unit or unit_of(program))
        words = self._words([*chain(*copies)]) if copies and self.needs else {}
        return {f"wrong_{name}": is_wrong for name, is_wrong in faults.items()} | {
            **words,
            "operands_as_slots": min(chances, default=-1),
            "asks_movement": self.query.trend in MOVEMENTS,
            "asks_arithmetic": bool(self.operators),
            "is_lookup": len(facts) == 1,
            "is_quotient": program.steps[-1].operator == "divide",
            "places": len({(fact.location.table, fact.location.sentence) for fact in facts}),
        }

    def _words(self, rows: list[int]) -> dict[str, float]:
        """How far the operands, wherever they are printed, account for the question's words."""
        met = np.array([self._met(need, rows) for need in self.needs])
        weights = np.array([need.weight for need in self.needs])
        best_line = np.max(weights @ np.array([need.closeness for need in self.needs]))
        return {
            "weakest_need": met.min(),
            "words_met": weights @ met / weights.sum(),
            "words_behind_best_line": (best_line - weights @ met) / weights.sum(),
            "met_weight": weights @ (met > OWN),
            "question_words": len(met),
        }

    def _met(self, need: Need, rows: list[int], depth: int = 0) -> float:
        """A metric is met by a line of its name, or by lines for all of a formula's terms."""
        met = [float(need.closeness[rows].max())]
        if need.entry and need.entry.key in dict(self.query.definitions):
            return 1
        for keys in need.entry.required if need.entry and depth < _DEEPEST and met[0] < 1 else ():
            terms = map(self.describer.needs.of_key, keys)
            met.append(min((self._met(term, rows, depth + 1) for term in terms), default=0))
        return max(met)

    def _leaves_in(self, fact: Fact) -> bool:
        """Whether a lone figure ignores what the question wants left out, or is that very thing."""
        term, rows = self.query.subject, self.index.copies(fact)
        if not (isinstance(term, Arithmetic) and term.operator == "excluding" and rows):
            return False
        needs = self.describer.needs.of(said_in(term.right))
        is_apart = is_shown_apart(need.token for need in needs) or "net of" in fact.label
        near = max((self._met(need, rows) for need in needs), default=NEAR)
        says_so = any(self.index.closeness(word)[rows].max() > OWN for word in _WITHOUT)
        return not (is_apart or fact.basis == "adjusted" or says_so or 0 < near <= OWN)

    def _faults(self, program: Program, unit: Unit | None) -> dict[str, bool]:
        query, facts, asked = self.query, program.facts, self.operators
        used = {step.operator for step in program.steps}
        labels = keywords(" ".join(f"{fact.label} {fact.column}" for fact in facts))
        periods, report = [fact.period for fact in facts if fact.period], self.index.report
        is_result = all(f.location.table is not None and f.basis != "guidance" for f in facts)
        is_past = bool(periods) and all(p.start and not is_ahead(p, report) for p in periods)
        is_amount = unit == "money" and "divide" not in used
        is_total = is_amount and abs(execute(program)) > _MOST_OF_A_RATE
        low, high = self.index.ranges.get(facts[0].id, (None, None))
        return {
            "bound": facts == ({"low": high, "high": low}.get(query.end or ""),),
            "inclusion": len(facts) == 1 and self._leaves_in(facts[0]),
            "overlap": used == {"add"} and any(starmap(self.index.is_term, permutations(facts, 2))),
            "test": (query.shape == "yes_or_no") != ("greater" in used),
            "basis": query.basis == "guidance" and is_result and is_past,
            "no_addition": bool(asked & {"add", "subtract"}) and len(facts) == 1,
            "amount": (is_amount and ("share" in asked or query.unit in ("count", "fraction")))
            or (is_total and "divide" in asked and _is_per(query.subject)),
            "rate": unit == "fraction" and query.unit == "money" and not asked,
            "share": "share" in asked and abs(execute(program)) > _MOST_OF_A_WHOLE,
            "exclusion": "including" in asked and "add" not in used and "exclud" in labels,
        }


def _is_per(term: Term) -> bool:
    return isinstance(term, Arithmetic) and " per " in term.words

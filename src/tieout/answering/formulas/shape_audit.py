"""Whether a program's arithmetic, periods and unit are those that the question asks for."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from tieout.answering.formulas import cues
from tieout.answering.formulas.asks import MOVEMENTS, Ask
from tieout.answering.formulas.catalog import Catalog
from tieout.answering.formulas.line_features import OUTLOOK
from tieout.answering.formulas.slot_features import RATE, agreement
from tieout.answering.formulas.tidying import entries_in, has_arithmetic
from tieout.answering.formulas.vocabulary import RATE_UNITS, is_loose
from tieout.program.execute import execute
from tieout.program.language import Call, Expression, Figure, Program, nest
from tieout.report.records import Fact
from tieout.text.measures import Unit
from tieout.text.number_words import CURRENCY_NAMES, SCALE_WORDS, one_of

_MOST_OF_A_WHOLE = 3
"""A cost may exceed sales, but a "share" of several wholes has the wrong whole."""

_MAY_COMBINE = (
    cues.OPERATOR,
    cues.MARGIN,
    cues.MAY_ADD,
    cues.INCLUDING,
    cues.EXCLUDING,
    cues.MIDPOINT,
    cues.pattern(r" (?:to|per) "),
)
_INCLUDED = re.compile(r"\bincl(?:uding)? (?:the )?(\w{3,})")
_COUNTED = cues.pattern(r"\bhow many\b|\bunits?[ _](?:sold|shipped|sales|volumes?)\b")
_MONEY = cues.pattern(rf"\b(?:{one_of(CURRENCY_NAMES, SCALE_WORDS)}|cents|bucks)\b|[$€£]")
_RATE_LABEL = re.compile(r"\b(?:per|price|average|eps)\b|/")
_HEAD_ENDS = cues.pattern(r" (?:of|on|in|for|from|under|at|to|by|through|with|[,(:?]) ")
_HEADS: dict[Unit, re.Pattern[str]] = {
    "fraction": cues.pattern(f"{RATE.pattern}|returns?"),
    "count": cues.pattern("shares|units|options|subscribers|customers|members|vehicles|homes"),
    "days": cues.pattern("days"),
}


class Shape:
    """What one question asks a program to do."""

    def __init__(self, ask: Ask, catalog: Catalog) -> None:
        self.ask, self.catalog = ask, catalog
        text = " ".join([ask.subject, *filter(has_arithmetic, ask.asides)])
        self.moves = ask.motion in (*MOVEMENTS, "cagr") and not ask.rival
        self.divides = bool(cues.SHARE_MARK.search(text) or cues.DIVIDE.search(text))
        self.adds = bool(cues.ADD_OR_TAKE.search(text))
        self.is_open = has_arithmetic(text) or bool(ask.rival) or ask.measure == "multiple"
        self.may_combine = (
            self.is_open
            or ask.measure == "percent"
            or any(cue.search(text) for cue in _MAY_COMBINE)
        )
        self.has_formula = any(
            entry.formulas and (entry.is_metric or not catalog.financials.item(entry.key))
            for _, entry in entries_in(ask.subject, catalog.glossary)
        )
        self.included = _INCLUDED.findall(ask.literal.lower().replace("_", " "))
        self.unit = self._unit()

    def of(self, program: Program, unit: Unit | None) -> dict[str, float]:
        unit_fit = 0 if self.ask.is_test else agreement(self.unit, unit)
        faults = self._arithmetic(program, unit) | self._periods(program)
        is_amount = self.ask.measure == "amount" and not self.is_open
        faults["unit"] = unit_fit == -1 or (is_amount and unit == "fraction")
        faults["share"] = (
            cues.SHARE in self.ask.subject and abs(execute(program)) > _MOST_OF_A_WHOLE
        )
        facts, last = program.facts, program.steps[-1].operator
        return {f"wrong_{name}": is_wrong for name, is_wrong in faults.items()} | {
            "faults": sum(faults.values()),
            "unit_fit": unit_fit,
            "asks_movement": self.moves,
            "asks_arithmetic": self.is_open,
            "is_lookup": len(facts) == 1,
            "is_quotient": last == "divide",
            "places": len({(f.location.table, f.location.sentence) for f in facts}),
            "divides_by_its_total": last == "divide" and self.catalog.is_term(facts[0], facts[-1]),
            "is_dated_otherwise": not self.ask.when.periods and not self._is_current(facts),
            "is_span_for_date": self._is_span_for_date(facts),
            "is_outlook_unasked": any(fact.basis == "guidance" for fact in facts)
            and not OUTLOOK.search(self.ask.literal),
        }

    def _unit(self) -> Unit | None:
        ask = self.ask
        if ask.measure in ("percent", "points", "multiple") or ask.motion == "cagr":
            return "fraction"
        if ask.motion == "growth" and not ask.measure:
            return "fraction"
        if ask.motion in MOVEMENTS and not ask.measure:
            return None
        if cues.SHARE in ask.subject:
            return "fraction"
        if self.is_open or (" per " in ask.subject and ask.unit != "per_share"):
            return None
        return ask.unit or self._unit_of_head()

    def _unit_of_head(self) -> Unit | None:
        """That of the phrase's main noun: "the return on plan assets" is no amount of assets."""
        for phrase in _HEAD_ENDS.split(f"{self.ask.subject} "):
            for word in reversed(phrase.split()):
                if entries := entries_in(word, self.catalog.glossary):
                    entry = entries[0][1]
                    return entry.unit or ("money" if entry.statement else None)
                unit = next((unit for unit, cue in _HEADS.items() if cue.fullmatch(word)), None)
                if unit or not is_loose(word):
                    return unit
        return None

    def _arithmetic(self, program: Program, unit: Unit | None) -> dict[str, bool]:
        ask, facts = self.ask, program.facts
        operators = {step.operator for step in program.steps}
        pairs = list(combinations(facts, 2))
        follows = [pair for pair in pairs if self._is_one_line(*pair)]
        compares = "add" not in operators and any(_months(a) == _months(b) for a, b in follows)
        combines = len(follows) < len(pairs) and not self._is_unprinted_total(facts)
        is_change = any(fact.is_change or cues.CHANGE.search(fact.label) for fact in facts)
        labels = " ".join(f"{fact.label} {fact.column}" for fact in facts).lower()
        is_free = self.may_combine or self.has_formula
        return {
            "test": ask.is_test != ("greater" in operators),
            "no_movement": self.moves and not follows and not is_change,
            "movement": not (ask.motion or is_free) and compares,
            "no_division": self.divides and "divide" not in operators and unit not in RATE_UNITS,
            "amount": unit == "money"
            and "divide" not in operators
            and self._wants_no_amount(labels),
            "exclusion": "add" not in operators
            and any(re.search(rf"\bexcl\w*\.? (?:\w+ ){{0,3}}{w}", labels) for w in self.included),
            "question": ask.is_beyond_a_figure,
            "no_addition": self.adds and len(facts) == 1,
            "combination": combines and not is_free,
            "double_count": any(
                self.catalog.is_term(one, other) or self.catalog.is_term(other, one)
                for one, other in _added(nest(program))
            ),
        }

    def _wants_no_amount(self, labels: str) -> bool:
        """As with units sold, a share, or a value per share, where the report has only a total."""
        ask = self.ask
        if ask.unit == "per_share":
            return not _RATE_LABEL.search(labels)
        is_count = _COUNTED.search(ask.literal) and not _MONEY.search(ask.literal)
        return cues.SHARE in ask.subject or bool(is_count)

    def _periods(self, program: Program) -> dict[str, bool]:
        """A period may be printed, or lie between the ends of printed ones."""
        when, facts = self.ask.when, program.facts
        used = [fact.period for fact in facts if fact.period]
        named = when.periods[:1] if len(facts) == 1 else (*when.periods, when.base)
        asked = [period for period in named if period and not when.due]
        lengths = {period.months for period in used} - {0}
        wanted = when.periods[0].months if when.periods and when.has_length else 0
        is_derived = len(lengths) > 1
        is_summed = any(step.operator == "add" for step in program.steps)
        is_met = all(any(period.ends_with(each) for each in used) for period in asked)
        return {
            "end": bool(used) and not is_met and not is_derived,
            "length": len(lengths) == 1 and wanted not in {0, *lengths} and not is_summed,
        }

    def _is_current(self, facts: Sequence[Fact]) -> bool:
        own = self.catalog.report.period
        return not own or any(not fact.period or fact.period.ends_with(own) for fact in facts)

    def _is_span_for_date(self, facts: Sequence[Fact]) -> bool:
        periods = self.ask.when.periods
        return bool(periods) and not periods[0].start and all(map(_months, facts))

    def _is_one_line(self, first: Fact, second: Fact) -> bool:
        rows = self.catalog.copies(first), self.catalog.copies(second)
        is_alike = first.label == second.label or not set(rows[0]).isdisjoint(rows[1])
        return is_alike and first.period != second.period

    def _is_unprinted_total(self, facts: Sequence[Fact]) -> bool:
        lines = {self.catalog.line_of(fact) for fact in facts if self.catalog.copies(fact)}
        number = facts[0].location.table
        table = () if number is None else self.catalog.tables.get(number, [])
        return any(lines == set(total.parts) for total in table)


def _added(part: Expression) -> Iterator[tuple[Fact, Fact]]:
    """The pairs of facts that are added to one another."""
    if isinstance(part, Call):
        if part.operator == "add":
            yield from combinations(_terms(part), 2)
        else:
            for operand in part.operands:
                yield from _added(operand)


def _terms(part: Expression) -> list[Fact]:
    if isinstance(part, Call) and part.operator == "add":
        return [fact for operand in part.operands for fact in _terms(operand)]
    return [part.fact] if isinstance(part, Figure) else []


def _months(fact: Fact) -> int:
    return fact.period.months if fact.period else 0

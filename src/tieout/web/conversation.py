"""A company's questions, and the changes that a user makes to their answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tieout.answering.answer import Answer
from tieout.errors import InputError
from tieout.export.answer_records import template
from tieout.financials import MixedBases
from tieout.financials.history import Combined
from tieout.program.language import Figure, Operand, Program, Row, Step, flatten
from tieout.program.units import unit_of
from tieout.questions.paraphrase import paraphrase
from tieout.report.records import Fact
from tieout.web.histories import History, found, nth

MAX_ANSWERS = 2_000
_UNIT_WORDS = {
    "money": "an amount of money",
    "per_share": "an amount per share",
    "fraction": "a percentage",
    "ratio": "a multiple",
    "count": "a count",
    "days": "a number of days",
}


@dataclass(frozen=True, slots=True)
class Version:
    """An answer whose operands keep their places, even where two of them become one figure."""

    answer: Answer
    pattern: Program | None
    """The program before any swap."""
    operands: tuple[Fact, ...]
    """What now stands for each of the pattern's facts."""
    is_by_hand: bool = False

    @classmethod
    def of(cls, answer: Answer, *, is_by_hand: bool = False) -> "Version":
        return cls(answer, answer.program, answer.operands, is_by_hand)

    @property
    def template(self) -> str | None:
        if self.pattern is None:
            return None
        apart = tuple(replace(fact, id=str(at)) for at, fact in enumerate(self.operands))
        return template(replace(self.answer, program=_filled(self.pattern, apart)))


@dataclass(slots=True, eq=False)
class Turn:
    history: History
    versions: list[Version]
    """The answer as it was given, and after each change."""

    @property
    def answer(self) -> Answer:
        return self.versions[-1].answer

    def swap(self, place: int, fact_id: str) -> None:
        now, new = self.versions[-1], self.history.fact(fact_id)
        old, pattern = nth(now.operands, place), found(now.pattern)
        if new == old:
            return
        if now.template == "{0}":
            self.take_fact(fact_id)
            return
        operands = (*now.operands[:place], new, *now.operands[place + 1 :])
        program = _filled(pattern, operands)
        self._refuse_unlike(old, new, program)
        result = self._calculated(program)
        if unit_of(program) != unit_of(pattern):
            raise InputError(f"{new.printed} would change the answer's unit. Pick another figure.")
        pairs = zip(pattern.facts, operands, strict=True)
        swaps = ", ".join(f"{a.printed} for {b.printed}" for a, b in pairs if a != b)
        note = f"swapped by hand: {swaps}" if swaps else "swapped back by hand"
        answer = self._by_hand(replace(result, unit=now.answer.unit), note)
        self.versions.append(Version(answer, pattern, operands, is_by_hand=True))

    def take_fact(self, fact_id: str) -> None:
        result = self._calculated(flatten(Figure(self.history.fact(fact_id))))
        answer = self._by_hand(result, "this figure was chosen by hand")
        self.versions.append(Version.of(answer, is_by_hand=True))

    def take_alternative(self, number: int) -> None:
        taken = nth(self.answer.alternatives, number)
        others = tuple(each for each in self.answer.alternatives if each is not taken)
        note = "; ".join(filter(None, (taken.definition, "this alternative was chosen by hand")))
        answer = replace(taken, alternatives=others, definition=note)
        self.versions.append(Version.of(answer, is_by_hand=True))

    def undo(self) -> None:
        del self.versions[max(len(self.versions) - 1, 1) :]

    def _refuse_unlike(self, old: Fact, new: Fact, program: Program) -> None:
        if old.unit and new.unit and old.unit != new.unit:
            raise InputError(
                f"{new.printed} is {_UNIT_WORDS[new.unit]}, and {old.printed} is "
                f"{_UNIT_WORDS[old.unit]}. Pick a figure of the same kind."
            )
        report = self.history.report
        if not isinstance(report, Combined):
            return
        if report.bases.split_since(old) != report.bases.split_since(new):
            raise InputError("A share split lies between those two. Ask for that period instead.")
        try:
            self.history.document.financials.on_one_basis(program)
        except MixedBases as error:
            raise InputError(str(error)) from error

    def _calculated(self, program: Program) -> Answer:
        try:
            result = self.history.document.calculate(program)
        except InputError as error:
            cause = error.__cause__
            raise InputError(f"That swap has no result: {cause}. Pick another figure.") from error
        if result.reason:
            raise InputError(result.reason)
        return result

    def _by_hand(self, result: Answer, note: str) -> Answer:
        """The reading no longer names the line that tieout took."""
        now = self.answer
        return replace(
            now,
            value=result.value,
            unit=result.unit,
            program=result.program,
            definition=note,
            reading=paraphrase(now.query, self.history.report.calendar) if now.query else None,
            reason=None,
            nearest=(),
            name=None,
            items=(),
            quotes=(),
            assistant=None,
        )


@dataclass(slots=True)
class Conversation:
    turns: list[Turn] = field(default_factory=list)

    def ask(self, history: History, question: str, after: int | None) -> int:
        """Returns the new turn's number."""
        if len(self.turns) >= MAX_ANSWERS:
            raise InputError(f"That makes over {MAX_ANSWERS:,} answers. Export them and reopen.")
        earlier: Answer | list[str] | None = None
        if after is not None:
            last = nth(self.turns, after)
            asked = last.answer.question
            # Its facts mean nothing among other files, so its questions are asked anew.
            earlier = last.answer if last.history is history else [*asked.history, asked.text]
        turn = Turn(history, [Version.of(history.document.ask(question, after=earlier))])
        self.turns.append(turn)
        return self.turns.index(turn)


def _filled(pattern: Program, operands: tuple[Fact, ...]) -> Program:
    facts: Mapping[Fact, Fact] = dict(zip(pattern.facts, operands, strict=True))

    def fill(operand: Operand) -> Operand:
        if isinstance(operand, Figure):
            return replace(operand, fact=facts.get(operand.fact, operand.fact))
        if isinstance(operand, Row):
            return replace(operand, facts=tuple(facts.get(each, each) for each in operand.facts))
        return operand

    return Program(tuple(Step(s.operator, tuple(map(fill, s.operands))) for s in pattern.steps))

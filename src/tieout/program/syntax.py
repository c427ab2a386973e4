"""Programs as text: `subtract(5829, 5735), divide(#0, 5735)`, or the same nested."""

import re
from collections.abc import Callable
from decimal import Decimal

from tieout.program.execute import ProgramError
from tieout.program.language import (
    OPERATORS,
    Constant,
    Figure,
    Memory,
    Operand,
    Program,
    Row,
    Step,
    nest,
)

MAX_STEPS = 64
# Steps that each use an earlier one twice double the formula's length every time.
MAX_TERMS = 1024

Resolver = Callable[[str, bool], Operand]
"""Turns an argument's text into an operand. The flag says that a row is expected."""

_OPENING = re.compile(rf"\s*({'|'.join(OPERATORS)})\s*\(")
_ROW_NAME = re.compile(r"([^(),]*)\)|(.*?),\s*none\s*\)", re.S)
_ARGUMENT = re.compile(r"[^,()]*")
_MEMORY = re.compile(r"#([0-9]{1,3})")
_CONSTANT = re.compile(r"const_(m?)([0-9]+(?:\.[0-9]+)?)")


def parse(text: str, resolve: Resolver) -> Program:
    """Read the sequential form, the nested form, a mixture, or one bare operand."""
    if len(_OPENING.findall(text)) > MAX_STEPS:
        raise ProgramError(f"a program may have at most {MAX_STEPS} steps")
    parser = _Parser(text, resolve)
    items = [parser.operand()]
    while parser.accept(","):
        items.append(parser.operand())
    if parser.rest().strip():
        raise ProgramError(f"expected a comma or the end at {parser.rest()[:20]!r}")
    if len(items) > 1 and not all(isinstance(item, Memory) for item in items):
        raise ProgramError("commas may only separate operations, or their operands")
    if not parser.steps:
        parser.steps.append(Step("lookup", (items[0],)))
    elif items[-1] != Memory(len(parser.steps) - 1):
        raise ProgramError("a program must end with an operation")
    program = Program(tuple(parser.steps))
    _check_size(program)
    return program


def _check_size(program: Program) -> None:
    terms: list[int] = []
    for step in program.steps:
        terms.append(sum(terms[o.step] if isinstance(o, Memory) else 1 for o in step.operands))
    if terms[-1] > MAX_TERMS:
        raise ProgramError(f"a program's formula may have at most {MAX_TERMS} terms")


class _Parser:
    def __init__(self, text: str, resolve: Resolver) -> None:
        self.text, self.resolve, self.at = text, resolve, 0
        self.steps: list[Step] = []

    def rest(self) -> str:
        return self.text[self.at :]

    def accept(self, mark: str) -> bool:
        rest = self.rest().lstrip()
        if rest.startswith(mark):
            self.at = len(self.text) - len(rest) + 1
        return rest.startswith(mark)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def operand(self) -> Operand:
        if opening := self.take(_OPENING):
            step = Step(opening[1], self.arguments(opening[1]))
            self.steps.append(step)
            return Memory(len(self.steps) - 1)
        found = self.take(_ARGUMENT)
        word = found[0].strip() if found else ""
        if not word:
            raise ProgramError(f"expected an operand at {self.rest()[:20]!r}")
        if self.rest().startswith("("):
            raise ProgramError(f"{word!r} is not one of the operators {', '.join(OPERATORS)}")
        if memory := _MEMORY.fullmatch(word):
            if int(memory[1]) >= len(self.steps):
                raise ProgramError(f"{word} is used before it is computed")
            return Memory(int(memory[1]))
        if constant := _CONSTANT.fullmatch(word):
            return Constant(-float(constant[2]) if constant[1] else float(constant[2]))
        return self.resolve(word, False)

    def arguments(self, name: str) -> tuple[Operand, ...]:
        operator = OPERATORS[name]
        if operator.over_row:
            if not (row := self.take(_ROW_NAME)):
                raise ProgramError(f"{name} lacks its closing bracket")
            return (self.resolve((row[1] or row[2] or "").strip(), True),)
        operands = [self.operand()]
        while self.accept(","):
            operands.append(self.operand())
        if not self.accept(")"):
            raise ProgramError(f"{name} lacks its closing bracket")
        if len(operands) != operator.arity:
            raise ProgramError(f"{name} takes {operator.arity} operands, not {len(operands)}")
        return tuple(operands)


def decimal_text(number: float) -> str:
    """The shortest decimal spelling that reads back as the same number, with no exponent."""
    return f"{Decimal(repr(number + 0.0)).normalize():f}"


def as_printed(figure: Figure) -> str:
    """A figure's digits as the page prints them, with its sign and percent mark."""
    fact = figure.fact
    if figure.bare:
        return decimal_text(abs(fact.number))
    return decimal_text(fact.number) + (
        "%" if re.search(r"%|per ?cent", fact.printed, re.I) else ""
    )


def words_of(step: Step, name: Callable[[Figure], str] = as_printed) -> list[str]:
    """A step's arguments as text."""
    words = []
    for operand in step.operands:
        if isinstance(operand, Figure):
            words.append(name(operand))
        elif isinstance(operand, Row):
            words += [operand.label, "none"]
        elif isinstance(operand, Memory):
            words.append(f"#{operand.step}")
        else:
            words.append("const_" + decimal_text(operand.value).replace("-", "m"))
    return words


def sequential(program: Program, name: Callable[[Figure], str] = as_printed) -> str:
    if isinstance(only := nest(program), Figure):
        return name(only)
    return ", ".join(f"{s.operator}({', '.join(words_of(s, name))})" for s in program.steps)


def nested(program: Program, name: Callable[[Figure], str] = as_printed) -> str:
    texts: list[str] = []
    for step in program.steps:
        words = [texts[int(w[1:])] if _MEMORY.fullmatch(w) else w for w in words_of(step, name)]
        texts.append(
            words[0] if step.operator == "lookup" else f"{step.operator}({', '.join(words)})"
        )
    return texts[-1]

"""Programs as the decoder's tokens, and the masks that keep every decoded program well formed.

A step is three tokens: its operator and two operands, the second `NONE` for an operator that takes
one. `END` closes the program; alone, it says that the evidence holds no answer. Tokens from
`RESERVED` on point at the operands that the evidence offers.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.program.language import OPERATORS, Constant, Figure, Memory, Operand, Program, Row, Step

MAX_STEPS = 8
STEP_LENGTH = 3
CONSTANTS = (*range(11), 12, 100, 365, 1e3, 1e4, 1e5, 1e6, 1e7, 1e9, -1)

_OPERATORS = tuple(OPERATORS.values())
END = len(_OPERATORS)
NONE = END + 1
START = NONE + 1
_FIRST_CONSTANT = START + 1
FIRST_MEMORY = _FIRST_CONSTANT + len(CONSTANTS)
RESERVED = FIRST_MEMORY + MAX_STEPS


class Grammar:
    """The tokens for one piece of evidence."""

    def __init__(self, pointers: Sequence[Figure | Row]) -> None:
        self.operands: list[Operand | None] = [None] * _FIRST_CONSTANT
        self.operands += [Constant(float(value)) for value in CONSTANTS]
        self.operands += [Memory(step) for step in range(MAX_STEPS)]
        self.operands += pointers
        self._figures = np.array([isinstance(each, Figure) for each in self.operands])
        self._rows = np.array([isinstance(each, Row) for each in self.operands])

    def allowed(self, prefix: Sequence[int]) -> NDArray[np.bool_]:
        """Which tokens may follow the prefix."""
        step, slot = divmod(len(prefix), STEP_LENGTH)
        mask = np.zeros(len(self.operands), bool)
        if slot == 0:
            mask[END] = True
            if step == 0 or (step < MAX_STEPS and not self._is_final(prefix[-STEP_LENGTH])):
                mask[:END] = [self._can_open(token, step) for token in range(END)]
            return mask
        operator = _OPERATORS[prefix[-slot]]
        if slot > operator.arity:
            mask[NONE] = True
        elif operator.over_row:
            mask |= self._rows
        else:
            mask |= self._figures
            mask[_FIRST_CONSTANT : FIRST_MEMORY + step] = True
        return mask

    def _can_open(self, token: int, step: int) -> bool:
        operator = _OPERATORS[token]
        return (
            bool(self._rows.any()) if operator.over_row else operator.name != "lookup" or not step
        )

    @staticmethod
    def _is_final(token: int) -> bool:
        return _OPERATORS[token].name in ("lookup", "greater")

    def program(self, tokens: Sequence[int]) -> Program:
        """The program of a token sequence, without its `END`."""
        steps = []
        for at in range(0, len(tokens), STEP_LENGTH):
            operands = (self.operands[token] for token in tokens[at + 1 : at + STEP_LENGTH])
            steps.append(Step(_OPERATORS[tokens[at]].name, tuple(filter(None, operands))))
        return Program(tuple(steps))


def operator_token(name: str) -> int:
    return list(OPERATORS).index(name)

import numpy as np
from figures import ROW, fact
from hypothesis import given
from hypothesis import strategies as st

from tieout.program.grammar import END, MAX_STEPS, Grammar, operator_token
from tieout.program.language import OPERATORS, Figure, Memory, Row


@given(st.randoms(use_true_random=False))
def test_any_path_through_the_masks_is_a_well_formed_program(draw):
    grammar, tokens = Grammar([Figure(fact(3)), ROW, Figure(fact(4))]), []
    while (token := draw.choice(np.flatnonzero(grammar.allowed(tokens)).tolist())) != END:
        tokens.append(token)
    steps = grammar.program(tokens).steps
    assert len(steps) <= MAX_STEPS
    for at, step in enumerate(steps):
        operator = OPERATORS[step.operator]
        assert len(step.operands) == operator.arity
        assert all(isinstance(each, Row) == operator.over_row for each in step.operands)
        assert all(each.step < at for each in step.operands if isinstance(each, Memory))


def test_row_operators_need_a_row():
    assert not Grammar([Figure(fact(3))]).allowed([])[operator_token("table_sum")]
    assert Grammar([ROW]).allowed([])[operator_token("table_sum")]

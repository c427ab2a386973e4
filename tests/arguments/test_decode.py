import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tieout.arguments.joint_decoding import Decoding, decode
from tieout.arguments.network_inputs import CLAIM, NEITHER, PREMISE

DECODING = Decoding(link_weight=2, link_threshold=0.15)


def test_a_doubtful_sentence_becomes_the_claim_that_its_premises_point_to():
    roles = np.array([[0.45, 0.15, 0.4], [0.05, 0.9, 0.05], [0.05, 0.9, 0.05]])
    choice = np.array([[0, 0.5, 0.5], [0.9, 0, 0.1], [0.9, 0.1, 0]])
    assert decode(roles, choice, DECODING) == ([CLAIM, PREMISE, PREMISE], {1: 0, 2: 0})
    assert decode(roles, choice, Decoding(0, 0.15)) == ([NEITHER, PREMISE, PREMISE], {})


@given(st.integers(1, 12), st.integers(0, 999))
def test_every_link_runs_from_a_premise_to_a_claim(size, seed):
    random = np.random.default_rng(seed)
    roles, choice = random.dirichlet([1] * 3, size), random.dirichlet([0.3] * size, size)
    chosen, links = decode(roles, choice, DECODING)
    assert all((chosen[a], chosen[b]) == (PREMISE, CLAIM) for a, b in links.items())

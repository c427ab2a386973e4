from hypothesis import given
from hypothesis import strategies as st

from tieout.arguments.network_inputs import even_runs


@given(st.lists(st.integers(1, 80), min_size=1, max_size=32))
def test_runs_hold_every_sentence_once_and_stay_near_their_size(lengths):
    runs = [lengths[run] for run in even_runs(lengths, 96)]
    assert [length for run in runs for length in run] == lengths
    assert all(0 < sum(run) <= 96 + max(lengths) for run in runs)

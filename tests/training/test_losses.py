from math import log

import pytest
import torch

from tieout.training.answerer import losses

# One step and the end of the program, over the tokens: add, end, and the numbers a, b and c.
PROBABILITIES = torch.tensor(
    [
        [
            [0.50, 0.00, 0.00, 0.00, 0.50],
            [0.00, 0.00, 0.70, 0.10, 0.20],
            [0.00, 0.00, 0.15, 0.60, 0.25],
            [0.10, 0.90, 0.00, 0.00, 0.00],
            [0.00, 0.00, 0.00, 0.00, 1.00],
        ]
    ]
)
LIVE = torch.tensor([[True, True, True, True, False]])
NUMBERS = torch.tensor([[False, False, True, True, True]])


def test_only_argument_positions_are_unmasked():
    assert losses.argument_mask(LIVE).tolist() == [[False, True, True, False, False]]


def test_the_aggregator_keeps_each_arguments_highest_probability():
    pooled = losses.aggregate_arguments(PROBABILITIES, losses.argument_mask(LIVE))
    assert pooled[0].tolist() == pytest.approx([0, 0, 0.7, 0.6, 0.25])


def test_the_set_loss_rewards_gold_arguments_and_punishes_the_rest():
    pooled = torch.tensor([[0, 0, 0.7, 0.6, 0.25]])
    gold = torch.tensor([[False, False, True, True, False]])
    expected = -(log(0.7) + log(0.6) + log(1 - 0.25))
    assert losses.arguments_set_loss(pooled, gold, NUMBERS).item() == pytest.approx(expected)
    assert expected == pytest.approx(1.15518, abs=1e-5)


def test_the_set_loss_ignores_the_order_of_arguments():
    swapped = PROBABILITIES[:, [0, 2, 1, 3, 4]]
    mask = losses.argument_mask(LIVE)
    assert torch.equal(
        losses.aggregate_arguments(swapped, mask), losses.aggregate_arguments(PROBABILITIES, mask)
    )


def test_the_program_loss_accepts_any_pointer_to_the_gold_value():
    accepted = torch.zeros(1, 5, 5, dtype=torch.bool)
    for position, tokens in enumerate([[0], [2], [3, 4], [1]]):
        accepted[0, position, tokens] = True
    loss = losses.program_loss(PROBABILITIES.clamp(min=1e-9).log(), accepted)
    assert loss.item() == pytest.approx(-(log(0.5) + log(0.7) + log(0.6 + 0.25) + log(0.9)))

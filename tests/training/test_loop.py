import pytest

torch = pytest.importorskip("torch")

from tieout.training.loop import Loop, Pace  # noqa: E402


def steps_taken(folder, scores):
    network, taken = torch.nn.Linear(1, 1), []

    def loss(batch):
        taken.append(batch)
        return network(torch.ones(1)).sum()

    optimizer = torch.optim.AdamW(network.parameters())
    loop = Loop(network, optimizer, Pace(checks=10), folder, 0, print)
    best = loop.run(range(10), loss, iter(scores).__next__, patience=2)
    return len(taken), best


def test_training_stops_when_dev_stops_improving_and_stays_stopped(tmp_path):
    assert steps_taken(tmp_path, [1, 0, 3, 2, 2, 9]) == (5, 3)
    assert steps_taken(tmp_path, []) == (0, 3)

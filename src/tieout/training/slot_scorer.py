"""Fitting the slot scorer: trees and a small network, averaged, and then a weight for each cue."""

from collections.abc import Sequence

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from scipy.optimize import minimize

from tieout.answering.matching.cues import CUE_COUNT, Cues
from tieout.answering.matching.line_index import Flags, Floats
from tieout.answering.trees import Trees
from tieout.training.boosting import directions, fit_trees
from tieout.training.slots import Lesson

_RAISING = """cover fit same_item at_home asked_unit usual_unit lead digits likeness unmet_likeness
    is_the_item weakest_ twin_fit twin_cover twin_at_home twin_likeness twin_is_the_item"""
_LOWERING = """missing unasked_head unasked_own unasked_column segments_ other_item fit_behind
    twin_fit_behind size_behind likeness_behind"""
_RIVALS, _THINNING = 14, 4
"""Beyond the closest rivals, one wrong line in so many is kept, and counts for the others."""
_WIDTH, _EPOCHS, _BATCH = 128, 8, 512
_CUE_PENALTY = 4.0

_GRAPH = """
scorer (float[N, F] features, int32[N, K] cues, float[N, 1] margin) => (float[N, 1] blend) {
    size = Abs(features)
    above = Add(size, one)
    logarithm = Log(above)
    sign = Sign(features)
    squashed = Mul(sign, logarithm)
    inner = Gemm <transB = 1> (squashed, inner_weights, inner_bias)
    active = Relu(inner)
    outer = Gemm <transB = 1> (active, outer_weights, outer_bias)
    mean = Mean(margin, outer)
    weights = Gather(cue_weights, cues)
    shift = ReduceSum(weights, across)
    blend = Add(mean, shift)
}
"""


def fit_slot_scorer(taught: Sequence[Lesson], seed: int = 0) -> Trees:
    labels = np.concatenate([lesson.labels for lesson in taught])
    places = np.concatenate([np.arange(len(lesson.labels)) for lesson in taught])
    is_far = (places >= _RIVALS) & ~labels
    kept = ~is_far | (places % _THINNING == 0)
    matrix = np.concatenate([lesson.matrix for lesson in taught])[kept]
    cues = np.concatenate([lesson.cues for lesson in taught])[kept]
    labels, weights = labels[kept], np.where(is_far, _THINNING, 1).astype(np.float32)[kept]
    trees = fit_trees(
        taught[0].names,
        matrix,
        labels,
        weights=weights,
        rounds=240,
        min_leaf=60,
        feature_share=0.35,
        monotone=directions(taught[0].names, _RAISING, _LOWERING),
        seed=seed,
    )
    arrays = _network(matrix, labels, weights, seed)
    uncued = _joined(trees, arrays | {"cue_weights": np.zeros(CUE_COUNT, np.float32)})
    chances = np.clip(uncued.predict(matrix, cues=cues), 1e-6, 1 - 1e-6)
    margins = np.log(chances / (1 - chances))
    return _joined(trees, arrays | {"cue_weights": _cue_weights(cues, margins, labels, weights)})


def _network(matrix: Floats, labels: Flags, weights: Floats, seed: int) -> dict[str, Floats]:
    """One hidden layer. The standardising of its inputs is folded into its weights."""
    squashed = np.sign(matrix) * np.log1p(np.abs(matrix))
    mean, spread = squashed.mean(axis=0), squashed.std(axis=0) + 0.1
    inputs = torch.tensor((squashed - mean) / spread)
    targets, counts = torch.tensor(labels, dtype=torch.float32), torch.tensor(weights)
    torch.manual_seed(seed)
    inner, outer = torch.nn.Linear(len(mean), _WIDTH), torch.nn.Linear(_WIDTH, 1)
    network = torch.nn.Sequential(inner, torch.nn.ReLU(), torch.nn.Dropout(0.2), outer)
    orders = (torch.randperm(len(inputs)) for _ in range(_EPOCHS))
    batches = [batch for order in orders for batch in torch.split(order, _BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            network(inputs[batch])[:, 0], targets[batch], counts[batch]
        )
        torch.autograd.backward(loss)
        optimizer.step()
        rates.step()
    scaled = inner.weight.detach().numpy() / spread
    return {
        "inner_weights": scaled,
        "inner_bias": inner.bias.detach().numpy() - scaled @ mean,
        "outer_weights": outer.weight.detach().numpy(),
        "outer_bias": outer.bias.detach().numpy(),
    }


def _cue_weights(cues: Cues, margins: Floats, labels: Flags, weights: Floats) -> Floats:
    """A ridge logistic regression on what the margins leave unexplained."""
    rows, columns = np.nonzero(cues)
    used = cues[rows, columns]

    def cost(own: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shifted = margins + np.bincount(rows, own[used], len(margins))
        errors = weights * (1 / (1 + np.exp(-shifted)) - labels)
        loss = weights @ (np.logaddexp(0, shifted) - labels * shifted)
        slope = np.bincount(used, errors[rows], CUE_COUNT) + _CUE_PENALTY * own
        return loss + _CUE_PENALTY * own @ own / 2, slope

    best = minimize(cost, np.zeros(CUE_COUNT), jac=True, method="L-BFGS-B", options={"maxiter": 25})
    return np.asarray(best.x, np.float32)


def _joined(trees: Trees, arrays: dict[str, Floats]) -> Trees:
    model, more = onnx.load_from_string(trees.onnx), onnx.parser.parse_graph(_GRAPH)
    model.graph.node.extend(more.node)
    model.graph.input.append(more.input[1])
    model.graph.output[0].CopyFrom(more.output[0])
    constants: dict[str, NDArray[np.generic]] = {"across": np.array([1], np.int64), **arrays}
    constants["one"] = np.array(1, np.float32)
    model.graph.initializer.extend(numpy_helper.from_array(a, n) for n, a in constants.items())
    return Trees(model.SerializeToString())

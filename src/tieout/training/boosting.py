"""Fitting boosted trees with LightGBM, and writing them as ONNX so that users need no LightGBM."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper

from tieout.answering.trees import Trees


def fit_trees(
    names: Sequence[str],
    matrix: NDArray[np.floating],
    labels: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    rounds: int = 250,
    leaves: int = 31,
    learning_rate: float = 0.08,
    min_leaf: int = 20,
    feature_share: float = 0.5,
    random_splits: bool = False,
    groups: NDArray[np.intp] | None = None,
    monotone: Mapping[str, int] | None = None,
    seed: int = 0,
) -> Trees:
    """`monotone` gives +1 or -1 for features that may only raise or only lower the probability.

    Rows with one number in `groups` compete with one another, and with none of them being right.
    """
    settings = {
        "objective": "binary" if groups is None else partial(_rivalry, groups),
        "learning_rate": learning_rate,
        "num_leaves": leaves,
        "min_data_in_leaf": min_leaf,
        "feature_fraction": feature_share,
        "extra_trees": random_splits,
        "lambda_l2": 1.0,
        "max_bin": 63,
        "use_missing": False,
        "monotone_constraints": [(monotone or {}).get(name, 0) for name in names],
        # With its own objective, LightGBM fails where too few rows leave it no feature to split.
        "feature_pre_filter": groups is None or len(matrix) > 1000,
        "deterministic": True,
        "force_row_wise": True,
        "seed": seed,
        "verbose": -1,
    }
    data = lightgbm.Dataset(
        np.asarray(matrix, np.float32),
        np.asarray(labels, np.float32),
        weight=None if weights is None else np.asarray(weights, np.float32),
    )
    return _as_onnx(lightgbm.train(settings, data, rounds).dump_model(), names)


def directions(names: Sequence[str], raising: str, lowering: str) -> dict[str, int]:
    """`monotone` from two lists of names, or their beginnings. The longest that fits decides."""
    ways = dict.fromkeys(raising.split(), 1) | dict.fromkeys(lowering.split(), -1)
    starts = sorted(ways, key=len)
    return {name: ways[start] for start in starts for name in names if name.startswith(start)}


def _rivalry(
    groups: NDArray[np.intp], margins: NDArray[np.float64], data: lightgbm.Dataset
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The gradient and curvature of a softmax over each group, in which "none" has odds of 1."""
    odds = np.exp(margins)
    right = odds * np.asarray(data.get_label())
    chances = odds / (1 + np.bincount(groups, odds)[groups])
    wanted = right / np.maximum(np.bincount(groups, right)[groups], 1e-30)
    return chances - wanted, np.maximum(chances * (1 - chances), 1e-6)


def _as_onnx(dump: dict[str, Any], names: Sequence[str]) -> Trees:
    columns: dict[str, list[Any]] = defaultdict(list)

    def add(**values: object) -> None:
        for name, value in values.items():
            columns[name].append(value)

    for number, tree in enumerate(dump["tree_info"]):
        nodes = [tree["tree_structure"]]
        for index, node in enumerate(nodes):
            is_leaf = "leaf_value" in node
            add(
                nodes_treeids=number,
                nodes_nodeids=index,
                nodes_modes="LEAF" if is_leaf else "BRANCH_LEQ",
                nodes_featureids=node.get("split_feature", 0),
                nodes_values=float(node.get("threshold", 0)),
                nodes_truenodeids=0 if is_leaf else len(nodes),
                nodes_falsenodeids=0 if is_leaf else len(nodes) + 1,
            )
            if is_leaf:
                weight = float(node["leaf_value"])
                add(
                    target_treeids=number, target_nodeids=index, target_ids=0, target_weights=weight
                )
            else:
                nodes += [node["left_child"], node["right_child"]]
    ensemble = helper.make_node(
        "TreeEnsembleRegressor", ["features"], ["margin"], None, None, "ai.onnx.ml", n_targets=1
    )
    ensemble.attribute.extend(helper.make_attribute(*column) for column in columns.items())
    graph = helper.make_graph(
        [ensemble],
        "trees",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, len(names)])],
        [helper.make_tensor_value_info("margin", TensorProto.FLOAT, [None, 1])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    helper.set_model_props(model, {"features": json.dumps(list(names))})
    return Trees(model.SerializeToString())

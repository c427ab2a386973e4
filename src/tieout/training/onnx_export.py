"""Torch modules as ONNX files."""

import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn


def export_float(
    module: nn.Module,
    example_inputs: Mapping[str, Tensor],
    output_names: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]],
    path: Path,
) -> None:
    """Trace the module on the inputs, which are passed in order."""
    was_training = module.training
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(example_inputs.values()),
            path,
            input_names=list(example_inputs),
            output_names=list(output_names),
            dynamic_axes=dynamic_axes,
            opset_version=17,
            dynamo=False,
        )
    module.train(was_training)


def export_int8(
    module: nn.Module,
    example_inputs: Mapping[str, Tensor],
    output_names: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]],
    path: Path,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "float.onnx"
        export_float(module, example_inputs, output_names, dynamic_axes, full)
        logging.disable(logging.WARNING)
        try:
            # Seven-bit weights cannot overflow the 16-bit sums of CPUs that lack VNNI.
            quantize_dynamic(
                full,
                path,
                op_types_to_quantize=["MatMul", "Gather"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)

"""Writing a trained miner as a model folder."""

from dataclasses import asdict
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from tieout.arguments.joint_decoding import Decoding
from tieout.arguments.network_inputs import encoder_inputs, reader_inputs
from tieout.modelfolder import write_config
from tieout.training.miner.finarg_corpus import TYPE_OUTPUTS
from tieout.training.miner.miner_networks import Outputs, SentenceEncoder, TurnReader
from tieout.training.onnx_export import export_float, export_int8

# Chosen on the dev split, where the scores are flat around these values.
DECODING = Decoding(link_weight=2.0, link_threshold=0.2)


class Probabilities(nn.Module):
    def __init__(self, reader: TurnReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, vectors: Tensor, overlap: Tensor, cues: Tensor) -> Outputs:
        roles, types, choice, attack = self.reader(vectors, overlap, cues)
        return roles.softmax(-1), types.softmax(-1), choice.softmax(-1), attack.sigmoid()


def export_miner(
    folder: Path, tokenizer: Tokenizer, encoder: SentenceEncoder, reader: TurnReader
) -> None:
    write_config(folder, "miner", {"types": TYPE_OUTPUTS, "decoding": asdict(DECODING)})
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    texts = ["Margins rose.", "Costs fell.", "We are pleased."]
    tokens = encoder_inputs([tokenizer.encode(text).ids for text in texts])
    inputs = {name: torch.from_numpy(x) for name, x in tokens.items()}
    axes = {name: {1: "tokens"} for name in inputs} | {"vectors": {0: "n"}}
    export_int8(encoder, inputs, ["vectors"], axes, folder / "encoder.onnx")
    turn = {"vectors": encoder(**inputs).detach()[None]}
    turn |= {name: torch.from_numpy(x)[None] for name, x in reader_inputs(texts).items()}
    outputs = ["roles", "types", "choice", "attack"]
    axes = {name: {1: "n"} for name in ("vectors", "cues", "roles", "types")}
    axes |= {name: {1: "n", 2: "n"} for name in ("overlap", "choice", "attack")}
    export_float(Probabilities(reader).eval(), turn, outputs, axes, folder / "reader.onnx")

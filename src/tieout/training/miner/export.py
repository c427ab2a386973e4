"""Writing a trained miner as a model folder."""

from dataclasses import asdict
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from tieout.arguments.decode import Decoding
from tieout.modelfolder import write_config
from tieout.training.export import export_float, export_int8
from tieout.training.miner.corpus import TYPE_OUTPUTS
from tieout.training.miner.network import Outputs, SentenceEncoder, TurnReader

# Chosen on the dev split, where the scores are flat around these values.
_DECODING = Decoding(link_weight=2.0, link_threshold=0.15)


class _Probabilities(nn.Module):
    def __init__(self, reader: TurnReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, vectors: Tensor, overlap: Tensor) -> Outputs:
        roles, types, choice, attack = self.reader(vectors, overlap)
        return roles.softmax(-1), types.softmax(-1), choice.softmax(-1), attack.sigmoid()


def export_miner(
    folder: Path, tokenizer: Tokenizer, encoder: SentenceEncoder, reader: TurnReader
) -> None:
    write_config(folder, "miner", {"types": TYPE_OUTPUTS, "decoding": asdict(_DECODING)})
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    ids = torch.tensor([tokenizer.encode("Margins rose.").ids])
    axes = {"input_ids": {1: "tokens"}}
    export_int8(encoder, {"input_ids": ids}, ["vector"], axes, folder / "encoder.onnx")
    turn = {"vectors": encoder(ids).detach().repeat(3, 1)[None], "overlap": torch.eye(3)[None]}
    outputs = ["roles", "types", "choice", "attack"]
    axes = {name: {1: "n"} for name in ("vectors", "roles", "types")}
    axes |= {name: {1: "n", 2: "n"} for name in ("overlap", "choice", "attack")}
    export_float(_Probabilities(reader).eval(), turn, outputs, axes, folder / "reader.onnx")

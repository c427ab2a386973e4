"""Training the paper's retriever: a cross-encoder that reads a question with one templated line."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoTokenizer

from tieout.answering.retrieve import (
    RETRIEVER_FILE,
    RETRIEVER_TOKENIZER_FILE,
    best_in_line,
    encode_pairs,
    joined,
    templated,
)
from tieout.training.answerer.learner import load_backbone
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.samples import Described
from tieout.training.folders import Log
from tieout.training.hardware import best_device, mixed_precision
from tieout.training.loop import Loop, Pace
from tieout.training.onnx_export import export_int8

_NEGATIVES_PER_POSITIVE = 3
_LINES_RECALLED = 3

Pair = tuple[str, str, bool]


class LineReader(nn.Module):
    """Equation 1: a classifier on the encoder's first token."""

    def __init__(self, name: str, dropout: float) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        self.backbone = load_backbone(name, dropout)
        size = self.backbone.config.hidden_size
        self.head = nn.Sequential(nn.Linear(size, size), nn.Dropout(0.1), nn.Linear(size, 1))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        bias = (1 - mask[:, None, None].float()) * -1e4
        logits: Tensor = self.head(self.backbone(input_ids=ids, attention_mask=bias)[0][:, 0])
        return logits[:, 0]

    def inputs(self, pairs: Sequence[tuple[str, str]]) -> dict[str, Tensor]:
        arrays = encode_pairs(self.tokenizer, pairs)
        return {
            name: torch.from_numpy(each).to(self.backbone.device) for name, each in arrays.items()
        }

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        with mixed_precision(self.backbone.device):
            logits = self(**self.inputs([pair[:2] for pair in batch])).float()
        labels = logits.new_tensor([pair[2] for pair in batch])
        return nn.functional.binary_cross_entropy_with_logits(logits, labels)

    @torch.no_grad()
    def score(self, question: str, lines: Sequence[str]) -> NDArray[np.floating]:
        logits = self.eval()(**self.inputs([(question, line) for line in lines]))
        return np.asarray(logits.sigmoid().cpu())

    def export(self, folder: Path) -> None:
        inputs = self.cpu().inputs([("question", "a line"), ("question", "a longer line")])
        axes = {"ids": {0: "pairs", 1: "tokens"}, "mask": {0: "pairs", 1: "tokens"}}
        export_int8(
            self, inputs, ["logits"], axes | {"logits": {0: "pairs"}}, folder / RETRIEVER_FILE
        )
        self.tokenizer.save(str(folder / RETRIEVER_TOKENIZER_FILE))
        self.to(best_device())


def train_retriever(
    recipe: Recipe, train: Sequence[Described], dev: Sequence[Described], folder: Path, log: Log
) -> LineReader:
    torch.manual_seed(recipe.seed)
    reader = LineReader(recipe.retriever_encoder or recipe.encoder, recipe.encoder_dropout)
    reader.to(best_device())
    draw, size = random.Random(recipe.seed), recipe.batch_size
    pairs = [pair for _ in range(recipe.retriever_epochs) for pair in _epoch(train, draw)]
    batches = [pairs[at : at + size] for at in range(0, len(pairs), size)]

    def score() -> float:
        recall = 100 * float(np.mean([_recall(reader, each) for each in dev]))
        log(f"dev recall of the best {_LINES_RECALLED} lines {recall:.1f}")
        return recall

    optimizer = torch.optim.AdamW(reader.parameters(), recipe.encoder_rate, weight_decay=0)
    pace = Pace(checks=recipe.retriever_epochs)
    Loop(reader, optimizer, pace, folder, recipe.seed, log).run(batches, reader.loss, score)
    return reader


def _gold_lines(each: Described) -> NDArray[np.bool_]:
    is_operand = np.zeros(len(each.candidates.matrix), np.float32)
    is_operand[[at for choices in each.operands for at in choices]] = 1
    return best_in_line(each.candidates.lines, is_operand) > 0


def _epoch(train: Sequence[Described], draw: random.Random) -> list[Pair]:
    pairs: list[Pair] = []
    for each in train:
        gold, lines = _gold_lines(each), each.candidates.lines
        right, wrong = np.flatnonzero(gold).tolist(), np.flatnonzero(~gold).tolist()
        wrong = draw.sample(wrong, min(len(wrong), _NEGATIVES_PER_POSITIVE * len(right)))
        question = joined(each.example.question)
        pairs += [(question, templated(lines[n]), bool(gold[n])) for n in right + wrong]
    return draw.sample(pairs, len(pairs))


def _recall(reader: LineReader, each: Described) -> float:
    gold, lines = _gold_lines(each), each.candidates.lines
    scores = reader.score(joined(each.example.question), [templated(line) for line in lines])
    return float(gold[np.argsort(-scores)[:_LINES_RECALLED]].sum() / max(gold.sum(), 1))

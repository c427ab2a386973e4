"""The miner's recipe: the encoder and the reader learn together, and the best epoch is kept."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoTokenizer

from tieout.errors import InputError
from tieout.training.folders import make_folder
from tieout.training.miner.corpus import read_corpus
from tieout.training.miner.export import export_miner
from tieout.training.miner.fit import Example, fit, role_loss
from tieout.training.miner.network import MOST_TOKENS, SentenceEncoder, TurnReader

_ENCODER_RATE = 1.2e-4
_READER_RATE = 2e-3
_CARD = """# Argument miner

Written by `tieout train miner` from {corpus}, with {recipe}.
The loss on the dev split's roles is {loss:.3f}.
The licences of the corpus and the base model apply.
"""


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str
    epochs: int
    seed: int


def train(corpus: Path, output: Path, recipe: Recipe, log: Callable[[str], None]) -> None:
    turns = [read_corpus(corpus, split) for split in ("train", "dev")]
    make_folder(output)
    torch.manual_seed(recipe.seed)
    tokenizer, encoder, reader = _start(recipe.base)
    examples, dev = ([Example(turn, tokenizer) for turn in split] for split in turns)
    loss = _fit_best(encoder, reader, examples, dev, recipe, log)
    export_miner(output, tokenizer, encoder, reader)
    card = _CARD.format(corpus=corpus.name, recipe=recipe, loss=loss)
    (output / "README.md").write_text(card, encoding="utf-8")


def _start(base: str) -> tuple[Tokenizer, SentenceEncoder, TurnReader]:
    try:
        # Dropout and fused attention both slow the backward pass on a CPU.
        transformer = AutoModel.from_pretrained(
            base,
            use_safetensors=True,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            add_pooling_layer=False,
            attn_implementation="eager",
        )
        tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot load a BERT encoder from {base}. Give a folder or a hub name with "
            "safetensors weights."
        ) from error
    transformer.embeddings.requires_grad_(False)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, SentenceEncoder(transformer), TurnReader(transformer.config.hidden_size)


def _fit_best(
    encoder: SentenceEncoder,
    reader: TurnReader,
    examples: Sequence[Example],
    dev: Sequence[Example],
    recipe: Recipe,
    log: Callable[[str], None],
) -> float:
    """Leaves the networks as they were at the lowest loss on dev, and returns that loss."""
    networks, seed = nn.ModuleList([encoder, reader]), recipe.seed + 1
    torch.manual_seed(seed)
    groups = [
        {"params": [p for p in encoder.parameters() if p.requires_grad], "lr": _ENCODER_RATE},
        {"params": list(reader.parameters()), "lr": _READER_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    lowest, best = float("inf"), {}
    for epoch in fit(encoder, reader, examples, optimizer, recipe.epochs, random.Random(seed)):
        loss = role_loss(encoder, reader, dev)
        log(f"epoch {epoch}: dev loss {loss:.3f}")
        if loss < lowest:
            lowest, best = loss, copy.deepcopy(networks.state_dict())
    networks.load_state_dict(best)
    return lowest

"""The miner's recipe: the reader learns on a teacher's vectors, then a small encoder takes over."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from tieout.training.folders import Log, make_folder, unfinished, whole
from tieout.training.loop import Loop, Pace
from tieout.training.miner.finarg_corpus import LabelledTurn, read_corpus
from tieout.training.miner.miner_folder import export_miner
from tieout.training.miner.miner_losses import (
    Example,
    batches,
    loss,
    role_loss,
    sentences,
    softened,
)
from tieout.training.miner.miner_networks import (
    MOST_TOKENS,
    SentenceEncoder,
    TurnReader,
    load_encoder,
)
from tieout.training.miner.teacher_encoder import teacher_vectors

# With all six, the miner is barely twenty times as fast as PPEF.
_LAYERS = 5
_READER_EPOCHS = 4
_READER_RATE = 1.5e-3
_LATER_READER_RATE = 7e-4
_ENCODER_RATE = 2e-4
_WARMUP_STEPS = 30
_BATCHES_TO_ALIGN = 100
_CARD = """# Argument miner

Written by `tieout train miner` from {corpus}, with {recipe}.
The loss on the dev split's roles is {loss:.3f}.
The licences of the corpus, the base model and the teacher apply.
"""


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str
    teacher: str
    epochs: int
    seed: int


def train(corpus: Path, output: Path, recipe: Recipe, log: Log) -> None:
    turns, held_out = (read_corpus(corpus, split) for split in ("train", "dev"))
    transformer, wrapped = load_encoder(recipe.base, _LAYERS)
    tokenizer: Tokenizer = wrapped.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    with unfinished(output, (corpus, recipe)) as folder:
        vectors = _kept_vectors(recipe.teacher, turns + held_out, folder / "vectors.pt", log)
        every = [Example.of(*x, tokenizer) for x in zip(turns + held_out, vectors, strict=True)]
        examples, dev = every[: len(turns)], every[len(turns) :]
        torch.manual_seed(recipe.seed)
        width = vectors[0].shape[1]
        reader, encoder = TurnReader(width), SentenceEncoder(transformer, width)
        lessons = _Lessons(dev, recipe.seed, folder, log)
        lessons.teach_reader(reader, examples)
        examples = [softened(example, reader) for example in examples]
        dev_loss = lessons.teach_both(reader, encoder, examples, recipe.epochs)
        export_miner(output, tokenizer, encoder, reader)
        card = _CARD.format(corpus=corpus.name, recipe=recipe, loss=dev_loss)
        (output / "README.md").write_text(card, encoding="utf-8")


def _kept_vectors(
    teacher: str, turns: Sequence[LabelledTurn], path: Path, log: Log
) -> list[Tensor]:
    if not path.exists():
        with whole(path) as part:
            torch.save(teacher_vectors(teacher, [turn.sentences for turn in turns], log), part)
    return list(torch.load(path))


@dataclass(frozen=True, slots=True)
class _Lessons:
    dev: Sequence[Example]
    seed: int
    folder: Path
    log: Log

    def teach_reader(self, reader: TurnReader, examples: Sequence[Example]) -> None:
        optimizer = torch.optim.AdamW(
            reader.parameters(), _READER_RATE, weight_decay=0.1, fused=True
        )
        self._loop("reader", reader, optimizer, checks=1).run(
            batches(examples, _READER_EPOCHS, self.seed),
            partial(loss, reader, None),
            partial(self._score, reader, None),
        )

    def teach_both(
        self, reader: TurnReader, encoder: SentenceEncoder, examples: Sequence[Example], epochs: int
    ) -> float:
        """Leaves the networks as they were at the lowest loss on dev, and returns that loss."""
        plan = batches(examples, epochs, self.seed + 1)
        sample = plan[:_BATCHES_TO_ALIGN]
        wanted = torch.cat([example.vectors for batch in sample for example in batch])
        encoder.align([sentences(batch) for batch in sample], wanted)
        groups = [
            {"params": [p for p in encoder.parameters() if p.requires_grad], "lr": _ENCODER_RATE},
            {"params": list(reader.parameters()), "lr": _LATER_READER_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)
        loop = self._loop("both", nn.ModuleList([encoder, reader]), optimizer, checks=epochs)
        return -loop.run(
            plan, partial(loss, reader, encoder), partial(self._score, reader, encoder)
        )

    def _loop(
        self, name: str, network: nn.Module, optimizer: torch.optim.Optimizer, checks: int
    ) -> Loop:
        make_folder(self.folder / name)
        pace = Pace(warmup_steps=_WARMUP_STEPS, checks=checks)
        return Loop(network, optimizer, pace, self.folder / name, self.seed, self.log)

    def _score(self, reader: TurnReader, encoder: SentenceEncoder | None) -> float:
        dev_loss = role_loss(reader, encoder, self.dev)
        self.log(f"dev loss {dev_loss:.3f} on the {'encoder' if encoder else 'teacher'}'s vectors")
        return -dev_loss

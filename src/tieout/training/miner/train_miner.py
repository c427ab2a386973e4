"""The miner's recipe: a teacher is fine-tuned under the reader, then a small encoder takes over."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from tieout.arguments.miner import Miner
from tieout.evaluation.argument_scores import corpus_documents, score_miner
from tieout.training.folders import Log, make_folder, run_folder, unfinished, whole
from tieout.training.hardware import best_device
from tieout.training.loop import Loop, Pace
from tieout.training.miner.extra_turns import read_arguments, read_unlabelled
from tieout.training.miner.finarg_corpus import LabelledTurn, read_corpus
from tieout.training.miner.miner_folder import export_miner
from tieout.training.miner.miner_losses import (
    Batch,
    Encode,
    Example,
    batches,
    decoded_scores,
    kept_vectors,
    labelled_by,
    loss,
    pupil_loss,
    pupil_vectors,
    sentences,
    softened,
    teacher_vectors,
)
from tieout.training.miner.miner_networks import (
    MOST_TOKENS,
    SentenceEncoder,
    TurnReader,
    load_encoder,
)
from tieout.training.miner.teacher_encoder import TeacherEncoder

# With all six, the miner is barely twenty times as fast as PPEF.
_LAYERS = 5
_READER_EPOCHS = 4
_READER_RATE = 1.5e-3
_LATER_READER_RATE = 7e-4
_TUNING_READER_RATE = 3e-4
_TEACHER_RATE = 3e-5
_ENCODER_RATE = 2e-4
_WARMUP_STEPS = 30
_CHECKS_AN_EPOCH = 2
_BATCHES_TO_ALIGN = 100
_TURNS_A_FILE = 50
_CARD = """# Argument miner

Written by `tieout train miner` from {corpus}, with {recipe}.
On the dev split, which chose the checkpoints, `tieout eval arguments` gives {scores}.
The licences of the data, the base model and the teacher apply.
"""


@dataclass(frozen=True, slots=True)
class Teaching:
    """All that the teacher depends on, so that several pupils can share one."""

    corpus: Path
    arguments: Path | None
    teacher: str
    layers: int | None
    epochs: int
    seed: int


@dataclass(frozen=True, slots=True)
class Recipe:
    teaching: Teaching
    calls: Path | None
    base: str
    epochs: int


def train(recipe: Recipe, output: Path, keep_teacher: Path | None, log: Log) -> None:
    teaching = recipe.teaching
    turns, held_out = (read_corpus(teaching.corpus, split) for split in ("train", "dev"))
    turns += read_arguments(teaching.arguments) if teaching.arguments else []
    unlabelled = read_unlabelled(recipe.calls) if recipe.calls else []
    transformer, wrapped = load_encoder(recipe.base, _LAYERS)
    tokenizer: Tokenizer = wrapped.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    teacher = TeacherEncoder(teaching.teacher, teaching.layers).to(best_device())
    torch.manual_seed(teaching.seed)
    reader = TurnReader(teacher.width).to(best_device())
    encoder = SentenceEncoder(transformer, teacher.width).to(best_device())
    with unfinished(output, recipe) as folder:
        school = run_folder(keep_teacher or folder / "teacher", teaching)
        read = teacher.standardise(_vectors(teacher, turns + held_out, school / "frozen", log))
        every = [Example.of(*x, tokenizer) for x in zip(turns + held_out, read, strict=True)]
        examples = every[: len(turns)]
        lessons = _Lessons(reader, every[len(turns) :], teaching.seed, log)
        lessons.teach_reader(examples, school / "reader")
        if teaching.epochs:
            lessons.tune_teacher(teacher, examples, teaching.epochs, school / "tuning")
            read = _vectors(teacher, turns, school / "tuned", log)
            examples = [replace(x, vectors=v) for x, v in zip(examples, read, strict=True)]
        read = _vectors(teacher, unlabelled, folder / "calls", log)
        examples = [softened(example, reader) for example in examples] + [
            labelled_by(reader, Example.of(*x, tokenizer))
            for x in zip(unlabelled, read, strict=True)
        ]
        lessons.teach_pupil(encoder, examples, recipe.epochs, folder / "pupil")
        export_miner(output, tokenizer, encoder.cpu(), reader.cpu())
        _write_card(output, recipe, log)


def _write_card(output: Path, recipe: Recipe, log: Log) -> None:
    corpus = recipe.teaching.corpus
    with corpus_documents(corpus, "dev") as documents:
        scores = score_miner(Miner(output).mine, documents)
    log(f"dev, from raw text in int8: {scores}")
    card = _CARD.format(corpus=corpus.name, recipe=recipe, scores=scores)
    (output / "README.md").write_text(card, encoding="utf-8")


@torch.no_grad()
def _vectors(
    teacher: TeacherEncoder, turns: Sequence[LabelledTurn], folder: Path, log: Log
) -> list[Tensor]:
    """Each turn's vectors, kept in several files so that an interruption loses little."""
    make_folder(folder)
    vectors: list[Tensor] = []
    for first in range(0, len(turns), _TURNS_A_FILE):
        if not (path := folder / f"{first}.pt").exists():
            log(f"the teacher has read {first} of {len(turns)} turns ({folder.name})")
            some = turns[first : first + _TURNS_A_FILE]
            with whole(path) as part:
                torch.save([teacher(turn.sentences).cpu() for turn in some], part)
        vectors += torch.load(path)
    return vectors


@dataclass(frozen=True, slots=True)
class _Lessons:
    """Each leaves the networks as they were at the best roles and links on dev."""

    reader: TurnReader
    dev: Sequence[Example]
    seed: int
    log: Log

    def teach_reader(self, examples: Sequence[Example], folder: Path) -> None:
        """Comes first, because an untrained reader's gradients would spoil the teacher."""
        plan = batches(examples, _READER_EPOCHS, self.seed)
        rates = {self.reader: _READER_RATE}
        self._run(folder, rates, plan, kept_vectors, loss, checks=1, weight_decay=0.1)

    def tune_teacher(
        self, teacher: TeacherEncoder, examples: Sequence[Example], epochs: int, folder: Path
    ) -> None:
        plan = batches(examples, epochs, self.seed + 2)
        rates = {teacher: _TEACHER_RATE, self.reader: _TUNING_READER_RATE}
        encode = partial(teacher_vectors, teacher)
        self._run(folder, rates, plan, encode, loss, checks=epochs * _CHECKS_AN_EPOCH)

    def teach_pupil(
        self, encoder: SentenceEncoder, examples: Sequence[Example], epochs: int, folder: Path
    ) -> None:
        plan = batches(examples, epochs, self.seed + 1)
        sample = plan[:_BATCHES_TO_ALIGN]
        wanted = torch.cat([example.vectors for batch in sample for example in batch])
        encoder.align([sentences(batch) for batch in sample], wanted)
        rates = {encoder: _ENCODER_RATE, self.reader: _LATER_READER_RATE}
        encode = partial(pupil_vectors, encoder)
        self._run(folder, rates, plan, encode, pupil_loss, checks=epochs * _CHECKS_AN_EPOCH)

    def _run(
        self,
        folder: Path,
        rates: Mapping[Any, float],
        plan: Sequence[Batch],
        encode: Encode,
        loss_of: Callable[[TurnReader, Encode, Batch], Tensor],
        checks: int,
        weight_decay: float = 0.01,
    ) -> None:
        """`rates` has the learning rate of each network that is trained."""

        def score() -> float:
            scores = decoded_scores(self.reader, encode, self.dev)
            self.log(f"dev, by sentence ({folder.name}): {scores}")
            return scores.roles.macro_f1 + scores.links.f1

        make_folder(folder)
        groups = [
            {"params": [p for p in network.parameters() if p.requires_grad], "lr": rate}
            for network, rate in rates.items()
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=weight_decay, fused=True)
        pace = Pace(warmup_steps=_WARMUP_STEPS, checks=checks)
        loop = Loop(nn.ModuleList(rates), optimizer, pace, folder, self.seed, self.log)
        loop.run(plan, partial(loss_of, self.reader, encode), score)

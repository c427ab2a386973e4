"""The miner's teachers: how each is trained, and what they believe together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tieout.arguments.miner import Mapper
from tieout.training.folders import Log, make_folder, unfinished, whole
from tieout.training.hardware import best_device
from tieout.training.miner.finarg_corpus import TYPE_OUTPUTS, LabelledTurn
from tieout.training.miner.lessons import Lesson
from tieout.training.miner.miner_folder import DECODING
from tieout.training.miner.miner_losses import (
    Batch,
    Example,
    beliefs,
    equal_lengths,
    kept_vectors,
    relabelled,
)
from tieout.training.miner.miner_networks import TurnReader
from tieout.training.miner.teacher_encoder import TeacherEncoder

_SENTENCES_A_STEP = 64
_SENTENCES_A_GPU_READING = 512
_READER_EPOCHS = 3
_READER_RATE = 1.5e-3
_TUNING_READER_RATE = 3e-4
_TEACHER_RATE = 2e-5
_CHECKS_AN_EPOCH = 2
_BATCHES_A_FILE = 30


@dataclass(frozen=True, slots=True)
class Teaching:
    """All that a teacher depends on, so that several pupils can share one."""

    corpus: Path
    arguments: Path | None
    teacher: str
    layers: int | None
    epochs: int
    seed: int


class Teacher(nn.Module):
    def __init__(self, teaching: Teaching, seed: int) -> None:
        super().__init__()
        self.encoder = TeacherEncoder(teaching.teacher, teaching.layers)
        torch.manual_seed(seed)
        self.reader = TurnReader(self.encoder.width)

    def forward(self, batch: Batch, inputs: Tensor | None = None) -> Tensor:
        """The batch's vectors. `inputs` spares tokenising it again."""
        inputs = self.inputs(batch) if inputs is None else inputs
        vectors: Tensor = self.encoder(inputs, len(batch), len(batch[0].roles))
        return vectors

    def inputs(self, batch: Batch) -> Tensor:
        return self.encoder.inputs([example.turn.sentences for example in batch])


@dataclass(frozen=True, slots=True)
class Panel:
    """Teachers whose beliefs are averaged. The vectors are those of the first."""

    teachers: Sequence[Teacher]

    def labelled(self, examples: Sequence[Example], folder: Path, log: Log) -> list[Example]:
        """The examples as it reads them, kept in files so that an interruption loses little."""
        make_folder(folder)
        size = _SENTENCES_A_GPU_READING if best_device().type == "cuda" else _SENTENCES_A_STEP
        lengths = [sum(map(len, example.turn.sentences)) for example in examples]
        lots = equal_lengths(examples, sorted(range(len(examples)), key=lengths.__getitem__), size)
        found: dict[int, Example] = {}
        for first in range(0, len(lots), _BATCHES_A_FILE):
            some = lots[first : first + _BATCHES_A_FILE]
            if not (path := folder / f"{size}-{first}.pt").exists():
                log(f"the teacher has read {len(found)} of {len(examples)} turns ({folder.name})")
                read = [self._read([examples[number] for number in lot]) for lot in some]
                with whole(path) as part:
                    torch.save([[x.cpu() for x in each] for each in read], part)
            for lot, each in zip(some, torch.load(path), strict=True):
                for number, vectors, *believed in zip(lot, *each, strict=True):
                    found[number] = relabelled(examples[number], vectors, believed)
        return [found[number] for number in range(len(examples))]

    def mapper(self) -> Mapper:
        """Mines as the shipped model does, so that the two are scored alike."""

        def believed(sentences: list[str]) -> list[NDArray[np.float32]]:
            read = self._read([Example.of(LabelledTurn.blank(sentences))])
            return [x[0].cpu().numpy() for x in read[1:]]

        return Mapper(believed, TYPE_OUTPUTS, DECODING)

    @torch.no_grad()
    def _read(self, batch: Batch) -> list[Tensor]:
        """The batch's vectors, then its `beliefs`."""
        inputs = self.teachers[0].inputs(batch)
        vectors = [teacher.eval()(batch, inputs) for teacher in self.teachers]
        each = [beliefs(t.reader, v, batch) for t, v in zip(self.teachers, vectors, strict=True)]
        return [vectors[0].half(), *(torch.stack(x).mean(0) for x in zip(*each, strict=True))]


def trained_teacher(
    teaching: Teaching,
    number: int,
    examples: tuple[Sequence[Example], Sequence[Example]],
    school: Path,
    log: Log,
) -> Teacher:
    """Trained on the first examples and checked on the second, unless the school has it already."""
    seed, folder = teaching.seed * 100 + number, school / f"teacher-{number + 1}"
    teacher = Teacher(teaching, seed).to(best_device())
    if (path := folder / "weights.pt").exists():
        teacher.load_state_dict(torch.load(path, "cpu"))
        return teacher
    log(f"Training teacher {number + 1}")
    with unfinished(folder, teaching) as scratch:
        train, dev = examples
        read = Panel([teacher]).labelled([*train, *dev], scratch / "frozen", log)
        vectors = teacher.encoder.standardise([example.vectors.float() for example in read])
        every = [replace(x, vectors=v) for x, v in zip([*train, *dev], vectors, strict=True)]
        # The reader learns alone at first, because its early gradients would spoil the encoder.
        lesson = Lesson(
            reader=teacher.reader,
            encode=kept_vectors,
            rates={teacher.reader: _READER_RATE},
            epochs=_READER_EPOCHS,
            size=_SENTENCES_A_STEP,
            checks=1,
            seed=seed,
            weight_decay=0.1,
        )
        lesson.run(every[: len(train)], every[len(train) :], scratch / "reader", log)
        if teaching.epochs:
            Lesson(
                reader=teacher.reader,
                encode=teacher,
                rates={teacher.encoder: _TEACHER_RATE, teacher.reader: _TUNING_READER_RATE},
                epochs=teaching.epochs,
                size=_SENTENCES_A_STEP,
                checks=teaching.epochs * _CHECKS_AN_EPOCH,
                seed=seed + 50,
            ).run(train, dev, scratch / "tuning", log)
        with whole(path) as part:
            torch.save(teacher.state_dict(), part)
    return teacher

"""The miner's recipe: teachers are fine-tuned in context, then a small encoder takes over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer

from tieout.arguments.miner import Mapper, Miner
from tieout.evaluation.argument_scores import ArgumentScores, corpus_documents, score_miner
from tieout.training.folders import Log, run_folder, unfinished
from tieout.training.hardware import best_device
from tieout.training.miner.altered_turns import altered_turns
from tieout.training.miner.extra_turns import read_arguments, read_unlabelled
from tieout.training.miner.finarg_corpus import read_corpus
from tieout.training.miner.lessons import Lesson
from tieout.training.miner.miner_folder import export_miner
from tieout.training.miner.miner_losses import (
    Example,
    batches,
    pupil_loss,
    pupil_vectors,
    sentences,
    softened,
)
from tieout.training.miner.miner_networks import (
    MOST_TOKENS,
    SentenceEncoder,
    TurnReader,
    load_encoder,
)
from tieout.training.miner.teacher_panel import Panel, Teaching, trained_teacher

# With all six, the miner is barely twenty times as fast as PPEF.
_LAYERS = 5
_ENCODER_RATE = 2e-4
_READER_RATE = 7e-4
_DROPOUT_WITH_COPIES = 0.15
_CHECKS_AN_EPOCH = 2
_SENTENCES_TO_ALIGN = 8000
_CARD = """# Argument miner

Written by `tieout train miner` from {corpus}, with {recipe}.
On the dev split, which chose the checkpoints, `tieout eval arguments` gives {scores}.
Its teachers together score {taught} there.
The licences of the data, the base model and the teacher apply.
"""


@dataclass(frozen=True, slots=True)
class Recipe:
    teaching: Teaching
    teachers: int
    calls: Path | None
    copies: int
    """How many altered copies of each turn the teachers label."""
    base: str
    epochs: int
    batch_size: int
    """Sentences in a step of the pupil's."""


def train(recipe: Recipe, output: Path, keep_teacher: Path | None, log: Log) -> None:
    teaching = recipe.teaching
    turns, held_out = (read_corpus(teaching.corpus, split) for split in ("train", "dev"))
    turns += read_arguments(teaching.arguments) if teaching.arguments else []
    unlabelled = read_unlabelled(recipe.calls) if recipe.calls else []
    transformer, wrapped = load_encoder(recipe.base, _LAYERS)
    tokenizer: Tokenizer = wrapped.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    gold, dev = ([Example.of(turn) for turn in each] for each in (turns, held_out))
    with unfinished(output, recipe) as folder:
        school = run_folder(keep_teacher or folder / "school", teaching)
        panel = Panel(
            [trained_teacher(teaching, n, (gold, dev), school, log) for n in range(recipe.teachers)]
        )
        taught = _dev_scores(panel.mapper(), teaching.corpus)
        log(f"dev, from raw text, by {recipe.teachers} teacher(s): {taught}")
        unlabelled += altered_turns(turns + unlabelled, recipe.copies, teaching.seed)
        read = panel.labelled([*gold, *map(Example.of, unlabelled)], folder / "calls", log)
        examples = [*map(softened, gold, read), *read[len(gold) :]]
        reader, width = panel.teachers[0].reader, panel.teachers[0].encoder.width
        del panel
        torch.cuda.empty_cache()
        encoder = SentenceEncoder(transformer, width).to(best_device())
        examples, dev = (_with_tokens(each, tokenizer) for each in (examples, dev))
        log(f"Teaching the pupil {sum(len(example.tokens) for example in examples)} sentences")
        _pupils_lesson(encoder, reader, examples, recipe).run(examples, dev, folder / "pupil", log)
        export_miner(output, tokenizer, encoder.cpu(), reader.cpu())
        scores = _dev_scores(Miner(output), teaching.corpus)
        log(f"dev, from raw text in int8: {scores}")
        card = _CARD.format(
            corpus=teaching.corpus.name, recipe=recipe, scores=scores, taught=taught
        )
        (output / "README.md").write_text(card, encoding="utf-8")


def _dev_scores(mapper: Mapper, corpus: Path) -> ArgumentScores:
    with corpus_documents(corpus, "dev") as documents:
        return score_miner(mapper.mine, documents)


def _with_tokens(examples: Sequence[Example], tokenizer: Tokenizer) -> list[Example]:
    return [
        replace(example, tokens=[tokenizer.encode(text).ids for text in example.turn.sentences])
        for example in examples
    ]


def _pupils_lesson(
    encoder: SentenceEncoder, reader: TurnReader, examples: Sequence[Example], recipe: Recipe
) -> Lesson:
    """First fits the encoder's output to the teacher's vectors, which the reader is used to."""
    size, seed = recipe.batch_size, recipe.teaching.seed
    sample = batches(examples, size, 1, seed)[: max(1, _SENTENCES_TO_ALIGN // size)]
    wanted = torch.cat([example.vectors for batch in sample for example in batch]).float()
    encoder.align([sentences(batch) for batch in sample], wanted)
    if recipe.copies:
        reader.dropout.p = _DROPOUT_WITH_COPIES
    return Lesson(
        reader=reader,
        encode=partial(pupil_vectors, encoder),
        rates={encoder: _ENCODER_RATE, reader: _READER_RATE},
        epochs=recipe.epochs,
        size=size,
        checks=recipe.epochs * _CHECKS_AN_EPOCH,
        seed=seed + 1,
        loss_of=partial(pupil_loss, wanted.var(0).mean().item()),
    )

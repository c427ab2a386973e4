"""`tieout train matcher`: from reports, calls, names and labelled questions to a model folder."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText
from tieout.errors import InputError
from tieout.evaluation.question_scores import Label, load_labels
from tieout.modelfolder import write_config
from tieout.readers import read
from tieout.readers.transcript import read_transcript
from tieout.text.glossary import Glossary
from tieout.training.folders import Log, make_folder
from tieout.training.matcher import naming_scores
from tieout.training.matcher.matcher_network import (
    MatcherNetwork,
    is_word,
    vocabulary_of,
    word_vectors,
)
from tieout.training.matcher.naming_lessons import (
    Lesson,
    Paraphraser,
    concept_names,
    figure_lessons,
    naming_lessons,
    question_lessons,
)
from tieout.training.matcher.namings import NamingIndex, glossary_namings, read_namings
from tieout.training.matcher.report_lines import ReportLines


@dataclass(frozen=True, slots=True)
class MatcherRecipe:
    encoder: str
    seed: int = 0
    width: int = 256
    passes: int = 6
    rate: float = 0.002
    scale_rate: float = 0.02
    """The learning rate of each word's weight and each role's gain."""
    sharpness: float = 16.0
    dropout: float = 0.15
    names: int = 96
    """This and the next six are how many lessons of each kind one step has, at most."""
    paraphrases: int = 40
    remarks: int = 24
    tags: int = 24
    prose: int = 48
    speech: int = 32
    questions: int = 48


@dataclass(frozen=True, slots=True)
class Source:
    """One training report, and what is known of its lines."""

    lines: ReportLines
    prose: list[Lesson]
    speech: list[Lesson]
    questions: list[Lesson]

    @property
    def texts(self) -> Iterator[str]:
        lessons = (*self.prose, *self.speech, *self.questions)
        said = [*(line.parts for line in self.lines.texts), *(each.said for each in lessons)]
        return (text for parts in said for _, text in parts)


def train_matcher(
    data: Path,
    names: Path,
    questions: Sequence[Path],
    output: Path,
    recipe: MatcherRecipe,
    log: Log,
) -> Path:
    make_folder(output)
    if any(output.iterdir()):
        raise InputError(f"{output} is not empty. Give a new folder.")
    torch.manual_seed(recipe.seed)
    glossary, written = Glossary.load(), read_namings(names)
    sources = list(read_sources(data, load_labels(*questions)))
    for kind in ("prose", "speech", "questions"):
        log(f"{sum(len(getattr(source, kind)) for source in sources):,} lessons from {kind}")
    lists = [naming_lessons(written), naming_lessons(list(glossary_namings(glossary)))]
    sure = (text for _, lessons in lists for lesson in lessons for _, text in lesson.said)
    vocabulary = vocabulary_of(recipe.encoder, sure, (source.texts for source in sources))
    words = word_vectors(recipe.encoder, list(filter(is_word, vocabulary)), recipe.width)
    network = MatcherNetwork(vocabulary, words, recipe.dropout)
    fit(network, sources, lists, NamingIndex(written), recipe, log)
    network.save(output)
    write_config(output, "matcher", {"recipe": asdict(recipe)})
    _log_scores(data, Matcher.load(output), glossary, log)
    return output


def read_sources(data: Path, labels: Sequence[Label]) -> Iterator[Source]:
    calls, pairs = defaultdict(list), data / "calls/pairs.jsonl"
    for line in pairs.read_text(encoding="utf-8").splitlines() if pairs.exists() else ():
        if (pair := json.loads(line))["split"] == "train":
            calls[data / pair["report"]].append(data / pair["call"])
    found = (path for name in ("train", "banks") for path in (data / "reports" / name).glob("*.*"))
    paths = {path for path in found if path.suffix != ".md"} | set(calls)
    if not paths:
        raise InputError(f"{data} has no reports/train. See docs/training.md for its layout.")
    for path in sorted(paths):
        report = read(path)
        lines = ReportLines(report)
        spoken = (read_transcript(call).text for call in calls[path])
        yield Source(
            lines,
            list(figure_lessons(" ".join(sentence.text for sentence in report.sentences), lines)),
            [lesson for text in spoken for lesson in figure_lessons(text, lines, spoken=True)],
            list(question_lessons((each for each in labels if data / each.file == path), lines)),
        )


def fit(
    network: MatcherNetwork,
    sources: Sequence[Source],
    lists: Sequence[tuple[list[LineText], list[Lesson]]],
    index: NamingIndex,
    recipe: MatcherRecipe,
    log: Log,
) -> None:
    """A step teaches lessons about one report's lines, and names against all of a list's labels."""
    random = Random(recipe.seed)
    concepts = concept_names(source.lines for source in sources)
    reports = [(source, Paraphraser(source.lines, index, concepts)) for source in sources]
    rows: list[dict[str, Any]] = [
        {"params": [network.table]},
        {"params": [network.log_weights], "lr": recipe.scale_rate},
    ]
    gains = [network.log_gains, network.log_shapes, network.log_spare_weight]
    optimizers = [
        torch.optim.SparseAdam(rows, recipe.rate),
        torch.optim.Adam(gains, recipe.scale_rate),
    ]
    steps = recipe.passes * len(reports)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: 1 - step / steps)
        for each in optimizers
    ]

    def some(lessons: list[Lesson], most: int) -> list[Lesson]:
        return random.sample(lessons, min(most, len(lessons)))

    for number in range(1, recipe.passes + 1):
        total = 0.0
        for source, paraphraser in random.sample(reports, len(reports)):
            lessons = [
                *paraphraser.by_steps(random, recipe.paraphrases),
                *paraphraser.by_speech(random, recipe.remarks),
                *paraphraser.by_tags(random, recipe.tags),
                *some(source.prose, recipe.prose),
                *some(source.speech, recipe.speech),
                *some(source.questions, recipe.questions),
            ]
            labels, named = random.choices(lists, [len(named) for _, named in lists])[0]
            loss = _loss(network, labels, some(named, recipe.names), recipe.sharpness)
            if lessons:
                loss = loss + _loss(network, source.lines.texts, lessons, recipe.sharpness)
            torch.autograd.backward(loss)
            total += loss.item()
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        log(f"pass {number} of {recipe.passes}: loss {total / len(reports):.1f}")


def _loss(
    network: MatcherNetwork, lines: Sequence[LineText], lessons: Sequence[Lesson], sharpness: float
) -> Tensor:
    """Any one of a lesson's right lines is enough."""
    vectors = network([*(line.parts for line in lines), *(lesson.said for lesson in lessons)])
    scores: Tensor = sharpness * vectors[len(lines) :] @ vectors[: len(lines)].T
    competes = torch.arange(len(lines)) < torch.tensor([[lesson.among] for lesson in lessons])
    is_right = torch.zeros_like(competes)
    for at, lesson in enumerate(lessons):
        is_right[at, list(lesson.lines)] = True
    every, right = (scores.masked_fill(~mask, -1e4).logsumexp(1) for mask in (competes, is_right))
    return (every - right).sum()


def _log_scores(data: Path, matcher: Matcher, glossary: Glossary, log: Log) -> None:
    @cache
    def lines_of(file: str) -> ReportLines | None:
        try:
            return ReportLines(read(data / file))
        except InputError as error:
            log(f"left out of the scores: {error}")
            return None

    learned, overlap = naming_scores.by_matcher(matcher), naming_scores.by_overlap(glossary)
    scorers = {"overlap": overlap, "matcher": learned, "both": naming_scores.both(learned, overlap)}
    for name in ("questions-dev", "cold-dev", "figures-dev"):
        if not (path := data / f"{name}.jsonl").exists():
            continue
        trials = list(
            naming_scores.figure_trials(path, lines_of)
            if name == "figures-dev"
            else naming_scores.question_trials(load_labels(path), lines_of)
        )
        for kind, scorer in scorers.items() if trials else ():
            first, five = naming_scores.accuracy(trials, scorer)
            log(f"{name}, {len(trials)} trials, {kind}: first {first:.1f}, best five {five:.1f}")

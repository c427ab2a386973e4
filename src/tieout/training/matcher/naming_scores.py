"""How often the right line of a report comes first, and among the best five."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText, figure_parts
from tieout.evaluation.question_scores import Label
from tieout.readers.transcript import read_transcript
from tieout.text.glossary import Glossary, keywords
from tieout.training.matcher.report_lines import ReportLines

LinesOf = Callable[[str], ReportLines | None]
_ROLE_WEIGHTS = {"label": 1, "parent": 0.6, "column": 0.6, "title": 0.3, "section": 0.15}
_SYNONYM_WEIGHT = 0.4
_OVERLAP_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Trial:
    """A question, or the figure at `span` of a call, and the lines that are right for it."""

    lines: tuple[LineText, ...]
    right: frozenset[int]
    text: str
    span: tuple[int, int] | None = None


Scorer = Callable[[Sequence[LineText], Sequence[Trial]], NDArray[np.float32]]


def question_trials(labels: Iterable[Label], lines_of: LinesOf) -> Iterator[Trial]:
    """The first questions of conversations whose operands all stand on one line."""
    for label in labels:
        if not label.evidence or label.question.history or not (lines := lines_of(label.file)):
            continue
        if right := frozenset.intersection(*map(lines.cited, label.evidence)):
            yield Trial(tuple(lines.texts), lines.printings(right), label.question.text)


def figure_trials(path: Path, lines_of: LinesOf) -> Iterator[Trial]:
    """The labelled spoken figures that a table of a dev report prints."""
    calls: dict[str, str] = {}
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if row["status"] != "in_report" or "dev" not in Path(row["report"]).parts:
            continue
        try:
            value = float(row["formula"])
        except ValueError:
            continue
        if row["call"] not in calls:
            text = read_transcript(path.parent / row["call"]).text
            calls[row["call"]] = text.replace("\r\n", "\n")
        if not (lines := lines_of(row["report"])):
            continue
        right = (lines.holding(value, abs(value) * 1e-6, kind) for kind in (False, True))
        if found := frozenset().union(*right):
            texts = tuple(lines.texts[: lines.in_tables])
            yield Trial(
                texts, lines.printings(found), calls[row["call"]], (row["start"], row["end"])
            )


def accuracy(trials: Sequence[Trial], scorer: Scorer) -> tuple[float, float]:
    """The percentages of trials with a right line first, and among the best five."""
    by_report = defaultdict(list)
    for trial in trials:
        by_report[trial.lines].append(trial)
    hits = [
        (best[0] in trial.right, not trial.right.isdisjoint(best))
        for lines, own in by_report.items()
        for trial, best in zip(
            own, np.argsort(-scorer(lines, own), kind="stable")[:, :5].tolist(), strict=True
        )
    ]
    first, five = 100 * np.mean(hits, axis=0)
    return float(first), float(five)


def by_matcher(matcher: Matcher) -> Scorer:
    def score(lines: Sequence[LineText], trials: Sequence[Trial]) -> NDArray[np.float32]:
        said = [
            matcher.encode_figures(t.text, [t.span]) if t.span else matcher.encode([t.text])
            for t in trials
        ]
        return np.concatenate(said) @ matcher.encode_lines(lines).T

    return score


def by_overlap(glossary: Glossary) -> Scorer:
    """The baseline: a cosine over rare words, with the glossary's wordings added."""

    def weighted(texts: Iterable[tuple[float, str]]) -> dict[str, float]:
        return {word: weight for weight, text in sorted(texts) for word in keywords(text)}

    def said(trial: Trial) -> dict[str, float]:
        texts = [(1.0, trial.text)]
        if trial.span:
            parts = figure_parts(trial.text, *trial.span)
            texts = [(0.7 ** sum(map(int, role.split()[1:])), text) for role, text in parts]
        others = [(w * _SYNONYM_WEIGHT, each) for w, t in texts for each in glossary.expand(t)]
        return weighted(texts + others)

    def score(lines: Sequence[LineText], trials: Sequence[Trial]) -> NDArray[np.float32]:
        bags = [weighted((_ROLE_WEIGHTS.get(r, 0), t) for r, t in line.parts) for line in lines]
        counts = Counter(word for bag in bags for word in bag)
        rarity = {word: math.log(1 + len(bags) / count) for word, count in counts.items()}
        asked = list(map(said, trials))
        scores = np.zeros((len(trials), len(lines)), np.float32)
        for line, bag in enumerate(bags):
            length = math.sqrt(sum(weight**2 * rarity[word] for word, weight in bag.items())) or 1
            for at, words in enumerate(asked):
                shared = (bag[word] * words[word] * rarity[word] for word in bag if word in words)
                scores[at, line] = sum(shared) / length
        return scores

    return score


def both(learned: Scorer, overlap: Scorer) -> Scorer:
    def score(lines: Sequence[LineText], trials: Sequence[Trial]) -> NDArray[np.float32]:
        shared = overlap(lines, trials)
        shared *= _OVERLAP_SHARE / np.maximum(shared.max(axis=1, keepdims=True), 1e-9)
        return learned(lines, trials) + shared

    return score

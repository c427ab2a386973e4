"""Training the tagger that parts a question into what it asks and what only surrounds it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tieout.errors import InputError
from tieout.modelfolder import write_config
from tieout.questions.clauses import Tag, parts_of, sentences_of
from tieout.questions.tagger import (
    TAGS,
    WEIGHTS,
    Floats,
    Tagger,
    core_features,
    features,
    step_scores,
)
from tieout.questions.times import Clock, dated
from tieout.questions.tokens import Tokens, longhand, tokenize
from tieout.readers import decode, load
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.glossary import Glossary
from tieout.training.folders import Log, make_folder

_MARKED = re.compile(r"\{([sfora]) ([^{}]*)\}|[^{}]+")
_BY_LETTER: dict[str, Tag] = {tag[0]: tag for tag in TAGS}
_CLOCK = Clock(FiscalCalendar(), FiscalCalendar().year(2024))
_LEAST_USES = 3
_LEAST_WEIGHT = 0.03
_PENALTY = 1.0
_STEPS = 300


@dataclass(frozen=True, slots=True)
class Wording:
    sentences: list[Tokens]
    tags: list[Tag]
    follows: bool


def train_reader(wordings: Sequence[Path], output: Path, log: Log) -> Path:
    """Each file has a question a line, marked as data/wordings/README.md describes."""
    make_folder(output)
    glossary = Glossary.load()
    lines = (line for path in wordings for line in decode(load(path), path.name).splitlines())
    examples = [wording_of(line, glossary) for line in lines if any(map(str.isalnum, line))]
    if len({each.follows for each in examples}) < 2:
        raise InputError("Give some follow-ups, each after a `>`, and some other questions.")
    tagger = fit_tagger(examples)
    log(f"{len(examples)} questions, {len(tagger.rows)} features")
    np.savez_compressed(
        output / WEIGHTS,
        names=np.frombuffer("\n".join(tagger.rows).encode(), np.uint8),
        weights=tagger.weights.astype(np.float16),
        switches=tagger.switches,
    )
    write_config(output, "reader", {"leanings": tagger.leanings})
    return output


def wording_of(line: str, glossary: Glossary) -> Wording:
    marked = longhand(line.removeprefix(">"))
    pieces = list(_MARKED.finditer(marked))
    if "".join(piece[0] for piece in pieces) != marked:
        raise InputError(f"{line!r} has a stray brace. Mark a part as in `{{r Hi.}} Net income?`.")
    text = "".join(piece[2] or piece[0] for piece in pieces)
    by_letter = [_BY_LETTER[piece[1] or "c"] for piece in pieces for _ in piece[2] or piece[0]]
    sentences = [dated(each, text, _CLOCK, None) for each in sentences_of(tokenize(text, glossary))]
    tags = [by_letter[token.span[0]] for each in sentences for token in each]
    return Wording(sentences, tags, follows=line.startswith(">"))


def fit_tagger(examples: Sequence[Wording]) -> Tagger:
    """The weights under which the marked tags are likeliest, with a penalty on their squares."""
    examples = sorted(examples, key=lambda each: len(each.tags))
    named = [own for each in examples for own in features(each.sentences)]
    uses = Counter(name for own in named for name in own)
    rows = {name: at for at, name in enumerate(sorted(n for n in uses if uses[n] >= _LEAST_USES))}
    known = [sorted(rows[name] for name in own if name in rows) for own in named]
    columns, starts = np.concatenate(known), np.cumsum([0, *map(len, known)])
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts))
    tags = [
        np.array([[TAGS.index(tag) for tag in each.tags] for each in alike])
        for _, alike in groupby(examples, lambda each: len(each.tags))
    ]
    size, is_switch = len(TAGS), 1 - np.eye(len(TAGS), dtype=np.float32)

    def unpacked(flat: NDArray[np.float64]) -> tuple[Floats, Floats]:
        switches, weights = np.split(flat.astype(np.float32), [size * size])
        return weights.reshape(-1, 2, size), switches.reshape(size, size)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, switches = unpacked(flat)
        scores = (matrix @ weights.reshape(len(rows), -1)).reshape(-1, 2, size)
        batches = np.split(step_scores(scores, switches), np.cumsum([t.size for t in tags])[:-1])
        losses, slopes = zip(*map(_surprise, batches, tags), strict=True)
        slope = np.concatenate(slopes)
        by_token = np.concatenate([slope.sum(axis=1), (slope * is_switch).sum(axis=1)], axis=1)
        gradient = np.append(slope.sum(axis=0) * is_switch, matrix.T @ by_token)
        return float(sum(losses) + _PENALTY * (flat @ flat) / 2), gradient + _PENALTY * flat

    start = np.zeros(size * size + len(rows) * 2 * size)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights, switches = unpacked(fitted.x)
    is_kept = np.abs(weights).max(axis=(1, 2)) >= _LEAST_WEIGHT
    kept = {name: at for at, name in enumerate(compress(rows, is_kept))}
    return Tagger(kept, weights[is_kept], switches, fit_leanings(examples))


def fit_leanings(examples: Sequence[Wording]) -> dict[str, float]:
    """Follow-ups are few among the examples, and about half of a conversation's later questions."""
    cores = (parts_of(each.sentences, each.tags).core for each in examples)
    vectors = DictVectorizer()
    matrix = vectors.fit_transform(dict.fromkeys(core_features(core), 1) for core in cores)
    model = LogisticRegression(C=2, fit_intercept=False, class_weight="balanced", max_iter=500)
    model.fit(matrix, [each.follows for each in examples])
    weights = zip(vectors.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def _surprise(steps: Floats, tags: NDArray[np.intp]) -> tuple[float, Floats]:
    """The negative log-likelihood of questions of one length, and its slope for each step."""
    count, length = tags.shape
    steps = steps.reshape(count, length, len(TAGS), len(TAGS))
    odds = np.exp(steps.astype(np.float64))
    forward, backward = np.zeros((2, count, length + 1, len(TAGS)))
    forward[:, 0, 0] = backward[:, -1] = 1
    totals = np.zeros((count, length, 1))
    for at in range(length):
        reached = np.einsum("qb,qbt->qt", forward[:, at], odds[:, at])
        totals[:, at] = reached.sum(axis=1, keepdims=True)
        forward[:, at + 1] = reached / totals[:, at]
    for at in reversed(range(length)):
        backward[:, at] = np.einsum("qbt,qt->qb", odds[:, at], backward[:, at + 1]) / totals[:, at]
    chances = forward[:, :-1, :, None] * odds * (backward[:, 1:] / totals)[:, :, None]
    taken = (*np.indices(tags.shape), np.pad(tags, ((0, 0), (1, 0)))[:, :-1], tags)
    chances[taken] -= 1
    slope = chances.reshape(-1, len(TAGS), len(TAGS)).astype(np.float32)
    return float(np.log(totals).sum() - steps[taken].sum()), slope

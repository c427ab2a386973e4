"""What counting words achieves on FinArg-1, to set beside a T5's score."""

from collections.abc import Sequence

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from tieout.errors import InputError
from tieout.evaluation.label_scores import LabelScores, score_labels
from tieout.training.ppef.finarg1 import LABELS, Example


def score_baseline(train: Sequence[Example], scored: Sequence[Example]) -> LabelScores:
    """Logistic regression with balanced classes, over each sentence's words and word pairs."""
    task = train[0].task
    if task != scored[0].task or len({example.label for example in train}) < 2:
        raise InputError(f"The baseline needs {scored[0].task} of several labels to train on.")
    columns = [
        (TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), column)
        for column in range(len(train[0].texts))
    ]
    model = make_pipeline(
        make_column_transformer(*columns), LogisticRegression(class_weight="balanced")
    )
    known, unknown = (np.array([x.texts for x in rows], object) for rows in (train, scored))
    model.fit(known, [example.label for example in train])
    return score_labels(LABELS[task], [x.label for x in scored], model.predict(unknown).tolist())

import random

import numpy as np
import pages
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.answering.encoder_input import Speller
from tieout.answering.question_terms import Convention
from tieout.evaluation.benchmark_pages import load_conversations
from tieout.evaluation.predict import Predictor
from tieout.modelfolder import ModelFolder
from tieout.training.answerer.rewording import blurred, crossed, spelled

FOLDER = ModelFolder(None, "answerer")


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "dev.json"
    pages.write(path, pages.convfinqa(3))
    predictor = Predictor.load()
    conversations = load_conversations(path, Convention.CONVFINQA)
    return [turn.evidence for each in conversations for turn in predictor.predict(each)]


def test_evidence_spelled_again_in_its_own_tokens_is_what_answering_reads(evidence):
    for each in evidence:
        again = spelled(each, each.words, Speller(FOLDER.tokenizer))
        assert again.ids.tolist() == each.ids.tolist()
        assert again.segments.tolist() == each.segments.tolist()
        assert again.spans.tolist() == np.minimum(each.spans, len(each.ids)).tolist()


@settings(max_examples=50, derandomize=True, deadline=None)
@given(seed=st.integers())
def test_every_pointer_stays_on_its_number_whatever_the_words_become(evidence, seed):
    draw, speller = random.Random(seed), Speller(FOLDER.tokenizer)
    each, other = draw.choice(evidence), draw.choice(evidence)
    for words in (blurred(each, 0.5, draw), crossed(each, other, draw)):
        reworded = spelled(each, words, speller)
        assert reworded.ids[reworded.spans[:, 0]].tolist() == each.ids[each.spans[:, 0]].tolist()
        assert len(reworded.segments) == len(reworded.ids)

import gzip
import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

pytest.importorskip("transformers")

import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import tieout
from tieout.arguments.network_inputs import CLAIM, NEITHER, PREMISE, encoder_inputs
from tieout.cli import app
from tieout.errors import InputError
from tieout.readers.transcript import parse_transcript
from tieout.training.miner import train_miner
from tieout.training.miner.altered_turns import altered_turns
from tieout.training.miner.extra_turns import read_arguments
from tieout.training.miner.finarg_corpus import TYPE_OUTPUTS, LabelledTurn, read_corpus
from tieout.training.miner.miner_losses import Example, kept_vectors, loss, pupil_loss
from tieout.training.miner.miner_networks import SentenceEncoder, TurnReader, pool
from tieout.training.miner.teacher_encoder import TeacherEncoder

SAID = [
    ("Thank you.", "non-argument", None),
    ("We lead.", "claim", "policy"),
    ("Sales fell.", "premise", "statistic"),
]
TEXT = "CFO: " + " ".join(text for text, _, _ in SAID)


def document(split):
    spans = [
        {"id": role, "start": TEXT.index(text), "end": TEXT.index(text) + len(text)}
        | {"label": role, "type": kind}
        for text, role, kind in SAID
    ]
    return {
        "call_split": split,
        "text": TEXT,
        "segments": [{"start": 5, "end": len(TEXT), "label": "answer"}],
        "spans": spans,
        "relations": [{"source": "premise", "target": "claim", "label": "attack"}],
    }


@pytest.fixture
def corpus(tmp_path):
    lines = [json.dumps(document(split)) for split in ["train"] * 260 + ["dev"]]
    (tmp_path / "corpus.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    return tmp_path / "corpus.jsonl.gz"


@pytest.fixture
def bert():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    return BertModel(BertConfig(vocab_size=9, num_hidden_layers=1, **sizes)).eval()


def test_labelled_spans_become_sentences_with_roles_merged_types_and_links(corpus):
    (turn,) = read_corpus(corpus, "dev")
    assert turn.roles == [NEITHER, CLAIM, PREMISE]
    assert TYPE_OUTPUTS[turn.types[1]] == ("claim", "opinion")
    assert turn.links == {(2, 1): True}


def test_another_file_is_not_taken_for_the_corpus(tmp_path):
    (tmp_path / "a.gz").write_text("text")
    with pytest.raises(InputError, match="not the FinArg corpus"):
        read_corpus(tmp_path / "a.gz", "train")


def test_a_claim_stays_a_claim_beside_a_longer_reason(tmp_path):
    text = "We lead this market because sales rose in every region this year."
    spans = [
        {"id": "a", "start": 0, "end": 19, "label": "claim"},
        {"id": "b", "start": 20, "end": len(text), "label": "premise"},
    ]
    segments = [{"start": 0, "end": len(text), "label": "answer"}]
    line = json.dumps(document("dev") | {"text": text, "segments": segments, "spans": spans})
    (tmp_path / "a.gz").write_bytes(gzip.compress(line.encode()))
    assert read_corpus(tmp_path / "a.gz", "dev")[0].roles == [CLAIM]


@torch.no_grad()
def test_sentences_in_one_row_do_not_see_each_other(bert):
    encoder = SentenceEncoder(bert, 8)

    def together(sentences):
        return encoder(*map(torch.from_numpy, encoder_inputs(sentences).values()))

    sentences = [torch.randint(1, 9, [length]).tolist() for length in (3, 60, 30, 5)]
    alone = torch.cat([together([sentence]) for sentence in sentences])
    assert torch.allclose(together(sentences), alone, atol=1e-5)
    assert torch.allclose(encoder.output(encoder.packed(sentences)), alone, atol=0.002)


@pytest.fixture
def base(bert, tmp_path):
    words = dict.fromkeys(["<unk>", *TEXT.split()])
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    folder = str(tmp_path / "bert")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<unk>").save_pretrained(folder)
    bert.save_pretrained(folder)
    return folder


@torch.no_grad()
def test_the_teacher_reads_turns_together_as_it_reads_each_alone(base):
    teacher = TeacherEncoder(base, None).eval()
    turns = [["We lead.", "Sales fell."], ["Thank you. " * 150, "Sales fell. " * 150]]
    alone = torch.cat([teacher(teacher.inputs([turn]), 1, 2) for turn in turns])
    assert torch.allclose(teacher(teacher.inputs(turns), 2, 2), alone, atol=0.02)


SENTENCES = st.lists(st.sampled_from(["we", "lead", "sales", "fell."]), min_size=1).map(" ".join)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=6), max_size=4))
def test_an_altered_turn_has_only_words_that_were_said_and_no_empty_sentence(said):
    turns = [LabelledTurn.blank(sentences) for sentences in said]
    words = {word for sentences in said for sentence in sentences for word in sentence.split()}
    copies = altered_turns(turns, 3, 0)
    assert copies == altered_turns(turns, 3, 0)
    for copy in copies:
        assert copy.sentences
        assert all(sentence and set(sentence.split()) <= words for sentence in copy.sentences)


def test_a_miner_that_was_interrupted_resumes_and_finds_what_it_was_taught(
    corpus, base, tmp_path, monkeypatch
):
    command = ["train", "miner", str(corpus), "-o", str(tmp_path / "miner")]
    (tmp_path / "calls").mkdir()
    (tmp_path / "calls" / "a.txt").write_text(TEXT)
    (tmp_path / "more.txt").write_text("* We lead.\n- Sales fell.\n")
    command += ["--base", base, "--teacher", base, "--teacher-epochs", "1"]
    command += ["--calls", str(tmp_path / "calls"), "--arguments", str(tmp_path / "more.txt")]
    command += ["--keep-teacher", str(tmp_path / "teacher"), "--teachers", "2", "--copies", "1"]
    with monkeypatch.context() as patch:
        patch.setattr(train_miner, "export_miner", Mock(side_effect=KeyboardInterrupt))
        assert "step" in CliRunner().invoke(app, command).stderr
    resumed = CliRunner().invoke(app, command, catch_exceptions=False)
    assert "Training teacher" not in resumed.stderr
    assert "by 2 teacher(s): roles 100.0" in resumed.stderr
    assert "the teacher has read" not in resumed.stderr
    found = tieout.mine(parse_transcript(TEXT, "a.txt"), model=tmp_path / "miner")
    assert [(unit.text, unit.role, unit.type) for unit in found.units] == [
        ("We lead.", "claim", "opinion"),
        ("Sales fell.", "premise", "statistic"),
    ]
    assert [(k.source, k.relation, k.target) for k in found.links] == [("u2", "attack", "u1")]
    scoring = ["eval", "arguments", str(corpus), "--model", str(tmp_path / "miner")]
    assert "roles 100.0, links 100.0, attacks 100.0" in CliRunner().invoke(app, scoring).stdout
    another = CliRunner().invoke(app, [*command, "--epochs", "1"], catch_exceptions=False).stderr
    assert "(pupil)" in another
    assert "(tuning)" not in another


def test_the_losses_keep_every_tensor_on_the_networks_device(corpus):
    (turn,) = read_corpus(corpus, "dev")
    batch = [replace(Example.of(turn), vectors=torch.zeros(3, 8))]
    reader = TurnReader(8).to("meta")
    assert pupil_loss(1.0, reader, torch.zeros(1, 3, 8, device="meta"), batch).is_meta
    assert loss(reader, kept_vectors(batch), batch).is_meta
    assert pool(torch.zeros(5, 4, device="meta"), torch.zeros(5, device="meta"), 2).is_meta


def test_each_premise_of_a_written_argument_is_linked_to_its_own_claim(tmp_path):
    (tmp_path / "a.txt").write_text("~ Hi.\n* A.\n- a.\n\n\n+ b.\n* B.\n")
    (turn,) = read_arguments(tmp_path / "a.txt")
    links = {(turn.sentences[p], turn.sentences[c]): x for (p, c), x in turn.links.items()}
    assert links == {("a.", "A."): True, ("b.", "B."): False}


@pytest.mark.parametrize(("text", "cause"), [("We lead.", "Line 1"), ("+ a.", "one claim")])
def test_a_written_argument_needs_marks_and_one_claim(tmp_path, text, cause):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_arguments(tmp_path / "a.txt")


def test_the_written_arguments_hold_both_attack_and_support():
    turns = read_arguments(Path(__file__).parents[2] / "data/arguments/concessions.txt")
    attacks = [is_attack for turn in turns for is_attack in turn.links.values()]
    assert 0.25 < sum(attacks) / len(attacks) < 0.6

import json
import re
import string
from dataclasses import replace
from pathlib import Path

import pages
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

import tieout
from tieout.answering.question_terms import Convention
from tieout.errors import InputError
from tieout.evaluation.benchmark_pages import load_conversations
from tieout.evaluation.predict import Predictor
from tieout.evaluation.program_scores import judge, summarise
from tieout.evaluation.reranker import Reranker
from tieout.program.syntax import sequential
from tieout.training.answerer.batches import Lot
from tieout.training.answerer.beam_lessons import beams_of, fit_reranker
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.learner import Learner
from tieout.training.answerer.recipe import QUESTION_FILES, Recipe, Stage
from tieout.training.answerer.sample_folder import SampleFolder
from tieout.training.answerer.train_answerer import train_answerer
from tieout.training.loop import Loop

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = " ".join([*pages.ITEMS, "what was the change in from to and average 2010 2011"]).split()
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters, *"#%;?$="]
    vocabulary = {
        t: n for n, t in enumerate(dict.fromkeys([*tokens, *(f"##{c}" for c in letters)]))
    }
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(
        BertConfig(vocab_size=len(vocabulary), intermediate_size=16, **shape)
    ).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ("finqa", "convfinqa", "tatqa"):
        records = getattr(pages, name)(48)
        pages.write(folder / name / "train.json", records[:40])
        pages.write(folder / name / "dev.json", records[40:])
    (folder / "reports/train").mkdir(parents=True)
    report = "reports/train/larkspur.html"
    (folder / report).write_bytes((ROOT / "examples/larkspur-10k.html").read_bytes())
    asked = [("total revenue", "412,600"), ("services revenue", "94,200"), ("Brazil revenue", None)]
    lines = [
        {"id": f"{form}{name}", "file": report, "question": form.format(name), "answer": None}
        | (_lookup(name, printed) if printed else {})
        for name, printed in asked
        for form in ("{}", "What was {} in 2024?", "FY24 {}")
    ]
    for split in ("train", "dev", "held"):
        (folder / f"questions-{split}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def _lookup(name, printed):
    digits = printed.replace(",", "")
    evidence = [{"row": name, "column": "2024", "printed": printed}]
    return {"answer": int(digits) * 1000, "formula": f"{digits}*1e3", "evidence": evidence}


def scored(folder, data, name):
    predictor = Predictor.load(folder)
    conversations = load_conversations(data / name / "dev.json", Convention[name.upper()])
    return summarise([judge(p) for each in conversations for p in predictor.predict(each)])


def test_a_recipe_trains_a_model_that_answers_benchmarks_and_reports(encoder, data, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"""
        encoder = "{encoder}"
        decoder_width = 32
        decoder_rate = 1e-2
        held_out_questions = ["{data}/questions-held.jsonl"]
        [[stage]]
        passes = {{ finqa = 10, convfinqa = 4, tatqa = 1, questions = 1, generated = 1 }}
        generated_per_report = 10
        warmup_steps = 5
        checks = 1
    """)
    said = []
    folder = train_answerer(recipe, data, tmp_path / "run", None, said.append)
    assert scored(folder, data, "finqa")["execution"] >= 75
    assert scored(folder, data, "convfinqa")["recall"] >= 90
    in_torch, in_int8 = (
        line.split(": ")[1] for line in said if line.startswith(("dev (t", "dev (i"))
    )
    assert in_torch.split(",")[0] == in_int8.split(",")[0]
    answer = tieout.open(ROOT / "examples/larkspur-10k.html", model=folder).ask("total revenue")
    assert answer.value in (412_600_000, None)
    with pytest.raises(InputError, match="other than this run"):
        train_answerer(recipe, data, tmp_path / "run", 1, said.append)


def test_a_recipe_takes_what_it_leaves_unsaid_from_the_one_that_it_extends(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text(f"extends = '{ROOT / 'configs/base.toml'}'\nseed = 3\n[settings]\nbeam = 2\n")
    base = Recipe.load(ROOT / "configs/base.toml")
    assert Recipe.load(own) == replace(base, seed=3, settings=replace(base.settings, beam=2))
    own.write_text("extends = 'own.toml'")
    with pytest.raises(InputError, match="not a recipe"):
        Recipe.load(own)


def test_the_papers_configuration_is_a_recipe_of_the_same_model(encoder, data, tmp_path):
    paper = (ROOT / "configs/paper-roberta-base.toml").read_text()
    paper = re.sub('encoder = ".*"', f'encoder = "{encoder}"', paper)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(paper.replace("= 300", "= 1").replace("= 768", "= 16"))
    folder = train_answerer(recipe, data, tmp_path / "run", None, print)
    assert not (folder / "ranker.onnx").exists()
    summary = scored(folder, data, "finqa")
    assert summary["questions"] == 8
    assert list(summary["by_candidates"]) == ["0-10"]
    with pytest.raises(InputError, match="benchmarks only"):
        tieout.open(ROOT / "examples/larkspur-10k.html", model=folder).ask("revenue")


def test_frozen_layers_read_a_recurring_sample_once_and_to_the_same_effect(encoder, data, tmp_path):
    recipe = Recipe(encoder, (Stage({"finqa": 2}),), decoder_width=32, frozen_layers=1)
    prepared = SampleFolder(tmp_path, Corpus(data, recipe), print).prepared()
    learner = Learner(recipe, prepared.features, prepared.relations)
    samples, rows_read = prepared.train["finqa"][:6], []
    lowest = learner.network.encoder.backbone.encoder.layer[0]
    lowest.register_forward_hook(lambda _, inputs, __: rows_read.append(len(inputs[0])))

    def loss():
        torch.manual_seed(0)
        return learner.loss(learner.prepare(Lot(samples, 0))).item()

    plain = loss()
    learner.expect_again(samples[:4])
    assert [loss(), loss()] == pytest.approx([plain, plain], rel=0.01)
    learner.expect_again(())
    assert loss() == plain
    assert rows_read == [6, 6, 2, 6]


def test_a_pupil_learns_from_samples_and_a_teacher_made_by_other_runs(encoder, data, tmp_path):
    common = f'encoder = "{encoder}"\ndecoder_width = 32\ndecoder_rate = 1e-2\n'
    stage = "[[stage]]\npasses = { finqa = 14, slipped = 1 }\nwarmup_steps = 5\nchecks = 1"
    (tmp_path / "teacher.toml").write_text(common + stage)
    (tmp_path / "pupil.toml").write_text(f'{common}teacher = "teacher.toml"\n{stage}')
    pupil, run, said = tmp_path / "pupil.toml", tmp_path / "run", []
    samples = train_answerer(pupil, data, tmp_path / "first", None, print, until="samples")
    nowhere = tmp_path / "no-data"
    train_answerer(
        tmp_path / "teacher.toml", nowhere, run / "teacher", None, print, samples=samples
    )
    folder = train_answerer(pupil, nowhere, run, None, said.append, samples=samples)
    assert sum(line.startswith("step ") for line in said) == 1
    assert scored(folder, data, "finqa")["execution"] >= 75


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs").glob("*.toml")), ids=lambda path: path.name
)
def test_every_recipe_loads_and_its_files_exist(path):
    recipe = Recipe.load(path)
    assert recipe.stages
    assert all(file.exists() for name in QUESTION_FILES for file in getattr(recipe, name))


def test_tatqa_derivations_become_programs(data):
    example = Corpus(data, Recipe("", ())).examples("tatqa", "train")[0]
    new, old = (cell[2:] for cell in pages.page(0)["table"][1][1:])
    assert sequential(example.program) == f"add({new}, {old}), divide(#0, const_2)"


def _fit(folder, scores, stop_at=None):
    folder.mkdir(exist_ok=True)
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(4, 1))

    def loss(batch):
        if batch == stop_at:
            raise KeyboardInterrupt
        return (network(torch.full((8, 4), float(batch))) - 1).square().mean()

    optimizer = torch.optim.AdamW(network.parameters(), 0.1)
    stage = Stage({}, warmup_steps=1, checks=3)
    Loop(network, optimizer, stage, folder, 0, print).run(range(9), loss, iter(scores).__next__)
    return network[1].weight.tolist()


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("tieout.training.loop._SAVE_SECONDS", -1)
    monkeypatch.setattr("tieout.training.loop._MOST_SHARE_SAVING", -1)
    with pytest.raises(KeyboardInterrupt):
        _fit(tmp_path / "broken", [1], stop_at=4)
    assert _fit(tmp_path / "broken", [2, 3]) == _fit(tmp_path / "whole", [1, 2, 3])


def test_the_checkpoint_that_scored_best_on_dev_is_kept(tmp_path):
    early = _fit(tmp_path / "a", [3, 2, 1])
    assert early == _fit(tmp_path / "b", [5, 0, 4])
    assert early != _fit(tmp_path / "c", [1, 2, 3])


def test_the_reranker_overrules_the_generator_where_a_result_is_unlikely(data):
    recipe = Recipe("unused", (Stage({"finqa": 1}),))
    generator = Predictor.load().generator
    beams = list(beams_of(generator, Corpus(data, recipe)))
    # Here the rule to be learned is that the smallest result is the right one.
    taught = [replace(beam, are_right=_is_smallest(beam.pools)) for beam in beams]
    names = generator.layout.feature_names
    reranker = Reranker(fit_reranker(taught * 20, names, 0), names)
    assert any(not beam.are_right[0] for beam in taught)
    for beam in taught:
        assert reranker.best(beam.evidence, beam.pools) is beam.pools[beam.are_right.index(True)]


def _is_smallest(pools):
    smallest = min(pools, key=lambda each: abs(each.result))
    return [each is smallest for each in pools]

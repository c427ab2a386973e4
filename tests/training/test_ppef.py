import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

pytest.importorskip("peft")

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from t5maker import tiny_t5
from transformers import T5ForConditionalGeneration

from tieout.cli import app
from tieout.errors import InputError
from tieout.modelfolder import write_config
from tieout.training.ppef import ablation
from tieout.training.ppef.class_offsets import mean_auc, score_logits, tune_offsets
from tieout.training.ppef.finarg1 import LABELS, Example, read_finarg1
from tieout.training.ppef.labeller import Inference, Labeller, fuse_operations, load_t5
from tieout.training.ppef.train_ppef import Recipe, train_ppef

UNITS = [["sales rose", 0], ["we believe", 1]]
RELATIONS = [["sales .", "we", 0], ["rose .", "we", 1], ["fell .", "we", 2]]
EXPLANATIONS = {
    "sales rose": "sales rose so the sentence is a premise",
    "we believe": "we believe so the sentence is a claim",
}
WORDS = "<pad> </s> <unk> none support attack positive neutral negative fell"


def ignore(message):
    pass


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finarg")
    for task, rows in (("units", UNITS), ("relations", RELATIONS)):
        (folder / f"{task}-train.json").write_text(json.dumps(rows * 16))
        (folder / f"{task}-dev.json").write_text(json.dumps(rows))
    lines = [json.dumps({"text": text, "explanation": e}) for text, e in EXPLANATIONS.items()]
    (folder / "explanations.jsonl").write_text("\n".join(lines))
    (folder / "news.txt").write_bytes(b"sales rose@positive\r\nsales fell \xe4@negative\r\n")
    return folder


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    words = dict.fromkeys(" ".join([WORDS, *EXPLANATIONS.values()]).split())
    tiny_t5(folder, words, d_kv=8, dropout_rate=0.0)
    return Recipe(str(folder), epochs=20, learning_rate=1e-2, patience=30)


def train(data, output, recipe, task="units"):
    files = data / f"{task}-train.json", data / f"{task}-dev.json"
    return train_ppef(*files, output, recipe, ignore)


@pytest.fixture(scope="module")
def explainer(data, recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explainer")
    train(data, folder, replace(recipe, explanations=data / "explanations.jsonl", epochs=30))
    return Labeller.load(folder)


@pytest.mark.parametrize(("task", "instruction"), [("units", "long"), ("relations", "short")])
def test_every_way_of_decoding_gives_the_labels_learned(data, recipe, tmp_path, task, instruction):
    scores = train(data, tmp_path, replace(recipe, instruction=instruction), task)
    assert scores.plain.macro_f1 == 100
    labeller, dev = Labeller.load(tmp_path), read_finarg1(data / f"{task}-dev.json")
    for inference in (Inference(), Inference(single_token=False), Inference(int8=True)):
        assert labeller.predict(dev, inference) == [example.label for example in dev]


def test_the_label_is_read_from_the_end_of_an_explanation(data, explainer):
    dev = read_finarg1(data / "units-dev.json")
    assert explainer.predict(dev, Inference(category_judgment=False)) == ["premise", "claim"]


def test_category_judgment_labels_an_explanation_that_was_cut_off(data, explainer):
    dev, short = read_finarg1(data / "units-dev.json"), Inference(max_length=2)
    assert explainer.predict(dev, replace(short, category_judgment=False)) == [None, None]
    assert explainer.predict(dev, short) == ["premise", "claim"]


def test_fine_tuning_after_pretraining_reaches_every_matrix(data, recipe, tmp_path):
    train(data, tmp_path, replace(recipe, phrasebank=data / "news.txt", epochs=1))
    before, after = (
        load_t5(x)[0].encoder.block[0].layer[1] for x in (recipe.base, tmp_path / "t5")
    )
    assert not before.DenseReluDense.wi.weight.equal(after.DenseReluDense.wi.weight)


def test_pretraining_changes_only_what_lora_adapts(data, recipe, tmp_path):
    train(data, tmp_path, replace(recipe, phrasebank=data / "news.txt", epochs=1, learning_rate=0))
    before = T5ForConditionalGeneration.from_pretrained(recipe.base).state_dict()
    after = Labeller.load(tmp_path).network.state_dict()
    changed = {name.split(".")[-2] for name in before if not before[name].equal(after[name])}
    assert changed == {"q", "v"}


def test_lora_leaves_a_whole_t5_with_its_frozen_layers_as_they_were(data, recipe, tmp_path):
    train(data, tmp_path, replace(recipe, lora=True, frozen_layers=1, epochs=1))
    before = T5ForConditionalGeneration.from_pretrained(recipe.base).state_dict()
    after = Labeller.load(tmp_path).network.state_dict()
    changed = [name.split(".") for name in before if not before[name].equal(after[name])]
    assert {name[0] for name in changed} == {"decoder"}
    assert {name[-2] for name in changed} == {"q", "k", "v", "o", "wi", "wo"}


def test_a_model_keeps_the_prompt_and_offsets_in_its_folder(data, recipe, tmp_path):
    train(data, tmp_path, recipe)
    dev, path = read_finarg1(data / "units-dev.json"), tmp_path / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"offsets": [0, 99]}))
    labeller = Labeller.load(tmp_path)
    assert labeller.prompt(dev[0]) == "Premise or Claim: sales rose"
    assert labeller.predict(dev, Inference()) == ["claim", "claim"]
    assert labeller.predict(dev, Inference(offsets=False)) == ["premise", "claim"]


def test_a_folder_of_the_first_release_keeps_its_own_wording(data, recipe, tmp_path):
    shutil.copytree(recipe.base, tmp_path / "t5")
    write_config(tmp_path, "ppef", {"task": "units", "instruction": "short", "explains": False})
    labeller, dev = Labeller.load(tmp_path), read_finarg1(data / "units-dev.json")
    assert labeller.prompt(dev[0]) == "Is this a premise or a claim? sales rose"
    assert labeller.predict(dev, Inference()) == labeller.predict(dev, Inference(offsets=False))


def test_a_model_of_units_is_no_base_for_relations(data, recipe, tmp_path):
    write_config(tmp_path, "ppef", {"task": "units"})
    with pytest.raises(InputError, match="gives away the labels of relations"):
        train(data, tmp_path / "out", replace(recipe, base=str(tmp_path / "t5")), "relations")


def test_an_offset_lets_a_rare_class_that_comes_second_be_chosen():
    dev = [Example(("a", "b"), label) for label in LABELS["relations"]]
    logits = np.array([[3, 0, -3], [0, 3, -3], [0, 3, 2.2]], np.float32)
    assert score_logits(dev, logits, (0,)).classes["attack"].f1 == 0
    assert score_logits(dev, logits, tune_offsets(dev, logits)).macro_f1 == 100


def test_a_rare_class_that_is_ranked_well_counts_although_it_never_comes_first():
    dev = [Example(("a", "b"), label) for label in LABELS["relations"]]
    ranked = np.array([[3, 0, -3], [0, 3, -3], [0, 3, 2.2]], np.float32)
    missed = np.array([[3, 0, -3], [0, 3, -3], [0, 3, -9]], np.float32)
    assert mean_auc(dev, ranked) == 100 > mean_auc(dev, missed)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), *[st.floats(-9, 9)] * 3), min_size=1, max_size=9))
def test_offsets_never_lower_the_score_that_they_were_tuned_on(rows):
    dev = [Example(("a", "b"), LABELS["relations"][row[0]]) for row in rows]
    logits = np.array([row[1:] for row in rows], np.float32)
    tuned = score_logits(dev, logits, tune_offsets(dev, logits))
    assert tuned.macro_f1 >= score_logits(dev, logits, (0,)).macro_f1


def test_fused_operations_change_neither_the_logits_nor_the_weights_names(tmp_path):
    tiny_t5(tmp_path, WORDS.split(), d_kv=8, feed_forward_proj="gated-gelu")
    network, _ = load_t5(tmp_path)
    ids = torch.tensor([[3, 4, 5, 1]])
    before, names = network(ids, labels=ids).logits, list(network.state_dict())
    fuse_operations(network)
    assert torch.allclose(network(ids, labels=ids).logits, before, atol=1e-4)
    assert list(network.state_dict()) == names


def test_a_base_stored_in_half_precision_is_trained_in_full(recipe, tmp_path):
    shutil.copytree(recipe.base, tmp_path / "t5")
    load_t5(recipe.base)[0].bfloat16().save_pretrained(tmp_path / "t5")
    assert load_t5(tmp_path / "t5")[0].dtype == torch.float32


def test_written_arguments_teach_a_relation_that_the_rows_lack(data, recipe, tmp_path):
    (tmp_path / "train.json").write_text(json.dumps(RELATIONS[:2] * 16))
    (tmp_path / "more.txt").write_text("* we\n- fell .\n\n" * 16)
    taught = replace(recipe, arguments=tmp_path / "more.txt")
    files = tmp_path / "train.json", data / "relations-dev.json"
    assert train_ppef(*files, tmp_path / "out", taught, ignore).plain.macro_f1 == 100


def test_relations_are_not_trained_on_explanations(data, recipe, tmp_path):
    explained = replace(recipe, explanations=data / "explanations.jsonl")
    with pytest.raises(InputError, match="units only"):
        train(data, tmp_path, explained, "relations")


@pytest.mark.parametrize("text", ["", "[]", '[["a", 2]]', '[["a", 0], ["a", "b", 0]]', '{"a": 1}'])
def test_a_file_of_another_shape_is_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match="not a FinArg-1 file"):
        read_finarg1(tmp_path / "a.json")


def test_a_model_trained_by_one_command_is_scored_by_another(data, recipe, tmp_path):
    dev, folder = str(data / "units-dev.json"), str(tmp_path)
    command = ["train", "ppef", str(data / "units-train.json"), "--dev", dev, "-o", folder]
    trained = CliRunner().invoke(app, [*command, "--base", recipe.base, "--learning-rate", "0.01"])
    assert "macro-F1 100.00" in trained.stdout
    baseline = ["--baseline", str(data / "units-train.json")]
    scored = CliRunner().invoke(
        app, ["eval", "finarg1", dev, "--model", folder, "--json", *baseline]
    )
    assert json.loads(scored.stdout)["classes"]["claim"]["f1"] == 100
    assert json.loads(scored.stdout)["baseline"]["macro_f1"] == 100


def test_the_grid_trains_only_what_it_has_no_result_for(data, recipe, tmp_path, monkeypatch):
    full = replace(
        recipe, phrasebank=data / "news.txt", explanations=data / "explanations.jsonl", epochs=1
    )
    chosen = [variant for variant in ablation.variants(full) if variant.varies_inference]
    monkeypatch.setattr(ablation, "variants", lambda _: chosen)
    table = ablation.run_grid(data, tmp_path, full, 1, ignore)
    assert "| units: explanations + pre-training, length 40, Category Judgment | 1 |" in table
    (tmp_path / "relations-instruction-short-pre-training-seed-0.json").unlink()
    log = []
    assert ablation.run_grid(data, tmp_path, full, 1, log.append) == table
    assert [line for line in log if ", seed" in line] == [
        "relations: instruction short + pre-training, seed 0"
    ]
    with pytest.raises(InputError, match="other than this run"):
        ablation.run_grid(data, tmp_path, replace(full, epochs=2), 1, ignore)


def test_each_variant_of_the_grid_has_its_own_name_and_recipe(data):
    found = list(ablation.variants(Recipe(phrasebank=data, explanations=data)))
    assert len({(v.task, v.name) for v in found}) == len({(v.task, v.recipe) for v in found}) == 16

import json
import shutil
import string
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from fronts import ANNUAL, CALL
from harbour import annual_report
from transformers import BertConfig, BertModel, BertTokenizer

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText
from tieout.errors import InputError
from tieout.evaluation.question_scores import Cited
from tieout.modelfolder import write_config
from tieout.training.matcher.matcher_network import MatcherNetwork
from tieout.training.matcher.naming_lessons import Paraphraser, naming_lessons
from tieout.training.matcher.namings import Naming, NamingIndex, read_namings
from tieout.training.matcher.report_lines import ReportLines
from tieout.training.matcher.train_matcher import MatcherRecipe, train_matcher

NAMES = read_namings(Path(__file__).parents[2] / "data/names")
LINES = ReportLines(annual_report())


def labels(lines):
    return {LINES.texts[line].label for line in lines}


def test_a_step_is_named_by_what_it_stands_under():
    index = NamingIndex(NAMES)
    assert "AR" in index.find("Accounts receivable (1)", "Current assets").names
    flow = index.find("Accounts receivable", "Changes in operating assets and liabilities")
    assert "receivables build" in flow.names


def test_a_row_without_names_is_refused_with_its_place(tmp_path):
    (tmp_path / "mine.txt").write_text("Sales = revs\n\nGoodwill\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"mine\.txt, line 3"):
        read_namings(tmp_path)


def test_a_name_that_two_rows_share_may_mean_either():
    rows = [Naming(("Net income",), ("bottom line", "NI")), Naming(("Net loss",), ("bottom line",))]
    meant = {lesson.said[0][1]: lesson.lines for lesson in naming_lessons(rows)[1]}
    assert (meant["bottom line"], meant["ni"]) == ({0, 1}, {0})


def test_only_a_figure_too_exact_for_chance_points_at_a_line():
    text = "Depreciation was $44 million, we paid $30 million, and 44% of it went on 41 lamps."
    (mention,) = LINES.mentions(text, spoken=False)
    assert text[slice(*mention.span)] == "$44 million"
    assert labels(mention.lines) == {"Depreciation and amortization"}


def test_an_operand_of_few_digits_needs_its_row_to_agree():
    assert labels(LINES.cited(Cited("70", "Research and development"))) == {
        "Research and development"
    }


def test_a_paraphrase_means_only_the_line_it_was_drawn_from():
    index = NamingIndex([Naming(("Cost of sales",), ("zork",))])
    lessons = Paraphraser(LINES, index, {}).by_steps(Random(0), 200)
    meant = {each.lines for each in lessons if "zork" in each.said[0][1]}
    assert [labels(lines) for lines in meant] == [{"Cost of sales"}]


def test_the_saved_matcher_computes_what_the_network_did(tmp_path):
    torch.manual_seed(0)
    network = MatcherNetwork(["net", "net sale", "sale"], torch.randn(2, 16), dropout=0.5).eval()
    for weights in network.parameters():
        weights.data += torch.randn_like(weights) / 4
    network.save(tmp_path)
    write_config(tmp_path, "matcher", {})
    expected = network([line.parts for line in LINES.texts]).detach()
    assert np.allclose(Matcher.load(tmp_path).encode_lines(LINES.texts), expected, atol=0.02)


def test_training_teaches_a_name_that_no_label_holds(tmp_path):
    letters = [*string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase)]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    BertTokenizer(vocab={t: n for n, t in enumerate(tokens)}).save_pretrained(tmp_path / "encoder")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=24, num_hidden_layers=1, intermediate_size=8, vocab_size=99)
    BertModel(config).save_pretrained(tmp_path / "encoder")
    (tmp_path / "reports/train").mkdir(parents=True)
    shutil.copy(ANNUAL, tmp_path / "reports/train")
    (tmp_path / "calls").mkdir()
    pair = {"call": str(CALL), "report": f"reports/train/{ANNUAL.name}", "split": "train"}
    (tmp_path / "calls/pairs.jsonl").write_text(json.dumps(pair), encoding="utf-8")
    rows = ["Goodwill = zork", "Gross profit = blivet", "Net income = frob"]
    (tmp_path / "names.txt").write_text("\n".join(rows), encoding="utf-8")
    recipe = MatcherRecipe(str(tmp_path / "encoder"), passes=12, rate=0.1, paraphrases=200)

    folder = train_matcher(tmp_path, tmp_path, [], tmp_path / "model", recipe, lambda _: None)

    matcher = Matcher.load(folder)
    lines = matcher.encode_lines(LineText(row.split(" = ")[0]) for row in rows)
    assert list((matcher.encode(["zork", "blivet", "frob"]) @ lines.T).argmax(1)) == [0, 1, 2]
    with pytest.raises(InputError, match="is not empty"):
        train_matcher(tmp_path, tmp_path, [], folder, recipe, lambda _: None)

import json

import pytest

pytest.importorskip("sklearn")

from tieout.errors import InputError
from tieout.text.glossary import Glossary
from tieout.training.train_reader import fit_tagger, train_reader, wording_of

GLOSSARY = Glossary.load()
ITEMS = ("revenue", "capex", "goodwill", "net income", "inventory", "EBITDA")
FORMS = ("What was {}?", "{{r For my model,}} what was {}?", "{} {{o in millions}}", "> and {}?")
LINES = [form.format(item) for item in ITEMS for form in FORMS]


def test_what_is_learned_of_some_items_holds_for_another():
    tagger = fit_tagger([wording_of(line, GLOSSARY) for line in LINES])
    for form in FORMS:
        new = wording_of(form.format("receivables"), GLOSSARY)
        assert tagger.tags(new.sentences, [0]) == [new.tags]
        assert (tagger.follows(new.sentences[0]) > 0.5) == new.follows


def test_training_writes_a_model_folder(tmp_path):
    (tmp_path / "asked.txt").write_text("\n\n".join(LINES), encoding="utf-8")
    folder = train_reader([tmp_path / "asked.txt"], tmp_path / "model", print)
    assert json.loads((folder / "config.json").read_text())["leanings"]["and"] > 0
    assert (folder / "weights.npz").is_file()


@pytest.mark.parametrize(
    ("text", "cause"), [("{x Hi.} Net income?", "stray brace"), ("Net income?", "follow-ups")]
)
def test_wordings_that_cannot_be_learned_from_are_refused(tmp_path, text, cause):
    (tmp_path / "asked.txt").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        train_reader([tmp_path / "asked.txt"], tmp_path / "model", print)

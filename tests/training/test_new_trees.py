import json
import shutil

import pytest
from marlow import ANNUAL

from tieout import Document, InputError
from tieout.modelfolder import SHIPPED
from tieout.training.answerer.new_trees import with_new_trees


@pytest.fixture
def old(tmp_path):
    """A folder as tieout wrote it before its trees had a version."""
    folder = shutil.copytree(SHIPPED / "answerer", tmp_path / "old")
    config = json.loads((folder / "config.json").read_text())
    del config["trees_version"]
    (folder / "config.json").write_text(json.dumps(config))
    for name in ("slots.onnx", "chooser.onnx"):
        (folder / name).write_bytes(b"trees over other features")
    return folder


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_an_old_folder_names_the_command_that_brings_it_up_to_date(old):
    with pytest.raises(InputError, match="tieout train trees"):
        Document(ANNUAL, model=old).ask("revenue")


def test_without_data_the_copy_keeps_its_networks_and_says_whose_trees_it_took(old, tmp_path):
    before, said = contents(old), []
    new = with_new_trees(old, tmp_path / "new", None, said.append)
    assert Document(ANNUAL, model=new).ask("revenue").value == 1452e6
    assert "shipped trees" in said[0]
    assert contents(old) == before
    assert contents(new)["encoder.onnx"] == before["encoder.onnx"]


def test_a_folder_with_files_is_never_written_over(old):
    with pytest.raises(InputError, match="not empty"):
        with_new_trees(old, old, None, print)

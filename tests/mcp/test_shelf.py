import os
import shutil
import sys

import pytest
from fronts import INCOME

from tieout import InputError
from tieout.mcp.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    for name in ("given/2024/a.csv", "given/.hidden/a.csv", "given-too/a.csv"):
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(INCOME, tmp_path / name)
    (tmp_path / "given/link.csv").symlink_to(tmp_path / "given-too/a.csv")
    (tmp_path / "given/linked").symlink_to(tmp_path / "given-too")
    return Shelf([tmp_path / "given"])


@pytest.mark.parametrize(
    "name",
    ["../given-too/a.csv", "{}/given-too/a.csv", "link.csv", "linked/a.csv", ".hidden/a.csv", "\0"],
)
def test_only_files_under_the_given_folders_are_read(shelf, tmp_path, name):
    with pytest.raises(InputError, match="is not a file under"):
        shelf.document([name.format(tmp_path)])


def test_the_listing_shows_just_what_can_be_read(shelf):
    assert list(shelf.files()) == [shelf.find("2024/a.csv")]


def test_a_report_is_kept_until_it_changes(shelf):
    path = shelf.find("2024/a.csv")
    first = shelf.document(["2024/a.csv"])
    assert shelf.document([str(path)]) is first
    path.write_text(INCOME.read_text().replace("94,200", "194,200"))
    assert "194,200" in {fact.printed for fact in shelf.document([str(path)]).facts}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_listed_with_escapes_and_opens_by_them(shelf, tmp_path):
    tools = pytest.importorskip("tieout.mcp.tools", reason="needs the extra `mcp`").Tools(shelf)
    shutil.copy(INCOME, tmp_path / "given" / os.fsdecode(b"r\xe9sultat.csv"))
    (listed,) = tools.list_files("sultat")["files"]
    assert listed.endswith(r"r\xe9sultat.csv")
    (fact,) = tools.search_facts(listed, "94,200")["facts"]
    assert fact["source"]["report"] == r"r\xe9sultat.csv"

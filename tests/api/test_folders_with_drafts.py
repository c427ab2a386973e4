import shutil

import docx
import pytest
from fronts import ANNUAL

import tieout


@pytest.fixture
def folder(tmp_path):
    note = docx.Document()
    note.add_paragraph("Larkspur Instruments, Inc.")
    note.add_paragraph("Net income was $45.1 million in 2024.")
    note.save(tmp_path / "note.docx")
    return tmp_path


def test_an_earlier_draft_in_the_folder_does_not_vouch_for_a_note(folder, caplog):
    shutil.copy(ANNUAL, folder)
    shutil.copy(folder / "note.docx", folder / "note-old.docx")
    assert tieout.check(folder / "note.docx", folder).counts["disagrees"] == 1
    assert "note-old.docx seems to be a draft" in caplog.text


def test_a_word_file_alone_in_its_folder_is_the_report(folder):
    assert tieout.open(folder).report.name == "note.docx"

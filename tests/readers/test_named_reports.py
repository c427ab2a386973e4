import shutil

import pytest
from fronts import ANNUAL, CALL, INCOME

import tieout
from tieout.readers.named_reports import find_reports, read_reports


def test_a_folder_gives_its_reports_but_not_the_batchs_own_files(tmp_path):
    for name in (
        "b.HTM",
        "a.pdf.gz",
        "2023/c.xlsx",
        "~$c.xlsx",
        "q.txt",
        "b_files/f.html",
        "x.png",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_reports([tmp_path, tmp_path / "b.HTM"], but=[tmp_path / "q.txt"])
    assert [path.name for path in found] == ["a.pdf.gz", "b.HTM", "c.xlsx"]


def test_a_folder_opens_as_one_companys_reports_without_its_covers_and_calls(tmp_path, caplog):
    shutil.copy(CALL, tmp_path)
    shutil.copy(ANNUAL, tmp_path)
    shutil.copy(INCOME, tmp_path)
    (tmp_path / "cover.html").write_text("<html><p>An exhibit is added.</p></html>")
    assert tieout.open(tmp_path).facts == tieout.open(ANNUAL, INCOME).facts
    assert "cover.html holds no figures" in caplog.text
    with pytest.raises(tieout.InputError, match="holds no figures"):
        read_reports([INCOME, tmp_path / "cover.html"])


def test_a_damaged_report_in_a_folder_is_not_passed_over(tmp_path):
    shutil.copy(INCOME, tmp_path)
    (tmp_path / "latest.pdf").write_text("not a report")
    with pytest.raises(tieout.InputError, match=r"latest\.pdf"):
        read_reports([tmp_path])


def test_an_empty_folder_says_so(tmp_path):
    with pytest.raises(tieout.InputError, match="holds no HTML"):
        tieout.open(tmp_path)


@pytest.mark.parametrize(
    ("content", "is_report"),
    [
        ("\ufeffCompany,Report,Period,Currency,Revenue?\nWren,in/a.pdf,FY2024,USD,9120000", False),
        ('"Company";"Report";"Period";"Currency";"Sales"\nWren;a.htm;FY2024;USD;9120000', False),
        ("Id,Report,Question,Answer,Unit,Formula,Note\n1,a.pdf,Sales?,9120000,USD,9120e3,", False),
        ("id,label,column,printed,value,unit\nt0r1c1,Sales,2024,9120,9120000,money", False),
        ("Company,Report,Period,Currency,Revenue\nWren,10-K/A,FY2024,USD,9120", True),
        ("Company,Report,Period,Currency,Revenue\nWren,Annual,FY2024,USD,9120", True),
        ("Company,2024,2023\nWren,9120,8300", True),
    ],
)
def test_an_export_is_told_from_a_users_own_table(tmp_path, content, is_report):
    shutil.copy(INCOME, tmp_path)
    (tmp_path / "table.csv").write_text(content, encoding="utf-8")
    assert (tmp_path / "table.csv" in find_reports([tmp_path])) == is_report


def test_a_note_in_the_reports_folder_is_not_checked_against_itself(tmp_path):
    shutil.copy(INCOME, tmp_path)
    (note := tmp_path / "note.txt").write_text("Backlog was $138.5 million in 2024.")
    assert [each.verdict for each in tieout.check(note, tmp_path).statements] == ["not_found"]


@pytest.mark.parametrize("name", ["note.txt", "note.html"])
def test_a_note_of_any_format_among_filings_is_left_out_unless_named(tmp_path, caplog, name):
    shutil.copy(ANNUAL, tmp_path)
    (note := tmp_path / name).write_text("<p>We think revenue was $999 million in 2024.</p>")
    assert [each.name for each in read_reports([tmp_path])] == [ANNUAL.name]
    assert f"{name} seems to be a draft" in caplog.text
    assert len(read_reports([tmp_path, note])) == 2


def test_a_short_page_of_statements_among_filings_is_no_note(tmp_path):
    shutil.copy(ANNUAL, tmp_path)
    (tmp_path / "page.txt").write_text("            2024     2023\nRevenue    9,120    8,300\n")
    assert len(read_reports([tmp_path])) == 2

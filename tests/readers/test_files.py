import gzip
import io
import zipfile

import pytest
from selectolax.lexbor import SelectolaxError

from tieout.errors import InputError
from tieout.readers import decode, files, read, read_bytes

PAGE = (
    "<html><body><p>(€ in thousands)</p><table><tr><td></td><td>2024</td></tr>"
    "<tr><td>Café sales</td><td>1,250</td></tr></table></body></html>"
)


def facts(data, name="larkspur.html"):
    return [(fact.label, fact.value, fact.currency) for fact in read_bytes(data, name).facts]


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_does_not_change_the_facts(encoding):
    assert facts(PAGE.encode(encoding)) == [("Café sales", 1_250_000, "EUR")]


def test_the_content_chooses_the_format_whatever_the_name():
    assert facts(gzip.compress(PAGE.encode()), "download.xls") == facts(PAGE.encode())


def test_a_lone_euro_sign_is_not_mistaken_for_another_encoding():
    assert decode("Sales,€5".encode(), "a.csv") == "Sales,€5"


def test_decoding_keeps_line_ends_so_that_offsets_hold():
    assert decode("We’re up.\r\nYes.".encode("cp1252"), "call.txt") == "We’re up.\r\nYes."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b" \n", "is empty"),
        ("a.bin", bytes(range(256)) * 4, "is not text"),
        ("a.png", b"\x89PNG\r\n", "is an image.*the extra `ocr`"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old or encrypted"),
        ("a.docx", zipped("word/document.xml", ""), "cut short"),
        ("a.xlsx", zipped("xl/workbook.xml", "<workbook/>")[:-30], "cut short"),
        ("a.html.gz", gzip.compress(PAGE.encode())[:-12], "cut short"),
        ("a.html", PAGE[: PAGE.index("50<")].encode(), "cut short"),
        ("a.json", b'{"sales": 5}', "JSON"),
        ("a.pdf", b"Error 403", "not the PDF"),
        ("a.txt", b"See the exhibit.", "holds no figures"),
    ],
)
def test_an_unusable_file_gets_one_line_with_the_cause(name, data, cause, without_ocr):
    with pytest.raises(InputError, match=cause) as raised:
        read_bytes(data, name)
    assert str(raised.value).startswith(name)
    assert "\n" not in str(raised.value)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "gone.pdf")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)


def test_the_size_limit_also_holds_for_what_a_file_unpacks_to(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2_000_000)
    with pytest.raises(InputError, match="unpacked, is over the limit of 2 MB"):
        read_bytes(gzip.compress(b"1" * 3_000_000), "big.csv.gz")


@pytest.mark.parametrize(
    "page",
    [
        b"<html><p>Sales rose 11% to $412",
        b"<html><p>Sales rose 11% to $412.",
        b"<html><p>Sales rose 11% to $412.6 mil",
        b"<p>(In millions)</p><table><tr><td>Sales</td><td>1,25",
    ],
)
def test_a_page_that_stops_within_a_number_is_refused(page):
    with pytest.raises(InputError, match="cut short"):
        read_bytes(page, "a.html")


def test_a_page_may_leave_out_its_closing_tags():
    assert read_bytes(b"<html><p>Sales were $4.6 million.", "a.html").facts[0].value == 4.6e6


def test_a_page_of_too_many_tags_is_refused_before_it_is_parsed():
    with pytest.raises(InputError, match="limit of 5,000,000 HTML tags"):
        read_bytes(b"<html>" + b"<p>" * 5_000_000 + b"</html>", "a.html")


def test_a_file_that_does_not_fit_in_memory_is_named(monkeypatch):
    def exhausted(text):
        raise SelectolaxError

    monkeypatch.setattr("tieout.readers.html.markup.LexborHTMLParser", exhausted)
    with pytest.raises(InputError, match=r"a\.html does not fit in memory"):
        read_bytes(b"<html><p>Sales were $5.</p></html>", "a.html")

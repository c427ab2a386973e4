import io
import plistlib
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from tieout.errors import InputError
from tieout.readers import read_blocks, read_bytes
from tieout.readers.blocks import Text
from tieout.readers.containers import members
from tieout.readers.transcript import read_transcript_bytes

PAGE = (Path(__file__).parents[2] / "examples" / "larkspur-10k.html").read_bytes()
OTHER = b"<html><p>The fee is $77 million.</p></html>"
HEADER = b"<SEC-DOCUMENT>1.txt\nCOMPANY CONFORMED NAME:\tLARKSPUR INC\nCENTRAL INDEX KEY:\t42\n"


def facts(data):
    found = read_bytes(data, "report").facts
    return [(f.label, f.column, f.value, f.unit, f.currency, f.period) for f in found]


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def submission(*documents):
    form = b"<DOCUMENT>\n<TYPE>%s\n<SEQUENCE>1\n<TEXT>\n%s\n</TEXT>\n</DOCUMENT>\n"
    return HEADER + b"".join(form % each for each in documents) + b"</SEC-DOCUMENT>"


def mail(encoding="quoted-printable", attached=None):
    message = EmailMessage()
    message["Subject"] = "Results"
    message.set_content("I make it $9 million.")
    if attached:
        message.add_attachment(attached, "application", "zip", filename="report.zip")
    else:
        message.add_alternative(PAGE.decode(), subtype="html", cte=encoding)
    return message.as_bytes()


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def in_word():
    document = docx.Document()
    for block in read_blocks(PAGE, "page"):
        if isinstance(block, Text):
            document.add_paragraph(block.text, "Heading 1" if block.heading else None)
            continue
        width = max(cell.column + cell.span for row in block.rows for cell in row)
        for row, cells in zip(
            document.add_table(len(block.rows), width).rows, block.rows, strict=True
        ):
            places = row.cells
            for cell in cells:
                place = places[cell.column].merge(places[cell.column + cell.span - 1]).paragraphs[0]
                place.add_run(cell.text).bold = cell.bold
                place.paragraph_format.left_indent = Pt(cell.indent)
    return saved(document)


FORMS = {
    "zip": lambda: zipped({"a.html": PAGE, "README.txt": "Hello", "__MACOSX/._a.html": "x"}),
    "package": lambda: zipped(
        {
            "p/META-INF/catalog.xml": "",
            "p/reports/a.xhtml": PAGE + b"<!-- /inlineXBRL -->",
            "p/audit.html": OTHER,
        }
    ),
    "submission": lambda: submission(
        (b"10-K", PAGE), (b"EX-10.1", OTHER), (b"EX-99.1", OTHER), (b"XML", b"<?xml ?><a>5</a>")
    ),
    "quoted e-mail": mail,
    "base64 e-mail": lambda: mail("base64"),
    "attachment": lambda: mail(attached=zipped({"a.html": PAGE})),
    "safari": lambda: plistlib.dumps(
        {"WebMainResource": {"WebResourceData": PAGE}}, fmt=plistlib.FMT_BINARY
    ),
    "word": in_word,
}


@pytest.mark.parametrize("form", FORMS)
def test_the_example_report_gives_the_same_facts_in_each_form(form):
    assert facts(FORMS[form]()) == facts(PAGE)


def test_a_current_report_is_read_with_its_release_and_named_by_its_header():
    report = read_bytes(submission((b"8-K", b"See the exhibit."), (b"EX-99.1", OTHER)), "a.txt")
    assert [fact.value for fact in report.facts] == [77e6]
    assert (report.company, report.form, report.cik) == ("LARKSPUR INC", "8-K", "0000000042")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"2023.html": PAGE, "2024.html": PAGE}), "holds 2 files"),
        (zipped({"logo.png": "x"}), "holds no report"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.html": PAGE})})}), "one inside another"),
        (zipped({"a.html": PAGE * 200}), "unpacked, is over the limit"),
        (submission((b"10-K", PAGE))[:-900], "cut short"),
        (mail()[:-900], "cut short"),
    ],
    ids=range(6),
)
def test_a_container_without_one_whole_report_is_refused(data, cause, monkeypatch):
    monkeypatch.setattr(members, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(InputError, match=cause):
        read_bytes(data, "a")


def test_word_gives_accepted_changes_and_footnotes():
    document, w = docx.Document(), nsdecls("w")
    paragraph = document.add_paragraph("Sales were $")._p
    for added in (
        f"<w:del {w}><w:r><w:delText>4</w:delText></w:r></w:del>",
        f"<w:ins {w}><w:r><w:t>5 million.</w:t></w:r></w:ins>",
        f'<w:r {w}><w:footnoteReference w:id="2"/></w:r>',
    ):
        paragraph.append(parse_xml(added))
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Unaudited.</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {w}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", notes)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    text = read_transcript_bytes(saved(document), "draft.docx").text
    assert text == "Sales were $5 million.\n\nUnaudited."


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE made up\n\nintro\n00:01.000 --> 00:04.000 align:start\n<v Ann Lee>R&amp;D "
        "rose to\n\n00:04.000 --> 00:06.000\n<v Ann Lee><i>$5</i> million.\n\n"
        "00:06.000 --> 00:08.000\n<v Bo Ray>Why?",
        "1\r\n00:00:01,000 --> 00:00:04,000\r\nAnn Lee: R&D rose to\r\n\r\n2\r\n00:00:04,000 --> "
        "00:00:06,000\r\n$5 million.\r\n\r\n3\r\n00:00:06,000 --> 00:00:08,000\r\n>> Bo Ray: Why?",
    ],
    ids=["vtt", "srt"],
)
def test_a_sentence_runs_over_cues_without_their_times(text):
    first, second = read_transcript_bytes(text.encode(), "call").turns
    (said,) = first.sentences
    assert (first.speaker, second.speaker) == ("Ann Lee", "Bo Ray")
    assert said.text == "R&D rose to $5 million."
    assert (said.start, said.end) == (text.index("R&"), text.index("million.") + 8)
    assert [fact[2] for fact in facts(text.encode())] == [5e6]


def test_a_web_archive_keeps_its_style_sheets_and_its_broken_lines():
    data = (
        b'Subject: a\r\nContent-Type: multipart/related;\r\n\tboundary="b"\r\n\r\n'
        b"--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        b'<p>Sales were $48,9=\r\n00.</p><p class=3D"old">Sales were $7.</p>\r\n'
        b"--b\r\nContent-Type: text/css\r\n\r\n.old { display: none }\r\n--b--\r\n"
    )
    assert [fact[2] for fact in facts(data)] == [48_900]


def test_a_word_table_may_be_typed_with_tabs():
    document = docx.Document()
    for line in ("\t2024\t2023", "Sales\t\t5\t6"):
        document.add_paragraph(line)
    assert [f[:3] for f in facts(saved(document))] == [("Sales", "2024", 5), ("Sales", "2023", 6)]

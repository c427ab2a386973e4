import io

import docx
import draftmaker
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from fronts import ANNUAL
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import tieout
from tieout.export.figure_marks import marks_of
from tieout.export.marked_page import marked_page
from tieout.export.marked_word import marked_word
from tieout.readers import read_bytes
from tieout.readers.transcript import read_transcript_bytes

SENTENCE = "In 2024, net income was $41.6 million and revenue was $41.6 million."


@pytest.fixture(scope="module")
def report():
    return tieout.open(ANNUAL)


def copy_of(content, name, report):
    draft = read_transcript_bytes(content, name)
    check = tieout.check(draft, report)
    marks = marks_of(check, draft, report.report)
    if name.endswith(".docx"):
        return marked_word(content, draft, marks, "Checked.")
    return marked_page(draft, check, report.report, marks)


def looks(content):
    """Each character with its formatting."""
    runs = docx.Document(io.BytesIO(content)).element.body.iter(qn("w:r"))
    return [(c, run.rPr is not None and run.rPr.xml) for run in runs for c in run.text]


def comments(content):
    """Each comment but the opening one, after the words that it is on."""
    document = docx.Document(io.BytesIO(content))
    found = []
    for start in list(document.element.body.iter(qn("w:commentRangeStart"))):
        number, words = start.get(qn("w:id")), ""
        for part in start.itersiblings():
            if part.tag == qn("w:commentRangeEnd") and part.get(qn("w:id")) == number:
                break
            words += part.text or ""
        found.append((words, document.comments.get(int(number)).text))
    return found[1:]


def test_a_word_copy_has_a_comment_on_each_figure_that_cites_the_cell(report):
    found = dict(comments(copy_of(draftmaker.word(), "note.docx", report)))
    assert found["$412.6 million"].startswith("✓") and "Total revenue" in found["$412.6 million"]
    assert found["118.6"].startswith("✗") and "181,550 (USD thousands)" in found["118.6"]
    assert found["450.0"].startswith("?") and len(found) == 15


def test_a_footnotes_figure_is_commented_at_its_reference(report):
    copy = copy_of(draftmaker.word(), "note.docx", report)
    assert dict(comments(copy))[""].startswith("$41.6 million in “Net income")
    notes = (draftmaker.part(each, "word/footnotes.xml") for each in (copy, draftmaker.word()))
    assert len(set(notes)) == 1


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.sets(st.integers(1, len(SENTENCE) - 1), max_size=8))
def test_text_and_formatting_are_unchanged_wherever_the_runs_break(report, cuts):
    document, cuts = docx.Document(), [0, *sorted(cuts), len(SENTENCE)]
    document.add_paragraph("Larkspur")
    paragraph = document.add_paragraph()
    for number, start in enumerate(cuts[:-1]):
        paragraph.add_run(SENTENCE[start : cuts[number + 1]]).italic = bool(number % 2)
    original = draftmaker.saved(document)
    copy = copy_of(original, "note.docx", report)
    assert looks(copy) == looks(original)
    assert [(words, text[0] == "✓") for words, text in comments(copy)] == [
        ("$41.6 million", True),
        ("$41.6 million", False),
    ]


def test_a_text_box_is_checked_and_earlier_comments_are_kept(report):
    document = docx.Document()
    run = document.add_paragraph("Larkspur").add_run()
    box = f"<w:txbxContent><w:p><w:r><w:t>{draftmaker.NOTE}</w:t></w:r></w:p></w:txbxContent>"
    run._r.append(parse_xml(f"<w:pict {nsdecls('w')}>{box}</w:pict>"))
    document.add_comment(document.add_paragraph("More").runs, "Mine", "Jane")
    texts = [text for _, text in comments(copy_of(draftmaker.saved(document), "n.docx", report))]
    assert "✓ Agrees" in texts[0] and texts[1] == "Mine"


def test_a_page_marks_each_figure_in_prose_and_tables(report):
    page = LexborHTMLParser(copy_of(draftmaker.markdown(), "note.md", report))
    assert [each.text() for each in page.css("main a.disagrees")] == ["$65.4 million", "118.6"]
    assert len(page.css("main a")) == len(page.css("aside p")) == 15
    assert page.css_first("h2").text() == draftmaker.TITLE


def test_a_drafts_text_stays_text_in_the_page(report):
    words = 'Net income was $41.6 million <script>x()</script> <img src="x"> &amp;.'
    page = LexborHTMLParser(copy_of(words.encode(), "<b>.txt", report))
    assert page.css_first("section > div").text() == words
    assert not page.css("script, img, h1 b")


def test_a_marked_page_is_not_taken_for_a_report(report):
    with pytest.raises(tieout.InputError, match="export of tieout"):
        read_bytes(copy_of(draftmaker.markdown(), "note.md", report).encode(), "copy.html")

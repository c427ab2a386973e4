from dataclasses import dataclass, replace

import pytest
from pdfmaker import Put, make_pdf, row

import tieout
from tieout.financials.statement_grids import statement_grids
from tieout.readers import read_blocks, read_bytes
from tieout.readers.blocks import Grid, Text
from tieout.readers.interpret import interpret
from tieout.readers.ocr.recognition_marks import UNCLEAR, UNCLEAR_HEAD


@dataclass
class Invisible:
    """Hides the text that follows, as an OCR program does."""

    def operators(self):
        return "3 Tr"


def printed(services, *first):
    page = [
        *first,
        Put("Consolidated Statements of Income", 60, 100, bold=True),
        Put("(In millions)", 60, 114),
        *row(134, "", "2024", "2023"),
        *row(150, "Products", "$3,127", "$2,951"),
        *row(164, "Services", services, "1,426"),
        *row(178, "Total revenue", "4,812", "4,377"),
        *row(192, "Income before income taxes", "713", "642"),
        *row(206, "Net income", "561", "498"),
    ]
    return make_pdf(page)


def statement(services, *first):
    return read_bytes(printed(services, *first), "a.pdf")


@pytest.fixture(scope="module")
def misread():
    return tieout.Document(statement("1,635", Invisible()))


def test_a_recognised_figure_in_a_total_that_does_not_foot_is_declined_with_the_reason(misread):
    answer = misread.ask("Total revenue in 2024?")
    assert answer.is_declined and not answer.operands
    assert "OCR" in answer.reason and "does not add up" in answer.reason
    assert misread.ask("Total revenue in 2023?").value == 4377e6


def test_calculations_and_statements_leave_it_out_too(misread, caplog):
    services = next(fact for fact in misread.facts if fact.printed == "1,635")
    assert misread.calculate(f"multiply({services.id}, 2)").is_declined
    rows = statement_grids(misread.financials, None, False)[0].rows
    values = {each.value for line in rows for each in line.values.values()}
    assert 1426e6 in values and values.isdisjoint({1635e6, 3127e6, 4812e6})
    assert "may have misread were left out: 3." in caplog.text


def test_a_call_is_not_accused_on_its_word(misread, tmp_path):
    (note := tmp_path / "note.txt").write_text("Total revenue was $4.1 billion in 2024.")
    [said] = tieout.check(note, misread).statements
    assert said.verdict == "not_found" and "OCR" in said.answer.reason


def test_a_total_that_the_report_itself_misprints_is_still_given():
    assert not any(fact.doubt for fact in tieout.Document(statement("1,635")).facts)


def test_an_exact_sum_bears_out_its_one_unclear_figure():
    report = statement("1,685", Invisible())
    unclear = (replace(f, doubt=UNCLEAR) if f.number in (1685, 561) else f for f in report.facts)
    facts = tieout.Document(replace(report, facts=tuple(unclear))).facts
    assert [fact.number for fact in facts if fact.doubt] == [561]


def test_an_unclear_year_puts_its_whole_table_in_doubt_however_well_it_foots():
    blocks = read_blocks(printed("1,685", Invisible()), "a.pdf")
    year = next(block for block in blocks if isinstance(block, Grid)).rows[0][-1]
    blocks[-1].unclear = (Text(year.text, page=1, box=year.box),)
    facts = tieout.Document(interpret(blocks, "a.pdf")).facts
    assert {fact.doubt for fact in facts} == {UNCLEAR_HEAD}

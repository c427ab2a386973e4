from pathlib import Path

import tieout
from tieout.evaluation.prose_checks import make_cases, run_cases, summarise, tables_only, tally
from tieout.readers import read

REPORT = read(Path(__file__).parents[2] / "examples" / "larkspur-10k.html")


def test_only_prose_that_a_table_confirms_makes_a_case():
    cases = make_cases(REPORT, 50)
    texts = [REPORT.sentences[case.sentence].text for case in cases]
    assert any(text.startswith("Total revenue increased") for text in texts)
    assert not any("Backlog" in text or "expect" in text for text in texts)
    assert all(case.altered != text for case, text in zip(cases, texts, strict=True))


def test_a_sentence_cannot_confirm_itself():
    assert all(fact.location.table is not None for fact in tables_only(REPORT).facts)


def test_true_sentences_agree_and_altered_ones_are_caught():
    document = tieout.Document(tables_only(REPORT))
    summary = summarise(tally(run_cases(REPORT, make_cases(REPORT, 50), document.check)))
    assert summary["confirmed"] > 60 and summary["caught"] > 60 and summary["accused"] == 0

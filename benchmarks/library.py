"""The features through Python. Each function runs in a fresh process. Imports are not timed."""

from importlib import import_module
from pathlib import Path

from benchmarks.inputs import FIRST_QUESTION, FURTHER_QUESTIONS, LISTS
from benchmarks.measure import ROOT, Costs, Stopwatch

_LAZY_READERS = (
    "html.markup",
    "pdf",
    "interpret",
    "sheets.delimited",
    "sheets.workbook",
    "plain_text",
)
FINQA_PAGES = 200


def facts(report: str) -> Costs:
    from tieout.readers import read

    for name in ("charset_normalizer.api", *(f"tieout.readers.{each}" for each in _LAZY_READERS)):
        import_module(name)
    watch = Stopwatch()
    with watch.step("facts"):
        read(report)
    return watch.costs


def answers(report: str, draft: str, call: str = "") -> Costs:
    import tieout
    from tieout.export.answer_entries import answer_entries
    from tieout.export.answer_workbook import workbook_bytes

    import_module("tieout.answering.model")
    document, watch = tieout.open(report), Stopwatch()
    with watch.step("ask, first"):
        given = [document.ask(FIRST_QUESTION)]
    with watch.step("ask, next", len(FURTHER_QUESTIONS)):
        given += map(document.ask, FURTHER_QUESTIONS)
    with watch.step("lists", len(LISTS)):
        for question in LISTS:
            document.ask(question)
    with watch.step("export"):
        workbook_bytes(answer_entries(given, document.report))
    check = tieout.check
    if call:
        with watch.step("check"):
            check(call, document)
    with watch.step("drafts"):
        check(draft, document)
    return watch.costs


def statements(report: str) -> Costs:
    import tieout
    from tieout.export.statements_workbook import statements_workbook

    document, watch = tieout.open(report), Stopwatch()
    with watch.step("financials"):
        statements_workbook(document.financials, document.financials.grids(by="all"))
    with watch.step("foot"):
        document.foot()
    return watch.costs


def mine(call: str) -> Costs:
    """With the model loaded, as its peer's is."""
    import tieout

    tieout.mine(ROOT / "examples/larkspur-call.txt")
    watch = Stopwatch()
    with watch.step("mine"):
        tieout.mine(call)
    return watch.costs


def finqa(data: str) -> Costs:
    """A question, with reading its page."""
    from tieout.answering.question_terms import Convention
    from tieout.evaluation.benchmark_pages import load_conversations
    from tieout.evaluation.predict import Predictor

    predictor = Predictor.load()
    watch = Stopwatch()
    with watch.step("read"):
        pages = load_conversations(Path(data), Convention.FINQA)
    sample = pages[:: max(len(pages) // FINQA_PAGES, 1)]
    with watch.step("answer", len(sample)):
        for page in sample:
            list(predictor.predict(page))
    read, answer = watch.costs.values()
    return {"ask, next": answer._replace(seconds=answer.seconds + read.seconds / len(pages))}

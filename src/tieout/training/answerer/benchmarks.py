"""FinQA, ConvFinQA and TAT-QA as examples."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tieout.answering.question import Question
from tieout.answering.question_terms import Convention
from tieout.evaluation.benchmark_pages import Conversation, Turn, load_conversations, page_report
from tieout.evaluation.dataset_files import records_of
from tieout.evaluation.gold import find_printed, gold_program
from tieout.program.execute import ProgramError
from tieout.program.language import Constant, Expression, Figure, Operand, Program
from tieout.report.records import Fact, Report
from tieout.text.numbers import parse_number
from tieout.training.answerer.examples import Example, from_arithmetic

_COUNTING_CONSTANTS = {"1", "2", "3", "4", "5", "100"}
_SLIP_REACH = 3


def conversation_examples(path: Path, convention: Convention) -> Iterator[Example]:
    return _examples(load_conversations(path, convention))


def written_examples(finqa: Path, paths: Sequence[Path]) -> Iterator[Example]:
    """Further questions and conversations about FinQA's pages; see data/questions/README.md."""
    pages = {each.page: each for each in load_conversations(finqa, Convention.FINQA)}
    for path in paths:
        with records_of(path, "written questions") as records:
            yield from _examples(
                replace(
                    pages[page],
                    turns=tuple(Turn("", question, program, None) for question, program in turns),
                    convention=Convention.CONVFINQA if len(turns) > 1 else Convention.FINQA,
                )
                for page, *turns in records
            )


def _examples(conversations: Iterable[Conversation]) -> Iterator[Example]:
    for conversation in conversations:
        convention = conversation.convention
        texts = tuple(turn.question for turn in conversation.turns)
        programs = tuple(gold_program(conversation, turn) for turn in conversation.turns)
        for turn, program in enumerate(programs):
            if program:
                question = Question(texts[turn], texts[:turn])
                yield Example(conversation.report, question, program, programs[:turn], convention)


def after_slips(examples: Iterable[Example], seed: int) -> Iterator[Example]:
    """Later turns as a model meets them after a mistake: one earlier operand is its neighbour."""
    draw = random.Random(seed)
    for example in examples:
        cited = [fact for program in example.earlier if program for fact in program.facts]
        facts = example.report.facts
        if (meant := draw.choice(cited) if cited else None) in facts:
            at = facts.index(meant)
            taken = draw.choice(facts[max(at - _SLIP_REACH, 0) : at + _SLIP_REACH + 1])
            earlier = (each and _swapped(each, facts[at], taken) for each in example.earlier)
            yield replace(example, earlier=tuple(earlier))


def _swapped(program: Program, meant: Fact, taken: Fact) -> Program:
    def swap(operand: Operand) -> Operand:
        return Figure(taken) if isinstance(operand, Figure) and operand.fact == meant else operand

    steps = (replace(step, operands=tuple(map(swap, step.operands))) for step in program.steps)
    return Program(tuple(steps))


def tatqa_examples(path: Path) -> Iterator[Example]:
    """Its arithmetic questions, and those whose answer is one number of the page."""
    with records_of(path, "TAT-QA") as records:
        for record in records:
            paragraphs = [paragraph["text"] for paragraph in record["paragraphs"]]
            rows = [[cell.strip() for cell in row] for row in record["table"]["table"]]
            report = page_report(paragraphs, rows, [])
            for labels in record["questions"]:
                resolve = partial(_tatqa_operand, report, labels["question"])
                try:
                    program = from_arithmetic(_derivation(labels), resolve)
                except ProgramError:
                    continue
                if program.facts:
                    question = Question(labels["question"])
                    yield Example(report, question, program, convention=Convention.TATQA)


def _derivation(labels: dict[str, Any]) -> str:
    if labels["answer_type"] == "arithmetic":
        text = re.sub(r"[$€£,]|million|thousand|billion", "", labels["derivation"])
        text = re.sub(r"(-?[\d.]+) ?%", r"'\1%'", text)
        return text.replace("[", "(").replace("]", ")")
    spans = labels["answer"] if labels["answer_type"] == "span" else None
    number = parse_number(spans[0]) if spans else None
    if number is None or re.fullmatch(r"(19|20)\d\d", number.printed):
        return ""
    return f"'{number.number}{'%' * ('%' in number.printed)}'"


def _tatqa_operand(report: Report, question: str, word: str, beside_result: bool) -> Expression:
    if beside_result and word in _COUNTING_CONSTANTS:
        return Constant(float(word))
    return find_printed(report, question, word)

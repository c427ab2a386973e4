"""Invented pages in the benchmarks' official schemas."""

import json
import random

ITEMS = ("net sales", "gross profit", "freight costs", "rent expense")


def page(number):
    draw = random.Random(number)
    table = [["( in millions )", "2011", "2010"]]
    table += [[item, *(f"$ {draw.randint(100, 999)}" for _ in range(2))] for item in ITEMS]
    before = [f"the company had {draw.randint(11, 99)} stores in 2011 ."]
    return {"id": f"page-{number}", "pre_text": before, "post_text": [], "table": table}


def _asked(record, number):
    item, new, old = (cell.removeprefix("$ ") for cell in record["table"][1 + number % len(ITEMS)])
    return item, new, old, float(new) - float(old)


def finqa(count):
    records = [page(number) for number in range(count)]
    for number, record in enumerate(records):
        item, new, old, change = _asked(record, number)
        record["qa"] = {
            "question": f"what was the change in {item} from 2010 to 2011?",
            "program": f"subtract({new}, {old})",
            "exe_ans": change,
        }
    return records


def convfinqa(count):
    records = [page(number) for number in range(count)]
    for number, record in enumerate(records):
        item, new, old, change = _asked(record, number)
        record["annotation"] = {
            "dialogue_break": [f"what was {item} in 2011?", "and in 2010?", "what was the change?"],
            "turn_program": [new, old, f"subtract({new}, {old})"],
            "exe_ans_list": [float(new), float(old), change],
        }
    return records


def tatqa(count):
    records = []
    for number in range(count):
        record = page(number)
        item, new, old, _ = _asked(record, number)
        question = {
            "question": f"What is the average {item}?",
            "answer_type": "arithmetic",
            "derivation": f"(${new} + ${old}) / 2",
        }
        paragraphs = [{"text": text} for text in record["pre_text"]]
        records.append(
            {"table": {"table": record["table"]}, "paragraphs": paragraphs, "questions": [question]}
        )
    return records


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(records))
    return path

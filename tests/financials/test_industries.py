import re
from collections import defaultdict
from pathlib import Path

import pytest
from ledgers import amount, dates, of, table, years

TEXT = Path(__file__).with_name("industry_statements.txt").read_text("utf-8")
STATEMENTS = [block.strip().splitlines() for block in TEXT.split("\n## ")[1:]]
# These must be marked wherever they are given.
MAIN_KEYS = {"revenue", "cost_of_revenue", "operating_income", "pretax_income", "income_tax"}
MAIN_KEYS |= {"net_income", "eps", "receivables", "ppe", "assets", "equity", "debt", "capex"}


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement[0])
def test_the_marked_rows_and_no_others_give_each_key(statement):
    _, title, *rows = statement
    expected = defaultdict(float)
    for row, key in (row.split(" = ") for row in rows if " = " in row):
        expected[key] += float(re.sub("[$,) ]", "", row.split("|")[1]).replace("(", "-"))
    heads = (dates if "balance" in title.lower() else years)(2024, 2023)
    found = of(table(title, heads, "\n".join(row.partition(" = ")[0] for row in rows), "In $"))
    keys = expected.keys() | MAIN_KEYS.intersection(line.key for line in found.items)
    sizes = {key: abs(amount(found, key) or 0) for key in keys}
    assert sizes == pytest.approx({key: abs(value) for key, value in expected.items()})

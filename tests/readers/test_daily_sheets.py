"""Sheets with a row for each day or month."""

from datetime import date, timedelta

import pytest

from tieout.financials import Financials
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.readers import read_bytes
from tieout.text.glossary import Glossary
from tieout.text.period_parser import periods_in

DAYS = [date(2024, 1, 1) + timedelta(n) for n in range(100) if n != 40]
DAILY = "date,revenue,cash\n" + "".join(f"{day},{100 + day.day},{day.day}\n" for day in DAYS)
MONTHLY = "month,revenue,cash\n" + "".join(f"2024-{n:02},{100 + n},{n}\n" for n in range(1, 13))


def amount(sheet, name, when):
    report = read_bytes(sheet.encode(), "larkspur.csv")
    financials = Financials(report, Glossary.load())
    line = next(line for line in financials.items if line.leaf == name)
    (period,) = periods_in(when, report.calendar, report.period)
    found = financials.amount(line, period)
    return found and execute(flatten(found))


@pytest.mark.parametrize(
    ("sheet", "when", "value"),
    [
        (DAILY, "on 30 March 2024", 130),
        (DAILY, "in March 2024", sum(range(101, 132))),
        (MONTHLY, "in March 2024", 103),
        (MONTHLY, "in Q2 2024", 104 + 105 + 106),
        (MONTHLY, "in 2024", sum(range(101, 113))),
    ],
    ids=["day", "days", "month", "quarter", "year"],
)
def test_revenue_is_that_of_the_days_or_months_asked_for(sheet, when, value):
    assert amount(sheet, "revenue", when) == value


@pytest.mark.parametrize("when", ["on 10 February 2024", "in February 2024", "on 19 April 2024"])
def test_no_other_day_stands_in_for_a_missing_one(when):
    assert amount(DAILY, "revenue", when) is None


def test_balances_are_not_summed():
    assert amount(MONTHLY, "cash", "in Q2 2024") in (None, 6)

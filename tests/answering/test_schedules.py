import pytest
from ledgers import dates, filing, table

import tieout

PAYMENTS = "2025|$31.6\n2026|24.8\n2027|19.3\n2028|8.3\nTotal|$84.0"


def test_an_average_over_a_schedule_takes_each_year_once():
    schedule = table("Future minimum lease payments", dates(2024), PAYMENTS, "(in millions)")
    answer = tieout.Document(filing(schedule)).ask("Average lease payment from 2025 to 2028?")
    assert answer.value == 21e6


def test_the_years_after_a_year_do_not_answer_for_it():
    rows = "2025|$31.6\n2026|24.8\nAfter 2027|19.3\nTotal|$75.7"
    schedule = table("Future minimum lease payments", dates(2024), rows, "(in millions)")
    report = tieout.Document(filing(schedule))
    assert report.ask("Lease payments due in 2026?").value == 24.8e6
    assert report.ask("Lease payments due in 2027?").is_declined


def test_payments_through_a_year_are_added():
    schedule = table("Future minimum lease payments", dates(2024), PAYMENTS, "(in millions)")
    answer = tieout.Document(filing(schedule)).ask("Lease payments due through 2026?")
    assert answer.value == pytest.approx(56.4e6)

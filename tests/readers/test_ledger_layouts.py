"""Reports as small companies' accounting packages export them."""

import pytest

from tieout.financials import Financials
from tieout.readers import read_bytes
from tieout.text.glossary import Glossary

YEAR = "year to 31 Mar 2024"
SECTIONED = """Profit and Loss
Larkspur Joinery Ltd
For the year ended 31 March 2024

Account,Account Code,2024,2023

Trading Income
Sales,200,4126,3801
Total Trading Income,,4126,3801

Cost of Sales
Purchases,300,1804,1700
Total Cost of Sales,,1804,1700

Gross Profit,,2322,2101
Rent,469,240,240
Net Profit,,2082,1861
"""
CODED = """Profit and Loss
From 01/04/2023 to 31/03/2024

N/C,Name,Amount
4000,Sales,4126
5000,Cost of sales,1804
,Gross Profit,2322
2010,Rent,240
,Net Profit,2082
"""
STAMPED = """Date:,12/04/2024,Larkspur Joinery Ltd,,Page:,1
Time:,10:41:07,Profit and Loss,,,
From:,"Month 10, January 2024",To:,"Month 12, March 2024",,
Chart of Accounts:,Default Layout,,,,

,Period,,Year to Date,,
Sales
Product Sales,1000,,4006,
Other Sales,30,,120,
,,1030,,4126
Purchases
Timber,450,,2044,
,,450,,2044
Net Profit/(Loss):,,580,,2082
"""
WITH_SHARES = """Larkspur Joinery
Income Statement
"For the Twelve Months Ending March 31, 2024"
,Current Month,,Year to Date,
Total Revenues,410.00,100.00,4126.00,100.00
Cost of Sales,180.00,43.90,2044.00,49.54
Net Income,230.00,56.10,2082.00,50.46
"""
STAGGERED = """Larkspur Joinery
Balance Sheet
"March 31, 2024"

Checking Account,412.50,
Accounts Receivable,220.00,
Total Assets,,632.50
Accounts Payable,142.50,
Total Liabilities,,142.50
"""
INDENTED = """Balance Sheet
As at 31 March 2024

,Account,31 Mar 2024
Assets,,
,Bank Account,412.50
,Accounts Receivable,220.00
Total Assets,,632.50
Liabilities,,
,Accounts Payable,142.50
Total Liabilities,,142.50
"""


def report_of(text):
    return read_bytes(text.encode(), "larkspur.csv")


def line(text, key):
    item = Financials(report_of(text), Glossary.load()).item(key)
    assert item.statement
    return {fact.period.describe(): fact.value for fact in item.facts}


@pytest.mark.parametrize("text", [SECTIONED, CODED, STAMPED, WITH_SHARES])
def test_a_profit_and_loss_report_is_an_income_statement(text):
    assert (line(text, "revenue")[YEAR], line(text, "net_income")[YEAR]) == (4126, 2082)


@pytest.mark.parametrize("text", [STAGGERED, INDENTED])
def test_details_and_totals_make_one_balance_sheet(text):
    assert line(text, "assets") == {"at 31 Mar 2024": 632.5}
    assert line(text, "receivables") == {"at 31 Mar 2024": 220}


def test_the_latest_months_are_dated_apart_from_the_year_to_date():
    assert line(STAMPED, "revenue")["3 months to 31 Mar 2024"] == 1030
    assert line(WITH_SHARES, "revenue")["month to 31 Mar 2024"] == 410


def test_an_account_s_code_is_neither_an_amount_nor_a_label():
    assert 469 not in {fact.value for fact in report_of(SECTIONED).facts}
    assert report_of(CODED).facts[-1].label == "Net Profit"


def test_a_headless_column_in_percent_of_revenue_is_no_money():
    fact = next(fact for fact in report_of(WITH_SHARES).facts if fact.printed == "43.90")
    assert (fact.value, fact.unit) == (pytest.approx(0.439), "fraction")

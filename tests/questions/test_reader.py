from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.questions.paraphrase import paraphrase, spelled
from tieout.questions.query import Amount, Arithmetic, Phrase, Query, When
from tieout.questions.reader import read
from tieout.questions.times import Clock
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()
CALENDAR = FiscalCalendar()
CLOCK = Clock(CALENDAR, CALENDAR.year(2024))


def query(*turns):
    earlier = ()
    for text in turns:
        earlier += (read(text, CLOCK, GLOSSARY, earlier)[0].query,)
    return earlier[-1]


def said(*turns):
    return paraphrase(query(*turns), CALENDAR)


def test_a_query_that_is_built_equals_one_that_is_read():
    built = Query(Phrase("revenue"), "growth", When((CALENDAR.year(2023),)))
    assert query("revenue growth in FY23") == built
    assert paraphrase(built, CALENDAR) == "Growth in revenue, FY2023"


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("$ change in inventory", "Change in inventory"),
        ("revenue CAGR 2021-2024", "Compound annual growth in revenue, FY2024 against FY2021"),
        ("average capex over the last three years", "Average of capex, FY2022 to FY2024"),
        ("total buybacks over 2022-2024", "Sum of total buybacks, FY2022 to FY2024"),
        ("R&D as a % of sales", "R&D as a share of sales"),
        ("What share of revenue came from Marine?", "Marine as a share of revenue"),
        ("Of total revenue, what share is Marine?", "Marine as a share of total revenue"),
        ("cash plus receivables / payables", "(cash plus receivables) divided by payables"),
        ("Divide net income by total assets.", "Net income divided by total assets"),
        ("Back into Q1 sales from the half and Q2", "Sales, Q1 FY2024"),
        (
            "What share of 2023 sales came in Q4?",
            "Sales (Q4 FY2023) as a share of sales (FY2023)",
        ),
        ("subtract capex from EBITDA", "EBITDA less capex"),
        ("2024 capex over 2023 revenue", "Capex (FY2024) divided by revenue (FY2023)"),
        ("Excluding Marine, what was revenue?", "Revenue excluding Marine"),
        ("Revenue not from Marine", "Revenue not from Marine"),
        ("How did Express revenue grow?", "Growth in Express revenue"),
        ("Express R&D as a percentage of revenue", "R&D as a share of revenue"),
        ("What was R&D? Give it as a percentage of sales.", "R&D as a share of sales"),
        ("Did capex exceed D&A?", "Whether capex is above D&A"),
        ("Did debt more than double?", "Whether debt is above 2 times its earlier value"),
        ("Did sales fall by over 5%?", "Whether growth in sales is below -5%"),
        ("Greater Lakes sales in 2023", "Greater Lakes sales, FY2023"),
        ("other liabilities rose by how much", "Change in other liabilities"),
        ("How much did revenue fall?", "Growth in revenue"),
        ("What was Change Healthcare's revenue?", "Change Healthcare's revenue"),
        ("IT expense", "Information technology expense"),
        ("What share of sales is Marine, as a % of the total?", "Marine as a share of sales"),
        ("How much did Marine contribute to sales?", "Marine sales"),
        ("capex growth, 9M24 vs 9M23", "Growth in capex, 9M FY2024 against 9M FY2023"),
        ("sales 12M22", "Sales, FY2022"),
        ("3 year CAGR of sales to 2023", "Compound annual growth in sales, FY2023"),
        ("OR 2023", "Operating ratio, FY2023"),
        ("gross profit in US dollars", "Gross profit"),
        ("Sales, % up on the year-ago period", "Growth in Sales, against FY2023"),
        ("Take capex and multiply by four", "Take capex times 4"),
    ],
)
def test_a_question_is_read_as_an_analyst_means_it(question, reading):
    assert said(question) == reading


@pytest.mark.parametrize(
    ("question", "shape", "by"),
    [
        ("revenue for the last 3 years", "series", ""),
        ("total revenue in 2022, 2023 and 2024", "series", ""),
        ("operating margin trend", "series", ""),
        ("net income for each quarter", "series", ""),
        ("sales for both first quarters", "series", ""),
        ("sales by region", "breakdown", "region"),
        ("inventory breakdown", "breakdown", ""),
        ("Which segment grew fastest?", "ranking", "segment"),
        ("In which year was capex highest?", "ranking", "period"),
        ("Why did gross margin fall?", "why", ""),
        ("How did profit rise when sales fell?", "why", ""),
        ("highest capex between 2022 and 2024", "ranking", "period"),
        ("List the operating expense lines", "breakdown", ""),
        ("sales made by the Marine segment", "number", ""),
    ],
)
def test_a_list_is_never_read_as_one_number(question, shape, by):
    assert (query(question).shape, query(question).by) == (shape, by)


def test_a_list_of_metrics_may_be_one_line_or_several():
    whole, several = read("revenue, net income and EPS", CLOCK, GLOSSARY)
    assert (whole.query.shape, several.query.shape) == ("number", "several")
    assert several.query.others == (Phrase("net income"), Phrase("EPS"))


@pytest.mark.parametrize(
    "question",
    [
        "Could you please tell me net income?",
        "Hi! I'm updating my model before the call. What was net income? Thanks.",
        "What was net income? Round to two decimal places, and answer in millions.",
        "To the best of your abilities, what was net income, as outlined in the filing?",
        "Quick one: net income please",
    ],
)
def test_politeness_and_instructions_change_nothing(question):
    assert (query(question).subject, query(question).trend) == (Phrase("net income"), "level")


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("net assets", "net"),
        ("unit costs ex fuel", "fuel"),
        ("revenue per month", "month"),
        ("For the Marine segment, what was revenue?", "Marine"),
        ("adjusted operating income", "adjusted"),
        ("same-client revenue", "same"),
        ("What was net income in 2022? Brazil only.", "Brazil"),
        ("What was gross profit in Q2? Use the adjusted number.", "adjusted"),
        ("I'm curious about the Defense segment. What was the backlog?", "Defense"),
        ("What were total sales? Leave out Japan.", "excluding Japan"),
    ],
)
def test_a_qualifier_is_kept(question, word):
    assert word.lower() in said(question).lower()


def test_filters_are_fields_of_the_query():
    assert query("net income in euros").currency == "EUR"
    assert query("depreciation on the cash flow statement").statement == "cash_flow"
    assert query("midpoint of revenue guidance").end == "middle"
    dso = query("DSO on year-end receivables and a 360-day year")
    assert (dso.closing_balances, dso.day_count, dso.when.periods) == (True, 360, ())


def test_a_definition_is_kept_apart_from_the_question():
    ((key, formula),) = query("FCF margin, taking FCF as CFO less capex less leases").definitions
    assert (key, spelled(formula, CALENDAR)) == ("free_cash_flow", "CFO less capex less leases")


def test_a_number_in_the_question_is_an_amount():
    assert query("Is revenue above $1.2 billion?").rival == Amount(1.2e9, "money")


@pytest.mark.parametrize(
    ("turns", "reading"),
    [
        (("Marine revenue growth", "same for Valves"), "Growth in Valves revenue"),
        (("net sales", "and operating income?"), "Operating income"),
        (("Marine sales in 2023", "and operating income?"), "Marine operating income, FY2023"),
        (("operating margin", "and a year earlier?"), "Operating margin, FY2023"),
        (("dollar change in R&D", "in percent?"), "Growth in R&D"),
        (("capex", "subtract it from cash"), "Cash less capex"),
        (("dividends", "and buybacks?", "the two together"), "Dividends plus buybacks"),
        (("EPS", "and in 2022?", "the change?"), "Change in EPS, FY2024 against FY2022"),
        (("revenue by segment", "and in 2023?"), "Revenue by segment, FY2023"),
        (("organic sales growth", "And for Asia?"), "Growth in Asia organic sales"),
        (("Deep Water revenue", "Same for Valves"), "Valves revenue"),
        (("EBITDA", "Was it enough to cover capex?"), "Whether EBITDA is above capex"),
    ],
)
def test_a_follow_up_edits_the_query_before_it(turns, reading):
    assert said(*turns) == reading


@pytest.mark.parametrize(
    "question",
    [
        "Operating margin?",
        "Diluted EPS?",
        "How many stores are there?",
        "Interest?",
        "hedge ratio",
        "What's the size of the credit line?",
        "Did they make a loss in Q4?",
    ],
)
def test_a_question_that_names_its_own_figure_inherits_nothing(question):
    assert query("Marine revenue growth", "and the year before?", question) == query(question)


def test_no_name_in_the_glossary_inherits_when_asked_alone():
    earlier = (query("Marine revenue growth in 2023"),)
    names = (f"{entry.name}?" for entry in GLOSSARY.entries.values())
    assert [name for name in names if read(name, CLOCK, GLOSSARY, earlier)[0].follows] == []


WORDS = """revenue Marine capex FCF DSO margin growth change average CAGR total share of as % / + -
    ( ) , ? : = . and or less plus over per to than is did what how much 2024 2023 FY22 Q4 YoY LTM 0
    365 excluding including same that both times just not year ago due 2026 quarterly highest é by
    which segment why three years next defined using"""
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join)


@settings(max_examples=300)
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_any_wording_is_read_into_queries_that_can_be_said(turns):
    earlier = ()
    for text in turns:
        readings = read(text, CLOCK, GLOSSARY, earlier)
        for reading in readings:
            assert 0 < reading.odds <= 1
            assert paraphrase(reading.query, CALENDAR)
        earlier += tuple(reading.query for reading in readings[:1])


def test_a_long_chain_of_operators_is_read():
    assert isinstance(query(" + ".join(["capex"] * 140)).subject, Arithmetic)


def test_better_is_lower_for_a_ratio_of_costs_in_a_follow_up_too():
    assert query("efficiency ratio", "Is that better than 2023?").downward
    assert not query("gross margin", "Is that better than 2023?").downward


def test_a_length_after_last_year_is_that_of_both_periods():
    clock = Clock(CALENDAR, CALENDAR.ending(date(2024, 9, 30), 3))
    when = read("Is revenue up on last year, year to date?", clock, GLOSSARY)[0].query.when
    assert (when.periods[0].months, when.step) == (9, 12)


def test_quarters_up_to_a_period_stay_a_series():
    assert query("quarterly revenue through 2023").trend == "level"

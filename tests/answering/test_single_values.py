import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marlow import ANNUAL, HALF_YEAR, YEARS, report, table

from tieout.answering.model import Answerer, Model
from tieout.answering.question import Question
from tieout.program.execute import execute
from tieout.questions.query import Phrase, Query, When
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()
MODEL = Model.load()
YEARLY = Answerer(ANNUAL, MODEL, GLOSSARY)
INTERIM = Answerer(HALF_YEAR, MODEL, GLOSSARY)


def proposer(*parts):
    return Answerer(report(*parts), MODEL, GLOSSARY)


def ask(source, *turns):
    last = None
    for text in turns:
        last = source.answer(text, last)
    return last


def answer(source, *turns):
    value = ask(source, *turns).value
    return value == "yes" if isinstance(value, str) else value


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("top line FY23", 1320e6),
        ("Could you please tell me the bottom line?", 184e6),
        ("Marine revenue", 525e6),
        ("IWS operating profit 2022", 126e6),
        ("inventroies at the end of 2023", 166e6),
        ("headcount", 4300),
        ("How much debt matures in 2026?", 117e6),
        ("revenue growth", 132 / 1320),
        ("$ change in receivables", 27e6),
        ("How much less did they spend on buybacks than in 2023?", 13e6),
        ("revenue CAGR 2022-2024", 0.1),
        ("average capex over the last three years", 75e6),
        ("cumulative dividends 2022 through 2024", 128e6),
        ("highest buybacks between 2022 and 2024", 75e6),
        ("Marine op margin", 84 / 525),
        ("change in operating margin, in points", 257 / 1452 - 205 / 1320),
        ("R&D as a % of sales", 88 / 1452),
        ("What share of revenue came from Marine?", 525 / 1452),
        ("dividends plus buybacks", 108e6),
        ("total liabilities to equity", 480 / 654),
        ("revenue excluding Marine", 927e6),
        ("FCF", 150e6),
        ("FCF growth", 13 / 137),
        ("net debt", 206e6),
        ("ROE", 184 / 603),
        ("Did capex exceed D&A?", True),
        ("Excluding Marine, what was revenue?", 927e6),
        ("Of total revenue, what share is Marine?", 525 / 1452),
        ("What share of the revenue increase came from Marine?", 66 / 132),
        ("2024 capex over 2023 revenue", 91 / 1320),
        ("ratio of 2024 to 2022 revenue", 1452 / 1200),
        ("revenue CAGR over the last two years", 0.1),
        ("operating income before D&A", 320e6),
        ("How far above capex was operating cash flow?", 150e6),
        ("Marine profit as a margin on its sales", 84 / 525),
        ("Before the call, can you check net income?", 184e6),
        ("Did capex more than double?", False),
        ("Does Marine account for most of revenue?", False),
        ("Did revenue grow by more than $100 million?", True),
        ("Did buybacks fall by more than 20%?", False),
        ("Did buybacks fall below $70 million?", True),
        ("Did gross margin rise by at least 100 bps?", True),
        ("Is Marine's operating margin higher than the group's?", False),
        ("Did the company pay a dividend?", True),
        ("Were buybacks up on the prior year?", False),
        ("Is Marine smaller than Industrial Water Systems by sales?", True),
    ],
)
def test_analysts_questions_become_the_right_calculation(question, expected):
    assert answer(YEARLY, question) == pytest.approx(expected)


def test_a_rare_wording_is_answered_or_has_its_calculation_offered_first():
    found = ask(YEARLY, "cash net of debt")
    assert (found.alternatives[0] if found.is_declined else found).value == -206e6


def test_an_outflow_grows_when_more_is_spent():
    assert answer(YEARLY, "capex growth") == pytest.approx(21 / 70)


def test_a_tax_charge_printed_in_brackets_gives_a_positive_rate():
    assert answer(YEARLY, "effective tax rate") == pytest.approx(49 / 233)


def test_a_computed_margin_beats_the_rounded_one_in_the_text():
    best = ask(YEARLY, "gross margin")
    assert best.value == pytest.approx(557 / 1452)
    assert (best.unit, best.definition) == ("fraction", "gross margin = gross profit / revenue")


@pytest.mark.parametrize(("question", "unit"), [("current ratio", "ratio"), ("DSO", "days")])
def test_a_metric_has_its_own_unit(question, unit):
    assert ask(YEARLY, question).unit == unit


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("free cash flow (operating cash flow less capex less dividends)", 104e6),
        ("DSO on year-end receivables and a 360-day year", 218 / 1452 * 360),
        ("EBITDA margin, taking EBITDA as net income plus D&A", 247 / 1452),
        (
            "I am updating a peer table. What is Marlow's FY2024 return on assets? Define it as "
            "operating income divided by total assets. Round to two decimal places.",
            257 / 1134,
        ),
    ],
)
def test_a_definition_in_the_question_wins(question, expected):
    assert answer(YEARLY, question) == pytest.approx(expected)


def test_a_users_metric_is_answered(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text(
        'format_version = 1\n[metrics.owner_earnings]\nnames = ["owner earnings"]\n'
        'formulas = ["net_income + depreciation_and_amortization - capex"]',
        encoding="utf-8",
    )
    own = Answerer(ANNUAL, MODEL, Glossary.load(path))
    assert answer(own, "owner earnings in 2023") == pytest.approx(133e6)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (("Marine revenue growth", "same for Industrial Water Systems"), 66 / 861),
        (("operating margin", "and a year earlier?"), 205 / 1320),
        (("dollar change in R&D", "in percent?"), 0.1),
        (("Marine sales", "as a share of total?"), 525 / 1452),
        (("Marine sales in 2023", "and operating income?"), 58e6),
        (("Marine sales", "and company-wide?"), 1452e6),
        (("revenue", "just Marine", "growth?"), 66 / 459),
        (("dividends", "and buybacks?", "the two together"), 108e6),
        (("Marine revenue growth in 2023", "What was net income?"), 184e6),
    ],
)
def test_a_follow_up_edits_the_question_before_it_and_a_new_question_does_not(turns, expected):
    assert answer(YEARLY, *turns) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("diluted EPS", 1.07),
        ("YTD diluted EPS", 2.03),
        ("Q1 revenue", 383e6),
        ("revenue growth QoQ", 19 / 383),
        ("operating cash flow", 119e6),
        ("change in inventory since year end, in dollars", 15e6),
    ],
)
def test_an_interim_report_keeps_quarters_and_year_to_date_apart(question, expected):
    assert answer(INTERIM, question) == pytest.approx(expected)


@pytest.mark.parametrize("question", ["Q2 capex", "LTM revenue", "Q1 diluted EPS"])
def test_a_period_that_cannot_be_derived_exactly_is_not_answered(question):
    assert answer(INTERIM, question) is None


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("net sales in 2019", "not for FY2019"),
        ("Brazil revenue", '"Brazil"'),
        ("What was Halden's operating margin?", '"Halden"'),
        ("Marine net income", "Marine"),
        ("goodwill", '"goodwill"'),
    ],
)
def test_what_the_report_lacks_is_named_and_not_answered(question, cause):
    assert answer(YEARLY, question) is None
    assert cause in ask(YEARLY, question).reason


def test_a_doubt_shows_the_nearest_facts():
    doubt = ask(YEARLY, "net sales in 2019")
    assert [fact.value for fact in doubt.nearest] == [1452e6, 1320e6, 1200e6]


def test_the_quarter_is_found_behind_the_year_to_date_columns():
    heads = (f"{n} months ended September 30, {y}" for n in ("Nine", "Three") for y in (2024, 2023))
    source = proposer(table("Results", "|" + "|".join(heads), "Diluted EPS|4.12|3.58|1.47|1.21"))
    assert answer(source, "Q3 2024 diluted EPS") == pytest.approx(1.47)


def test_the_latest_column_need_not_come_first():
    source = proposer(table("Results", "| 2024 | 2025", "Revenue | $11 | $20"))
    assert answer(source, "latest revenue") == 20e6
    assert answer(source, "revenue growth") == pytest.approx(9 / 11)


def test_diluted_eps_is_not_the_diluted_share_count():
    rows = "Weighted shares, diluted | 40,000,000", "Net loss per share, diluted | $(0.09)"
    source = proposer(table("Results", "| Year ended December 31, 2024", *rows))
    assert answer(source, "diluted EPS") == pytest.approx(-0.09)


def test_a_year_is_not_passed_off_as_its_fourth_quarter():
    year, nine_months = "| Year ended December 31, 2024", "| Nine months ended September 30, 2024"
    assert answer(proposer(table("Cash flows", year, "Capex | $(400)")), "Q4 capex") is None
    both = proposer(table("Cash flows", year + nine_months, "Capex | $(400) | $(290)"))
    assert answer(both, "Q4 2024 capex") == 110e6


def test_a_retailers_year_is_named_for_its_start():
    source = proposer(
        "<p>Fiscal 2024 ended February 2, 2025.</p>",
        table("Balance sheet", "| Feb 2, 2025 | Jan 28, 2024", "Inventory | $23 | $21"),
    )
    assert answer(source, "FY24 inventory") == 23e6


def test_five_years_are_averaged_over_five_and_a_share_is_a_quotient():
    source = proposer(
        table("Payments", "|2009|2010|2011|2012|2013", "Lease payments|$9.4|$7.2|$4.5|$2.6|$1.3"),
        table("Obligations", "| 2013", "Debt | $312.4", "Other | 198.7", "Total | $511.1"),
    )
    assert answer(source, "average lease payments, 2009 to 2013") == pytest.approx(5e6)
    assert answer(source, "debt as a share of the total") == pytest.approx(312.4 / 511.1)


def test_guidance_is_not_a_result():
    source = proposer(
        "<p>Results for the first quarter of 2025, ended March 31, 2025</p>",
        table("Results", "| Three months ended March 31, 2025", "Revenue | $383"),
        "<p>Our guidance for the second quarter of 2025 is revenue of $390 million to "
        "$410 million.</p>",
    )
    assert answer(source, "Q2 2025 revenue") is None
    assert answer(source, "midpoint of Q2 2025 revenue guidance") == 400e6


WORDS = """revenue Marine capex FCF DSO margin growth change average CAGR total share of as % / + -
    ( ) , ? : = and less plus over per to than is did what how much 2024 2023 FY22 Q4 YoY LTM 0 365
    excluding including same that both times just not year ago due 2026 quarterly highest é by
    which segment why"""
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join)


@settings(max_examples=40)
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_any_wording_gives_programs_over_the_reports_facts_or_a_reason(turns):
    found = ask(YEARLY, *turns)
    assert found.is_declined == bool(found.reason)
    for each in (found, *found.items, *found.alternatives):
        assert 0 <= each.confidence <= 1
        assert set(each.operands) <= set(ANNUAL.facts)
        if isinstance(each.value, float):
            assert execute(each.program) == each.value


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (("gross margin", "and operating?"), 257 / 1452),
        (("capex", "subtract it from operating cash flow"), 150e6),
        (("capex", "was it higher the year before?"), False),
        (("Marine growth", "what were its sales in 2023?"), 459e6),
        (("dividends", "buybacks", "together as a % of net income"), 108 / 184),
    ],
)
def test_a_follow_up_may_rename_the_figure_or_use_it_as_an_operand(turns, expected):
    assert answer(YEARLY, *turns) == pytest.approx(expected)


def test_initials_that_the_report_lacks_name_no_line():
    assert answer(YEARLY, "what share of revenue is QRZ") is None


def test_a_word_of_comparison_in_a_name_compares_nothing():
    regions = table(
        "Net sales by region", YEARS, "Greater Lakes | $61 | $52 | $40", "Décor | 9 | 8 | 7"
    )
    assert answer(proposer(regions), "Greater Lakes 2023?") == 52e6
    assert answer(proposer(regions), "decor sales 2023") == 8e6


def test_a_query_that_is_built_needs_no_english():
    year = When((ANNUAL.calendar.year(2023),))
    found = YEARLY.evaluate(Query(Phrase("revenue"), "growth", year, segment="Marine"))
    assert found.value == pytest.approx(62 / 397)


def test_an_answer_says_which_periods_and_line_it_took():
    assert ask(YEARLY, "top line growth").reading == (
        'Growth in top line, FY2024 against FY2023, taken as "Net sales" in the income statement'
    )


def test_a_missing_ingredient_is_named_and_not_its_metric():
    rows = "Net sales | $90 | $80 | $70", "Cost of sales | 60 | 50 | 40"
    reason = ask(proposer(table("Results", YEARS, *rows)), "current ratio").reason
    assert '"current assets"' in reason


@pytest.mark.parametrize(
    "question",
    [
        "Marine units sold",
        "Marine revenue plus total revenue",
        "revenue in euros",
        "net assets per month",
        "Was 2024 a record year for revenue?",
        "Did revenue not grow?",
        "revenue 2023 vs 2023",
        "revenue not from services",
        "revenue but not in 2024",
        "净利润 revenue",
    ],
)
def test_an_answer_that_would_ignore_part_of_the_question_is_not_given(question):
    assert ask(YEARLY, question).is_declined


def test_a_follow_up_that_changes_nothing_does_not_repeat_the_answer():
    assert ask(YEARLY, "revenue", "hmm, ok").is_declined


def test_debt_less_its_current_portion_does_not_hold_that_portion():
    dates = "| December 31, 2024 | December 31, 2023"
    note = "Notes due 2025|$412|$388", "Notes due 2031|1,317|1,296", "Total debt|1,729|1,684"
    note += "Less current portion of long-term debt|(431)|(96)", "Long-term debt|$1,298|$1,588"
    source = proposer(table("Debt", dates, *note))
    asked = "current portion of long-term debt plus long-term debt"
    assert source.weigh(Question(asked), source.describer.readings(asked), None).doubt is None


def test_a_charge_that_is_left_out_of_a_profit_is_added_back():
    rows = "Net sales|$900|$800|$700", "Restructuring charges|17|9|4", "Operating income|113|98|71"
    source = proposer(table("Consolidated statements of income", YEARS, *rows))
    assert answer(source, "operating income excluding restructuring charges") == 130e6


def test_a_products_revenue_does_not_answer_for_its_profit():
    rows = "Turbines revenue | $305 | $290 | $280", "Cost of sales | 210 | 200 | 190"
    source = proposer(table("Segment revenues and profit", YEARS, *rows))
    assert answer(source, "Turbines segment profit") != 305e6


def test_both_terms_of_a_balance_are_added():
    dates = "| December 31, 2024 | December 31, 2023"
    rows = "Deferred revenue, current | $412 | $388", "Deferred revenue, noncurrent | 137 | 126"
    source = proposer(table("Balance sheet", dates, *rows))
    assert answer(source, "deferred revenue, current and non-current") == 549e6


def test_the_cost_of_deposits_is_a_rate_and_not_the_interest_paid():
    rows = "Interest expense:", "Deposits | $1,243 | $1,190 | $1,021", "Borrowings | 8 | 9 | 7"
    assert answer(proposer(table("Statements of income", YEARS, *rows)), "cost of deposits") is None


def test_a_result_does_not_answer_for_what_is_expected():
    assert ask(INTERIM, "expected operating cash flow").is_declined

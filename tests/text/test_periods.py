from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import find_periods, heading_period, locate_periods, periods_in

CALENDAR = FiscalCalendar()
JUNE = FiscalCalendar(end_month=6)
RETAIL = FiscalCalendar(end_month=1, name_offset=-1, weekday=6)
SECOND_QUARTER = CALENDAR.quarter(2024, 2)
FULL_YEAR = CALENDAR.year(2024)


def names(text, anchor=SECOND_QUARTER, calendar=CALENDAR, **options):
    return [calendar.name(period) for period in periods_in(text, calendar, anchor, **options)]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("FY2023", "FY23|fy 2023|fiscal 2023|fiscal year 2023|2023|2023A|FY23E|full-year 2023|'23"),
        ("FY2023", "FY2022/23|2022-23|52 weeks ended December 30, 2023|twelve months 2023"),
        ("Q2 FY2018", "2Q18|Q2 18|Q2'18|q2 fy18|2QFY18|2018Q2|2018 Q2|Q2-2018|FQ2 2018|FY18 Q2"),
        ("Q2 FY2018", "second quarter of 2018|2nd Qtr. 2018|June 2018 quarter|quarter 2, 2018"),
        ("Q2 FY2018", "thirteen weeks ended June 30, 2018|three-month period ended 30 June 2018"),
        ("H1 FY2023", "1H23|H1 2023|first half of 2023|6M23|first six months of 2023|Q2 2023 YTD"),
        ("H1 FY2023", "twenty-six weeks ended July 1, 2023|half year ended 30 June 2023"),
        ("9M FY2023", "9M23|9M FY23|first nine months of 2023|first three quarters of 2023"),
        ("at 31 Dec 2021", "YE21|year-end 2021|end of fiscal 2021|beginning of 2022|Dec. 31, 2021"),
        ("at 30 Jun 2023", "6/30/23|30/06/2023|30.06.2023|2023-06-30|30-Jun-23|Jun-23|June 2023"),
        ("at 30 Jun 2023", "30th June, 2023|JUNE\xa030,\xa02023|June 30,2023|the end of Q2 2023"),
    ],
)
def test_one_period_has_many_spellings(expected, spellings):
    for spelling in spellings.split("|"):
        assert (spelling, names(spelling, anchor=None)) == (spelling, [expected])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q2 vs Q1 2023", ["Q2 FY2023", "Q1 FY2023"]),
        ("Q2 2023 versus 2022", ["Q2 FY2023", "Q2 FY2022"]),
        ("first and second quarters of 2023", ["Q1 FY2023", "Q2 FY2023"]),
        ("fourth quarter and full year 2022", ["Q4 FY2022", "FY2022"]),
        (
            "three and six months ended June 30, 2023 and 2022",
            ["Q2 FY2023", "Q2 FY2022", "H1 FY2023", "H1 FY2022"],
        ),
        ("years ended December 31, 2023, 2022 and 2021", ["FY2023", "FY2022", "FY2021"]),
        ("13 weeks ended July 1, 2023 and July 2, 2022", ["Q2 FY2023", "Q2 FY2022"]),
        ("between September 30 and December 31, 2023", ["at 30 Sep 2023", "at 31 Dec 2023"]),
        ("from December 31 to March 31, 2023", ["at 31 Dec 2022", "at 31 Mar 2023"]),
        ("CAGR 2019-2021", ["FY2019", "FY2021"]),
        ("CAGR 2019-21", ["FY2019", "FY2021"]),
        ("change 24 vs 23", ["FY2024", "FY2023"]),
        ("Q3 sales in 2022", ["Q3 FY2022"]),
        ("LTM sales as of March 2023", ["year to 31 Mar 2023"]),
        ("LTM as of March 2023", ["year to 31 Mar 2023"]),
        ("LTM to March 2023", ["year to 31 Mar 2023"]),
        ("TTM net income to Q1 2023", ["year to 31 Mar 2023"]),
        ("YTD through September 2023", ["9M FY2023"]),
        ("Q1 2022 against a year earlier", ["Q1 FY2022", "Q1 FY2021"]),
        ("2023, the prior year and the year before that", ["FY2023", "FY2022", "FY2021"]),
        ("receivables in 2022 (not 2023)", ["FY2022"]),
        ("EPS, six months, prior year", ["H1 FY2023"]),
        ("sales last year (FY22)", ["FY2022"]),
    ],
)
def test_neighbours_supply_what_a_mention_leaves_out(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q1", ["Q1 FY2024"]),
        ("this quarter", ["Q2 FY2024"]),
        ("ytd", ["H1 FY2024"]),
        ("the six months", ["H1 FY2024"]),
        ("a year earlier", ["Q2 FY2023"]),
        ("two years ago", ["Q2 FY2022"]),
        ("the prior quarter", ["Q1 FY2024"]),
        ("first half of last year", ["H1 FY2023"]),
        ("the same period of 2021", ["Q2 FY2021"]),
        ("last fiscal year", ["FY2023"]),
        ("since December", ["at 31 Dec 2023"]),
        ("since June", ["at 30 Jun 2023"]),
        ("since year-end", ["at 31 Dec 2023"]),
        ("at quarter end", ["at 30 Jun 2024"]),
        ("the last four quarters", ["year to 30 Jun 2024"]),
        ("the last three years", ["FY2021", "FY2023"]),
    ],
)
def test_the_anchor_supplies_the_rest(text, expected):
    assert names(text) == expected


def test_last_year_asked_of_an_annual_report_is_the_year_reported_on():
    assert names("sales last year", FULL_YEAR, first_question=True) == ["FY2024"]
    assert names("sales against last year", FULL_YEAR, first_question=True) == ["FY2023"]
    assert names("sales last year", FULL_YEAR) == ["FY2023"]


def test_the_fourth_quarter_in_a_first_quarter_report_is_the_one_just_past():
    assert names("Q4", CALENDAR.quarter(2024, 1)) == ["Q4 FY2023"]


@pytest.mark.parametrize(
    "text",
    [
        "sales may rise by $2023 million",
        "2,019 stores and 2015.5 tonnes",
        "due within 12 months",
        "a five-year term of 36 months at three-month LIBOR",
        "the Exchange Act of 1934",
        "3M makes tape",
        "half of the cost, or $4 per year",
        "growth YoY",
    ],
)
def test_look_alikes_name_no_period(text):
    assert names(text) == []


def test_an_amount_after_a_quarter_is_not_its_year():
    assert names("in Q1 25% of sales") == names("in Q1 25 million units") == ["Q1 FY2024"]


def test_mentions_keep_their_place_and_what_was_said():
    text = "İzmir sales QoQ in Q3 FY23"
    growth, quarter = find_periods(text)
    assert growth.comparison == "quarter"
    assert (text[slice(*quarter.span)], quarter.quarter, quarter.year) == ("Q3 FY23", 3, 2023)


def test_fiscal_years_follow_the_company_and_calendar_years_do_not():
    assert periods_in("Q1 FY24", JUNE, None) == [Period(date(2023, 7, 1), date(2023, 9, 30))]
    assert periods_in("calendar 2023", JUNE, None) == [CALENDAR.year(2023)]
    assert periods_in("FY24", RETAIL, None) == [Period(date(2024, 1, 29), date(2025, 2, 2))]


@pytest.mark.parametrize(
    ("heading", "default_months", "expected"),
    [
        ("Three Months Ended June 30, 2023", None, "3 months to 30 Jun 2023"),
        ("Six Months Ended June 30, Americas 2023", None, "6 months to 30 Jun 2023"),
        ("Year Ended December 31, 2023 First Quarter", None, "3 months to 31 Mar 2023"),
        ("As of and for the year ended December 31, 2023", None, "year to 31 Dec 2023"),
        ("12 Weeks Ended 6/17/2023", None, "12 weeks to 17 Jun 2023"),
        ("April 2, 2023 to April 20, 2023", None, "2 Apr 2023 to 20 Apr 2023"),
        ("2023 % of sales", None, "year to 31 Dec 2023"),
        ("2023", 0, "at 31 Dec 2023"),
        ("Dec. 31, 2022", None, "at 31 Dec 2022"),
        ("Dec. 31, 2022", 12, "year to 31 Dec 2022"),
        ("As of Dec. 31, 2022", 12, "at 31 Dec 2022"),
    ],
)
def test_a_heading_is_read_as_one_period(heading, default_months, expected):
    assert heading_period(heading, CALENDAR, default_months).describe() == expected


def test_a_heading_without_a_year_is_not_guessed():
    assert heading_period("Three Months Ended June 30,", CALENDAR) is None


@given(
    st.dates(date(1990, 1, 1), date(2060, 12, 31)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y"]),
    st.sampled_from([str.lower, str.upper, str]),
)
def test_any_day_is_read_back_in_any_spelling(day, spelling, case):
    assert heading_period(case(day.strftime(spelling)), JUNE) == Period(None, day)


WORDS = (
    "Q1 4Q H2 FY 23 2023 1950 2099 Feb 29 31 0 99 first six months weeks ended of and vs to - , ( "
    "year years quarter last next same period ago before end since as at ytd LTM fiscal calendar"
)


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join) | st.text(max_size=40),
    st.sampled_from([CALENDAR, JUNE, RETAIL]),
    st.sampled_from([None, SECOND_QUARTER, Period(None, date(2024, 2, 29))]),
)
def test_any_wording_gives_ordered_mentions_and_real_periods(text, calendar, anchor):
    edges = [edge for mention in find_periods(text) for edge in mention.span]
    assert edges == sorted(edges)
    periods = [period for _, period in locate_periods(text, calendar, anchor)]
    for period in filter(None, [*periods, heading_period(text, calendar, None, anchor)]):
        assert period.start is None or period.start <= period.end

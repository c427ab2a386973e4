from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import infer_calendar, periods_in

calendars = st.builds(
    FiscalCalendar,
    end_month=st.integers(1, 12),
    end_day=st.sampled_from([27, 31]),
    name_offset=st.sampled_from([0, -1]),
    weekday=st.none() | st.integers(0, 6),
    quarter_weeks=st.sampled_from([(13, 13, 13), (12, 12, 12), (16, 12, 12)]),
)
years, quarters = st.integers(1995, 2050), st.integers(1, 4)


@given(calendars, years)
def test_quarters_fill_the_year_without_a_gap(calendar, year):
    day = calendar.year(year).start
    for n in (1, 2, 3, 4):
        assert calendar.quarter(year, n).start == day
        day = calendar.quarter(year, n).end + timedelta(days=1)
    assert day == calendar.year(year + 1).start


@given(calendars, years, quarters)
def test_a_quarter_is_found_again_by_its_name_and_by_shifting(calendar, year, n):
    quarter = calendar.quarter(year, n)
    assert calendar.name(quarter) == f"Q{n} FY{year}"
    assert periods_in(calendar.name(quarter), calendar, None) == [quarter]
    assert calendar.shifted(quarter, -12) == calendar.quarter(year - 1, n)
    assert quarter.shifted(-12).matches(calendar.quarter(year - 1, n))


def test_a_period_matches_only_one_of_its_own_length_and_end():
    calendar = FiscalCalendar()
    quarter = calendar.quarter(2023, 2)
    assert quarter.matches(Period(date(2023, 4, 2), date(2023, 7, 1)))
    assert quarter.matches(Period(date(2023, 3, 26), date(2023, 6, 17)))
    assert not quarter.matches(calendar.year_to_date(quarter.end))
    assert not quarter.matches(Period(None, quarter.end))
    assert not quarter.matches(quarter.shifted(-3))


def test_shifting_keeps_the_end_of_a_month():
    assert Period(None, date(2023, 2, 28)).shifted(12).end == date(2024, 2, 29)


def test_a_report_that_says_nothing_keeps_the_calendar_year():
    assert infer_calendar(["Three months ended March 31, 2024"]) == FiscalCalendar()


def test_year_to_date_columns_show_where_the_year_began():
    assert infer_calendar(["Nine months ended March 31, 2024"]).end_month == 6


def test_a_heading_cut_from_its_years_still_shows_the_calendar():
    texts = ["Larkspur reports second quarter results", "Three Months Ended March 31,", "2024"]
    assert infer_calendar(texts).end_month == 9


def test_a_year_that_spills_into_january_keeps_its_name():
    calendar = infer_calendar(["Year ended January 2, 2022", "Year ended January 3, 2021"])
    assert calendar.year(2021) == Period(date(2021, 1, 4), date(2022, 1, 2))


def test_a_52_week_year_ends_on_its_own_weekday_in_other_years_too():
    calendar = infer_calendar(["Years ended September 28, 2024", "Year ended September 24, 2022"])
    assert calendar.year(2023) == Period(date(2022, 9, 25), date(2023, 9, 30))


def test_a_retailer_may_name_the_year_for_its_start():
    calendar = infer_calendar(["Fiscal 2024 ended February 2, 2025."])
    assert calendar.fiscal_year(date(2025, 2, 2)) == 2024


def test_headings_that_run_together_do_not_rename_the_year():
    years = " ".join(f"Fiscal Year Ended April 30, {year}" for year in range(2016, 2022))
    compared = "Year ended April 30, 2021 vs. 2020 Nine months ended January 31, 2021 vs. 2020 " * 4
    assert (infer_calendar([years]).name_offset, infer_calendar([compared]).name_offset) == (0, 0)


def test_the_name_used_most_is_the_name_of_the_report_s_own_year():
    cover = "For the fiscal year ended January 31, 2025"
    by_start = [cover, *["Sales rose in fiscal 2024 from fiscal 2023."] * 5]
    by_end = [cover, *["Sales rose in fiscal 2025 from fiscal 2024."] * 5]
    assert (infer_calendar(by_start).name_offset, infer_calendar(by_end).name_offset) == (-1, 0)


def test_twelve_week_quarters_are_learnt_from_the_headings():
    calendar = infer_calendar(
        ["12 and 36 weeks ended September 9, 2023", "Fiscal year ended December 31, 2022"]
    )
    assert calendar.quarter(2023, 3) == Period(date(2023, 6, 18), date(2023, 9, 9))


def test_a_52_week_year_is_seen_even_when_it_happens_to_end_with_the_month():
    texts = [*["Year ended December 31, 2023"] * 9, "Year ended January 1, 2023"]
    calendar = infer_calendar([*texts, "Quarter ended October 1, 2023"])
    assert calendar.year(2021).end == date(2022, 1, 2)

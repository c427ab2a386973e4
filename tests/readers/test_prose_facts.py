from readers.grids import ANNUAL, QUARTERLY, each, facts_of, periods, report_of


def test_only_sentences_with_numbers_are_kept_and_each_fact_knows_its_place():
    report = report_of(
        "# Stores\nWe sell shoes. We ran 42 stores on leases of 2.5 years. See Note 7."
    )
    (sentence,) = report.sentences
    assert sentence.section == "Stores"
    assert [sentence.text[slice(*f.location.span)] for f in report.facts] == ["42", "2.5 years"]


def test_respectively_pairs_numbers_with_periods():
    text = "Rent was $5 million, $6 million and $7 million in 2024, 2023 and 2022, respectively."
    assert periods(text)["$6 million"] == "year to 31 Dec 2023"
    assert set(each(text, "label").values()) == {"Rent"}
    assert not any(each(text, "is_change").values())


def test_respectively_pairs_numbers_with_subjects():
    text = "In 2024, Europe and Asia were 18% and 14%, respectively."
    assert each(text, "label") == {"18%": "Europe", "14%": "Asia"}


def test_a_change_is_told_from_the_level_that_it_leads_to():
    text = (
        "Net sales increased $9 million, or 3%, to $309 million in 2024 from $300 million in 2023."
    )
    assert [*each(text, "is_change").values()] == [True, True, False, False]
    assert [period[-4:] for period in periods(text).values()] == ["2024", "2024", "2024", "2023"]
    assert set(each(text, "label").values()) == {"Net sales"}


def test_a_comparison_with_no_period_of_its_own_is_a_year_earlier():
    text = QUARTERLY + "Gross margin was 44%, compared with 41%."
    assert periods(text) == {"44%": "3 months to 30 Sep 2024", "41%": "3 months to 30 Sep 2023"}


def test_the_words_after_a_number_give_its_unit():
    text = "We paid $69 million, or $0.51 per diluted share, and had 1,840 employees."
    assert [*each(text, "unit").values()] == ["money", "per_share", "count"]
    assert facts_of(text)["1,840"].label == "employees"


def test_what_a_company_expects_is_guidance():
    (fact,) = report_of(ANNUAL + "We expect capital spending of $25 million in 2025.").facts
    assert (fact.basis, fact.period.end.year) == ("guidance", 2025)


def test_a_due_date_is_not_the_period_of_a_debt():
    assert periods(ANNUAL + "We owe $300 million on notes due 2031.")["$300 million"].endswith(
        "2024"
    )


def test_prose_follows_a_standing_note_only_where_it_states_no_scale_itself():
    note = "Dollars are in millions unless otherwise noted.\n"
    assert each(note + "Rent was $412.", "value")["$412"] == 412e6
    assert each(note + "Sales were $5 million. The fee was $412.", "value")["$412"] == 412


def test_the_cover_names_the_company_and_the_period():
    report = report_of(
        QUARTERLY
        + """
Larkspur Instruments, Inc.
(Exact name of registrant)
Title | Trading symbol
Common stock | LARK
"""
    )
    assert (report.company, report.ticker) == ("Larkspur Instruments, Inc.", "LARK")
    assert report.period.describe() == "3 months to 30 Sep 2024"


def test_a_release_names_its_company_beside_its_listing():
    report = report_of(
        "BOSTON - Larkspur Instruments (NASDAQ: LARK) today reported sales of $5 million."
    )
    assert (report.company, report.ticker) == ("Larkspur Instruments", "LARK")


def test_an_outlook_is_for_the_period_that_its_heading_names():
    text = "# First Quarter 2025 Outlook\nWe expect revenue of $290 million to $330 million."
    assert set(periods(ANNUAL + text).values()) == {"3 months to 31 Mar 2025"}


def test_an_increase_in_something_of_an_amount_is_a_change():
    assert facts_of("Income rose on an increase in broker fees of $3 million.")[
        "$3 million"
    ].is_change


def test_what_a_figure_leaves_out_does_not_take_its_name():
    text = "Leverage excluding $35 million in cash collateral was 8.5 times."
    assert each(text, "label")["$35 million"] == "cash collateral"


def test_an_aside_between_commas_is_not_the_subject():
    text = "Total debt, including the current portion, was $35 million."
    assert each(text, "label")["$35 million"] == "Total debt"

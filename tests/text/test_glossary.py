import shutil

import pytest

from tieout.errors import InputError
from tieout.text.glossary import SHIPPED, Glossary, keywords

GLOSSARY = Glossary.load()


def extended(tmp_path, text):
    path = tmp_path / "house.toml"
    path.write_text(f"format_version = 1\n{text}", encoding="utf-8")
    return Glossary.load(path)


def test_at_least_sixty_metrics_have_a_formula_and_a_unit():
    metrics = [entry for entry in GLOSSARY.entries.values() if entry.is_metric]
    assert sum(bool(entry.formulas) for entry in metrics) >= 60
    assert all((entry.formulas or entry.prefer_printed) and entry.unit for entry in metrics)


def test_the_shipped_files_pass_the_checks_of_a_users_file(tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in SHIPPED]
    assert Glossary.load(*copies).entries.keys() == GLOSSARY.entries.keys()


def test_no_name_means_two_things():
    clashes = [
        (name, entry.key)
        for entry in GLOSSARY.entries.values()
        for name in entry.names
        if GLOSSARY.named[keywords(name)] is not entry
    ]
    assert clashes == []


def test_a_metric_expands_to_the_wordings_of_its_ingredients():
    wordings = GLOSSARY.expand("intl FCF")
    assert {"international", "free cash flow", "capital expenditures"} <= set(wordings)


def test_the_longest_phrase_wins():
    assert "top line" in GLOSSARY.expand("sales")
    assert "top line" not in GLOSSARY.expand("cost of sales")


def test_non_current_is_not_current():
    assert keywords("Non-current assets") == keywords("noncurrent assets")
    assert set(keywords("current")).isdisjoint(keywords("Non-current"))


def test_a_users_names_are_added_to_the_shipped_ones(tmp_path):
    glossary = extended(tmp_path, '[items.revenue]\nnames = ["takings"]')
    assert glossary.named[keywords("takings")] is glossary.named[keywords("top line")]


def test_a_users_formula_replaces_the_shipped_one_and_the_printed_figure(tmp_path):
    formula = "operating_cash_flow - capex - stock_compensation"
    entry = extended(tmp_path, f'[metrics.free_cash_flow]\nformulas = ["{formula}"]').entries
    assert entry["free_cash_flow"].formulas == (formula,)
    assert not entry["free_cash_flow"].prefer_printed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[items.revenue", "is not TOML"),
        ("[terms.x]", "stray 'terms'"),
        ('[items.x]\nlabels = ["y"]', "has no names"),
        ('[items.x]\nnames = "y"', "not a list"),
        ('[items.x]\nnames = ["y"]\ncolour = 1', "unknown field 'colour'"),
        ('[items.x]\nnames = ["y"]\nunit = "tons"', "cannot be 'tons'"),
        ('[metrics.x]\nnames = ["y"]\nformulas = ["revenue / tons"]', "uses tons"),
        ('[metrics.x]\nnames = ["y"]\nformulas = ["revenue /"]', "not arithmetic"),
        ('[metrics.x]\nnames = ["y"]\nformulas = ["print(revenue)"]', "not plain arithmetic"),
        ("[words]\nrev = 3", "not a list"),
    ],
)
def test_a_bad_glossary_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        extended(tmp_path, text)
    assert "house.toml" in str(raised.value)


def test_a_glossary_must_exist_and_state_its_format(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        Glossary.load(tmp_path / "absent.toml")
    (tmp_path / "old.toml").write_text("[words]", encoding="utf-8")
    with pytest.raises(InputError, match="format_version = 1"):
        Glossary.load(tmp_path / "old.toml")


@pytest.mark.parametrize(
    ("jargon", "wording"),
    [
        ("PRASM", "passenger revenue per available seat mile"),
        ("NCO ratio", "net charge-offs"),
        ("profit before taxation", "income before income taxes"),
        ("NRR", "dollar-based net retention rate"),
    ],
)
def test_a_sectors_jargon_expands_to_what_reports_print(jargon, wording):
    assert wording in GLOSSARY.expand(jargon)


@pytest.mark.parametrize("word", ["free", "cases", "add", "name", "safe", "start", "check", "key"])
def test_an_everyday_word_is_not_taken_for_an_acronym_with_its_stem(word):
    assert GLOSSARY.expand(word) == ()


def test_a_users_name_wins_over_a_sectors(tmp_path):
    glossary = extended(tmp_path, '[items.headcount]\nnames = ["churn"]')
    assert glossary.named[keywords("churn")].key == "headcount"


def test_return_on_average_equity_is_not_return_on_assets():
    assert GLOSSARY.named[keywords("ROAE")].key == "return_on_equity"

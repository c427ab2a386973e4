import shutil

import numpy as np
import pytest
from harbour import annual_report
from hypothesis import given
from hypothesis import strategies as st

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import ROLES, LineText, figure_parts, words_of
from tieout.errors import InputError
from tieout.modelfolder import SHIPPED

MATCHER = Matcher.load()
REPORT = annual_report()
LINES = list(dict.fromkeys(LineText.of(fact, REPORT) for fact in REPORT.facts))


def best(vector, lines=LINES):
    return lines[int(np.argmax(MATCHER.encode_lines(lines) @ vector))].label


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("COGS", "Cost of sales"),
        ("what did they spend on capex last year?", "Purchases of property and equipment"),
        ("cash from ops", "Net cash provided by operating activities"),
        ("bottom line", "Net income"),
        ("Baltic revs", "Baltic"),
    ],
)
def test_an_analysts_name_finds_its_line(phrase, label):
    assert best(MATCHER.encode([phrase])[0]) == label


@pytest.mark.parametrize(
    ("phrase", "right", "near_miss"),
    [
        ("tax bill", "Provision for income taxes", "Income taxes payable"),
        ("taxes owed", "Income taxes payable", "Provision for income taxes"),
        ("gross PP&E", "Property and equipment, at cost", "Property and equipment, net"),
        ("undiluted EPS", "Earnings per share > Basic", "Earnings per share > Diluted"),
        ("Zorblax sales", "Revenue > Zorblax", "Revenue > Quuxtron"),
    ],
)
def test_a_near_miss_comes_second(phrase, right, near_miss):
    assert best(MATCHER.encode([phrase])[0], [LineText(near_miss), LineText(right)]) == right


def test_each_spoken_figure_is_named_by_its_own_clause():
    text = "R&D spending was $71 million. We paid dividends of $29 million."
    spans = [(text.index(said), text.index(said) + 11) for said in ("$71", "$29")]
    named = [best(vector) for vector in MATCHER.encode_figures(text, spans)]
    assert named == ["Research and development", "Dividends paid"]


@given(st.integers(1, 999), st.integers(1, 999))
def test_a_figures_digits_do_not_change_what_it_is_about(one, other):
    said = [f"Capex was ${amount} million" for amount in (one, other)]
    vectors = [MATCHER.encode_figures(text, [(10, len(text))]) for text in said]
    assert np.array_equal(*vectors)


@given(st.text())
def test_any_text_has_length_one_or_no_words(text):
    length = np.linalg.norm(MATCHER.encode([text]))
    assert length == pytest.approx(1 if words_of(text) else 0, abs=1e-4)


@given(st.text(alphabet="ab $1.%?\n", max_size=200), st.integers(0, 200))
def test_every_word_around_a_figure_has_a_known_role(text, start):
    assert {role for role, _ in figure_parts(text, start, start + 2)} <= set(ROLES)


def test_case_accents_and_plurals_do_not_matter():
    assert words_of("Home Décor, Non-Current LIABILITIES") == words_of(
        "home decor noncurrent liability"
    )


def test_a_lines_cells_share_one_text_whatever_their_periods():
    assert len(LINES) * 3 == sum(fact.location.table is not None for fact in REPORT.facts)


def test_a_vocabulary_that_does_not_fit_the_weights_is_refused(tmp_path):
    shutil.copytree(SHIPPED / "matcher", tmp_path, dirs_exist_ok=True)
    (tmp_path / "vocabulary.txt").write_text("sale\n", encoding="utf-8")
    with pytest.raises(InputError, match="damaged file"):
        Matcher.load(tmp_path)

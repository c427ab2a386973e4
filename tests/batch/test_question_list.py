import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.batch.question_list import bare, conversations

QUESTIONS = ["Revenue?", "Net income?", "3 year CAGR of sales?", "EPS in Q2?", "Gross margin?"]
STYLES = "{}. |{}) |({}) |{}: |{} |{}\t|{} - |1.{} |Q{}. |Q{}) |Q{}: |Q{} |q{} - |#{} |#{}. "
STYLES += "|Question {}: |[{}] |- |* |• |•|- [ ] |- {}. |Q: "


def asked(*lines):
    return [turns[-1] for turns in conversations(enumerate(lines, 1))]


@given(st.sampled_from(STYLES.split("|")), st.permutations(QUESTIONS))
def test_numbers_and_bullets_are_no_part_of_a_question(style, questions):
    lines = [style.format(at) + question for at, question in enumerate(questions, 1)]
    assert asked(*lines) == questions
    assert list(map(bare, lines)) == list(map(bare, questions))


@pytest.mark.parametrize("line", ["Q2. Net income?", "b) Net income?", "iv. Net income?"])
def test_one_numbered_line_among_plain_ones_loses_its_number(line):
    assert asked("Revenue?", line) == ["Revenue?", "Net income?"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Q1 revenue?", "Q2 net income?"],
        ["Q1. Revenue?", "Q2. Revenue?"],
        ["Revenue?", "Q2: net income?"],
        ["1 year growth?", "2 year CAGR?"],
        ["2024: revenue?", "1.5 times sales?", "10-K revenue?", "-5% of sales?"],
        ["U.S. revenue?", "U. S. revenue?", "A. B. Wren's sales?", "FY24. Revenue?"],
        ["# of employees?", "#of stores"],
    ],
)
def test_words_that_only_look_like_a_lists_marks_stay(lines):
    assert asked(*lines) == lines


def test_a_comment_that_reads_as_a_question_is_pointed_out(caplog):
    assert asked("# Sales", "# stores?", "Revenue?") == ["Revenue?"]
    assert [message[:6] for message in caplog.messages] == ["Line 2"]


@pytest.mark.parametrize("line", ["> 2. and 2023?", "2. > and 2023?", "- > and 2023?"])
def test_a_numbered_line_may_follow_up(line):
    assert conversations([(1, "1. Revenue?"), (2, line)])[1] == ("Revenue?", "and 2023?")

import pytest

from tieout.arguments.outlook import is_forward_looking, is_legal_notice


@pytest.mark.parametrize(
    "sentence",
    [
        "We continue to expect growth of 5%.",
        "We're targeting a margin of 20%.",
        "Prices will rise in the spring.",
        "Capital spending is expected to fall.",
        "That’s going to help next year.",
        "Our full-year guidance assumes stable freight costs.",
    ],
)
def test_forecasts_are_forward_looking(sentence):
    assert is_forward_looking(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Sales were better than we expected.",
        "Revenue was above our guidance.",
        "I will note that margins rose last quarter.",
        "Goodwill fell, as you'll recall.",
    ],
)
def test_results_are_not_forward_looking(sentence):
    assert not is_forward_looking(sentence)


def test_the_warning_about_forecasts_is_a_legal_notice():
    assert is_legal_notice("Actual results could differ materially.")
    assert not is_legal_notice("Our results were strong.")

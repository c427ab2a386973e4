import pytest

from tieout.arguments.explanations import fault

SENTENCE = "We’re sure that on-premise sales grew 12.5% in 2024."


@pytest.mark.parametrize(
    ("role", "explanation", "expected"),
    [
        ("premise", "This sentence is a claim.", "other role"),
        ("premise", "This sentence claims that sales grew.", "other role"),
        ("claim", "In summary, the sentence is a Premise.", "other role"),
        ("claim", "This sentence cites sales as supporting evidence.", "other role"),
        ("claim", "This sentence is a view that serves as a supporting argument.", "other role"),
        ("claim", "This sentence reports growth of 12% in 2024.", "new figure"),
        ("claim", 'This sentence says "we believe".', "misquotation"),
        ("claim", "This sentence says that sales, sales, sales", "cut off"),
        ("claim", "", "cut off"),
        ("claim", "This sentence asserts on-premise growth, and gives no evidence.", None),
        ("claim", 'This sentence claims growth with "we\'re sure."', None),
        ("premise", "This sentence gives 12.5% growth in 2024 as evidence.", None),
    ],
)
def test_an_explanation_must_agree_with_the_role_and_the_sentence(role, explanation, expected):
    assert fault(explanation, SENTENCE, role) == expected

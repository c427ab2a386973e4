import pytest

from tieout.arguments.reasoned_claims import claim_and_reason
from tieout.report.transcript import Utterance


def clauses(source):
    return claim_and_reason(Utterance(5, len(source), " ".join(source[5:].split())), source)


def test_clauses_keep_their_places_in_a_hard_wrapped_file():
    source = "CFO: We are\r\n  very confident,\r\nbecause renewals  rose again."
    claim, reason = clauses(source)
    assert (claim.text, reason.text) == ("We are very confident", "because renewals rose again.")
    assert source[claim.start : claim.end] == "We are\r\n  very confident"
    assert source[reason.start : reason.end] == "because renewals  rose again."


@pytest.mark.parametrize(
    "sentence",
    [
        "We closed the plant not because demand was weak.",
        "The reason margins rose is because freight got cheaper.",
        "Margins rose this quarter because of cheaper freight.",
        "And because demand is strong, we are hiring.",
        "We like this market a lot, because.",
    ],
)
def test_a_sentence_stays_whole_unless_both_clauses_stand_alone(sentence):
    assert clauses(f"CFO: {sentence}") is None

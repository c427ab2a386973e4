import pytest

from tieout.readers import read_bytes


def report_of(*lines):
    page = "".join(f"<p>{line}</p>" for line in (*lines, "Sales were $5 million."))
    return read_bytes(page.encode(), "a.html")


@pytest.mark.parametrize(
    ("lines", "company"),
    [
        (["Larkspur Inc. and Subsidiaries"], "Larkspur Inc."),
        (["BOSTON, May 2, 2024 -- Larkspur Corp. today announced results."], "Larkspur Corp."),
        (
            ["The Heron Foundation", "We were advised by Tern Consulting Ltd."],
            "The Heron Foundation",
        ),
        (["Accounts", "Tern Consulting Ltd reviewed our pay."], None),
        (["Prepared by", "Tern Consulting Ltd"], None),
        (["We sold a mill to Tern Corp. (NYSE: TERN) in May."], None),
    ],
)
def test_a_report_is_not_named_for_a_company_that_it_mentions(lines, company):
    assert (report_of(*lines).company, report_of(*lines).ticker) == (company, None)


@pytest.mark.parametrize(
    ("lines", "form"),
    [
        (["Washington, D.C. 20549", "FORM 20-F"], "20-F"),
        (["Form 10-K/A"], "10-K/A"),
        (["FORM 10-Q", "(Amendment No. 1)"], "10-Q/A"),
        (["See the risks in our Form 10-K."], None),
    ],
)
def test_the_form_is_the_one_in_the_title(lines, form):
    assert report_of(*lines).form == form

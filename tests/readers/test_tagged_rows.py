"""A tagged page without tables, as ESEF reports made from a PDF are."""

import pytest

from tieout.readers import read_bytes

CONTEXTS = "".join(
    f'<xbrli:context id="y{year}"><xbrli:period><xbrli:startDate>{year}-01-01</xbrli:startDate>'
    f"<xbrli:endDate>{year}-12-31</xbrli:endDate></xbrli:period></xbrli:context>"
    for year in (2023, 2024)
)


def tag(concept, year, printed):
    return (
        f'<ix:nonFraction name="ifrs-full:{concept}" contextRef="y{year}" unitRef="eur" scale="6">'
        f"{printed}</ix:nonFraction>"
    )


SALES = tag("Revenue", 2024, 842), tag("Revenue", 2023, 790)
COSTS = f"({tag('CostOfSales', 2024, 500)})", f"-{tag('CostOfSales', 2023, 480)}"


def report(*boxes):
    unit = '<xbrli:unit id="eur"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>'
    body = "".join(f'<div style="position:absolute">{box}</div>' for box in boxes)
    page = f"<html><body><ix:resources>{CONTEXTS}{unit}</ix:resources>{body}</body></html>"
    return read_bytes(page.encode(), "larkspur.xhtml")


@pytest.mark.parametrize(
    ("boxes", "sales", "costs"),
    [
        (("Net sales", "4", *SALES, "Costs", *COSTS), "Net sales", "Costs"),
        (("Net sales 4 " + " ".join(SALES), "Costs " + " ".join(COSTS)), "Net sales", "Costs"),
        (
            ("Net sales", "Costs", SALES[0], COSTS[0], SALES[1], COSTS[1]),
            "Revenue",
            "Cost of sales",
        ),
    ],
    ids=["a box for each cell", "a box for each line", "column by column"],
)
def test_tagged_figures_get_labels_and_signs(boxes, sales, costs):
    facts = report("Income statement", "€ million", "2024", "2023", *boxes).facts
    assert {(f.label, f.period.end.year): f.value for f in facts} == {
        (sales, 2024): 842e6,
        (sales, 2023): 790e6,
        (costs, 2024): -500e6,
        (costs, 2023): -480e6,
    }


def test_a_sentence_with_tags_stays_a_sentence():
    assert not report(f"Revenue was €{SALES[0]} million, against €{SALES[1]} million.", "7").tables


def test_a_cover_tag_goes_on_in_its_continuation():
    name = '<ix:nonNumeric name="dei:EntityRegistrantName" continuedAt="k">Larkspur</ix:nonNumeric>'
    rest = '<ix:continuation id="k">Holdings, Inc.</ix:continuation>'
    assert report(name, rest, "Sales", *SALES).company == "Larkspur Holdings, Inc."

"""The rows and tables around a number outweigh the words of its own label."""

import pytest
from readers.grids import each, facts_of

from tieout.readers import read_bytes


def read(text, printed):
    fact = facts_of(text)[printed]
    return fact.value, fact.unit


@pytest.mark.parametrize(
    "label",
    [
        "Class A and B stock and paid-in capital: 900 shares authorized; 310 shares outstanding",
        "Common shares",
    ],
)  # fmt: skip
def test_stock_that_adds_up_to_equity_is_money(label):
    text = f"(In millions)\n| 2024\nCash | $ 75\n{label} | 640\nRetained earnings | 212\n"
    assert read(text + "Total equity | 852", "640") == (640e6, "money")


def test_what_adds_up_to_a_count_is_a_count():
    text = """($ in thousands)
| 2024
Servicing fees | $ 640
Number of own loans | 21,300
Number of other loans | 4,150
Total loans serviced | 25,450"""
    assert read(text, "25,450") == (25_450, "count")


def test_a_column_of_shares_that_opens_with_a_currency_sign_is_money():
    text = """(Dollars in millions)
| Shares outstanding | Common shares | Total
Opening balance | 108,339,057 | $27.1 | $812.8
Repurchases | (2,059,083) | (0.5) | (27.4)"""
    assert read(text, "(0.5)") == (-500_000, "money")


def test_earnings_that_are_labelled_per_share_like_their_quotient_are_money():
    text = """(in thousands, except per share data)
| 2024
Income per common stock | $25,905
Weighted average shares | 18,385
Income per common stock | $1.41"""
    assert read(text, "$25,905") == (25_905_000, "money")
    assert read(text, "$1.41") == (1.41, "per_share")


@pytest.mark.parametrize(("printed", "value"), [("378,382", 378_382), ("4,382", 4_382_000)])
def test_awards_are_not_in_thousands_if_they_would_outnumber_the_stock(printed, value):
    text = f"""# Earnings
(In thousands)
| 2024
Weighted average shares outstanding | 162,410
# Awards
(In thousands)
| 2024
Stock units granted | {printed}"""
    assert read(text, printed) == (value, "count")


def test_a_title_that_names_things_makes_counts_of_its_rows():
    text = "# Subscribers\n(in 000s) | 2024\nPostpaid | 8,920\nReseller | 962"
    assert read(text, "962") == (962_000, "count")


def test_a_weight_for_each_shipment_takes_no_scale():
    text = "(Amounts in thousands)\n| 2024\nRevenue | $ 4,460\nPounds/shipment | 1,331"
    assert read(text, "1,331") == (1331, "count")


def test_a_table_that_repeats_the_lines_of_the_one_before_shares_its_scale():
    lines = "| 2024\nCurrent assets | ${}\nOther assets | {}\nDebt | {}\nEquity | {}\n"
    first, second = lines.format(3913, 2890, 389, 3480), lines.format(726, 1254, 62, 1828)
    text = f"# All investees\n(in thousands)\n{first}# Wrenfield Mills\n{second}"
    assert each(text, "value")["1254"] == 1_254_000


def test_a_tag_that_gives_part_of_a_share_takes_the_table_s_scale():
    page = """<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><body><ix:header><ix:resources>
<xbrli:unit id="s"><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit>
<xbrli:context id="c"><xbrli:period><xbrli:instant>2024-12-31</xbrli:instant></xbrli:period>
</xbrli:context></ix:resources></ix:header>
<p>In millions, except per share data</p><table><tr><td></td><td>2024</td></tr>
<tr><td>Revenue</td><td>$2,549.4</td></tr><tr><td>Weighted-average shares outstanding</td><td>
<ix:nonFraction name="a:Shares" contextRef="c" unitRef="s">72.9</ix:nonFraction></td></tr></table>
</body></html>"""
    shares = read_bytes(page.encode(), "larkspur.html").facts[-1]
    assert (shares.concept, shares.value) == ("a:Shares", 72_900_000)

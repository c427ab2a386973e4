"""Two small reports of fictional companies, for the tests of training data."""

from tieout.readers import read_bytes

YEARS = [f"Year ended December 31, {year}" for year in (2024, 2023, 2022)]
QUARTERS = [f"{n} months ended June 30, {year}" for n in ("Three", "Six") for year in (2024, 2023)]


def table(title, heads, *rows):
    lines = [["(in millions)", *heads], *(row.split("|") for row in rows)]
    cells = "".join(f"<tr><td>{'</td><td>'.join(line)}</td></tr>" for line in lines)
    return f"<h2>{title}</h2><table>{cells}</table>"


def report(name, *blocks):
    return read_bytes(f"<html><body>{''.join(blocks)}</body></html>".encode(), name)


def annual_report():
    return report(
        "harbour.html",
        "<p>Harbour Lamps Inc. annual report for the fiscal year ended December 31, 2024</p>",
        table(
            "Statements of Income",
            YEARS,
            "Net sales|$1,200|$1,000|$800",
            "Cost of sales|700|610|560",
            "Research and development|70|64|61",
            "Operating income|180|120|(10)",
            "Net income|130|80|(15)",
        ),
        table(
            "Statements of Cash Flows",
            YEARS,
            "Depreciation and amortization|$44|$41|$37",
            "Net cash provided by operating activities|210|150|35",
            "Purchases of property and equipment|(70)|(55)|(48)",
            "Dividends paid|(30)|(25)|(20)",
        ),
        table(
            "Net sales",
            YEARS,
            "Baltic|$300|$240|$190",
            "Iberia|860|730|590",
            "Other|40|30|20",
            "Total|1,200|1,000|800",
        ),
        table("Pension plans", YEARS, "Service cost|$12|$11|$9", "Plan amendments|4|3|2"),
        table("Retiree health", YEARS, "Service cost|$5|$6|$7", "Plan amendments|1|8|13"),
    )


def quarterly_report():
    return report(
        "quay.html",
        "<p>Quay Ropes Inc. quarterly report for the quarterly period ended June 30, 2024</p>",
        table(
            "Statements of Income",
            QUARTERS,
            "Revenue|$210|$180|$400|$350",
            "Cost of revenue|120|110|235|215",
            "Operating income|40|31|72|58",
            "Net income|28|22|51|39",
        ),
        table(
            "Revenue",
            QUARTERS,
            "Patagonia|$90|$80|$170|$150",
            "Tasmania|120|100|230|200",
            "Total|210|180|400|350",
        ),
    )

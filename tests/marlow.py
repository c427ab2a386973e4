"""Small reports of a fictional maker of pumps and valves."""

from tieout.readers import read_bytes


def table(title, *rows):
    """Cells are parted by bars. A row without one is a heading."""
    cells = ("".join(f"<td>{cell.strip()}</td>" for cell in row.split("|")) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<p><b>{title}</b></p><p>(in millions, except per share)</p><table>{body}</table>"


def report(*parts):
    page = f"<html><body><h1>Marlow Pumps Inc.</h1>{''.join(parts)}</body></html>"
    return read_bytes(page.encode(), "marlow.html")


YEARS = "|" + "|".join(f"Year ended December 31, {year}" for year in (2024, 2023, 2022))
ANNUAL = report(
    "<p>Annual report for the fiscal year ended December 31, 2024</p>",
    table(
        "Consolidated Statements of Income",
        YEARS,
        "Net sales | $1,452 | $1,320 | $1,200",
        "Cost of sales | 895 | 830 | 770",
        "Gross profit | 557 | 490 | 430",
        "Research and development | 88 | 80 | 71",
        "Selling, general and administrative | 212 | 205 | 190",
        "Operating income | 257 | 205 | 169",
        "Interest expense | (24) | (20) | (18)",
        "Income before income taxes | 233 | 185 | 151",
        "Provision for income taxes | (49) | (41) | (33)",
        "Net income | $184 | $144 | $118",
        "Diluted earnings per share | $3.68 | $2.82 | $2.27",
    ),
    table(
        "Consolidated Balance Sheets",
        "| December 31, 2024 | December 31, 2023",
        "Cash and cash equivalents | $131 | $96",
        "Accounts receivable, net | 218 | 191",
        "Inventories | 174 | 166",
        "Total current assets | 523 | 453",
        "Property, plant and equipment, net | 611 | 583",
        "Total assets | $1,134 | $1,036",
        "Accounts payable | $143 | $139",
        "Short-term borrowings | 35 | 28",
        "Total current liabilities | 178 | 167",
        "Long-term debt | 302 | 317",
        "Total liabilities | 480 | 484",
        "Total shareholders' equity | 654 | 552",
    ),
    table(
        "Consolidated Statements of Cash Flows",
        YEARS,
        "Depreciation and amortization | $63 | $59 | $54",
        "Net cash provided by operating activities | 241 | 207 | 166",
        "Purchases of property, plant and equipment | (91) | (70) | (64)",
        "Net cash used in investing activities | (91) | (70) | (64)",
        "Dividends paid | (46) | (43) | (39)",
        "Repurchases of common stock | (62) | (75) | (22)",
        "Net cash used in financing activities | (108) | (118) | (61)",
    ),
    table(
        "Segment results",
        YEARS,
        "Net sales:",
        "Industrial Water Systems | $927 | $861 | $803",
        "Marine | 525 | 459 | 397",
        "Total net sales | $1,452 | $1,320 | $1,200",
        "Operating income:",
        "Industrial Water Systems | $173 | $147 | $126",
        "Marine | 84 | 58 | 43",
        "Total operating income | $257 | $205 | $169",
    ),
    table(
        "Maturities of long-term debt as of December 31, 2024",
        "| Amount",
        "2025 | $12",
        "2026 | 117",
        "Thereafter | 173",
    ),
    "<p>Gross margin was 38% in 2024. We had approximately 4,300 employees at year end.</p>",
)
HALF_YEAR = report(
    "<p>Quarterly report for the quarterly period ended June 30, 2025</p>",
    table(
        "Condensed Statements of Income",
        "| Three months ended June 30, 2025 | Three months ended June 30, 2024"
        "| Six months ended June 30, 2025 | Six months ended June 30, 2024",
        "Net sales | $402 | $361 | $785 | $707",
        "Net income | $53 | $44 | $101 | $86",
        "Diluted earnings per share | $1.07 | $0.88 | $2.03 | $1.71",
    ),
    table(
        "Condensed Statements of Cash Flows",
        "| Six months ended June 30, 2025 | Six months ended June 30, 2024",
        "Net cash provided by operating activities | $119 | $104",
        "Capital expenditures | (47) | (41)",
    ),
    table(
        "Condensed Balance Sheets",
        "| June 30, 2025 | December 31, 2024",
        "Inventories | $189 | $174",
        "Total assets | $1,187 | $1,134",
    ),
)

"""Statements of fictional companies, written as a user would see them."""

from tieout.financials import Financials
from tieout.financials.history import combine
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.readers import read_bytes
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()


def years(*numbers):
    return [f"Year ended December 31, {year}" for year in numbers]


def dates(*numbers):
    return [f"December 31, {year}" for year in numbers]


def table(title, heads, rows, note="(in millions, except per share amounts)"):
    """A row is a line of `label | figure | figure`. Two spaces indent it."""
    lines = ["<td></td>" + "".join(f"<td>{head}</td>" for head in heads)]
    for row in filter(str.strip, rows.splitlines()):
        label, *cells = row.split("|")
        indent = 6 * (len(label) - len(label.lstrip()))
        figures = "".join(f"<td>{cell.strip()}</td>" for cell in cells)
        lines.append(f'<td style="padding-left:{indent}pt">{label.strip()}</td>{figures}')
    return f"<h2>{title}</h2><p>{note}</p><table><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def page(*blocks, cover="Thornbury Glass Inc. annual report"):
    return f"<html><body><p>{cover}</p>{''.join(blocks)}</body></html>"


def filing(*blocks, name="annual.html", **about):
    return read_bytes(page(*blocks, **about).encode(), name)


def financials(*reports):
    return Financials(combine(reports, GLOSSARY), GLOSSARY)


def of(*blocks, **about):
    return financials(filing(*blocks, **about))


def amount(found, key, period=None, segment=None):
    line = found.item(key, segment)
    expression = line and found.amount(line, period)
    return expression and execute(flatten(expression))


INCOME = table(
    "Consolidated Statements of Income",
    years(2024, 2023),
    """
Revenues:
  Windows | $7,310 | $6,870
  Bottles | 2,450 | 2,290
Total revenues | 9,760 | 9,160
Cost of sales | 6,120 | 5,830
Gross profit | 3,640 | 3,330
Selling, general and administrative expenses | 1,910 | 1,815
Operating income | 1,730 | 1,515
Interest expense | (140) | (155)
Income before income taxes | 1,590 | 1,360
Provision for income taxes | (334) | (299)
Net income | 1,256 | 1,061
Less: net income attributable to noncontrolling interests | 31 | 27
Net income attributable to Thornbury | $1,225 | $1,034
Earnings per share:
  Basic | $4.10 | $3.41
  Diluted | $4.05 | $3.37
""",
)
BALANCE = table(
    "Consolidated Balance Sheets",
    dates(2024, 2023),
    """
Current assets:
  Cash and cash equivalents | $815 | $642
  Inventories | 1,204 | 1,177
Total current assets | 2,019 | 1,819
Property, plant and equipment, net | 5,431 | 5,208
Total assets | $7,450 | $7,027
Current liabilities:
  Accounts payable | $933 | $871
  Commercial paper | 210 | 145
  Current portion of long-term debt | 300 | 250
Total current liabilities | 1,443 | 1,266
Long-term debt | 2,115 | 2,410
Total liabilities | 3,558 | 3,676
Common stock | 1,102 | 1,087
Retained earnings | 2,671 | 2,156
Total Thornbury shareholders' equity | 3,773 | 3,243
Noncontrolling interests | 119 | 108
Total equity | 3,892 | 3,351
Total liabilities and equity | $7,450 | $7,027
""",
)
CASH_FLOW = table(
    "Consolidated Statements of Cash Flows",
    years(2024, 2023),
    """
Operating activities:
  Net income | $1,256 | $1,061
  Depreciation and amortization | 412 | 398
  Inventories | (27) | (64)
Net cash provided by operating activities | 1,641 | 1,395
Investing activities:
  Additions to plant and equipment | (635) | (590)
  Proceeds from sales of equipment | 12 | 9
Net cash used in investing activities | (623) | (581)
Financing activities:
  Repayments of debt | (180) | (215)
  Purchases of treasury shares | (665) | (505)
Net cash used in financing activities | (845) | (720)
Net increase in cash | 173 | 94
Cash at beginning of year | 642 | 548
Cash at end of year | $815 | $642
""",
)

"""A stand-in for EDGAR on loopback, with fictional companies.

with serving(wrenfield()) as edgar:
    tieout.fetch("WREN", last=3, folder=tmp_path, identity=IDENTITY, address=edgar.address)

The command reads the same two from `edgar.environment`.
"""

import gzip
import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer

IDENTITY = "Robin Tester robin@analysts.test"
REVENUE = {2020: 61_300, 2021: 68_450, 2022: 75_120, 2023: 83_940, 2024: 91_270}
"""Wrenfield's, in thousands of dollars."""


@dataclass(frozen=True)
class Reply:
    content: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    """With any, the content is sent as it is, and not gzipped."""


def notice(title, status):
    return Reply(f"<html><head><title>SEC.gov | {title}</title></head></html>".encode(), status)


UNDECLARED = notice("Your Request Originates from an Undeclared Automated Tool", 403)
RATE_BLOCK = notice("Request Rate Threshold Exceeded", 429)
UNAVAILABLE = notice("File Unavailable", 503)
NO_SUCH_PATH = Reply(b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', 403)
NO_SUCH_KEY = Reply(b'<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>', 404)


@dataclass(frozen=True)
class Filed:
    form: str
    period: str
    filed: str
    content: str = "<html><p>Revenue was $5 million.</p></html>"
    document: str = "main.htm"
    items: str = ""
    exhibits: tuple = ()
    """Each is a type, a description, a name and the content."""


@dataclass(frozen=True)
class Company:
    ticker: str
    cik: int
    filings: list
    """Newest first."""
    page_size: int = 3


def wrenfield():
    """10-Ks for 2022 to 2024, of which the first is on an older page, a 10-Q and a release."""
    release = "<html><p>Revenue for 2024 was $91.3 million.</p></html>"
    exhibits = (
        ("EX-99.1", "Slides", "slides.htm", "<html><p>Slides</p></html>"),
        ("EX-99.2", "Press release", "release.htm", release),
    )
    return Company(
        "WREN",
        9_900_001,
        [
            Filed("8-K", "2025-03-03", "2025-03-03", items="5.02"),
            Filed("10-K", "2024-12-31", "2025-02-20", annual_report(2024)),
            Filed("8-K", "2025-02-06", "2025-02-06", items="2.02,9.01", exhibits=exhibits),
            Filed("10-Q", "2024-09-30", "2024-11-05"),
            Filed("10-K", "2023-12-31", "2024-02-22", annual_report(2023)),
            Filed("4", "", "2023-06-01", document="xsl/form4.xml"),
            Filed("10-K", "2022-12-31", "2023-02-23", annual_report(2022)),
        ],
    )


def figures(year):
    """Wrenfield's statements for a year, by title and label. They foot."""
    revenue = REVENUE[year]
    cost, selling = revenue * 58 // 100, revenue * 23 // 100
    operating = revenue - cost - selling
    tax, depreciation, capex = operating * 21 // 100, revenue // 25, revenue // 16
    net = operating - tax
    cash, cash_before = revenue // 5, REVENUE.get(year - 1, 55_000) // 5
    receivables, plant, payables, debt = revenue // 7, revenue // 2, revenue // 11, 12_000
    assets = cash + receivables + plant
    dividends = net + depreciation - capex - (cash - cash_before)
    return {
        "STATEMENTS OF OPERATIONS": {
            "Revenue": revenue,
            "Cost of revenue": cost,
            "Gross profit": revenue - cost,
            "Selling, general and administrative": selling,
            "Operating income": operating,
            "Provision for income taxes": tax,
            "Net income": net,
        },
        "BALANCE SHEETS": {
            "Cash and cash equivalents": cash,
            "Accounts receivable": receivables,
            "Total current assets": cash + receivables,
            "Property and equipment, net": plant,
            "Total assets": assets,
            "Accounts payable": payables,
            "Long-term debt": debt,
            "Total liabilities": payables + debt,
            "Total stockholders' equity": assets - payables - debt,
            "Total liabilities and stockholders' equity": assets,
        },
        "STATEMENTS OF CASH FLOWS": {
            "Net income": net,
            "Depreciation and amortization": depreciation,
            "Net cash provided by operating activities": net + depreciation,
            "Purchases of property and equipment": -capex,
            "Net cash used in investing activities": -capex,
            "Dividends paid": -dividends,
            "Net cash used in financing activities": -dividends,
            "Net increase in cash and cash equivalents": cash - cash_before,
        },
    }


def annual_report(year):
    """Each statement has the year and the one before."""
    parts = [
        f"<html><body><h1>FORM 10-K</h1><p>For the fiscal year ended December 31, {year}</p>"
        "<h2>Wrenfield Tools, Inc.</h2>"
        "<p>(Exact name of registrant as specified in its charter)</p>"
    ]
    for title, lines in figures(year).items():
        when = "December 31," if "BALANCE" in title else "Year Ended December 31,"
        parts.append(
            f"<h3>CONSOLIDATED {title}</h3><p>(In thousands)</p><table>"
            f'<tr><td></td><th colspan="2">{when}</th></tr>{_row("", year, year - 1)}'
        )
        for at, (label, value) in enumerate(lines.items()):
            values = value, figures(year - 1)[title][label]
            printed = (f"({-v:,})" if v < 0 else f"{'$' * (at == 0)}{v:,}" for v in values)
            parts.append(_row(label, *printed))
        parts.append("</table>")
    return "\n".join([*parts, "</body></html>"])


def _row(*cells):
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


class StandIn(HTTPServer):
    """`replies` is by path, and may be changed. `requests` holds each path and user agent."""

    def __init__(self, companies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.environment = {"TIEOUT_EDGAR_URL": self.address, "TIEOUT_IDENTITY": IDENTITY}
        self.requests = []
        tickers = {at: {"cik_str": c.cik, "ticker": c.ticker} for at, c in enumerate(companies)}
        self.replies = {"/files/company_tickers.json": _json(tickers)}
        for company in companies:
            self.replies |= _submissions(company) | _archives(company)

    def paths(self, containing):
        return [path for path in self.replies if containing in path]


@contextmanager
def serving(*companies):
    with StandIn(companies) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        missing = NO_SUCH_PATH if self.path.startswith("/Archives/") else NO_SUCH_KEY
        reply = self.server.replies.get(self.path, missing)
        content = reply.content if reply.headers else gzip.compress(reply.content)
        headers = reply.headers or {"Content-Encoding": "gzip"}
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _json(data):
    return Reply(json.dumps(data).encode())


def _accession(company, filing):
    return f"{company.cik:010}-{filing.filed[2:4]}-{company.filings[::-1].index(filing):06}"


def _submissions(company):
    def columns(filings):
        return {
            "accessionNumber": [_accession(company, each) for each in filings],
            "filingDate": [each.filed for each in filings],
            "reportDate": [each.period for each in filings],
            "form": [each.form for each in filings],
            "items": [each.items for each in filings],
            "primaryDocument": [each.document for each in filings],
        }

    size, stem = company.page_size, f"CIK{company.cik:010}"
    recent, *older = (
        company.filings[at : at + size] for at in range(0, len(company.filings), size)
    )
    pages = {f"{stem}-submissions-{at:03}.json": page for at, page in enumerate(older, 1)}
    files = [{"name": name, "filingTo": page[0].filed} for name, page in pages.items()]
    first = _json({"filings": {"recent": columns(recent), "files": files}})
    others = {f"/submissions/{name}": _json(columns(page)) for name, page in pages.items()}
    return {f"/submissions/{stem}.json": first} | others


def _archives(company):
    pages, root = {}, f"/Archives/edgar/data/{company.cik}"
    for filing in company.filings:
        accession = _accession(company, filing)
        folder = f"{root}/{accession.replace('-', '')}"
        documents = [(filing.form, "", filing.document, filing.content), *filing.exhibits]
        rows = (
            _row(at, description, f'<a href="/ix?doc={folder}/{name}">{name}</a>', kind, len(text))
            for at, (kind, description, name, text) in enumerate(documents, 1)
        )
        pages[f"{root}/{accession}-index.html"] = (
            f'<table class="tableFile">{"".join(rows)}</table>'
        )
        pages[f"{root}/{accession}.txt"] = filing.content
        pages |= {f"{folder}/{name}": text for _, _, name, text in documents}
    return {path: Reply(text.encode()) for path, text in pages.items()}

"""What a user does on the page, and the files that they bring."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from fronts import ANNUAL, CALL
from pdfmaker import make_pdf, prose, row

expect = pytest.importorskip("playwright.sync_api", reason="needs the extra `dev`").expect

REPORT = ANNUAL.name, ANNUAL.read_bytes()
SPOKEN = CALL.name, CALL.read_bytes()
NOTE = "note.md", b"Larkspur's total revenue was $412.6 million. Net income was $41.6 million."


def statement(name, company, heads, *lines):
    title = f'{company}\nConsolidated Statements of Operations\n"(USD in thousands)"\n,{heads}\n'
    return name, (title + "\n".join(lines)).encode()


EARLIER = statement(
    "larkspur-2022.csv",
    "Larkspur Instruments Inc.",
    "Year ended 31 Dec 2022,Year ended 31 Dec 2021",
    "Total revenue,329000,301500",
    "Total cost of revenue,194110,180200",
    "Gross profit,134890,121300",
    "Operating income,25420,21800",
    "Net income,17530,14950",
)
STRANGER = statement(
    "quillon.csv",
    "Quillon Foods Inc.",
    "Year ended 31 Dec 2024,Year ended 31 Dec 2023",
    "Total revenue,88100,80400",
    "Cost of revenue,51200,47700",
    "Gross profit,36900,32700",
    "Net income,6150,5020",
)


def statement_pdf():
    heading = prose(60, 60, "Statements of Operations", "(in thousands)")
    lines = [
        ("", "2024", "2023"),
        ("Revenue", "$9,120", "$8,300"),
        ("Cost of revenue", "5,100", "4,900"),
        ("Gross profit", "4,020", "3,400"),
    ]
    table = [put for at, line in enumerate(lines) for put in row(110 + 14 * at, *line)]
    words = prose(
        60,
        220,
        "The company makes valves for water utilities, and sells them through its own staff and",
        "through dealers. Backlog was $7.4 million at the end of 2024, and most of it will be",
        "shipped within a year. Orders may be cancelled until the work on them has started.",
    )
    return make_pdf([*heading, *table, *words])


class User:
    def __init__(self, page, address, desk):
        self.page, self.address, self.desk = page, address, desk

    def start(self, *files):
        """As `tieout serve FILE...` does. The first file is shown."""
        self.desk.gather([self.desk.open(content, name) for name, content in files])
        self.page.goto(self.address)
        expect(self.page.locator(".panes" if files else "#welcome")).to_be_visible()
        return self.page

    def upload(self, *files, by="+ Report"):
        with self.page.expect_file_chooser() as chooser:
            self.button(by).click()
        chooser.value.set_files(
            [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go_to(self, title):
        self.page.locator(".file", has_text=title).click()
        expect(self.page.locator(".bar h1")).to_contain_text(title)

    def ask(self, question):
        box = self.page.get_by_label("Question", exact=True)
        box.fill(question)
        box.press("Enter")
        heading = self.page.get_by_role("heading", name=question, exact=True)
        return self.page.locator("article", has=heading)

    def find(self, words):
        box = self.page.get_by_label("Find a figure")
        box.fill(words)
        return box

    def check(self):
        self.button("Check").click()
        expect(self.button("Check again")).to_be_visible()

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return Path(download.value.path()).read_bytes()

    @contextmanager
    def slowly(self, pattern):
        """The next such request gets no reply until the block ends."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)
        yield
        while not held:
            self.page.wait_for_timeout(10)
        held[0].continue_()

    @property
    def alert(self):
        return self.page.get_by_role("alert")

    @property
    def marked(self):
        """The figure that the source shows."""
        return self.page.locator(".source [aria-current]")

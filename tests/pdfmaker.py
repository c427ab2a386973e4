"""Tiny PDF files for tests: strings set in Helvetica at given places on US Letter pages."""

from dataclasses import dataclass

WIDTH, HEIGHT = 612, 792
# Codes 1 and 2 draw ligatures. Codes 3 to 8 draw glyphs that stand for no character.
FONT = (
    "<< /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding << /BaseEncoding /WinAnsiEncoding "
    "/Differences [1 /fi /fl /g3 /g4 /g5 /g6 /g7 /g8] >> >>"
)
CHARACTER_WIDTHS = (
    dict.fromkeys(" ,.:iljtfI", 0.27) | dict.fromkeys("()r-", 0.333) | {"%": 0.89, "m": 0.83}
)


@dataclass
class Put:
    """A string with its left end, centre or right end at x, and its baseline y from the top."""

    text: str
    x: float
    y: float
    align: str = "left"
    size: float = 10
    bold: bool = False

    def operators(self):
        width = self.size * sum(CHARACTER_WIDTHS.get(c, 0.556) for c in self.text)
        x = self.x - width * {"left": 0, "centre": 0.5, "right": 1}[self.align]
        codes = self.text.encode("cp1252").hex()
        return f"BT /F{1 + self.bold} {self.size} Tf {x:.2f} {HEIGHT - self.y} Td <{codes}> Tj ET"


class Picture:
    """An image that fills the page, as a scan does."""

    def operators(self):
        return f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def row(y, label, *cells, rights=(330, 400, 470, 540), indent=0):
    """A label at the left margin and cells flush with the given right edges."""
    puts = [Put(cell, x, y, "right") for cell, x in zip(cells, rights, strict=False) if cell]
    return [Put(label, 60 + indent, y), *puts] if label else puts


def prose(x, y, *lines):
    return [Put(line, x, y + 12 * index) for index, line in enumerate(lines)]


def make_pdf(*pages, rotate=0, sideways=False, trailer="", page=""):
    """`sideways` draws the text turned a quarter anticlockwise on an upright sheet."""
    box, matrix = (
        ((HEIGHT, WIDTH), f"0 1 -1 0 {HEIGHT} 0 cm ") if sideways else ((WIDTH, HEIGHT), "")
    )
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        FONT % "Helvetica",
        FONT % "Helvetica-Bold",
    ]
    for puts in pages:
        content = matrix + "\n".join(put.operators() for put in puts)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {box[0]} {box[1]}] /Rotate {rotate} "
            f"{page} "
            f"/Resources << /Font << /F1 3 0 R /F2 4 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, source in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    ending = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}"
    )
    return f"{body}{table}{ending}\n%%EOF\n".encode()

"""A fact's measure and place in words."""

from tieout.report.records import Fact, Report
from tieout.text.period_parser import without_periods

_SCALE_NAMES = {1e3: "thousands", 1e5: "lakhs", 1e6: "millions", 1e7: "crores", 1e9: "billions"}
_LABEL_WIDTH = 64


def measure_of(fact: Fact) -> str:
    unit = {"per_share": "per share", "money": None, "fraction": None}.get(
        fact.unit or "", fact.unit
    )
    percent = "%" if fact.scale == 0.01 and fact.unit == "fraction" else None
    basis = None if fact.basis == "reported" else f"({fact.basis.replace('_', ' ')})"
    return " ".join(
        filter(None, (fact.currency, unit, _SCALE_NAMES.get(fact.scale), percent, basis))
    )


def money_words(currency: str | None, scale: float) -> str:
    return " ".join(filter(None, (currency, _SCALE_NAMES.get(scale))))


def column_words(fact: Fact) -> str:
    """The column's words, less those that only give the period."""
    text = without_periods(fact.column) if fact.period else fact.column
    return shortened(" ".join(text.split()).strip(" ,>"), _LABEL_WIDTH // 2)


def place_of(fact: Fact) -> str:
    place = fact.location
    within = "text" if place.table is None else f"table {place.table_in_file}"
    page = f"page {place.page}" if place.page else None
    ocr = ("OCR in doubt" if fact.doubt else "OCR") if fact.recognised else None
    return ", ".join(filter(None, (page, place.sheet, within, ocr)))


def shortened(text: str, width: int = _LABEL_WIDTH) -> str:
    """A label's last words tell it from its neighbours, so the cut is made in the middle."""
    if len(text) <= width:
        return text
    return f"{text[: width // 3]}…{text[-(width - width // 3 - 1) :]}"


def heading_of(fact: Fact, report: Report) -> str:
    place = fact.location
    if place.table is not None:
        return report.tables[place.table].title or report.tables[place.table].section
    return "" if place.sentence is None else report.sentences[place.sentence].section

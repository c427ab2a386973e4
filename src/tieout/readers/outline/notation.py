"""How a report writes its amounts: currency, decimal mark, negatives and scale words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tieout.errors import InputError
from tieout.readers.blocks import Block, Grid, Text
from tieout.readers.tables.currency_marks import first_sign, head_sign
from tieout.readers.tables.scale_notes import ScaleNote, scale_note
from tieout.readers.tables.unit_clues import kind_of, names_an_amount
from tieout.text.number_words import (
    CURRENCIES,
    CURRENCY_SIGNS,
    SCALE_WORDS,
    SHARED_SIGNS,
    currency_of,
    one_of,
)
from tieout.text.numbers import Number, find_numbers, parse_number, shows_decimal_comma

_SAMPLE = 400
_OF_FIGURES = "0123456789,.()$%— "
_HEAD_ROWS = 5
_LONGEST_NOTE = 160
_WEIGHT_OF_A_HEAD = 5
_AMOUNT = re.compile(rf"([$€£¥₹₩]) ?\d[\d,.]*( {one_of(SCALE_WORDS)})?")
_FEWEST_SIGNS = 100
_PARAGRAPHS_SAMPLED = 150
_CURRENCY = f"(?i:{one_of(CURRENCIES)})"
_DECLARED = re.compile(
    r"(?:(?:amounts|figures|statements|results)(?: [\w,]+){0,8} (?:presented|expressed|stated"
    r"|reported|are) in|^\(?(?:[Ee]xpressed|[Ss]tated|In|in)(?: in)?"
    r"|(?:reporting|presentation) currency(?: \w+){0,4} is(?: the)?)"
    rf" (?:\w+ of )?({_CURRENCY})"
)
_MAY_DECLARE = re.compile(r" in (?:(?<=[ts]ed in )|(?<=are in ))(?:\w+ of )?" + _CURRENCY)
_IN = ("(In", "(in", "In ", "in ")
_OF_ANOTHER = re.compile(r"subsidiar|translat|convenience|investee|venture|foreign")
_DOTTED = re.compile(r"\D{0,4}[1-9]\d{0,2}\.\d{3}\D{0,2}")
_COMMA_COUNTRIES = ("EUR", "SEK", "NOK", "DKK", "ISK", "PLN", "CZK", "HUF", "BRL", "TRY", "IDR")
_TRIANGLE_COUNTRIES = ("JPY", "KRW", "CNY", "TWD")
_CREDITED = re.compile(
    r"^(?!.*(?:cost|expense|tax (?:on|charge)|receivable|loss))"
    r".*(?:sales|revenue|turnover|income|profit|earnings|payable|creditors|liabilit|equity|capital"
    r"|loan|reserve|accru)"
)


@dataclass(frozen=True, slots=True)
class Notation:
    currency: str | None
    """The currency of amounts that carry no sign."""
    signs_tables: bool
    """Whether its tables of amounts carry a currency sign as a rule."""
    decimal_comma: bool
    prose_is_scaled: bool
    """Whether the prose leaves "million" to a note, as its tables do."""
    marks: frozenset[str]
    """Those of "cr", "dr" and "▼" that its cells carry."""

    def settled(self, number: Number, label: str, is_change: bool) -> Number:
        """What a "▲", "CR" or "DR" means in this report."""
        size = abs(number.number)
        if number.mark == "▲":
            is_move = is_change or number.unit == "fraction"
            points_up = "▼" in self.marks or (is_move and self.currency not in _TRIANGLE_COUNTRIES)
            return replace(number, number=size) if points_up else number
        in_rupees = (number.currency or self.currency) == "INR"
        if number.mark == "cr" and in_rupees and "dr" not in self.marks:
            signed = -size if number.printed[0] in "(-−" else size
            return replace(number, number=signed, scale=1e7, scale_word="Cr")
        # A ledger marks both sides, and each account is positive on its own.
        is_ledger = {"cr", "dr"} <= self.marks
        negative = (
            "dr" if "cr" not in self.marks or (is_ledger and _CREDITED.match(label)) else "cr"
        )
        return replace(number, number=-size if number.mark == negative and size else size)


def read_notation(blocks: Sequence[Block]) -> Notation:
    grids = [block for block in blocks if isinstance(block, Grid)]
    texts = [block.text for block in blocks if isinstance(block, Text)]
    cells = list(islice((c.text for g in grids for row in g.rows for c in row), 10 * _SAMPLE))
    amounts = _amounts(texts)
    distinct = Counter(cells)
    in_cells: Counter[str] = Counter()
    for text, times in distinct.items():
        if sign := _cell_sign(text):
            in_cells[sign] += times
    top = (c.text for g in grids[:_SAMPLE] for row in g.rows[:_HEAD_ROWS] for c in row)
    heads = [t for t in top if 1 < len(t) < _LONGEST_NOTE and t.strip(_OF_FIGURES)]
    heads = [text for text in heads if not parse_number(text)]
    lines = (*heads, *(text for text in texts if len(text) < _LONGEST_NOTE))
    notes = list(filter(None, map(scale_note, lines)))
    stated = [note.sign for note in notes if note.sign]
    stated += [
        s for h in heads if h not in CURRENCY_SIGNS and (s := head_sign(h)) and not scale_note(h)
    ]
    signs = Counter(stated * _WEIGHT_OF_A_HEAD) + in_cells
    signs.update(sign for sign, _ in amounts)
    currency = _currency(signs, _declared([*texts, *heads]), notes)
    return Notation(
        currency,
        25 * in_cells.total() > len(cells),
        _has_decimal_commas(cells, grids, notes, currency),
        3 * sum(is_scaled for _, is_scaled in amounts) < len(amounts),
        frozenset(filter(None, map(_mark, distinct))),
    )


def _amounts(texts: Sequence[str]) -> list[tuple[str, bool]]:
    """The sign of each amount in a sample of the prose, and whether it has a scale word."""
    prose = " ".join(texts)
    found = [
        (_whole_sign(prose, match.start()), match[2] is not None)
        for match in islice(_AMOUNT.finditer(prose), _SAMPLE)
    ]
    if sum(sign in SHARED_SIGNS or sign in "€£" for sign, _ in found) >= _FEWEST_SIGNS:
        return found
    # Codes and names, as in "RMB5 million", are slower to find than signs.
    with_scales = (text for text in texts if "illion" in text or len(texts) < _SAMPLE)
    numbers = (n for text in islice(with_scales, _PARAGRAPHS_SAMPLED) for n in find_numbers(text))
    return found + [(n.sign, bool(n.scale)) for n in numbers if n.sign and n.sign[-1].isalpha()]


def _whole_sign(prose: str, at: int) -> str:
    longer = (prose[max(at - letters, 0) : at + 1].lower() for letters in (2, 1))
    return next((sign for sign in longer if sign in CURRENCY_SIGNS), prose[at])


def _cell_sign(text: str) -> str | None:
    if text[:1] in CURRENCY_SIGNS:
        return text[0]
    return text.lower() if text.endswith("$") and text.lower() in CURRENCY_SIGNS else None


def _mark(text: str) -> str | None:
    if text[:1] in ("▼", "▽"):
        return "▼"
    end = text[-3:].lower().rstrip(".)")[-2:]
    return end if end in ("cr", "dr") and (len(text) == 2 or parse_number(text)) else None


def _declared(lines: Sequence[str]) -> Counter[str]:
    """From "All amounts are in Canadian dollars"."""
    found: Counter[str] = Counter()
    for line in dict.fromkeys(lines):
        may_declare = line[:3] in _IN or "currency" in line or _MAY_DECLARE.search(line)
        if may_declare and (match := _DECLARED.search(line)):
            sentence = line[line.rfind(". ", 0, match.start()) + 1 : match.end() + 40]
            if not _OF_ANOTHER.search(sentence) and (sign := first_sign(match[1])):
                found[sign] += 1
    return found


def _currency(signs: Counter[str], declared: Counter[str], notes: list[ScaleNote]) -> str | None:
    """The commonest. A "$" is the dollar that the report declares, or that most notes name."""
    noted = Counter(note.sign for note in notes if note.sign)
    usual = [sign for sign, times in noted.items() if 3 * times > len(notes)]
    said = (*(sign for sign, _ in declared.most_common()), *usual)
    exact = [currency_of(sign) for sign in said if sign not in SHARED_SIGNS]
    # One mention of another dollar does not claim the "$", but "¥" and "kr" have no such default.
    exact += [
        currency_of(s)
        for s, _ in signs.most_common()
        if s not in SHARED_SIGNS and currency_of(s) not in SHARED_SIGNS["$"]
    ]
    votes: Counter[str] = Counter()
    for sign, times in (*declared.items(), *signs.items()):
        votes[currency_of(sign, *exact)] += times
    return votes.most_common(1)[0][0] if votes else None


def _has_decimal_commas(
    cells: list[str], grids: list[Grid], notes: list[ScaleNote], currency: str | None
) -> bool:
    marked = list(islice((text for text in cells if "," in text or "." in text), _SAMPLE))
    notation = Counter(map(shows_decimal_comma, marked))
    if notation[False] and notation[False] >= notation[True]:
        return False
    if notation[True]:
        # A few cells such as "4,5" are references to notes.
        commas = sum("," in text for text in marked if parse_number(text))
        return 10 * notation[True] >= commas
    if any("," in text and parse_number(text) for text in marked):
        return False
    return _dots_part_thousands(grids, notes, currency)


def _dots_part_thousands(grids: list[Grid], notes: list[ScaleNote], currency: str | None) -> bool:
    """For a report in which every dot stands before three digits, as in "412.600"."""
    for tag in (tag for grid in grids for row in grid.rows for cell in row for tag in cell.tags):
        if tag.digits and _DOTTED.fullmatch(tag.printed):
            return "." not in tag.digits
    rows = (row for grid in grids for row in grid.rows if row)
    figures = [
        cell.text
        for row in islice(rows, _SAMPLE)
        if names_an_amount(row[0].text.lower()) and kind_of(row[0].text) in (None, "amount")
        for cell in row[1:]
        if parse_number(cell.text)
    ]
    dotted = [text for text in figures if _DOTTED.fullmatch(text)]
    if len(dotted) < 2 or any(len(text) > 3 and text.isdigit() for text in figures):
        return False
    # Nobody prints thousands to three decimals.
    if any(note.amounts == 1e3 for note in notes):
        return True
    if currency is not None and currency not in _COMMA_COUNTRIES:
        return False
    # Where 850 has no decimals, the zeros of 412.600 are none either.
    if len(dotted) < len(figures) and any(text.endswith("0") for text in dotted):
        return True
    if currency is None and not any(text.endswith("0") for text in dotted):
        return False
    raise InputError(
        f'Nothing shows whether the dot in "{dotted[0]}" parts thousands or decimals. '
        "Save the file as XLSX, or without thousands separators."
    )

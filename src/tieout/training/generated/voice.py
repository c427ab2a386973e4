"""Putting a question into words, in one of the ways that analysts type."""

from collections.abc import Sequence
from random import Random

from tieout.training.generated.analyst_names import abbreviated, company_name, mistyped
from tieout.training.generated.askable_measures import Measure
from tieout.training.generated.askables import Book
from tieout.training.generated.meanings import QUOTIENTS, Ask
from tieout.training.generated.phrasings import WORDING, draw_form, tidy
from tieout.training.generated.quarter_spans import Said, Span, Speller

_STYLE = WORDING["style"]
_SHAPES = {"terse": 0.5, "nouns": 0.27, "full": 0.23}
_COUNTS = ("zero", "one", "two", "three", "four", "five")
_YES_OR_NO = ("exceeds", "trails", "rose", "fell", "positive")


class Voice:
    def __init__(self, book: Book, draw: Random) -> None:
        self.book, self.draw = book, draw
        self.speller = Speller(book.report, book.own, draw)
        names = (*[company_name(book.report.company)] * 3, book.report.ticker)
        self._company_names = [name for name in names if name and book.report.ticker]
        self._split = {key for key, _ in book.parts}
        rows = (m.lines[0] for m in book.parts.values())
        self._part_names = {text for row in rows for text in (row.leaf, row.column, row.parent)}
        self._has_adjusted = any(line.first.basis == "adjusted" for line in book.ledger.lines)

    def form(self, templates: Sequence[str]) -> str:
        return draw_form(self.draw, templates)

    def question(self, ask: Ask, company: str | None = None) -> str:
        """`company` is named in place of the report's own."""
        if company is None and self._company_names and self._chance(0.14):
            company = self.draw.choice(self._company_names)
        is_wordy = self._chance(0.3 if ask.measure.definition else 0.07)
        shape, template = self._template(ask, is_wordy)
        text = tidy(template.format(**self._fields(ask, company, is_terse=shape == "terse")))
        if shape == "nouns":
            text = self.form(_STYLE["frames"]).format(text)
        if company and company not in text:
            text = f"{company} {text}" if shape == "terse" else f"For {company}, {_uncapped(text)}"
        if is_wordy:
            return self._padded(text, ask)
        return self.typed(text if shape == "terse" else text[0].upper() + text[1:])

    def typed(self, text: str) -> str:
        """With a hurried typist's casing and punctuation."""
        luck = self.draw.random()
        if luck < 0.22:
            return text.lower().rstrip("?.")
        if luck < 0.235:
            return self.draw.choice((text.upper(), text.title()))
        return f"{text}?" if luck < 0.32 and text[-1].isalnum() else text

    def name(self, measure: Measure, rate: float = 0.2) -> str:
        name = abbreviated(
            self.draw.choice(measure.names), self.draw, rate / (2 if measure.key else 1)
        )
        if measure.part:
            name = self.form(_STYLE["part"]).format(s=self.part(measure.part), x=name)
        elif measure.key in self._split and self._chance(0.15) and "total" not in name:
            name = self.form(_STYLE["whole"]).format(name)
        elif (
            measure.key and self._has_adjusted and self._is_earnings(measure) and self._chance(0.1)
        ):
            name = self.form(_STYLE["reported"]).format(name)
        return mistyped(name, self.draw) if self._chance(0.03) else name

    def part(self, part: str) -> str:
        short = _initials(part)
        is_unique = [name for name in self._part_names if _initials(name) == short] == [part]
        if len(short) > 1 and is_unique and self._chance(0.25 if len(short) > 2 else 0.04):
            return short
        return abbreviated(part, self.draw, 0.25)

    def against(self, ask: Ask) -> str:
        if ask.base is None:
            return ""
        year_ago = ask.span.back(4)
        usual = year_ago
        if ask.measure.is_balance and not ask.measure.at(year_ago):
            usual = ask.span.back(ask.span.quarter)
        # With five quarters in view, a balance's bare "change" could count from any of them.
        is_open = ask.measure.is_balance and ask.span.quarter != 4 and usual == year_ago
        return self.speller.against(ask.span, ask.base, may_omit=ask.base == usual and not is_open)

    def count(self, number: int) -> str:
        return _COUNTS[number] if number < len(_COUNTS) and self._chance(0.5) else str(number)

    def _chance(self, rate: float) -> bool:
        return self.draw.random() < rate

    def _is_earnings(self, measure: Measure) -> bool:
        entry = self.book.entries[measure.key]
        return entry.statement == "income" or entry.key in WORDING["formulas"]["margins"]

    def _template(self, ask: Ask, is_wordy: bool) -> tuple[str, str]:
        measure = ask.measure
        operation = "defined" if measure.definition else ask.operation
        verbs = WORDING["part_verbs" if measure.part else "verbs"].get(measure.key)
        if operation == "value" and verbs and self._chance(0.15):
            return "full", self.form(verbs)
        general, special = (
            WORDING["ask"][operation],
            WORDING["ask"].get(f"{operation}_{measure.unit}", {}),
        )
        forms = {shape: general.get(shape, []) + 2 * special.get(shape, []) for shape in _SHAPES}
        shapes = [
            shape for shape in _SHAPES if forms[shape] and not (is_wordy and shape == "terse")
        ]
        shape = self.draw.choices(shapes, [_SHAPES[shape] for shape in shapes])[0]
        return shape, self.form(forms[shape])

    def _fields(self, ask: Ask, company: str | None, *, is_terse: bool) -> dict[str, str]:
        rate = 0.3 if is_terse else 0.1
        said = self._period(ask)
        old, new = self.speller.pair(ask.base or ask.span, ask.span)
        steps = len(ask.run)
        each = "quarter" if ask.span.months == 3 else "year"
        fields = {
            "x": self.name(ask.measure, rate),
            "s": self.part(ask.measure.part),
            "y": self.name(ask.other, rate) if ask.other else "",
            "d": ask.measure.definition,
            "the": f"{company}'s" if company else self.draw.choice(("the", "the", "", "", "their")),
            "co": company or self.draw.choice(("they", "the company")),
            "p": said.bare.removeprefix("the "),
            "when": said.when,
            "vs": self.against(ask),
            "than": self.speller.against(ask.span, ask.base, may_omit=False) if ask.base else "",
            "old": old.removeprefix("the ") if is_terse else old,
            "new": new.removeprefix("the ") if is_terse else new,
            "n": self.count(steps - 1 if ask.operation == "cagr" else steps),
            "each": each,
            "eachly": "annual" if each == "year" else "quarterly",
        }
        if ask.operation == "mix" and ask.other:
            fields["y"] = self.draw.choice(ask.measure.names)
        return fields | {"run": self.form(self._runs(ask)).format(**fields, yyyy=ask.span.year)}

    def _runs(self, ask: Ask) -> list[str]:
        runs, steps = WORDING["runs"], len(ask.run)
        is_year = steps == 4 and ask.span.months == 3 and ask.span.quarter == 4
        forms: list[str] = runs["named"] + runs["two"] * 3 * (steps == 2)
        forms += runs["latest"] * 2 * (ask.span.end == self.book.own.end)
        forms += runs["year"] * 4 * (is_year and ask.operation == "average")
        return forms

    def _period(self, ask: Ask) -> Said:
        if not ask.measure.is_dated:
            return Said()
        if (
            ask.span == self._unspoken(ask.measure)
            and ask.operation != "derived"
            and self._chance(0.42)
        ):
            return Said()
        # "Growth a year ago" and the like would hide which end of the comparison is meant.
        return self.speller.say(
            ask.span, relative=not ask.base or ask.span.end == self.book.own.end
        )

    def _unspoken(self, measure: Measure) -> Span | None:
        """The period that a question means by naming none."""
        own = self.book.own
        if measure.is_balance:
            return own.lasting(0)
        if own.kind != "year" and (own.months != 3 or own.quarter == 4):
            return None
        return own if own in measure.spans else own.lasting(3 * own.quarter)

    def _padded(self, text: str, ask: Ask) -> str:
        entry = self.book.entries.get(ask.measure.key)
        opener = self.form(_STYLE["openers"]) if self._chance(0.7) else ""
        if entry and entry.statement and not (ask.measure.part or ask.other) and self._chance(0.4):
            opener = self.form(_STYLE["sources"]).format(self.form(_STYLE[entry.statement]))
        unit = "fraction" if ask.operation in (*QUOTIENTS, "growth", "cagr") else ask.measure.unit
        unit = "ratio" if ask.operation == "cover" else unit
        closers = _STYLE["closers"] + 3 * _STYLE.get(f"closers_{unit}", [])
        closer = self.form(closers) if self._chance(0.7) and ask.operation not in _YES_OR_NO else ""
        text = _uncapped(text) if opener.endswith((",", ":")) else text[0].upper() + text[1:]
        return f"{opener} {text}{'.' * text[-1].isalnum()} {closer}".strip()


def _uncapped(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def _initials(name: str) -> str:
    words = name.replace("-", " ").split()
    if any(word.isupper() for word in words):
        return ""
    return "".join(word[0] for word in words if word[0].isupper())

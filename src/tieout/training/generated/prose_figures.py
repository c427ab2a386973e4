"""Figures that sentences state plainly enough to be asked about."""

from collections.abc import Iterator

from tieout.financials import Financials, LineItem
from tieout.report.records import Fact
from tieout.training.generated.askable_lines import Line, bag, new_line, plain, tag_words
from tieout.training.generated.phrasings import pattern

STAFF = "employees"
_LONGEST_CONCEPT = 5


def prose_lines(financials: Financials) -> Iterator[Line]:
    report = financials.report
    for item in financials.items:
        fact, sentence = item.first, item.first.location.sentence
        if sentence is None or fact.is_change or fact.basis == "guidance":
            continue
        text = report.sentences[sentence].text
        name = next(_names(fact, text), None)
        # Without its tags or "respectively", a sentence's later figures may be of anything.
        if name and not (fact.concept or "respectively" in text):
            item = LineItem([fact], item.leaf, item.parents, item.column)
        if name and (line := new_line(item, name, report)).facts:
            yield line


def _names(fact: Fact, text: str) -> Iterator[str]:
    start, end = fact.location.span or (0, 0)
    before = text[:start].removesuffix("$")
    if pattern("prose", "staff").search(before) and pattern("prose", "staff_after").match(
        text[end:]
    ):
        yield STAFF
    if fact.unit not in ("money", "per_share", "fraction"):
        return
    subject = pattern("prose", "subject").match(before)
    if subject and not pattern("prose", "vague").search(subject["name"].lower()):
        yield plain(subject["name"])
    words = tag_words(fact.concept or "")
    is_apt = words and 2 * len(bag(words) & bag(text)) >= len(bag(words))
    if is_apt and not fact.members and len(words.split()) <= _LONGEST_CONCEPT:
        yield words.removesuffix(" 1")

"""Figures that sentences state plainly enough to be asked about."""

from collections.abc import Iterator

from tieout.report.records import Fact, Report
from tieout.training.generated.askable_lines import Line, bag, new_line, plain, tag_words
from tieout.training.generated.quarter_spans import span_of
from tieout.training.generated.wording import pattern

STAFF = "employees"
_LONGEST_CONCEPT = 5


def prose_lines(report: Report) -> list[Line]:
    lines: dict[tuple[object, ...], Line] = {}
    for fact in report.facts:
        place, span = fact.location, span_of(fact.period, report.calendar)
        if place.sentence is None or span is None or fact.is_change or fact.basis == "guidance":
            continue
        text = report.sentences[place.sentence].text
        key = place.sentence, fact.concept or fact.label, fact.members, fact.unit, not span.months
        if key not in lines and (name := next(_names(fact, text), None)):
            lines[key] = new_line(fact, (name,), "", "")
        if key in lines and (fact.concept or not lines[key].facts or "respectively" in text):
            lines[key].facts.setdefault(span, fact)
    return list(lines.values())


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

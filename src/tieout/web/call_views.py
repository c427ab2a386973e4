"""What the page is told of a call or a draft, and of its check against one company."""

from dataclasses import asdict

from tieout.checking.results import overall
from tieout.export.answer_records import Record
from tieout.export.figure_marks import marks_of
from tieout.export.guidance_words import range_words
from tieout.export.marked_copy import word_bytes
from tieout.guidance.items import Guidance
from tieout.web.answer_views import answer_view
from tieout.web.desk import Call, Checked, Desk
from tieout.web.marked_text import MarkedText


def call_view(desk: Desk, call: Call, against: str | None) -> Record:
    """Without `against`, that is the company last checked, or the one that the text names."""
    titles = {each.id: each.history.title for each in desk.companies}
    earlier = {key: f"{each.history.title} (closed)" for key, each in call.checks.items()}
    choices = titles | {key: title for key, title in earlier.items() if key not in titles}
    suggested = desk.suggestion(call)
    likely = [against, *call.running, *reversed(call.checks), suggested and suggested.id]
    against = next((each for each in likely if each in choices), None)
    checked, found = call.checks.get(against or ""), call.arguments
    is_current = any(checked and checked.history is each.history for each in desk.companies)
    marks = marks_of(checked.check, call.transcript, checked.history.report) if checked else []
    guidance = checked.check.guidance if checked else found.guidance
    return {
        "against": against,
        "choices": [
            {"id": key, "title": title, "is_open": key in titles} for key, title in choices.items()
        ],
        "is_checking": against in call.running,
        "check": checked and _check(checked) | {"is_stale": against in titles and not is_current},
        "speakers_labelled": found.speakers_labelled,
        "blocks": MarkedText(call.transcript, marks).blocks(),
        "guidance": [_guidance(item, checked) for item in guidance],
        "copy_suffix": "docx" if word_bytes(call.data, call.transcript.name) else "html",
        "units": [
            asdict(unit)
            | {"verdict": checked and overall(checked.check.within(unit.start, unit.end))}
            for unit in found.units
        ],
        "links": [asdict(link) for link in found.links],
    }


def _check(checked: Checked) -> Record:
    history = checked.history
    view = checked.check.to_dict(lambda answer: answer_view(answer, history))
    return view | {"history": history.id, "files": [file.report.name for file in history.files]}


def _guidance(item: Guidance, checked: Checked | None) -> Record:
    actual = answer_view(item.actual, checked.history) if checked and item.actual else None
    return item.to_dict() | {"range": range_words(item), "actual": actual}

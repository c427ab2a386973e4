"""Scales that a table states in its last rows."""

import re
from collections.abc import Sequence

from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.scale_notes import ScaleNote, is_only_a_note, scale_note

_FOOTNOTE = re.compile(r"(\(\w\))?\s*(.*)")


def notes_at_foot(rows: Sequence[Row]) -> tuple[ScaleNote | None, dict[str, ScaleNote]]:
    """The note for the whole table, and by mark those for some rows: "(1) In thousands"."""
    notes: dict[str, ScaleNote] = {}
    for row in reversed(rows):
        if any(entry.is_value for entry in row.entries):
            break
        text = " ".join([row.stub_text, *(entry.cell.text for entry in row.entries)]).strip()
        parts = _FOOTNOTE.match(text)
        if parts and is_only_a_note(parts[2]) and (note := scale_note(parts[2])):
            notes[parts[1] or ""] = note
    return notes.pop("", None), notes

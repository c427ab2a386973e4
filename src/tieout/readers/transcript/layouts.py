"""A transcript from decoded text, in whichever layout."""

import json

from tieout.errors import InputError
from tieout.readers.transcript.captions import is_captions, read_captions
from tieout.readers.transcript.json_layout import read_structured
from tieout.readers.transcript.script import Speech, read_script
from tieout.readers.transcript.speaker_sides import settle_turns
from tieout.report.transcript import Transcript


def parse_transcript(text: str, name: str) -> Transcript:
    if is_captions(text):
        return _transcript(read_captions(text), text, name)
    speeches = _from_json(text, name)
    if speeches and not any(speech.label for speech in speeches):
        # Some services put the whole call, labels and all, in one string.
        paragraphs = (paragraph for speech in speeches for paragraph in speech.paragraphs)
        text, speeches = "\n".join(" ".join(s.text for s in each) for each in paragraphs), None
    return _transcript(read_script(text) if speeches is None else speeches, text, name)


def _transcript(speeches: list[Speech], text: str, name: str) -> Transcript:
    turns = settle_turns(speeches)
    if not any(c.isalpha() for turn in turns for sentence in turn.sentences for c in sentence.text):
        raise InputError(f"{name} holds no speech. Give the transcript of a call.")
    return Transcript(name, text, turns, any(s.label and s.paragraphs for s in speeches))


def _from_json(text: str, name: str) -> list[Speech] | None:
    try:
        return read_structured(text)
    except json.JSONDecodeError as error:
        if name.lower().endswith(".json"):
            raise InputError(f"{name} is not valid JSON ({error}). Save it again.") from error
        return None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is JSON but no transcript. Give the call's text.") from error

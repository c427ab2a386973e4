import gzip
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.readers.transcript import parse_transcript, read_transcript, read_transcript_bytes

CALL = [
    ("Operator", None, "Welcome to the call. I will now turn it over to the company."),
    ("Ada Fern", "Chief Financial Officer", "Sales rose 9% in the U.S. market. It’s a record."),
    ("Operator", None, "Our first question comes from Ben Moss with Harbor Securities."),
    ("Ben Moss", "Harbor Securities - Analyst", "Margins look thin. What will you do about them?"),
    ("Ada Fern", "Chief Financial Officer", "We are raising prices. Freight is cheaper too."),
]
SIDES = ["operator", "management", "operator", "analyst", "management"]
RULER = "-" * 40


def titled(name, title, form):
    return form.format(name, title) if title else name


LAYOUTS = {
    "colon": lambda name, title, said: f"{name}: {said}",
    "colon and title": lambda name, title, said: f"{titled(name, title, '{} ({})')}: {said}",
    "clock": lambda name, title, said: f"[00:01:02] {name}: {said}",
    "own line": lambda name, title, said: f"{name}\n{said}",
    "dashes": lambda name, title, said: f"{titled(name, title, '{} -- {}')}\n\n{said}\n",
    "title below": lambda name, title, said: titled(name, title, "{}\n{}") + f"\n{said}",
    "rulers": lambda name, title, said: (
        f"{RULER}\n{titled(name, title, '{},  {}')}    [2]\n{RULER}\n\n     {said}\n"
    ),
}


def write(layout, call=CALL):
    return "\n".join(LAYOUTS[layout](*turn) for turn in call)


def spoken(transcript):
    return [(t.speaker, " ".join(s.text for s in t.sentences)) for t in transcript.turns]


def assert_is_the_call(transcript):
    assert spoken(transcript) == [(name, said) for name, _, said in CALL]
    assert [turn.side for turn in transcript.turns] == SIDES


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_speakers_sides_and_words(layout):
    transcript = parse_transcript("Larkspur Q4 2024 Earnings Call\n\n" + write(layout), "call.txt")
    assert_is_the_call(transcript)
    assert [transcript.turns[n].section for n in (1, 4)] == ["prepared", "qa"]
    assert transcript.labelled


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_offsets_count_the_decoded_characters_with_their_line_ends(encoding):
    text = write("own line").replace("\n", "\r\n")
    transcript = read_transcript_bytes(gzip.compress(text.encode(encoding)), "call.txt.gz")
    assert_is_the_call(transcript)
    assert all(text[s.start : s.end] == s.text for t in transcript.turns for s in t.sentences)


def test_the_list_of_participants_gives_sides_and_is_not_speech():
    text = (
        "Company Participants\nAda Fern - Operations\nConference Call Participants\n"
        "Ben Moss - Harbor Securities\nBen Moss\nThose were good results.\nAda Fern\nThey were."
    )
    turns = parse_transcript(text, "call.txt").turns
    assert [(t.speaker, t.title, t.side) for t in turns] == [
        ("Ben Moss", "Harbor Securities", "analyst"),
        ("Ada Fern", "Operations", "management"),
    ]


def test_an_operator_and_an_analyst_without_titles_are_known_by_their_words():
    call = [
        ("Speaker 1", None, "All lines are in listen-only mode. Please go ahead."),
        ("Speaker 2", None, "Sales rose."),
        ("Speaker 1", None, "The first question comes from Harbor Securities."),
        ("Speaker 3", None, "I was wondering about costs."),
        ("Speaker 4", None, "Why did they fall so far? Freight got cheaper."),
    ]
    assert [t.side for t in parse_transcript(write("colon", call), "call.txt").turns] == SIDES


def test_a_sentence_runs_over_hard_wraps_and_page_footers():
    said = [
        f"Orders in the {place} region kept growing right through the last weeks of the year."
        for place in ("northern", "southern", "eastern", "western", "central", "coastal")
    ]
    lines = ["Ada Fern -- Chief Financial Officer"]
    for page, line in enumerate(textwrap.wrap(" ".join(said), 70), 1):
        lines += [line, "", str(page), "LARKSPUR Q4 2024 EARNINGS CALL", "Not for resale.", ""]
    (turn,) = parse_transcript("\n".join(lines), "call.txt").turns
    assert [sentence.text for sentence in turn.sentences] == said


def test_headings_and_colons_within_a_speech_are_not_speakers():
    said = "Sales rose.\nProcess Sensors\nOrders rose too.\nOutlook: We see more of the same."
    turns = parse_transcript(write("own line", [CALL[0], ("Ada Fern", None, said), *CALL[2:]]), "")
    assert [turn.speaker for turn in turns.turns] == [name for name, _, _ in CALL]


def test_the_publishers_disclaimer_is_nobodys_speech():
    text = write("rulers") + f"\n{RULER}\nDisclaimer\n{RULER}\nWe may change this document."
    assert_is_the_call(parse_transcript(text, "call.txt"))


def test_one_unlabelled_line_is_split_at_the_operators_hand_over():
    transcript = parse_transcript(" ".join(said for _, _, said in CALL[1:]), "call.txt")
    assert [turn.side for turn in transcript.turns] == SIDES[1:]
    assert spoken(transcript)[2] == (None, CALL[3][2])
    assert not transcript.labelled


def test_json_sentences_point_at_their_escaped_text():
    text = json.dumps({"call": [{"speaker": name, "speech": said} for name, _, said in CALL]})
    transcript = parse_transcript(text, "call.json")
    assert_is_the_call(transcript)
    for sentence in (s for turn in transcript.turns for s in turn.sentences):
        assert json.loads(f'"{text[sentence.start : sentence.end]}"') == sentence.text


@pytest.mark.parametrize(
    "form",
    [
        "<p><strong>{}</strong></p><p>{}</p>",
        "<p><b>{}:</b> {}</p>",
        "<p><b>{}</b><br>{}</p>",
        "<table><tr><td>{}</td><td>{}</td></tr></table>",
    ],
)
def test_html_gives_the_same_call(form):
    body = "".join(form.format(name, said) for name, _, said in CALL)
    assert_is_the_call(read_transcript_bytes(f"<html><body>{body}</body></html>".encode(), "a.htm"))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b" \n", "empty"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.txt", b"12 34\n----\n", "no speech"),
        ("a.docx", b"PK\x03\x04", "cut short"),
        ("a.json", b'{"speaker": "Ada', "not valid JSON"),
        ("a.json", b'{"sales": 5}', "no speech"),
        ("a.json", b"[" * 100_000, "no transcript"),
        ("a.txt", b"Sales rose. " * 200_000, "over the limit"),
    ],
    ids=range(8),
)
def test_what_is_no_transcript_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read_transcript_bytes(data, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt does not exist"):
        read_transcript(tmp_path / "gone.txt")


PARTS = ["Operator", "Ada Fern", ":", " -- ", "Analysts", "Q&A", "\n", "\r\n", " ", "7", "(", "*"]


@given(st.lists(st.sampled_from([*PARTS, "Sales rose.", "Why is that so?", "and so on"])))
def test_sentences_never_overlap_and_keep_their_order(parts):
    text = "".join(parts) + "\nAda Fern (CFO): Costs fell."
    found = [s for turn in parse_transcript(text, "a.txt").turns for s in turn.sentences]
    places = [place for sentence in found for place in (sentence.start, sentence.end)]
    assert places == sorted(places)
    assert all(text[s.start] + text[s.end - 1] == s.text[0] + s.text[-1] for s in found)


def test_a_whole_call_in_one_json_string_keeps_its_speakers():
    text = json.dumps([{"quarter": 4, "content": write("colon")}])
    assert_is_the_call(parse_transcript(text, "call.json"))


def test_no_break_spaces_are_spaces():
    text = "Sales rose\xa09%\u202fto $5\xa0million."
    (sentence,) = parse_transcript(text, "a.txt").turns[0].sentences
    assert (sentence.text, sentence.end) == ("Sales rose 9% to $5 million.", len(text))


@pytest.mark.parametrize("text", ["Debt: 5%", "Debt: $4 billion, up 5%\nLeverage: 2.5x"])
def test_the_name_of_a_figure_is_no_speaker(text):
    [turn] = parse_transcript(text, "note.txt").turns
    assert turn.speaker is None
    assert " ".join(each.text for each in turn.sentences) == text.replace("\n", " ")

"""The FinArg corpus as labelled turns, cut into sentences exactly as the miner cuts them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tieout.arguments.network_inputs import CLAIM, NEITHER, PREMISE
from tieout.arguments.reasoned_claims import claim_and_reason
from tieout.errors import InputError
from tieout.evaluation.argument_scores import corpus_documents, main_span
from tieout.report.transcript import Utterance
from tieout.text.sentences import split_sentences

TYPES = {
    "premise": ("fact", "statistic", "example", "other"),
    "claim": ("fact", "opinion", "reformulated"),
}
"""The corpus's types, in the order of the type head's outputs."""

_MERGED = {
    ("premise", "real-example"): "example",
    ("premise", "hypothesis"): "other",
    ("claim", "policy"): "opinion",
    ("claim", "value"): "opinion",
    ("claim", "other"): "opinion",
}
_ROLE_OF = {"premise": PREMISE, "claim": CLAIM}
TYPE_OUTPUTS = [(role, kind) for role, kinds in TYPES.items() for kind in kinds]
NO_TYPE = -100


@dataclass(frozen=True)
class LabelledTurn:
    sentences: list[str]
    roles: list[int]
    types: list[int]
    links: dict[tuple[int, int], bool]
    """From a premise's index and its claim's to whether it attacks."""

    @classmethod
    def blank(cls, sentences: list[str]) -> Self:
        """A turn whose labels are for a teacher to fill."""
        return cls(sentences, [NEITHER] * len(sentences), [NO_TYPE] * len(sentences), {})


def read_corpus(path: Path, split: str) -> list[LabelledTurn]:
    """Management's answers in the calls of one split."""
    with corpus_documents(path, split) as documents:
        turns = [turn for document in documents for turn in _answers(document)]
    if not turns:
        raise InputError(f"{path} has no answers whose call_split is {split}. Add some.")
    return turns


def _answers(document: dict[str, Any]) -> Iterator[LabelledTurn]:
    text = document["text"]
    for segment in document["segments"]:
        places = split_sentences(text, segment["start"], segment["end"])
        spans = [_span_of(place, text, document["spans"]) for place in places]
        if segment["label"] != "answer" or not any(spans):
            continue
        index = {span["id"]: number for number, span in enumerate(spans) if span}
        yield LabelledTurn(
            sentences=[text[start:end] for start, end in places],
            roles=[_ROLE_OF.get(span.get("label", ""), NEITHER) for span in spans],
            types=[_type_of(span) for span in spans],
            links={
                (index[link["source"]], index[link["target"]]): link["label"] == "attack"
                for link in document["relations"]
                if link["source"] in index and link["target"] in index
            },
        )


def _span_of(place: tuple[int, int], text: str, spans: list[dict[str, Any]]) -> dict[str, Any]:
    """A claim that gives its own reason counts as a claim, however long the reason is."""
    if clauses := claim_and_reason(Utterance(*place, text[slice(*place)]), text):
        first = main_span((clauses[0].start, clauses[0].end), spans)
        if first.get("label") == "claim":
            return first
    return main_span(place, spans)


def _type_of(span: dict[str, Any]) -> int:
    role, kind = span.get("label", ""), span.get("type", "")
    output = (role, _MERGED.get((role, kind), kind))
    return TYPE_OUTPUTS.index(output) if output in TYPE_OUTPUTS else NO_TYPE

"""The miner's roles and links against the FinArg corpus's, from raw text."""

import gzip
import json
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tieout.arguments.argument_map import ArgumentMap
from tieout.errors import InputError
from tieout.evaluation.label_scores import ClassScore, LabelScores, class_score, score_labels
from tieout.readers.transcript import parse_transcript
from tieout.report.transcript import Transcript

_NO_ROLE = "non-argument"
_ROLES = ("claim", "premise", _NO_ROLE)

Record = dict[str, Any]
Edge = tuple[Hashable, Hashable, str]
"""A premise, its claim, and "support" or "attack"."""


@dataclass(frozen=True, slots=True)
class ArgumentScores:
    roles: LabelScores
    links: ClassScore
    """A link is right if both its ends and its relation are."""
    attacks: ClassScore

    def __str__(self) -> str:
        return (
            f"roles {self.roles.macro_f1:.1f}, links {self.links.f1:.1f}, "
            f"attacks {self.attacks.f1:.1f} (of {self.attacks.support})"
        )


@contextmanager
def corpus_documents(path: Path, split: str) -> Iterator[list[Record]]:
    """The exchanges of one split. A field that proves to be missing is blamed on the file."""
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            documents = [d for d in map(json.loads, lines) if d["call_split"] == split]
        if not documents:
            raise InputError(f"{path} has no exchanges whose call_split is {split}. Add some.")
        yield documents
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not the FinArg corpus ({error}). See docs/calls.md for its format."
        ) from error


def score_miner(
    mine: Callable[[Transcript], ArgumentMap], documents: Iterable[Record]
) -> ArgumentScores:
    """A span takes the role of the unit that covers most of it, and a unit stands for a span."""
    roles: list[tuple[str, str]] = []
    wanted: set[Edge] = set()
    linked: set[Edge] = set()
    for number, document in enumerate(documents):
        found = mine(parse_transcript(document["text"], f"exchange {number + 1}"))
        units, spans = found.to_dict()["units"], document["spans"]
        labels = {(span["start"], span["end"]): span["label"] for span in spans}
        roles += [
            (label, main_span(place, units).get("role", _NO_ROLE))
            for place, label in labels.items()
        ]
        ends = {
            unit.id: (number, main_span((unit.start, unit.end), spans).get("id", unit))
            for unit in found.units
        }
        linked |= {(ends[k.source], ends[k.target], k.relation) for k in found.links}
        wanted |= {
            ((number, k["source"]), (number, k["target"]), k["label"])
            for k in document["relations"]
        }
    role_scores = score_labels(_ROLES, [gold for gold, _ in roles], [got for _, got in roles])
    return with_links(role_scores, wanted, linked)


def with_links(
    roles: LabelScores, expected: Collection[Edge], predicted: Collection[Edge]
) -> ArgumentScores:
    def score(*relations: str) -> ClassScore:
        wanted, got = ({e for e in edges if e[2] in relations} for edges in (expected, predicted))
        return class_score(len(wanted & got), len(got), len(wanted))

    return ArgumentScores(roles, score("support", "attack"), score("attack"))


def main_span(place: tuple[int, int], spans: Sequence[Record]) -> Record:
    """The span that covers most of a stretch of text, or nothing."""

    def overlap(span: Record) -> int:
        return int(min(place[1], span["end"]) - max(place[0], span["start"]))

    return max((span for span in spans if overlap(span) > 0), key=overlap, default={})

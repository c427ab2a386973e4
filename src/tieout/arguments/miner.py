"""The argument miner: management's turns in, an argument map out."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tieout.arguments.argument_map import ArgumentMap, Link, Role, Unit
from tieout.arguments.joint_decoding import Decoding, decode, link_probabilities
from tieout.arguments.network_inputs import CLAIM, PREMISE, encoder_inputs, even_runs, reader_inputs
from tieout.arguments.outlook import is_forward_looking, is_legal_notice
from tieout.arguments.reasoned_claims import REASON_SHARE, claim_and_reason
from tieout.modelfolder import ModelFolder
from tieout.report.transcript import Transcript, Turn, Utterance

# Nearly all the answers that the model learned from are shorter than this.
_LONGEST_PASSAGE = 32
_USUAL_PASSAGE = 10
# Fewer tokens in a run leave the multiplications too small, and more waste time on attention.
_TOKENS_A_RUN = 96

Beliefs = Callable[[list[str]], list[NDArray[np.float32]]]
"""From a passage's sentences, the probabilities of roles, types, choices of claim and attacks."""


class Mapper:
    """Makes argument maps from a network's beliefs about each passage."""

    def __init__(
        self, beliefs: Beliefs, types: Sequence[Sequence[str]], decoding: Decoding
    ) -> None:
        self._beliefs, self._types, self._decoding = beliefs, types, decoding

    def mine(self, transcript: Transcript) -> ArgumentMap:
        units: list[Unit] = []
        links: list[Link] = []
        ids = (f"u{number}" for number in count(1))
        for turn in transcript.turns:
            for passage in passages(turn) if turn.side == "management" else ():
                new_units, new_links = self._read(passage, turn, transcript.text, ids)
                units += new_units
                links += new_links
        return ArgumentMap(transcript.name, tuple(units), tuple(links), transcript.labelled)

    def _read(
        self, passage: Sequence[Utterance], turn: Turn, source: str, ids: Iterator[str]
    ) -> tuple[list[Unit], list[Link]]:
        roles, types, choice, attack = self._beliefs([sentence.text for sentence in passage])
        chosen, claims = decode(roles, choice, self._decoding)

        def unit(number: int, words: Utterance, role: Role, confidence: float) -> Unit:
            return Unit(
                id=next(ids),
                start=words.start,
                end=words.end,
                text=words.text,
                speaker=turn.speaker,
                role=role,
                confidence=round(float(confidence), 3),
                type=self._type(role, types[number]),
                forward_looking=is_forward_looking(words.text),
                section=turn.section,
            )

        units: dict[int, Unit] = {}
        reasons: dict[int, Unit] = {}
        for number, sentence in enumerate(passage):
            belief = roles[number, chosen[number]]
            if chosen[number] == PREMISE:
                units[number] = unit(number, sentence, "premise", belief)
            elif chosen[number] == CLAIM:
                words, reason = claim_and_reason(sentence, source) or (sentence, None)
                units[number] = unit(number, words, "claim", belief)
                if reason:
                    reasons[number] = unit(number, reason, "premise", belief * REASON_SHARE)
        linked = link_probabilities(roles, choice)
        links = [
            Link(
                source=units[premise].id,
                target=units[claim].id,
                relation="attack" if attack[premise, claim] > 0.5 else "support",
                confidence=round(float(linked[premise, claim]), 3),
            )
            for premise, claim in claims.items()
        ]
        links += [Link(x.id, units[n].id, "support", x.confidence) for n, x in reasons.items()]
        spoken = sorted([*units.values(), *reasons.values()], key=lambda unit: unit.start)
        return spoken, sorted(links, key=lambda link: int(link.source[1:]))

    def _type(self, role: Role, probabilities: NDArray[np.float32]) -> str:
        scored = zip(probabilities, self._types, strict=True)
        return max((score, kind) for score, (of, kind) in scored if of == role)[1]


class Miner(Mapper):
    """Loads the shipped model, or the folder that `tieout train miner` wrote."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        folder = ModelFolder(model, "miner")
        self._tokenizer = folder.tokenizer
        self._encoder = folder.session("encoder.onnx")
        self._reader = folder.session("reader.onnx")
        super().__init__(self._run, folder.config["types"], Decoding(**folder.config["decoding"]))

    def _run(self, sentences: list[str]) -> list[NDArray[np.float32]]:
        tokens = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        runs = even_runs(list(map(len, tokens)), _TOKENS_A_RUN)
        vectors = [self._encoder.run(None, encoder_inputs(tokens[run]))[0] for run in runs]
        inputs = {"vectors": np.concatenate(vectors)} | reader_inputs(sentences)
        outputs = self._reader.run(None, {name: x[None] for name, x in inputs.items()})
        return [output[0] for output in outputs]


def passages(turn: Turn) -> list[list[Utterance]]:
    """The sentences that are read together: a whole answer, or some paragraphs of a speech."""
    paragraphs = [_arguable(paragraph) for paragraph in turn.paragraphs]
    is_long = sum(map(len, paragraphs)) > _LONGEST_PASSAGE
    groups: list[list[Utterance]] = [[]]
    for paragraph in paragraphs:
        if is_long and len(groups[-1]) >= _USUAL_PASSAGE:
            groups.append([])
        groups[-1] += paragraph
    return [part for group in groups for part in _even_parts(group)]


def _even_parts(sentences: list[Utterance]) -> list[list[Utterance]]:
    total = len(sentences)
    parts = -(-total // _LONGEST_PASSAGE)
    return [sentences[total * n // parts : total * (n + 1) // parts] for n in range(parts)]


def _arguable(paragraph: Sequence[Utterance]) -> list[Utterance]:
    """Without the legal notice, whose paragraph goes whole, and without runs of figures."""
    kept = [sentence for sentence in paragraph if not is_legal_notice(sentence.text)]
    if len(paragraph) - len(kept) >= max(2, len(paragraph) / 3):
        return []
    return [s for s in kept if sum(map(str.isalpha, s.text)) > sum(map(str.isdigit, s.text)) / 2]

"""Turns from outside the corpus: arguments written to teach attack, and unlabelled calls."""

import random
from pathlib import Path

from tieout.arguments.miner import passages
from tieout.arguments.network_inputs import CLAIM, NEITHER, PREMISE
from tieout.errors import InputError
from tieout.readers.files import decode, load
from tieout.readers.transcript import read_transcript
from tieout.training.miner.finarg_corpus import NO_TYPE, LabelledTurn

_ROLE_OF = {"*": CLAIM, "+": PREMISE, "-": PREMISE, "~": NEITHER}
# With one claim to a turn, there would be no choice of claim to learn.
_ARGUMENTS_A_TURN = 3


def read_arguments(path: Path) -> list[LabelledTurn]:
    """A paragraph is one argument, and each of its lines a mark and a sentence."""
    arguments: list[list[str]] = [[]]
    for number, line in enumerate(decode(load(path), path.name).splitlines(), 1):
        if not (line := line.strip()):
            arguments.append([])
        elif line[0] in _ROLE_OF and line[1:].strip():
            arguments[-1].append(line)
        else:
            raise InputError(
                f"Line {number} of {path} is not a mark and a sentence. Start it with *, +, - or ~."
            )
    arguments = [lines for lines in arguments if lines]
    for lines in arguments:
        if sum(line[0] == "*" for line in lines) != 1:
            raise InputError(f'In {path}, give exactly one claim (*) beside "{lines[0]}"')
    random.Random(0).shuffle(arguments)
    starts = range(0, len(arguments), _ARGUMENTS_A_TURN)
    return [_joined(arguments[first : first + _ARGUMENTS_A_TURN]) for first in starts]


def _joined(arguments: list[list[str]]) -> LabelledTurn:
    lines: list[str] = []
    links: dict[tuple[int, int], bool] = {}
    for argument in arguments:
        marks = dict(enumerate((line[0] for line in argument), len(lines)))
        claim = next(at for at, mark in marks.items() if mark == "*")
        links |= {(at, claim): mark == "-" for at, mark in marks.items() if mark in "+-"}
        lines += argument
    roles = [_ROLE_OF[line[0]] for line in lines]
    return LabelledTurn([line[1:].strip() for line in lines], roles, [NO_TYPE] * len(lines), links)


def read_unlabelled(folder: Path) -> list[LabelledTurn]:
    """What the miner would read in a folder's calls, with blank labels for the teacher to fill."""
    found = [
        LabelledTurn.blank([sentence.text for sentence in said])
        for path in sorted(folder.glob("[!.]*"))
        if path.is_file()
        for turn in read_transcript(path).turns
        if turn.side == "management"
        for said in passages(turn)
    ]
    if not found:
        raise InputError(f"{folder} holds no calls. Give a folder of transcripts.")
    return found

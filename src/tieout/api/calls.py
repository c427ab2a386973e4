"""Mining earnings calls."""

import os
from functools import cache

from tieout.arguments.miner import Miner
from tieout.arguments.records import ArgumentMap
from tieout.readers.transcript import read_transcript
from tieout.report.transcript import Transcript


def mine(
    call: str | os.PathLike[str] | Transcript, *, model: str | os.PathLike[str] | None = None
) -> ArgumentMap:
    """Management's claims on a call, and the premises that support or attack them.

    `model` is a folder that `tieout train miner` wrote. To use it often, keep a `Miner`.
    """
    transcript = call if isinstance(call, Transcript) else read_transcript(call)
    return (_shipped_miner() if model is None else Miner(model)).mine(transcript)


@cache
def _shipped_miner() -> Miner:
    return Miner()

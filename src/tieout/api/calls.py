"""Mining earnings calls."""

import os
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from tieout.arguments.argument_map import ArgumentMap
from tieout.arguments.miner import Miner
from tieout.guidance.finder import find_guidance
from tieout.readers.transcript import read_transcript
from tieout.report.transcript import Transcript

if TYPE_CHECKING:
    from tieout.arguments.explainer import Explainer


def mine(
    call: str | os.PathLike[str] | Transcript,
    *,
    model: str | os.PathLike[str] | None = None,
    explain: bool = False,
) -> ArgumentMap:
    """The guidance and claims of a call, and the premises that support or attack the claims.

    `model` is a folder that `tieout train miner` wrote. To use it often, keep a `Miner`.
    `explain` adds generated explanations. It needs the extra `explain`, and downloads a T5 once.
    """
    transcript = call if isinstance(call, Transcript) else read_transcript(call)
    found = (_shipped_miner() if model is None else Miner(model)).mine(transcript)
    found = replace(found, guidance=tuple(find_guidance(transcript)))
    return _shipped_explainer().explain(found) if explain else found


@cache
def _shipped_explainer() -> "Explainer":
    from tieout.arguments.explainer import Explainer

    return Explainer()


@cache
def _shipped_miner() -> Miner:
    return Miner()

"""Time and memory to mine a whole call, against PPEF labelling the same sentences.

    python benchmarks/mining.py call.txt

PPEF needs the extra `train`. It runs with its short instruction and single-token decoding, where
the time does not depend on the weights, so the base model stands in for a fine-tuned one. Each side
runs in a fresh process on one thread; imports and loading the model are not timed. The miner's time
includes reading the file and choosing links. Memory is the whole process's peak.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tieout.arguments.miner import Miner, passages
from tieout.readers.transcript import read_transcript


def miner(call: Path, base: str) -> Callable[[], object]:
    loaded = Miner()
    return lambda: loaded.mine(read_transcript(call))


def ppef(call: Path, base: str) -> Callable[[], object]:
    from tieout.training.ppef.data import Example
    from tieout.training.ppef.labeller import Inference, Labeller, load_t5

    labeller = Labeller(*load_t5(base), task="units", instruction="short", explains=False)
    examples = [Example((text,), "claim") for text in sentences(call)]
    return lambda: labeller.predict(examples, Inference())


SIDES = {"miner": miner, "ppef": ppef}


def sentences(call: Path) -> list[str]:
    turns = (turn for turn in read_transcript(call).turns if turn.side == "management")
    return [sentence.text for turn in turns for passage in passages(turn) for sentence in passage]


def measure(run: Callable[[], object]) -> tuple[float, float]:
    started = time.process_time()
    run()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - started, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("call", type=Path)
    parser.add_argument("--base", default="google/flan-t5-base")
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        print(json.dumps(measure(SIDES[options.side](options.call, options.base))))
        return
    print(f"{options.call.name}: {len(sentences(options.call))} sentences of management's")
    seconds = {}
    for side in SIDES:
        command = [sys.executable, __file__, *sys.argv[1:], "--side", side]
        output = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
        seconds[side], megabytes = json.loads(output)
        print(f"{side:6} {seconds[side]:7.2f} CPU seconds {megabytes:6.0f} MB")
    print(f"The miner is {seconds['ppef'] / seconds['miner']:.0f} times as fast.")


if __name__ == "__main__":
    main()

"""Wall time and peak memory of answering, and the time of FinQANet-large's encoders beside it.

    python benchmarks/answering.py annual.html annual.pdf --finqa finqa/dev.json.gz

The peer needs the extra `train`. It is the two forward passes that FinQANet-large makes for one
question, in torch fp32 on every core: BERT-base over 30 candidate lines of 64 tokens, and a large
encoder over 192 tokens. Weights do not change the time, so they are random. Its decoder is
left out.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean, median, quantiles

import tieout

QUESTIONS = (
    "Revenue growth last year?",
    "What was operating income?",
    "gross margin",
    "free cash flow",
    "How many employees are there?",
    "R&D as a percentage of sales",
    "current ratio",
    "Did net income rise compared with a year earlier?",
    "effective tax rate",
    "What was revenue in Antarctica in 1998?",
    "Using the balance sheet, what is total debt less cash and cash equivalents?",
    "diluted EPS, change from the prior year",
)
COLD_RUNS = 5


def seconds(work: Iterable[Callable[[], object]]) -> list[float]:
    times = []
    for job in work:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return times


def cold(path: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one `tieout ask`, from the start of its process."""
    command = [str(Path(sys.executable).with_name("tieout")), "ask", str(path), QUESTIONS[0]]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tieout could not answer from {path}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def further(path: Path) -> list[float]:
    document = tieout.open(path)
    document.ask("net income")
    return seconds(lambda text=text: document.ask(text) for text in QUESTIONS)


def finqa(path: Path) -> float:
    """Mean seconds a question, with reading its page."""
    from tieout.answering.generator import Generator
    from tieout.answering.glossary import Glossary
    from tieout.answering.query import Convention
    from tieout.evaluation.pages import load_conversations
    from tieout.evaluation.predict import predict
    from tieout.modelfolder import ModelFolder

    generator, glossary = Generator.load(ModelFolder(None, "answerer")), Glossary.load()
    start = time.perf_counter()
    pages = load_conversations(path, Convention.FINQA)
    answered = [each for page in pages for each in predict(page, generator, glossary)]
    return (time.perf_counter() - start) / len(answered)


def finqanet_large() -> float:
    import torch
    from transformers import BertConfig, BertModel

    retriever = BertModel(BertConfig()).eval()
    large = {"hidden_size": 1024, "num_attention_heads": 16, "intermediate_size": 4096}
    generator = BertModel(BertConfig(num_hidden_layers=24, **large)).eval()

    @torch.inference_mode()
    def question() -> None:
        retriever(torch.randint(1000, (30, 64)))
        generator(torch.randint(1000, (1, 192)))

    return median(seconds([question] * 4)[1:])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, help="reports")
    parser.add_argument("--finqa", type=Path, help="a FinQA file, to compare with FinQANet-large")
    options = parser.parse_args()
    # Every cold run comes first: a child's peak memory counts its parent's at the fork.
    starts = {path: [cold(path) for _ in range(COLD_RUNS)] for path in options.files}
    for path, runs in starts.items():
        wall, peak = map(median, zip(*runs, strict=True))
        times = further(path)
        print(
            f"{path.name}: cold {wall:.2f} s and {peak:.0f} MB; a further question "
            f"{mean(times) * 1e3:.0f} ms on average, "
            f"{quantiles(times, n=10, method='inclusive')[-1] * 1e3:.0f} ms at the 90th percentile"
        )
    if options.finqa:
        ours, peer = finqa(options.finqa), finqanet_large()
        print(f"FinQA: {ours * 1e3:.1f} ms a question; peer {peer:.2f} s; {peer / ours:.0f}x")


if __name__ == "__main__":
    main()

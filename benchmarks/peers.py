"""Other programs at the same work. Imports and loading a model are not timed."""

from pathlib import Path

from benchmarks.measure import Costs, Stopwatch

_FINQANET_RUNS = 2


def edgartools(report: str) -> Costs:
    """It finds the tables, and gives their numbers no scale or period."""
    from edgar.documents import parse_html

    watch = Stopwatch()
    with watch.step("facts"):
        len(parse_html(Path(report).read_text("utf-8", errors="replace")).tables)
    return watch.costs


def pdfplumber(report: str) -> Costs:
    import pdfplumber

    watch = Stopwatch()
    with watch.step("facts"), pdfplumber.open(report) as document:
        for page in document.pages:
            page.extract_text()
            page.extract_tables()
            page.close()
    return watch.costs


def finqanet() -> Costs:
    """The forward passes of FinQANet-large's encoders for one question, without its decoder.

    They are BERT-base over 30 lines of 64 tokens, and a large encoder over 192 tokens, in fp32.
    Weights do not change the time, so they are random.
    """
    import torch
    from transformers import AutoModel, BertConfig

    large = {"hidden_size": 1024, "num_attention_heads": 16, "intermediate_size": 4096}
    retriever, generator = (
        AutoModel.from_config(config).eval()  # type: ignore[no-untyped-call]
        for config in (BertConfig(), BertConfig.from_dict({"num_hidden_layers": 24, **large}))
    )
    watch = Stopwatch()
    for _ in range(_FINQANET_RUNS):
        # Only the last run is kept, since the first warms up.
        with watch.step("ask, next"), torch.inference_mode():
            retriever(torch.randint(1000, (30, 64)))
            generator(torch.randint(1000, (1, 192)))
    return watch.costs


def ppef(base: str, *calls: str) -> Costs:
    """Labelling the sentences that the miner reads, for each call.

    With the short instruction and single-token decoding the weights do not change the time, so the
    base model stands in for a fine-tuned one.
    """
    from tieout.arguments.miner import passages
    from tieout.readers.transcript import read_transcript
    from tieout.training.ppef.finarg1 import Example
    from tieout.training.ppef.labeller import Inference, Labeller, load_t5
    from tieout.training.ppef.prompts import INSTRUCTIONS

    labeller = Labeller(*load_t5(base), "units", INSTRUCTIONS["units", "short"])
    watch, costs = Stopwatch(), {}
    for call in calls:
        turns = (turn for turn in read_transcript(call).turns if turn.side == "management")
        sentences = [each for turn in turns for passage in passages(turn) for each in passage]
        examples = [Example((sentence.text,), "claim") for sentence in sentences]
        # Each prediction first converts the weights, which is part of loading and is taken off.
        for name, some in (("warm", examples[:1]), ("one", examples[:1]), ("all", examples)):
            with watch.step(name):
                labeller.predict(some, Inference())
        _, one, whole = watch.costs.values()
        costs[call] = whole._replace(seconds=whole.seconds - one.seconds)
    return costs

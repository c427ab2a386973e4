"""The answering model, and its work on one report."""

import os
from dataclasses import dataclass, replace

from tieout.answering.answer import Answer
from tieout.answering.choose import Chooser
from tieout.answering.generator import Generator
from tieout.answering.pooling import Proposers
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.errors import InputError
from tieout.modelfolder import ModelFolder
from tieout.report.records import Report
from tieout.text.glossary import Glossary

SLOTS_FILE, CHOOSER_FILE = "slots.onnx", "chooser.onnx"
MAX_TURNS = 8
"""How many earlier questions a follow-up may lean on."""


@dataclass(frozen=True, slots=True)
class Model:
    generator: Generator
    slot_scorer: Trees
    chooser: Chooser

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Model":
        folder = ModelFolder(path, "answerer")
        if "choice" not in folder.config:
            raise InputError(
                f"{folder.path} has no chooser, so it serves benchmarks only. Resume its training, "
                "or train with a recipe that has `held_out_questions`."
            )
        with folder.loading():
            chooser = Chooser(Trees.load(folder.file(CHOOSER_FILE)), **folder.config["choice"])
            return cls(Generator.load(folder), Trees.load(folder.file(SLOTS_FILE)), chooser)


class Answerer:
    def __init__(self, report: Report, model: Model, glossary: Glossary) -> None:
        self.proposers = Proposers(report, model.generator, model.slot_scorer, glossary)
        self.chooser = model.chooser

    def answer(self, text: str, after: Answer | None = None) -> Answer:
        history = (*after.question.history, after.question.text)[-MAX_TURNS:] if after else ()
        earlier = (*after.earlier, after.program)[-MAX_TURNS:] if after else ()
        question = Question(text, history)
        options, doubt = self.proposers.options(question, earlier)
        return replace(self.chooser.choose(question, options, doubt), earlier=earlier)

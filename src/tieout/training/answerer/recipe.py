"""A training recipe, as read from a TOML file under configs/."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tieout.answering.settings import Settings
from tieout.errors import InputError
from tieout.training.loop import Pace

DATA_SETS = ("finqa", "convfinqa", "tatqa", "written", "slipped", "questions", "generated")
QUESTION_FILES = ("more_questions", "page_questions", "held_out_questions", "dev_questions")


@dataclass(frozen=True, slots=True)
class Stage(Pace):
    """One stretch of training, which starts from the weights that the stage before it left."""

    passes: dict[str, float]
    """How often each data set is seen."""
    generated_per_report: int = 0


@dataclass(frozen=True, slots=True)
class Recipe:
    encoder: str
    stages: tuple[Stage, ...]
    settings: Settings = field(default_factory=Settings)
    retriever_encoder: str | None = None
    retriever_epochs: int = 2
    decoder_width: int = 256
    batch_size: int = 16
    encoder_rate: float = 1.5e-4
    decoder_rate: float = 1e-3
    weight_decay: float = 0.05
    encoder_dropout: float = 0.0
    freeze_embeddings: bool = True
    frozen_layers: int = 0
    """The encoder's lowest layers stay as they are, and the facts' features enter above them."""
    set_loss_weight: float = 0.5
    operand_loss_weight: float = 0.3
    """The weight of a side task: telling operands from other facts before decoding."""
    noise: float = 0.05
    """The share of features hidden in training.

    Unless layers are frozen, that share of words is hidden too, and years are shifted.
    """
    teacher: "Recipe | None" = None
    """A larger model, trained first, whose reading of each sample this one learns to repeat.

    In the file it is the path of another recipe. It learns from this recipe's samples.
    """
    seed: int = 0
    more_questions: tuple[Path, ...] = ()
    """Labelled questions to train on besides the data folder's, relative to the recipe."""
    page_questions: tuple[Path, ...] = ()
    """The data set `written`: further questions about FinQA's training pages."""
    held_out_questions: tuple[Path, ...] = ()
    """Questions for the chooser alone. Without them a model serves benchmarks only."""
    dev_questions: tuple[Path, ...] = ()
    """Questions besides the data folder's dev set on which confidence is calibrated."""
    most_wrong: float = 0.05
    """The share of wrong answers on dev at which the threshold for declining is set."""

    @property
    def data_sets(self) -> tuple[str, ...]:
        own = (name for stage in self.stages for name in stage.passes)
        return tuple(dict.fromkeys((*own, *(self.teacher.data_sets if self.teacher else ()))))

    def passes_of(self, data_set: str) -> float:
        return sum(stage.passes.get(data_set, 0) for stage in self.stages)

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        try:
            fields = _fields_of(path)
            stages = tuple(Stage(**stage) for stage in fields.pop("stage"))
            if "teacher" in fields:
                fields["teacher"] = cls.load(fields["teacher"])
            recipe = cls(stages=stages, settings=Settings(**fields.pop("settings")), **fields)
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"{path} is not a recipe ({error}). Start from one in configs/."
            ) from error
        if unknown := {name for stage in stages for name in stage.passes} - set(DATA_SETS):
            raise InputError(
                f"{path} names the data set {min(unknown)}. Use {', '.join(DATA_SETS)}."
            )
        return recipe


def _fields_of(path: Path) -> dict[str, Any]:
    """With those of the recipe that it `extends`. A path counts from the file that gives it."""
    fields = tomllib.loads(path.read_text(encoding="utf-8"))
    for name in fields.keys() & QUESTION_FILES:
        fields[name] = tuple(path.parent / file for file in fields[name])
    if "teacher" in fields:
        fields["teacher"] = path.parent / fields["teacher"]
    base = _fields_of(path.parent / fields.pop("extends")) if "extends" in fields else {}
    return base | fields | {"settings": base.get("settings", {}) | fields.get("settings", {})}

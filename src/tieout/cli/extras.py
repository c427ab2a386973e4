"""What a long-running command needs, checked before it starts."""

from importlib.util import find_spec
from pathlib import Path

from tieout.errors import InputError

TRAINING_MODULES = ("torch", "transformers", "lightgbm", "onnx", "peft")


def need_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise InputError(
                f"This needs {module}. In tieout's folder, run: pip install '.[{extra}]'"
            )


def need_answering(model: Path | None, glossary: Path | None) -> None:
    """A document loads these only at its first question."""
    from tieout.api.loading import glossary_at, model_at

    if model:
        model_at(model)
    if glossary:
        glossary_at(glossary)

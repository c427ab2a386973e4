"""The data sets of a data folder, by the names that recipes use."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tieout.answering.question_terms import Convention
from tieout.errors import InputError
from tieout.evaluation.question_scores import Example as Asked
from tieout.evaluation.question_scores import load_labels, with_reports
from tieout.readers import read
from tieout.report.records import Report
from tieout.text.glossary import Glossary
from tieout.training.answerer.benchmarks import (
    after_slips,
    conversation_examples,
    tatqa_examples,
    written_examples,
)
from tieout.training.answerer.examples import Example
from tieout.training.answerer.labelled import labelled_examples
from tieout.training.answerer.recipe import Recipe
from tieout.training.generated import generate


class Corpus:
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self.folder, self.recipe = folder, recipe
        self.glossary = Glossary.load()
        self.report = cache(lambda file: read(folder / file))

    def examples(self, name: str, split: str, per_report: int = 0, seed: int = 0) -> list[Example]:
        if name == "generated":
            return list(generate(self._reports(split), self.glossary, per_report, seed))
        if name == "questions":
            return list(labelled_examples(self.questions(split)))
        if name == "written":
            return list(written_examples(self._file("finqa", split), self.recipe.page_questions))
        if name == "slipped":
            return list(after_slips(self.examples("convfinqa", split), seed))
        if name == "tatqa":
            return list(tatqa_examples(self._file(name, split)))
        return list(conversation_examples(self._file(name, split), Convention[name.upper()]))

    def _file(self, name: str, split: str) -> Path:
        plain = self.folder / name / f"{split}.json"
        return plain if plain.exists() else plain.with_suffix(".json.gz")

    def questions(self, split: str) -> Iterator[Asked]:
        more = self.recipe.more_questions if split == "train" else ()
        return self.questions_in(self.folder / f"questions-{split}.jsonl", *more)

    def questions_in(self, *paths: Path) -> Iterator[Asked]:
        """A report that is refused, such as a scan, has nothing to teach."""
        labels = load_labels(*paths)
        readable = set(filter(self._is_readable, {label.file for label in labels}))
        return with_reports((label for label in labels if label.file in readable), self.report)

    def _is_readable(self, file: str) -> bool:
        try:
            self.report(file)
        except InputError:
            if not (self.folder / file).is_file():
                raise
            return False
        return True

    def _reports(self, split: str) -> list[Report]:
        paths = sorted((self.folder / "reports" / split).glob("*.*"))
        if not paths:
            raise InputError(
                f"{self.folder} has no reports/{split}. Put reports to train on there."
            )
        files = (path.relative_to(self.folder).as_posix() for path in paths)
        return [self.report(file) for file in files if self._is_readable(file)]

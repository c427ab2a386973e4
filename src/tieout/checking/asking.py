"""The answering path, as a check needs it: the answer, and the answers that came close."""

from dataclasses import dataclass

from tieout.answering.answer import Answer
from tieout.answering.model import Answerer
from tieout.answering.question import Question

PLAUSIBLE = 0.02
"""The least confidence for a runner-up that a stated figure of several digits then bears out."""
LIKELY = 0.25
"""The same where the match could be chance, as with "4%"."""


@dataclass(frozen=True, slots=True)
class Reply:
    answer: Answer
    """What `ask` gives."""
    candidates: tuple[Answer, ...]
    """Every calculation that was proposed, likeliest first."""


class Asker:
    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._replies: dict[str, Reply] = {}

    def ask(self, text: str) -> Reply:
        if text not in self._replies:
            self._replies[text] = self._reply(Question(text))
        return self._replies[text]

    def _reply(self, question: Question) -> Reply:
        chooser = self._answerer.chooser
        options, doubt = self._answerer.proposers.options(question, ())
        candidates = [
            Answer.computed(
                question,
                each.proposal.program,
                confidence,
                unit=each.proposal.unit,
                definition=each.proposal.definition,
            )
            for each, confidence in zip(options, chooser.confidences(options), strict=True)
        ]
        candidates.sort(key=lambda each: -each.confidence)
        return Reply(chooser.choose(question, options, doubt), tuple(candidates))

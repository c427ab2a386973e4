"""Altered copies of turns, on which a teacher shows its pupil more than the calls alone can."""

import random
from collections import defaultdict
from collections.abc import Sequence

from tieout.training.miner.finarg_corpus import LabelledTurn

# A shorter turn is a greeting, of which the originals hold enough.
_FEWEST_SENTENCES = 3
_SENTENCES_DROPPED = 0.12
_SENTENCES_CROSSED = 0.3
_WORDS_REPLACED = 0.06
_MOST_WORDS = 60

_Place = tuple[list[str], int]


def altered_turns(turns: Sequence[LabelledTurn], copies: int, seed: int) -> list[LabelledTurn]:
    """Each lacks some sentences, ends some as other sentences end, and has a few other words."""
    chance = random.Random(seed)
    said = [[sentence.split() for sentence in turn.sentences] for turn in turns]
    places: dict[str, list[_Place]] = defaultdict(list)
    for words in (words for turn in said for words in turn):
        for at, word in enumerate(words[:-1]):
            places[word].append((words, at))

    def elsewhere_after(word: str) -> list[str]:
        if word not in places:
            return []
        words, at = chance.choice(places[word])
        return words[at + 1 :]

    def altered(words: list[str]) -> str:
        if len(words) > 1 and chance.random() < _SENTENCES_CROSSED:
            kept = words[: chance.randrange(1, len(words))]
            words = (kept + elsewhere_after(kept[-1]))[:_MOST_WORDS]
        words = list(words)
        for at in range(1, len(words) - 1):
            if chance.random() < _WORDS_REPLACED:
                words[at] = (elsewhere_after(words[at - 1]) or [words[at]])[0]
        return " ".join(words)

    found = [
        [altered(words) for words in turn if chance.random() >= _SENTENCES_DROPPED]
        for turn in said * copies
        if len(turn) >= _FEWEST_SENTENCES
    ]
    return [LabelledTurn.blank(sentences) for sentences in found if sentences]

"""How well the words around a stated figure fit those of a line of the report."""

from collections.abc import Sequence
from itertools import pairwise

from tieout.checking.figure_wording import naming_words
from tieout.checking.shortlists import Candidates, Shortlist, Signs, Words
from tieout.checking.stated_figures import NEVER, StatedFigure


def word_signs(index: Candidates, own: Shortlist, place: int) -> Signs:
    def share(words: Words, among: Words, of_none: float = 0.0) -> float:
        if words.isdisjoint(among):
            return 0.0 if words else of_none
        return index.weight(words & among) / index.weight(words)

    def named_by(words: Words) -> float:
        return max(min(share(n, words), share(words, n | narrowing)) for n in wording.names)

    figure, heard, source = own.figure, own.heard, index[place].source
    wording, subject = index.wordings[index.source_of[place]], heard.subject
    sentence, tail = index.words(figure.sentence) | subject, index.words(figure.tail) & subject
    head, narrowing = subject - tail or subject, wording.part | wording.parents
    line = narrowing.union(*wording.names)
    table = line | wording.around
    name = max(wording.names, key=lambda n: share(n, subject) + share(subject, n | narrowing))
    lately = [sentence, *map(naming_words, reversed(figure.earlier))]
    own_part = wording.part or (name if source.line and source.line.segment else frozenset())
    theirs = index.window_of(source) if source.sentence else dict.fromkeys(line, 1.0)
    window = [(index.rarity_of(w), near, theirs.get(w, 0)) for w, near in heard.window.items()]
    common = sum(rarity * min(near, also) for rarity, near, also in window)
    own_age = _last_heard([own_part], lately) if own_part else figure.ages["the_whole"]
    other_age = _last_heard([x for x in index.parts if not x <= line], lately)
    signs = {key: scores[index.source_of[place]] for key, scores in heard.nearness.items()}
    signs |= _of_words_left(index, figure, subject - table, line)
    return signs | {
        "named by head": named_by(head),
        "named by tail": named_by(tail) if tail else -1,
        "head words left": len(head - table),
        "windows shared": common,
        "window in source": common / (1 + sum(rarity * near for rarity, near, _ in window)),
        "name in subject": share(name, subject),
        "label heard": share(wording.names[0], heard.part.union(*lately[:5]), -1),
        "subject in name": share(subject, name),
        "subject in table": share(subject, table),
        "hints in line": share(heard.hints, table, -1),
        "entry named": source.entry in heard.entries,
        "part in subject": share(wording.part, subject, -1),
        "part in sentence": share(wording.part, sentence | heard.part, -1),
        "parents in sentence": share(wording.parents, sentence | heard.hints | heard.part, -1),
        "topic in table": share(heard.part, table, -1),
        "part last heard": own_age if own_part else NEVER,
        "other part last heard": other_age,
        "part heard since": min(other_age, 6) - min(own_age, 6),
        "other part in subject": any(x <= subject and not x <= table for x in index.parts),
        "topic is a part": any(x <= heard.part for x in index.parts) if heard.part else -1,
        "own label in subject": share(wording.names[0], subject | heard.part | heard.hints),
        "sentence in label": share(sentence, line),
        "around in sentence": share(wording.around, sentence),
        "sentence in around": share(sentence, table),
    }


def _of_words_left(index: Candidates, figure: StatedFigure, left: Words, line: Words) -> Signs:
    """Words of the subject that a line lacks may narrow it, as in "fuel prices", or be idle."""
    said = figure.words[0].split() if left else []
    stems, vector = [index.words(word) for word in said], index.vector_of
    pairs = list(pairwise(x for x, word in zip(stems, said, strict=True) if word != "and"))
    is_inside = not figure.sentence.startswith(figure.words[0])
    names = (at for at, word in enumerate(said) if word[0].isupper() and (at or is_inside))
    likeness = (max((vector(a) @ vector(b) for b in line), default=0) for a in left)
    return {
        "modifiers left": sum(bool(a & left and b & line) for a, b in pairs),
        "nouns left": sum(bool(a & line and b & left) for a, b in pairs),
        "last word left": next((bool(each & left) for each in reversed(stems) if each), False),
        "names left": sum(bool(stems[at] & left) for at in names),
        "left weight": index.weight(left),
        "left words' likeness": min(likeness, default=1),
    }


def _last_heard(parts: Sequence[Words], sentences: Sequence[Words]) -> int:
    found = (at for at, words in enumerate(sentences) if any(part <= words for part in parts))
    return next(found, NEVER)

"""Named evidence for and against each candidate's being what a stated figure means."""

import math
from collections.abc import Sequence

from tieout.checking.candidates import Candidates, Shortlist, Words
from tieout.checking.figure_wording import SAYS, naming_words
from tieout.checking.quantities import Quantity, Source, month_of
from tieout.checking.rounding import PRECISE
from tieout.checking.stated_figures import StatedFigure

Signs = dict[str, float]

_RAISING = (
    *("score", "equal", "ahead of best equal", "overlap", "named", "entry named", "ratio named"),
    *("name in subject", "name in hints", "label in subject", "label in sentence", "label heard"),
    *("subject in name", "subject in line", "subject in table", "sentence in around"),
    *("around in sentence", "line to subject", "label to subject", "line to context"),
    *("context to context", "kind fits", "basis fits", "period covered", "one slip apart"),
    *("kin bear line out", "sentence bears line out", "neighbours found"),
)
_RELATIVE = ("named", "subject in line", "label to subject")
_LOWERING = (
    *("rank", "behind best", "subject words left", "subject words unknown", "label words unsaid"),
    *("other part in subject", "kin astray", "parent only"),
    *(f"{name}, behind best" for name in _RELATIVE),
)
MONOTONE = dict.fromkeys(_RAISING, 1) | dict.fromkeys(_LOWERING, -1)
"""The signs that can only speak for a candidate, or only against it."""

_CUES = (
    *("adjusted", "adjusted nearby", "adjusted lately", "standing adjusted", "reported"),
    *("recast", "recast nearby", "recast lately", "standing recast"),
    *("forecast", "maybe forecast", "ahead", "past", "piece", "spread out", "earlier", "inherited"),
    *("no subject", "period said", "period vague", "period heard", "step said", "answer"),
)
_SOURCE_CUES = ("adjusted", "adjusted nearby", "recast", "forecast", "piece", "earlier")
_KINDS = ("level", "change", "growth", "share", "share change")
_NEIGHBOURS = 5
_NEVER = 20
_REVENUE = "net operating revenue sales turnover"


def evidence(index: Candidates, lists: Sequence[Shortlist], at: int) -> list[Signs]:
    """A row for each candidate of one figure. The figures around it bear on it too."""
    own = lists[at]
    if not own.places:
        return []
    heard, shared = own.heard, _of_figure(own)
    near = [
        (other, lists[other])
        for other in range(max(at - _NEIGHBOURS, 0), min(at + _NEIGHBOURS, len(lists)))
        if other != at and abs(lists[other].figure.place[0] - own.figure.place[0]) <= _NEIGHBOURS
    ]
    around = _Neighbours(index, own.figure, [(other < at, each) for other, each in near])
    equal = [place for place in own.places if own.equal[place]]
    best, best_equal = heard.score[own.places[0]], heard.score[equal[0]] if equal else 0.0
    rows = []
    for rank, place in enumerate(own.places):
        quantity, source = index[place], int(index.source_of[place])
        if source not in heard.signs:
            heard.signs[source] = _of_source(quantity.source) | _of_words(index, own, place)
        ranked = {
            "score": heard.score[place],
            "rank": rank,
            "behind best": best - heard.score[place],
            "ahead of best equal": heard.score[place] - best_equal,
            "equal": own.equal[place],
            "equal ones": len(equal),
            "line is equal otherwise": source in own.equal_sources and not own.equal[place],
        }
        fit = _of_quantity(index, own, quantity) | _of_value(own.figure, quantity)
        rows.append(shared | heard.signs[source] | ranked | fit | around.signs(place))
    for name in _RELATIVE:
        most = max(row[name] for row in rows)
        for row in rows:
            row[f"{name}, behind best"] = most - row[name]
    return rows


def _of_figure(own: Shortlist) -> Signs:
    figure, heard = own.figure, own.heard
    return {f"said {cue}": cue in figure.cues for cue in _CUES} | {
        "said trend": ("level", "change", "growth").index(figure.query.trend),
        "said share": bool(figure.words[1]),
        "said fraction": figure.number.unit == "fraction",
        "said count": figure.number.unit in (None, "count") and not figure.number.scale,
        "said range": figure.other_end is not None,
        "hedged": bool(figure.hedge),
        "width": math.log10(figure.allowed.width + 1e-6),
        "subject words": len(heard.subject),
        "subject entries": len(heard.entries),
        "adjustable": bool(SAYS["adjustable"].search(figure.words[0])),
        "turned to a part": bool(heard.part),
    }


def _of_source(source: Source) -> Signs:
    line = source.line
    return {f"source {cue}": cue in source.cues for cue in _SOURCE_CUES} | {
        "prose": bool(source.sentence),
        "metric": line is None and not source.sentence,
        "statement": bool(line and line.statement),
        "cash flow": bool(line and line.statement == "cash_flow"),
        "key": bool(line and line.key),
        "measured": source.entry is not None,
        "revenue": bool(source.entry and source.entry.key == "revenue"),
        "repeats": bool(line and line.repeats),
        "total": bool(line and line.is_total),
        "segment": bool(line and line.segment),
        "tagged members": len(line.first.members) if line else 0,
        "parent only": bool(line and line.is_parent_only),
    }


def _of_words(index: Candidates, own: Shortlist, place: int) -> Signs:
    def share(words: Words, among: Words, of_none: float = 0.0) -> float:
        return index.weight(words & among) / index.weight(words) if words else of_none

    figure, heard, source = own.figure, own.heard, index[place].source
    wording, subject = index.wording(place), heard.subject
    sentence = index.words(figure.sentence) | subject
    hinted = subject | heard.hints | heard.part
    narrowing = wording.part | wording.parents
    everything = narrowing.union(*wording.names)
    name = max(wording.names, key=lambda n: share(n, subject) + share(subject, n | narrowing))
    left = subject - everything - wording.around
    earlier = [naming_words(each) for each in reversed(figure.earlier)]
    own_part = wording.part or (name if source.line and source.line.segment else frozenset())
    rivals = [part for part in index.parts if not part <= everything]
    near = heard.nearness.items()
    return {key: scores[index.source_of[place]] for key, scores in near} | {
        "named": min(share(name, subject), share(subject, name | narrowing)),
        "name in subject": share(name, subject),
        "name in hints": max(share(each, hinted) for each in wording.names),
        "label in subject": share(wording.names[0], subject, -1),
        "label in sentence": share(wording.names[0], sentence, -1),
        "label heard": share(wording.names[0], sentence.union(heard.part, *earlier[:4]), -1),
        "label words unsaid": len(name - sentence - heard.part),
        "subject in name": share(subject, name),
        "subject in line": share(subject, everything),
        "subject in table": share(subject, everything | wording.around),
        "subject words left": len(left),
        "subject words unknown": sum(word not in index.rarity for word in left),
        "hints in line": share(heard.hints, everything | wording.around, -1),
        "entry named": source.entry in heard.entries,
        "other entries named": sum(entry is not source.entry for entry in heard.entries),
        "part in subject": share(wording.part, subject, -1),
        "part in sentence": share(wording.part, sentence | heard.part, -1),
        "parents in sentence": share(wording.parents, sentence | hinted, -1),
        "topic in line": share(heard.part, everything, -1),
        "topic in table": share(heard.part, everything | wording.around, -1),
        "topic is a part": any(part <= heard.part for part in index.parts),
        "other part in subject": any(part <= subject for part in rivals),
        "other part in sentence": any(part <= sentence for part in rivals),
        "part last heard": _last_heard([own_part] if own_part else [], [sentence, *earlier]),
        "other part last heard": _last_heard(rivals, [sentence, *earlier]),
        "around in sentence": share(wording.around, sentence),
        "sentence in around": share(sentence, wording.around | everything),
        "context to context": heard.context @ index.context_of(source) if source.sentence else -1,
        "basis fits": _basis_fits(figure, source),
    }


def _last_heard(parts: Sequence[Words], sentences: Sequence[Words]) -> int:
    found = (at for at, words in enumerate(sentences) if any(part <= words for part in parts))
    return next(found, _NEVER)


def _basis_fits(figure: StatedFigure, source: Source) -> int:
    """For each of the two bases, 1 where both are on it and -1 where only one is."""
    fit = 0
    for cue in ("adjusted", "recast"):
        is_said = not figure.cues.isdisjoint((cue, f"standing {cue}"))
        if cue in source.cues:
            fit += 1 if is_said else -1
        else:
            fit -= cue in figure.cues or (is_said and "reported" in source.cues)
    return fit


def _of_quantity(index: Candidates, own: Shortlist, quantity: Quantity) -> Signs:
    figure, entry, whole = own.figure, quantity.source.entry, quantity.whole
    said, period = figure.period, quantity.period
    ratio = f"{entry.key} / {whole.measure}" if entry and whole else None
    of = naming_words(figure.words[1])
    whole_words = naming_words(
        f"{whole.name} {_REVENUE * (whole.measure == 'revenue')}" if whole else ""
    )
    return {
        "kind": _KINDS.index(quantity.kind),
        "kind fits": (quantity.kind in ("level", "share")) == (figure.query.trend == "level"),
        "printed": quantity.is_printed,
        "unit unknown": quantity.unit is None,
        "per share fits": (quantity.unit == "per_share") - ("per share" in figure.cues),
        "points": quantity.unit == "fraction" and quantity.kind in ("change", "share change"),
        "ratio named": any(ratio in each.formulas for each in own.heard.entries),
        "whole named": len(of & whole_words) / len(of) if of and whole else -1,
        "whole is revenue": bool(whole and whole.measure == "revenue"),
        "same end": month_of(said) == month_of(period) if said and period else -1,
        "same length": said.months == period.months if said and period and period.start else -1,
        "same step": quantity.step == (figure.query.when.step or 12) if quantity.step else -1,
        "period covered": said is None or index.covers(said),
    }


def _of_value(figure: StatedFigure, quantity: Quantity) -> Signs:
    stated, size = abs(figure.number.value), abs(quantity.worked.value)
    apart = abs(math.log10(stated / size)) if stated and size else 1.0
    return {
        "apart": apart,
        "steps apart": min(abs(stated - size) / figure.allowed.step, 1000),
        "scale apart": abs(apart - round(apart)) < 0.02 and apart > 0.5,
        "one slip apart": _is_one_slip_apart(figure, size),
        "same sign": quantity.sign * figure.sign,
        "coarser": math.log10(quantity.worked.play / figure.allowed.step + 1e-3),
    }


def _is_one_slip_apart(figure: StatedFigure, size: float) -> bool:
    """Whether one digit was changed, added or dropped, or two were swapped."""
    number = figure.number
    own, theirs = (
        f"{value:.{number.decimals}f}".replace(".", "")
        for value in (abs(number.number), size / (number.scale or 1))
    )
    if len(own) == len(theirs):
        differing = sum(one != two for one, two in zip(own, theirs, strict=True))
        return differing == 1 or (differing == 2 and sorted(own) == sorted(theirs))
    shorter, longer = sorted((own, theirs), key=len)
    return longer[1:] == shorter


class _Neighbours:
    """A figure that agrees settles the subject, segment and period for those beside it."""

    def __init__(
        self, index: Candidates, figure: StatedFigure, near: list[tuple[bool, Shortlist]]
    ) -> None:
        self.index = index
        self.kin = [each for _, each in near if each.figure.place == figure.place]
        self.sentence = [each for _, each in near if each.figure.place[0] == figure.place[0]]
        self.before = [each for is_before, each in near if is_before]
        self.firm = [(is_before, index[at]) for is_before, each in near for at in _firm(each)]
        self.found = sum(bool(_firm(each)) for _, each in near) / len(near) if near else -1

    def signs(self, place: int) -> Signs:
        quantity, source = self.index[place], int(self.index.source_of[place])

        def borne_out(lists: Sequence[Shortlist]) -> float:
            widths = [each.figure.allowed.width for each in lists if source in each.equal_sources]
            return -math.log10(min(widths) + 1e-6) if widths else -1 if lists else -2

        line, period = quantity.source.line, quantity.period
        lines = [each.source.line for _, each in self.firm]
        spans = [q.period.months for _, q in self.firm if q.period and q.period.start]
        last = next((q.source.line for is_before, q in self.firm[::-1] if is_before), None)
        return {
            "kin bear line out": borne_out(self.kin),
            "kin bear others out": sum(bool(_firm(each)) for each in self.kin),
            "kin astray": sum(source not in each.equal_sources for each in self.kin),
            "sentence bears line out": borne_out(self.sentence),
            "last bears line out": borne_out(self.before[-2:]),
            "neighbours found": self.found,
            "neighbours in table": sum(bool(x and line and x.table == line.table) for x in lines),
            "neighbours as long": spans.count(period.months) / len(spans)
            if spans and period
            else -1,
            "last in segment": (last.segment == line.segment) * (1 + bool(last.segment))
            if last and line
            else -1,
        }


def _firm(each: Shortlist) -> list[int]:
    """The candidate that a figure plainly is, if any: near in words, and equal in many digits."""
    best = each.heard.score[each.places[0]] if each.places else 0.0
    leeway = 1.2 if each.figure.allowed.width < PRECISE else 0.3
    return [at for at in each.places if each.equal[at] and each.heard.score[at] > best - leeway][:1]

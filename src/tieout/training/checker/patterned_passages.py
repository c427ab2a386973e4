"""Short passages about a report's main lines, filled in from passages.toml.

They are marked as data/figures/written.txt is.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tieout.checking.quantities import Quantity
from tieout.checking.shortlists import Candidates

_FILE = tomllib.loads(Path(__file__).with_name("passages.toml").read_text(encoding="utf-8"))
_SLOT = re.compile(r"<([\w ]+)>")
_OPENING = re.compile(r"(?:^|(?<=\. ))[a-z]")
_RATIOS = ("gross_margin", "operating_margin", "effective_tax_rate")
_COSTS = ("gross_profit", "operating_income", "net_income", "eps", "sga", "research", *_RATIOS)


def patterned_passages(index: Candidates, count: int, chance: Random) -> Iterator[str]:
    now = index.financials.report.period
    if now is None:
        return
    main = [q for q in index.quantities if _is_main(q) and q.period and q.period.ends_with(now)]
    main = [q for q in main if q.period and q.period.months in (0, now.months)]
    changes = {q.source: q for q in main if q.kind == "change" and q.step == 12}
    levels = [q for q in main if q.kind == "level" and q.worked.value > 0]
    # People speak most of the results, and a balance sheet has more lines.
    weights = [4 if _key(q) in ("revenue", "dividends", *_COSTS) else 1 for q in levels]
    printed = {cue for each in index.sources if not each.sentence for cue in each.cues}
    lacking = {"adjusted", "recast", "forecast"} - printed
    if not index.covers(index.financials.report.calendar.ending(now.end, 3)):
        lacking.add("quarter")
    for _ in range(count if levels else 0):
        passage = []
        *before, last = chance.choices(levels, weights, k=chance.choice((1, 1, 1, 2, 3)))
        for level in (*before, last):
            change = changes.get(level.source)
            has_rate = bool(change and level.worked.value - change.worked.value > 0)
            has_rate &= level.unit != "fraction"
            kinds = ["held", *["moved"] * has_rate]
            if level is last and _part(level) and has_rate:
                kinds += ["segment"] * 2
            elif level is last and _key(level) == "dividends":
                kinds += ["dividend"] * 3
            elif level is last and _key(level) in ("revenue", *_COSTS):
                bases = lacking - {"adjusted" if _key(level) == "revenue" else "recast"}
                kinds += ["absent"] * 2 + sorted(bases)
            slots = _slots(index, level, change if has_rate else None, chance)
            patterns = _FILE[chance.choice(kinds)]
            fitting = [each for each in patterns if slots.keys() >= {*_SLOT.findall(each)}]
            if fitting:
                passage.append(_SLOT.sub(r"{\1}", chance.choice(fitting)).format_map(slots))
        if passage:
            yield _OPENING.sub(lambda letter: letter[0].upper(), " ".join(passage))


def _slots(
    index: Candidates, level: Quantity, change: Quantity | None, chance: Random
) -> dict[str, str]:
    source, report, value = level.source, index.financials.report, level.worked.value
    names = (source.names[0], *(source.entry.names[:3] if source.entry else ()))
    part, is_ratio = _part(level), level.unit == "fraction"
    bare = chance.choice(names[1:] if part else names)

    def spoken(size: float) -> str:
        said = _spoken(size, is_ratio, chance)
        return said.replace("$", "") if level.unit == "count" else said

    slots = {name: chance.choice(words.split(", ")) for name, words in _FILE["words"].items()}
    near = value * chance.uniform(1.02, 1.3) ** chance.choice((-1, 1, 1))
    slots |= {
        "name": f"{part} {bare}".strip(),
        "bare name": bare,
        "part": part,
        "period": report.period_name or "the period",
        "level": f"{{{spoken(value)}}}",
        "same level": spoken(value),
        "near": spoken(near),
        "piece": spoken(near if is_ratio else value * chance.uniform(0.15, 0.97) ** 2),
        "quarter": spoken(near if is_ratio else value * chance.uniform(0.2, 0.32)),
    }
    if change and level.period:
        prior = value - change.worked.value
        rate = change.worked.value / prior
        places = chance.choice((0, 0, 1))
        slots |= {
            "last period": report.calendar.name(report.calendar.shifted(level.period, -12)),
            "prior": f"{{{spoken(prior)}}}",
            "change": f"{{{spoken(abs(change.worked.value))}}}",
            "rate": f"{{{abs(rate):.{places}%}}}",
            "same rate": f"{abs(rate):.{places}%}",
            "other rate": f"{max(abs(abs(rate) + chance.gauss(0, 0.06)), 0.01):.{places}%}",
            "moved": chance.choice(("rose", "grew", "increased") if rate > 0 else ("fell",)),
            "way": "up" if rate > 0 else "down",
        }
    return slots


def _key(quantity: Quantity) -> str:
    return quantity.source.entry.key if quantity.source.entry else ""


def _part(quantity: Quantity) -> str:
    return (quantity.source.line and quantity.source.line.segment) or ""


def _is_main(quantity: Quantity) -> bool:
    line = quantity.source.line
    if quantity.source.sentence or not _key(quantity):
        return False
    if line is None:
        return _key(quantity) in _RATIOS
    return bool(line.key or (line.segment and line.measure in ("revenue", "operating_income")))


def _spoken(value: float, is_ratio: bool, chance: Random) -> str:
    if is_ratio:
        return f"{value:.{chance.choice((0, 1))}%}"
    if value < 1e6:
        return f"${value:,.2f}"
    size, word = (value / 1e9, "billion") if value >= 1e9 else (value / 1e6, "million")
    if size > 10 and chance.random() < 0.2:
        return f"{chance.choice(('over', 'about'))} ${int(size)} {word}"
    return f"${size:.{chance.choice((0, 1)) if size > 100 else 1}f} {word}"

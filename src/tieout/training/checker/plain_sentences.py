"""True sentences about a report's main lines, written from a few patterns."""

from collections.abc import Iterator
from random import Random

from tieout.checking.candidates import Candidates
from tieout.checking.quantities import Quantity

_LEVELS = (
    "{name} was {level}.",
    "{name} was {level} in {period}.",
    "{period} {name} came in at {level}.",
    "We had {level} of {name}.",
    "{name}: {level}",
)
_RATES = (
    "{name} {moved} {rate}.",
    "{name} {moved} {rate} to {level}.",
    "{name} was {level}, {way} {rate}.",
)


def plain_sentences(index: Candidates, most: int, chance: Random) -> Iterator[str]:
    report = index.financials.report
    if (now := report.period) is None:
        return
    main = [q for q in index.quantities if _is_main(q) and q.period and q.period.ends_with(now)]
    main = [q for q in main if q.period and q.period.months in (0, now.months)]
    rates = {q.source: q.worked.value for q in main if q.kind == "growth" and q.step == 12}
    levels = [q for q in main if q.kind == "level" and q.worked.value > 0]
    for quantity in chance.sample(levels, min(most, len(levels))):
        source, rate = quantity.source, rates.get(quantity.source, 0.0)
        names = (source.names[0], *(source.entry.names[:3] if source.entry else ()))
        part = source.line.segment if source.line else None
        sentence = chance.choice(_RATES if rate and chance.random() < 0.5 else _LEVELS).format(
            name=f"{part} {chance.choice(names[1:])}" if part else chance.choice(names),
            level=_spoken(quantity, chance),
            period=report.period_name,
            rate=f"{abs(rate):.{chance.choice((0, 0, 1))}%}",
            moved="rose" if rate > 0 else "fell",
            way="up" if rate > 0 else "down",
        )
        yield sentence[0].upper() + sentence[1:]


def _is_main(quantity: Quantity) -> bool:
    source, line = quantity.source, quantity.source.line
    if source.sentence or source.entry is None:
        return False
    if line is None:
        return source.entry.key in ("gross_margin", "operating_margin", "effective_tax_rate")
    return bool(line.key or (line.segment and line.measure in ("revenue", "operating_income")))


def _spoken(quantity: Quantity, chance: Random) -> str:
    value = quantity.worked.value
    if quantity.unit == "fraction":
        return f"{value:.{chance.choice((0, 1))}%}"
    if value < 1e6:
        return f"${value:,.2f}"
    size, word = (value / 1e9, "billion") if value >= 1e9 else (value / 1e6, "million")
    if size > 10 and chance.random() < 0.2:
        return f"{chance.choice(('over', 'about'))} ${int(size)} {word}"
    return f"${size:.{chance.choice((0, 1)) if size > 100 else 1}f} {word}"

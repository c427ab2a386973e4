"""A guided range in words, for the terminal or the page."""

from tieout.answering.display import spell_value
from tieout.guidance.items import Guidance

_SCALES = (1e12, 1e9, 1e6)


def range_words(item: Guidance) -> str:
    ends = [end for end in dict.fromkeys((item.low, item.high)) if end is not None]
    scale = next((each for each in _SCALES if max(map(abs, ends)) >= each), 1.0)
    *first, last = (spell_value(end, item.unit, item.currency, scale) for end in ends)
    if item.unit == "fraction" and item.change_of and "growth" not in item.metric.lower():
        first, last = [each.removesuffix("%") for each in first], last.replace("%", " pts")
    if not first:
        return f"{'at most ' * (item.low is None)}{'at least ' * (item.high is None)}{last}"
    # "USD 6.8 billion to USD 7.4 billion" is said as "USD 6.8 to 7.4 billion".
    low = " ".join(first[0].split()[: 1 + bool(item.currency)])
    return f"{low} to {last.removeprefix(f'{item.currency} ')}"

"""Which lines of an income statement are basic and diluted earnings per share, and their shares."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.financials.line_items import LineItem
from tieout.financials.measures import Measurer
from tieout.financials.precision import same_size
from tieout.financials.wording_rules import Words, label_of, word_class, word_list
from tieout.report.records import PATH_SEPARATOR

_KEYS = {
    ("per_share", "diluted"): "eps",
    ("per_share", "basic"): "basic_eps",
    ("count", "diluted"): "diluted_shares",
    ("count", "basic"): "basic_shares",
}


def per_share_keys(lines: Sequence[LineItem], measurer: Measurer) -> dict[str, LineItem | None]:
    """One line for basic and diluted together is the diluted one."""
    found: dict[str, list[LineItem]] = defaultdict(list)
    for line in lines:
        steps = [label_of(step).words for step in reversed(line.first.label.split(PATH_SEPARATOR))]
        unit, tagged = line.first.unit or "", measurer.tagged(line)
        if tagged in _KEYS.values() and not line.first.members:
            found[f"tagged {tagged}"].append(line)
        elif not line.parts and (dilution := _dilution(steps, unit)):
            found[_KEYS.get((unit, dilution), "")].append(line)
    return {key: _whole(found[f"tagged {key}"] or found[key]) for key in _KEYS.values()}


def _dilution(steps: Sequence[Words], unit: str) -> str | None:
    """As the nearest step of the label has it. Earnings per share that say neither are both."""
    if steps[0] & word_list("per_share", "never"):
        return None
    for step in steps:
        if step & word_class("DILUTED"):
            return "diluted"
        if "basic" in step:
            return "basic"
    words = frozenset[str]().union(*steps)
    return "diluted" if unit == "per_share" and words & word_class("INCOME") else None


def _whole(lines: Sequence[LineItem]) -> LineItem | None:
    """Not that of continuing operations, nor of one class of shares where the classes differ."""
    whole = [line for line in lines if "continu" not in label_of(line.leaf).words] or lines
    whole = [line for line in whole if "continu" not in label_of(line.name).words] or whole
    whole = [line for line in whole if "ads" not in line.name.lower().split()] or whole
    if len(whole) > 1 and (totals := [line for line in whole if line.terms or line.is_total]):
        whole = totals
    pairs = [pair for line in whole[1:] for pair in whole[0].shared_with(line)]
    if whole and all(same_size(*pair) for pair in pairs):
        return whole[0] if whole[0].first.unit == "per_share" or len(whole) == 1 else None
    is_by_class = any("class" in label_of(line.name).words for line in whole)
    return whole[0] if whole and not is_by_class else None

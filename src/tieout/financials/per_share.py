"""Which lines of an income statement are basic and diluted earnings per share, and their shares."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.financials.line_items import LineItem
from tieout.financials.measurer import Measurer
from tieout.financials.precision import same_size
from tieout.financials.wording_rules import label_of, word_class, word_list
from tieout.report.records import PATH_SEPARATOR, last_step

_KEYS = {
    ("per_share", "diluted"): "eps",
    ("per_share", "basic"): "basic_eps",
    ("count", "diluted"): "diluted_shares",
    ("count", "basic"): "basic_shares",
}
_DILUTED = {"basic_eps": "eps", "basic_shares": "diluted_shares"}


def per_share_keys(lines: Sequence[LineItem], measurer: Measurer) -> dict[str, LineItem | None]:
    """One line for basic and diluted together is the diluted one."""
    found: dict[tuple[object, ...], list[LineItem]] = defaultdict(list)
    for line in (line for line in lines if not line.parts):
        if (tagged := measurer.tagged(line)) in _KEYS.values() and not line.first.members:
            # A cell for basic and diluted together has both tags, and only one is read.
            is_diluted = label_of(line.leaf).words & word_class("DILUTED")
            found[_DILUTED.get(tagged or "", tagged) if is_diluted else tagged,].append(line)
        elif _is_discontinued(line):
            found["discontinued", line.first.unit] += [line] * any(f.value for f in line.facts)
        elif _is_earnings_or_shares(line):
            found[line.first.unit, _dilution(line)].append(line)
    # Earnings per share that say neither are basic beside diluted ones, and otherwise both.
    plain = [x for x in found["per_share", None] if label_of(x.name).words & word_class("INCOME")]
    dilution = "basic" if found["per_share", "diluted"] or found["eps",] else "diluted"
    found["per_share", dilution] = found["per_share", dilution] or plain
    if found["discontinued", "per_share"]:
        for kind in (kind for kind in _KEYS if kind[0] == "per_share"):
            found[kind] = [line for line in found[kind] if "continu" not in _nearest_words(line)]
    return {key: _whole(found[key,] or found[kind]) for kind, key in _KEYS.items()}


def _nearest_words(line: LineItem) -> frozenset[str]:
    """Its own, and its heading's too where it says only "Basic" or "Diluted"."""
    own = label_of(line.leaf).words
    is_bare = own <= word_class("DILUTED") | {"basic", "assum"}
    return own | label_of(last_step(line.parents)).words if is_bare else own


def _is_earnings_or_shares(line: LineItem) -> bool:
    is_other = label_of(line.leaf).words & word_list("per_share", "never")
    return not is_other and _nearest_words(line).isdisjoint(word_class("ADJUSTED"))


def _is_discontinued(line: LineItem) -> bool:
    words = _nearest_words(line)
    return "discontinu" in words and "continu" not in words


def _dilution(line: LineItem) -> str | None:
    """As the nearest step of its label has it, or else its terms."""
    for step in reversed(line.first.label.split(PATH_SEPARATOR)):
        if label_of(step).words & word_class("DILUTED"):
            return "diluted"
        if "basic" in label_of(step).words:
            return "basic"
    first = line.terms[0].line if line.terms else None
    return _dilution(first) if first and not first.terms else None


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

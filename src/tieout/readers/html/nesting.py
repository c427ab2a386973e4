"""Refusing HTML that is nested too deeply, before it is parsed.

The parser's time grows with the square of the depth, so the check cannot wait for the tree.
"""

import re
from collections import Counter
from itertools import accumulate

from tieout.errors import InputError
from tieout.readers.limits import MAX_NESTING

# Any tag but those that hold nothing, or that the next of their kind closes.
_TAG = re.compile(
    r"<(/?(?!(?:t[dhr]|p|[bh]r|li|d[dt]|img|col|meta|link|input|option|page|wbr"
    r"|[sc])[\s/>])[a-z]+)",
    re.IGNORECASE | re.ASCII,
)


_STRIDE, _SAMPLED = 8192, 1024
"""Tags that nest past the limit fill more than a stride, so a sample shows whether they may."""


def check_nesting(html: str) -> None:
    sample = "".join([html[at : at + _SAMPLED] for at in range(0, len(html), _STRIDE)])
    if _depth(sample) > MAX_NESTING * _SAMPLED / _STRIDE / 4 and _depth(html) > MAX_NESTING:
        raise InputError(
            f"The HTML nests elements more than {MAX_NESTING:,} deep. "
            "Open it in a browser and print it to PDF."
        )


def _depth(html: str) -> float:
    tags = _TAG.findall(html)
    counts = Counter(tags)
    steps = {tag: _step(tag, counts) for tag in counts}
    return max(accumulate(map(steps.__getitem__, tags)), default=0)


def _step(tag: str, counts: Counter[str]) -> float:
    """Closing tags undo no more than was opened under their name."""
    name = tag.lstrip("/")
    opened = sum(counts[spelling] for spelling in {name, name.lower(), name.upper()})
    return 1.0 if tag == name else -min(opened / counts[tag], 1.0)

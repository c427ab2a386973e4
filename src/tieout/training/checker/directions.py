"""The signs that can only speak for a candidate, or only against it.

A few thousand labels are too few for the trees to find that out.
"""

_RAISING = (
    *("score", "equal", "ahead of best equal", "ahead of other values", "one slip apart"),
    *("overlap", "entry named", "ratio named", "named by head", "named by tail", "label heard"),
    *("name in subject", "subject in name", "subject in table", "left words' likeness"),
    *("sentence in around", "around in sentence", "windows shared", "window in source"),
    *("line to subject", "label to subject", "line to context", "label nearby"),
    *(
        "thousandfold",
        "digits swapped",
        "part heard since",
        "own label in subject",
        "sentence in label",
    ),
    *("topic in table", "part in sentence", "kind fits", "period covered"),
    *("same end", "same length", "neighbours found", "kin bear line out", "kin bear home out"),
    *("sentence bears line out", "sentence bears home out"),
    *("neighbours as long", "last as long", "next as long", "sentence as long"),
)
_LOWERING = (
    *("rank", "behind best", "kin astray", "taken", "parent only", "label lists", "varies"),
    *("head words left", "modifiers left", "nouns left", "names left", "left weight"),
    *("said unpaired", "said of others", "said spread out", "said no subject", "said answer"),
    *("other whole", "other part in subject", "other step", "longer than said"),
)


def direction(sign: str) -> int:
    return (sign in _RAISING) - (sign in _LOWERING or sign.startswith("doubt"))

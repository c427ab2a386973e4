"""Signs, each made of several others, that a figure may be true though a candidate differs.

None decides anything. Real calls hold too few such figures for the trees to find these for
themselves, so they are given them, and learn how much each counts.
"""

from collections.abc import Mapping

_LATELY = 3
"""In sentences."""
_SEGMENT_LASTS = 6
_WELL_NAMED = 0.6


def doubts(signs: Mapping[str, float]) -> dict[str, float]:
    def said(*cues: str) -> bool:
        return any(signs[f"said {cue}"] for cue in cues)

    is_rate, is_reported = signs["said trend"] > 0, said("reported")
    is_restated = signs["source adjusted"] or signs["source recast"]
    may_be_adjusted = said("standing adjusted", "adjusted lately", "adjusted nearby")
    may_be_recast = said("recast nearby") or (said("standing recast") and is_rate)
    in_a_part = signs["since one_segment"] <= _SEGMENT_LASTS or signs["last was a part"]
    is_unsaid = not (is_reported or is_restated or signs["source forecast"])
    is_unnamed = signs["part in sentence"] <= 0
    is_of_the_whole = signs["said the whole"] or signs["corporate"]
    found = {
        "adjusted": may_be_adjusted and signs["adjustable"] and not (is_reported or is_restated),
        "recast": may_be_recast and not (is_reported or is_restated),
        "basis": is_restated and not (may_be_adjusted or may_be_recast),
        "habit": signs["like figures as reported"] < 0.4 and is_unsaid,
        "forecast": said("maybe forecast") and not signs["source forecast"],
        "period": not (signs["same length"] and signs["same end"]),
        "period unsaid": said("period stale", "answer") and not said("period said"),
        "piece": said("piece", "spread out", "of others") and not signs["source piece"],
        "topic": is_unnamed and not (signs["topic in table"] or is_of_the_whole),
        "segment": in_a_part
        and not (signs["segment"] or is_of_the_whole)
        and signs["since the_whole"],
        "part": signs["segment"] and is_unnamed and signs["part last heard"] > _LATELY,
        "subject": said("no subject", "unpaired") or signs["modifiers left"] or signs["names left"],
        "kind": not signs["kind fits"] or signs["other step"],
        "balance": is_rate and not (signs["months"] or signs["printed"] or said("step said")),
        "noun": signs["nouns left"] and signs["last word left"],
        "definition": signs["varies"] or signs["other whole"],
        "one item": signs["label lists"] and signs["name in subject"] < _WELL_NAMED,
    }
    differs = not signs["equal"]
    held: dict[str, float] = {f"doubt: {k}": differs and bool(is_so) for k, is_so in found.items()}
    # In "sales rose 5% to $90 million", a right level settles what the rate is of. A right rate
    # says less, as it has fewer digits.
    borne_out = max(signs["kin bear line out"], signs["kin bear home out"])
    count, is_settled = sum(held.values()), borne_out >= (1 if is_rate else 1.5)
    is_untensed = differs and not (said("past") or signs["source forecast"])
    return held | {
        "doubt: count": count,
        "doubt: unsettled": count * (not is_settled),
        "doubt: unlike figures": differs
        * is_unsaid
        * max(0.75 - signs["like figures as reported"], 0),
        "doubt: forecasts before": is_untensed * signs["forecasts before"],
    }

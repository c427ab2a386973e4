from tieout.arguments.argument_map import ArgumentMap, Link, Unit
from tieout.evaluation.argument_scores import score_miner

TEXT = "CFO: We lead. Sales fell. Thanks."
SPANS = {"claim": (5, 13), "premise": (14, 25), "non-argument": (26, 33)}
DOCUMENT = {
    "text": TEXT,
    "spans": [{"id": x, "label": x, "start": at[0], "end": at[1]} for x, at in SPANS.items()],
    "relations": [{"source": "premise", "target": "claim", "label": "attack"}],
}


def scores(relation, premise=(14, 20)):
    units = tuple(
        Unit(role, *place, "", None, role, 1, "fact", False, "qa")
        for role, place in (("claim", SPANS["claim"]), ("premise", premise))
    )
    found = ArgumentMap("a", units, (Link("premise", "claim", relation, 1),))
    return score_miner(lambda _: found, [DOCUMENT, DOCUMENT])


def test_a_unit_stands_for_the_span_that_it_overlaps():
    found = scores("attack")
    assert (found.roles.macro_f1, found.links.f1, found.attacks.support) == (100, 100, 2)


def test_a_link_with_the_wrong_relation_or_end_is_wrong():
    assert scores("support").links.f1 == 0
    assert scores("attack", premise=(0, 3)).links.f1 == 0

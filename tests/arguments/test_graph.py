from tieout.arguments.argument_map import ArgumentMap, Link, Unit
from tieout.arguments.graph import to_graphviz, to_mermaid

UNITS = (
    Unit("u1", 0, 9, 'The "A" <b>line</b>] \\N\x1b', "CFO", "claim", 0.9, "fact", False, "qa"),
    Unit("u2", 10, 20, "Orders will fall.", "CFO", "premise", 0.8, "fact", True, "qa"),
)
MAP = ArgumentMap("call.txt", UNITS, (Link("u2", "u1", "attack", 0.6),))


def test_mermaid_keeps_spoken_text_from_becoming_syntax():
    assert to_mermaid([MAP]).splitlines()[2:5] == [
        '    f1u1["CFO#58; The #34;A#34; #60;b#62;line#60;#47;b#62;#93; #92;N"]',
        '    f1u2("Orders will fall. #40;forward-looking#41;")',
        "    f1u2 -. attack .-> f1u1",
    ]


def test_graphviz_keeps_spoken_text_from_becoming_syntax():
    graph = to_graphviz([MAP])
    assert r'f1u1 [label="CFO: The \"A\" <b>line</b>] \\N", style=bold]' in graph
    assert 'f1u2 -> f1u1 [label="attack", style=dashed]' in graph


def test_the_units_of_two_calls_stay_apart():
    assert "f2u2 -> f2u1" in to_graphviz([MAP, MAP])

"""Facts and programs made by hand, for tests of the program language."""

from hypothesis import strategies as st

from tieout.program.language import Call, Constant, Figure, Row, flatten
from tieout.program.syntax import parse
from tieout.report.records import Fact, Location


def fact(number, scale=1.0, unit="money", currency="USD", name=None):
    printed = f"{number}%" if scale == 0.01 else str(number)
    currency = currency if unit in ("money", "per_share") else None
    place = Location(table=0, row=0, column=1)
    return Fact(
        name or f"f{number}",
        printed,
        number * scale,
        scale,
        unit,
        currency,
        "Sales",
        "",
        None,
        place,
    )


ROW = Row("sales (net), total", tuple(fact(number) for number in (9.4, 7.2, 4.5, 2.6, 1.3)))


def program(text, **named):
    def resolve(word, is_row):
        return ROW if is_row else Figure(named.get(word) or fact(float(word)))

    return parse(text, resolve)


_leaves = st.one_of(
    st.integers(-9999, 9999).map(lambda n: Figure(fact(n / 10))),
    st.sampled_from([Constant(2.0), Constant(-1.0), Constant(0.5)]),
    st.sampled_from(["table_sum", "table_average", "table_max", "table_min"]).map(
        lambda name: Call(name, (ROW,))
    ),
)
programs = st.recursive(
    _leaves,
    lambda parts: st.builds(
        Call, st.sampled_from(["add", "subtract", "multiply", "divide"]), st.tuples(parts, parts)
    ),
    max_leaves=7,
).map(flatten)

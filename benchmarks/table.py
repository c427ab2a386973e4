"""The results as one Markdown table: a row for each feature and interface, a column an input."""

from collections import defaultdict

from benchmarks.measure import FAILED, Cost, Costs

FEATURES = (
    *("start", "facts", "ask, first", "ask, next", "ask, ten", "lists", "export"),
    *("financials", "foot", "mine", "check", "drafts"),
)


class Table:
    def __init__(self) -> None:
        self._cells: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        self._in_python: dict[tuple[str, str], Cost] = {}
        self._columns: dict[str, None] = {}

    def __bool__(self) -> bool:
        return bool(self._cells)

    def add(self, column: str, interface: str, costs: Costs) -> None:
        self._columns[column] = None
        for feature, cost in costs.items():
            self._cells[feature, interface][column] = _shown(cost)
            if interface == "Python" and cost != FAILED:
                self._in_python[feature, column] = cost

    def add_peer(self, column: str, peer: str, costs: Costs) -> None:
        """With how many times as long it takes as tieout through Python."""
        for feature, cost in costs.items():
            ours = self._in_python.get((feature, column))
            ratio = f" (**{cost.seconds / ours.seconds:.1f}x**)" if ours and cost != FAILED else ""
            self._cells[feature, f"*{peer}*"][column] = _shown(cost) + ratio

    def markdown(self) -> str:
        keys = sorted(self._cells, key=lambda key: (FEATURES.index(key[0]), key[1][0] == "*"))
        rows = [
            ["Feature", "Through", *self._columns],
            ["---", "---", *("---:" for _ in self._columns)],
            *([*key, *(self._cells[key].get(name, "") for name in self._columns)] for key in keys),
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _shown(cost: Cost) -> str:
    if cost == FAILED:
        return "failed"
    time = f"{cost.seconds * 1e3:.0f} ms" if cost.seconds < 1 else f"{cost.seconds:.1f} s"
    return f"{time}, {cost.megabytes:,.0f} MB"

"""Which line of a statement is revenue, net income, equity and so on, for the whole company."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.financials.line_items import LineItem
from tieout.financials.measures import Measurer
from tieout.financials.per_share import per_share_keys
from tieout.financials.statement_lines import first_sides_total
from tieout.financials.statement_tables import own_name
from tieout.financials.wording_rules import Rule, fitting, label_of, word_class
from tieout.report.records import PATH_SEPARATOR
from tieout.text.glossary import Statement, keywords

_BY_TAG, _BY_NAME, _LOOSELY = -1, 5, 9
"""Ranks beside those of the wording rules, which count from 0."""
_ACTIVITIES = ("operating", "investing", "financing")
_SETTLED_BY_PLACE = ("net_income", "attributable_income", "noncontrolling_income", "equity")
_OF_ONE_TERM = {"short_term_investments", "long_term_investments", "noncurrent_liabilities"}
DEBT_KINDS = ("short_term_debt", "current_maturities", "long_term_debt")


def assign_keys(kind: Statement, lines: list[LineItem], measurer: Measurer) -> list[LineItem]:
    """Sets `key` on the lines that have one. Returns the totals of debt that are left unprinted."""
    statement = _Statement(kind, lines, measurer)
    chosen = {key: statement.best(key) for key in statement.candidates}
    if kind == "income":
        chosen |= statement.net_income() | per_share_keys(lines, measurer)
        chosen["revenue"] = chosen.get("revenue") or statement.top_line(chosen)
    unprinted: list[LineItem] = []
    if kind == "balance":
        chosen |= statement.equity()
        unprinted = list(statement.debt(chosen))
        settled = statement.ruled | _OF_ONE_TERM
        chosen = {k: x for k, x in chosen.items() if k in settled or not _is_split(x, lines)}
    entries = measurer.glossary.entries
    for key, line in sorted(chosen.items(), key=lambda each: each[0] not in statement.ruled):
        if line and key in entries and line.key is None:
            line.key = line.measure = key
    return unprinted


class _Statement:
    def __init__(self, kind: Statement, lines: list[LineItem], measurer: Measurer) -> None:
        self.kind, self.lines, self.measurer = kind, lines, measurer
        self.places = {line: at for at, line in enumerate(lines)}
        self.totals = {term.line: line for line in lines for term in line.terms}
        self.totals |= {part: line for line in lines for part in line.parts}
        amounts = [line for line in lines if line.first.unit in ("money", None)]
        self.fits = {line: fitting(kind, _name(line)) for line in amounts}
        self.landmarks = {r.key: x for x in reversed(amounts) for r, _ in self.fits[x]}
        top = first_sides_total(lines) if kind == "balance" else None
        if top and not label_of(top.leaf).core and top.terms:
            # Both sides may end in a bare double rule.
            self.landmarks["assets"] = top
            self.fits[top] = fitting(kind, "Total assets")
        self.candidates: dict[str, dict[LineItem, int]] = defaultdict(dict)
        for line in lines:
            if not line.first.members or line.parts:
                for key, rank in self._readings(line):
                    self.candidates[key].setdefault(line, rank)
        self.ruled = {rule.key for fits in self.fits.values() for rule, _ in fits}

    def best(self, key: str) -> LineItem | None:
        """The best worded, unless it is only a part of another line that fits."""
        ranks = self.candidates.get(key, {})
        tops = [x for x in ranks if not any(ranks.get(up, 99) < _LOOSELY for up in self._above(x))]
        tagged = [line for line in tops if ranks[line] == _BY_TAG]
        if key == "revenue":
            return self._revenue(tagged or tops)
        if key == "noncontrolling_interest":
            # One that stands between liabilities and equity comes first, and is not the one.
            tops.reverse()
        # A row that is named only by its heading may be a subtotal of something else.
        tops.sort(key=lambda line: (not label_of(line.leaf).core, bool(line.parts)))
        if key == "assets":
            tops.sort(key=_size, reverse=True)
        if key.endswith("_cash_flow"):
            tops.sort(key=lambda line: "continu" in label_of(_name(line)).words)
        return min(tagged or tops, key=lambda line: min(ranks[line], _BY_NAME), default=None)

    def top_line(self, chosen: dict[str, LineItem | None]) -> LineItem | None:
        """Revenue that is named for what was sold: the one such term of the first profit."""
        profit = chosen.get("gross_profit") or chosen.get("operating_income")
        sales = [
            line
            for _, line in (profit.terms if profit else ())
            if label_of(line.name).words & word_class("SALES")
            and not {"cost", "expens"} & label_of(line.leaf).words
        ]
        is_first = profit and sales == [profit.terms[0].line] if sales else False
        return sales[0] if is_first and "noninterest_income" not in self.landmarks else None

    def net_income(self) -> dict[str, LineItem | None]:
        """The parent's share, which follows the minority's unless it is listed beside it."""
        plain, shares, minorities = (
            [line for line in self.candidates.get(key, ()) if not self._is_comprehensive(line)]
            for key in _SETTLED_BY_PLACE[:3]
        )
        minorities = [line for line in minorities if line not in plain]
        if not minorities:
            whole = [line for line in plain if _is_before_minorities(line)]
            return {
                "net_income": next((line for line in plain + shares if line not in whole), None),
                "consolidated_net_income": whole[0] if whole else None,
                "noncontrolling_income": None,
            }
        minority, at = minorities[0], self.places[minorities[0]]
        after = [x for x in plain + shares if self.places[x] > at and x not in minorities]
        beside = [line for line in self.lines if self._is_listed_beside(line, minority)]
        before = [line for line in shares if self.places[line] < at]
        beside += [line for line in before if self.places[line] == at - 1]
        own = next(iter(beside + sorted(after, key=self.places.__getitem__) + before), None)
        whole = [line for line in plain if self.places[line] < at and line is not own]
        return {
            "net_income": own,
            "noncontrolling_income": minority if len(minorities) == 1 else None,
            "consolidated_net_income": whole[-1] if whole else None,
        }

    def equity(self) -> dict[str, LineItem | None]:
        """The parent's share is the last total before the minority's."""
        minority = self.best("noncontrolling_interest")
        fits = [x for x in self.candidates.get("equity", ()) if x is not minority]
        fits = [x for x in fits if x.terms or x.is_total or x.parts] or fits
        fits = [line for line in fits if not line.parts] or fits
        if minority is None or not any(self._sums(line, minority) for line in fits):
            # Equity less a minority that stands outside it is still the parent's.
            tops = [line for line in fits if not any(up in fits for up in self._above(line))]
            whole = [x for x in tops if minority and self.places[x] > self.places[minority]]
            own = [line for line in tops if line not in whole[-1:] or len(tops) == 1]
            return {"equity": own[-1] if own else None}
        whole = [line for line in fits if self._sums(line, minority)]
        own = [line for line in fits if line not in whole and self._sums(whole[0], line)]
        return {"equity": own[-1] if own else None, "total_equity": whole[0]}

    def debt(self, chosen: dict[str, LineItem | None]) -> Iterator[LineItem]:
        """Each kind of debt that has several lines, and all of the debt together."""
        every: list[LineItem] = []
        for key in DEBT_KINDS:
            fits = [line for line in self.candidates.get(key, ()) if line not in every]
            if key == "short_term_debt":
                fits = [x for x in fits if x not in self.candidates.get("current_maturities", ())]
            fits = [x for x in fits if not any(part in fits for part in x.parts)]
            fits = [x for x in fits if not any(up in fits for up in self._above(x))]
            every += fits
            named = [line for line in fits if self.measurer.worded(line) == (key, False)]
            chosen[key] = next(iter(named or fits), None) if len(named or fits) == 1 else None
            if fits and not chosen[key]:
                yield self._sum_of(key, fits)
        printed = self.candidates.get("debt", ())
        totals = (x for x in printed if len(every) > 1 and all(self._sums(x, y) for y in every))
        chosen["debt"] = next(totals, None)
        if every and not chosen["debt"]:
            yield self._sum_of("debt", sorted(every, key=lambda x: x.first.location.row or 0))

    def _sum_of(self, key: str, parts: Sequence[LineItem]) -> LineItem:
        name = self.measurer.glossary.entries[key].name.capitalize()
        printed = tuple(line for part in parts for line in part.parts or (part,))
        return LineItem(parts[0].facts, name, "", "", printed, self.kind, key, key)

    def _readings(self, line: LineItem) -> Iterator[tuple[str, int]]:
        tagged, worded = self.measurer.tagged(line), self.measurer.worded(line)
        fits = self.fits.get(line, ())
        is_home = self.measurer.is_at_home
        if (
            tagged
            and tagged not in (*_SETTLED_BY_PLACE, *DEBT_KINDS)
            and is_home(tagged, self.kind)
        ):
            yield tagged, _BY_TAG
        yield from ((rule.key, rank) for rule, rank in fits if self._is_within(line, rule))
        if worded and is_home(worded[0], self.kind) and self.measurer.allows(worded[0], line):
            rule = self.measurer.rule(self.kind, worded[0])
            if rule is None or self._is_within(line, rule):
                yield worded[0], _LOOSELY if worded[1] else _BY_NAME

    def _revenue(self, tops: list[LineItem]) -> LineItem | None:
        """A bank that prints no total has none: its fees are not its revenue."""
        ranks = self.candidates["revenue"]
        under = [x for x in tops if "cost" not in keywords(x.parents)]
        best = max(under, key=lambda x: (ranks[x] < _LOOSELY, _size(x)), default=None)
        if best is None:
            return None
        interest = self.landmarks.get("net_interest_income")
        if interest and "noninterest_income" in self.landmarks:
            return best if _size(best) >= _size(interest) and best.terms else None
        # One stream of several, as "Net sales" is beside "Membership fees", is not the whole.
        total = self.totals.get(best)
        is_stream = total and not self.fits.get(total) and not self.measurer.worded(total)
        if total and is_stream and "revenu" in label_of(_name(total)).words:
            return total
        return best

    def _is_within(self, line: LineItem, rule: Rule) -> bool:
        if rule.within is None:
            return True
        if self.kind == "cash_flow":
            return self._activity(line) in (rule.within, None)
        if rule.within == "claims":
            return "asset" not in keywords(line.parents) or self._is_a_liability(line)
        if rule.summed and not self._is_a_liability(line):
            return False
        return (self._term(line) or ("noncurrent" if rule.summed else "current")) == rule.within

    def _activity(self, line: LineItem) -> str | None:
        """That of the next total. What follows the last is supplementary."""
        ends = [(self.landmarks.get(f"{name}_cash_flow"), name) for name in _ACTIVITIES]
        places = sorted((self.places[end], name) for end, name in ends if end)
        if len(places) < len(_ACTIVITIES) and not any(end and end.terms for end, _ in ends):
            return None
        # A spreadsheet may put each total above its lines.
        above = next((name for end, name in ends if end in self._above(line)), None)
        return above or next((name for at, name in places if at >= self.places[line]), "")

    def _is_a_liability(self, line: LineItem) -> bool:
        above = {word for up in (line, *self._above(line)) for word in keywords(up.name)}
        assets = self.landmarks.get("assets")
        if "liabilit" in above or "creditor" in above:
            return True
        return "asset" not in above and not (assets and self.places[line] < self.places[assets])

    def _term(self, line: LineItem) -> str | None:
        """Whether a line of a balance sheet is current, by its headings, totals or own words."""
        totals = [up.leaf for up in self._above(line)]
        for name in (*reversed(line.parents.split(PATH_SEPARATOR)), *totals):
            words = label_of(name).head
            if "noncurrent" in words or {"long", "term"} <= words:
                return "noncurrent"
            if "current" in words:
                return "current"
        label = label_of(line.leaf)
        total = "current_liabilities" if self._is_a_liability(line) else "current_assets"
        if end := self.landmarks.get(total):
            return "current" if self.places[line] < self.places[end] else "noncurrent"
        if not label.head.isdisjoint(word_class("SOON")):
            return "current"
        return "noncurrent" if {"long", "noncurrent"} & label.head else None

    def _above(self, line: LineItem) -> list[LineItem]:
        """The totals that a line goes into, nearest first."""
        found: list[LineItem] = []
        while (total := self.totals.get(line)) and total not in found:
            found.append(line := total)
        return found

    def _sums(self, total: LineItem, line: LineItem) -> bool:
        return total in self._above(line)

    def _is_comprehensive(self, line: LineItem) -> bool:
        earlier = self.lines[: self.places[line] + 1]
        is_attribution = "attributabl" in keywords(line.parents)
        if is_attribution and "comprehensiv" not in keywords(line.name):
            return False
        return any(
            "comprehensiv" in label_of(each.leaf).words for each in earlier if not each.parts
        )

    def _is_listed_beside(self, line: LineItem, minority: LineItem) -> bool:
        """As in "Profit attributable to: Owners of the parent; Non-controlling interests"."""
        is_listed = line.parents == minority.parents and "attributabl" in keywords(line.parents)
        is_next = abs(self.places[line] - self.places[minority]) == 1
        is_other = label_of(line.leaf).words & (word_class("MINORITY") | {"total"})
        return is_listed and is_next and not is_other and line in self.fits and not line.terms


def _name(line: LineItem) -> str:
    return line.leaf if line.parts else own_name(line.first.label)


def _is_split(line: LineItem | None, lines: Sequence[LineItem]) -> bool:
    """Whether an item has a current line and a non-current one, of which neither is the whole."""

    def item(each: LineItem) -> frozenset[str]:
        return label_of(each.leaf).core - word_class("TERM")

    rivals = (x for x in lines if line and x is not line and item(x) == item(line))
    return line is not None and not line.terms and any(rivals)


def _is_before_minorities(line: LineItem) -> bool:
    words = label_of(line.leaf).words
    return "after" not in words and not words.isdisjoint(word_class("MINORITY"))


def _size(line: LineItem) -> float:
    return sum(abs(part.first.value) for part in line.parts or (line,))

"""Reading the arithmetic between a question's phrases.

Division binds loosest, as analysts mean it: "cash plus receivables / current liabilities".
"""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import dropwhile

from tieout.questions.query import Amount, Arithmetic, During, Operator, Phrase, Term
from tieout.questions.times import undated
from tieout.questions.tokens import (
    NUMBER,
    Token,
    Tokens,
    content,
    cut,
    cuts,
    entries,
    has,
    says,
    without,
    words_of,
)
from tieout.text.period import Period

_ADDING: tuple[Operator, ...] = ("add", "subtract", "excluding", "including")
_VERBS: dict[str, Operator] = {
    "divide_first": "divide",
    "subtract_first": "subtract",
    "add_first": "add",
    "gap_first": "subtract",
}
_DEEPEST = 12


@dataclass(frozen=True, slots=True)
class Grammar:
    """Tokens still carry their periods, since an operand may have its own."""

    it: Term | None = None
    """What "it" and "that" stand for."""
    both: tuple[Term, Term] | None = None
    is_ratio: bool = False
    """Whether a ratio is asked for, so that "to" and "over" divide."""
    lists_add: bool = False
    """Whether "and" adds, as it does in a formula."""
    depth: int = 0

    def term(self, tokens: Tokens) -> Term:
        while tokens and tokens[0].text in ",:-":
            tokens = tokens[1:]
        if self.depth < _DEEPEST:
            inner = replace(self, depth=self.depth + 1)
            loosest = inner._share, inner._product, inner._verb, inner._sum
            rules = *loosest, inner._weak, inner._list
            if found := next(filter(None, (rule(tokens) for rule in rules)), None):
                return found
        return self._atom(tokens)

    def _atom(self, tokens: Tokens) -> Term:
        opening = next((at for at, token in enumerate(tokens) if token.text == "("), None)
        if opening is not None and not content(tokens[:opening]) and self.depth < _DEEPEST:
            closing = max((at for at, t in enumerate(tokens) if t.text == ")"), default=len(tokens))
            return replace(self, depth=self.depth + 1).term(tokens[opening + 1 : closing])
        is_both = has(tokens, "both", "sum")
        tokens = without(undated(tokens), "ratio" if self.is_ratio else "", "as")
        tokens = tuple(token for token in tokens if token.plays("whole") or not token.plays("sum"))
        named = content(without(tokens, "days", "money", "scale", "points"))
        if len(named) == 1 and named[0].plays("number") and named[0].value is not None:
            return Amount(named[0].value, named[0].unit)
        if self.both and is_both and not named:
            return Arithmetic("add", *self.both)
        if self.it and has(tokens, "pronoun") and not named:
            return self.it
        return Phrase(words_of(tokens))

    def _names(self, tokens: Tokens) -> bool:
        is_pointer = self.it is not None and has(tokens, "pronoun", "both")
        return is_pointer or bool(content(without(tokens, "percent", "money", "ratio", "sum")))

    def _joined(self, operator: Operator, left: Tokens, right: Tokens, whole: Tokens = ()) -> Term:
        """An operand that is only a period takes the other's words."""
        periods = _own_periods(left, right)
        operand = replace(self, lists_add=True)
        implied = Arithmetic("add", *self.both) if self.both and has(left, "sum") else self.it
        first = implied if implied and not self._names(left) else operand.term(left)
        second = operand.term(right)
        if periods and operator != "add":
            first = first if self._names(left) or self.it else second
            second = second if self._names(right) else first
            first, second = During(first, periods[0]), During(second, periods[1])
        return Arithmetic(operator, first, second, "" if periods else _as_said(whole))

    def _share(self, tokens: Tokens) -> Term | None:
        signs = list(cuts(tokens, "share", "percent", "part_of"))
        wholes = [each for each in signs if each[1].plays("part_of") or has(each[2][:1], "of")]
        if wholes[1:] and says(wholes[-1][0][-2:], "as"):
            # "What share of A is B, as a percentage of the total?" asks once.
            return self.term(wholes[-1][0])
        for before, sign, after in sorted(signs, key=lambda each: not has(each[2][:2], "of")):
            if says(before[-1:], "per", "market"):
                continue
            if sign.plays("part_of") or has(after[:1], "of"):
                after = after[not sign.plays("part_of") :]
            elif sign.text == "%" and self._names(before) and entries(after[:2]):
                pass
            elif sign.plays("share") and _is_bare_share(before, after):
                return self._joined("share", (*before, *after), (), tokens)
            else:
                continue
            before = without(before, "percent", "points")
            asks_first = sign.plays("part_of") or has(before[-1:], "question")
            if asks_first or not content(before):
                links = (*cuts(after, "link"), *cuts(after, "place"))
                for whole, _, part in links:
                    is_named = self._names(part) or _own_periods(part, whole)
                    if (words_of(whole) or self._names(whole)) and is_named:
                        return self._joined("share", part, whole, tokens)
            if self._names(before) or self.it or _own_periods(before, after):
                return self._joined("share", before, after, tokens)
            return self._joined("share", after, (), tokens)
        return None

    def _verb(self, tokens: Tokens) -> Term | None:
        """Such as "divide A by B" and "subtract A from B"."""
        for before, verb, after in cuts(tokens, *_VERBS):
            operator = next(each for role, each in _VERBS.items() if verb.plays(role))
            links = [each for each in cuts(after, "second") if _parts(verb, each[1])]
            for left, _, right in links:
                if _own_periods(left, right) and operator == "divide":
                    return self._joined(operator, left, right)
                if self._names(left) and self._names(right):
                    sides = (right, left) if verb.plays("subtract_first") else (left, right)
                    return self._joined(operator, *sides, tokens * (verb.word == "total of"))
            has_left = (self._names(before) or self.it) and not verb.word.startswith("ratio")
            if has_left and self._names(after) and not links:
                after = after[has(after[:1], "second") :]
                return self._joined(operator, before, after)
        return None

    def _product(self, tokens: Tokens) -> Term | None:
        signs = cuts(tokens, "divide", "multiply", "may_divide", "covers")
        for left, sign, right in reversed([*signs]):
            right = tuple(replace(t, roles=NUMBER) if t.value else t for t in right)
            is_named = (self._names(left) or self.it is not None) and self._names(right)
            is_dated = bool(_own_periods(left, right)) and (self._names(left) or self._names(right))
            is_tight = bool(left) and left[-1].span[1] == sign.span[0] and left[-1].text != ")"
            are_figures = entries((*left[-1:], *right[:1])) or has(right[:1], "average", "whole")
            if is_tight and not (self.is_ratio or are_figures or has(right[:1], "time")):
                continue  # As in "gains/losses".
            if sign.plays("divide") and (is_named or (is_dated and not sign.plays("against"))):
                return self._joined("divide", left, right, tokens * is_tight)
            if (
                sign.plays("multiply")
                and is_named
                and (has((*left, *right), "number") or sign.text in "*×")
            ):
                return self._joined("multiply", left, right)
            if sign.plays("covers") and is_named and self.is_ratio:
                return self._joined("divide", left, right)
            if sign.word == "over" and is_named and entries(undated(right)) and _leads(right):
                return self._joined("divide", left, right, tokens)
        return None

    def _sum(self, tokens: Tokens) -> Term | None:
        for left, sign, right in reversed([*cuts(tokens, *_ADDING)]):
            operator = next(role for role in _ADDING if sign.plays(role))
            if not (self._names(right) or _own_periods(left, right)):
                continue
            is_weak = sign.word in ("-", "before", "after")
            if is_weak and not (entries(left) and entries(right)):
                continue
            if self._names(left) or (self.it and not is_weak):
                is_symbol = sign.text in "+−-"
                return self._joined(
                    operator, left, right, tokens if content(left) and not is_symbol else ()
                )
            if operator == "excluding" and len(content(right)) > 1 and entries(right[-1:]):
                return self._joined(operator, right[-1:], right[:-1], tokens)
        return None

    def _weak(self, tokens: Tokens) -> Term | None:
        """Small words that divide only between two figures."""
        for left, sign, right in cuts(tokens, "may_divide"):
            if not (self._names(left) or self.it) or not self._names(right) or not _leads(right):
                continue
            if sign.word == "per":
                is_share = [token.word for token in content(right)][-1:] == ["share"]
                right = (Token("diluted shares"),) if is_share else right
                return self._joined("divide", left, right, tokens)
            are_items = entries(left) and entries(right) and sign.word == "to"
            if self.is_ratio or (are_items and left[-1].entry):
                return self._joined("divide", left, right, tokens)
        return None

    def _list(self, tokens: Tokens) -> Term | None:
        if not (self.lists_add or has(tokens, "sum")):
            return None
        parts = listed(without(tokens, "sum"))
        if len(parts) < 2:
            return None
        terms = [replace(self, lists_add=False).term(part) for part in parts]
        total = reduce(lambda left, right: Arithmetic("add", left, right), terms[:-1])
        return Arithmetic("add", total, terms[-1], _as_said(tokens))


def listed(tokens: Tokens, role: str = "and") -> list[Tokens]:
    """The members of "A, B and C". A run that names nothing stays with the one before it."""
    parts: list[Tokens] = []
    rest = undated(tokens)
    while rest:
        member, _, rest = cut(rest, role, "and")
        if content(member) and (not parts or content(parts[-1])):
            parts.append(member)
        else:
            parts[-1:] = [(*(parts[-1] if parts else ()), *member)]
    return parts


def _as_said(tokens: Tokens) -> str:
    """As a phrase, but with its small words of arithmetic."""
    signs = "divide", "may_divide", "and", "of"
    said = (t for t in undated(without(tokens, "add_first")) if not t.is_silent or t.plays(*signs))
    text = " ".join(token.text for token in dropwhile(lambda t: t.is_silent, said))
    return text.strip(", ").replace(" ,", ",")


def _parts(verb: Token, link: Token) -> bool:
    if verb.plays("subtract_first"):
        return link.word == "from"
    if verb.word in ("divide", "dividing"):
        return link.word == "by"
    return link.word == "and" if verb.plays("gap_first") else link.word not in ("by", "from")


def _leads(right: Tokens) -> bool:
    """Whether a small word leads up to a figure, and not to a period alone."""
    first = next((at for at, t in enumerate(right) if t.is_content or t.plays("time")), 0)
    return not right[first].plays("time") or any(t.is_content for t in right[first + 1 :][:2])


def _is_bare_share(before: Tokens, after: Tokens) -> bool:
    """As in "Marine's share" or "services mix", and not "share count" or "per share"."""
    follows = next((token for token in after if not token.plays("time", "percent")), None)
    is_last = follows is None or (follows.is_silent and follows.word not in ("and", "&", "that"))
    is_stock = says(before[-1:], "common", "diluted", "basic", "/") or says(before[-3:], "per")
    return is_last and not is_stock and not has(before[-1:], "term_length")


def _own_periods(left: Tokens, right: Tokens) -> tuple[Period, Period] | None:
    """Each side's period, where the two have one each and those differ."""
    first, second = ([t for t in side if t.periods] for side in (left, right))
    if len(first) != 1 or len(second) != 1 or first[0].periods[1:] or second[0].periods[1:]:
        return None
    one, other = first[0].periods[0], second[0].periods[0]
    is_same = one.ends_with(other) and (one.matches(other) or not one.start or not other.start)
    return None if is_same else (one, other)

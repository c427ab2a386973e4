"""Fitting the weights that say which of a report's breakdowns a question means."""

from collections.abc import Iterator, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tieout.answering.part_groups import Group, Groups
from tieout.answering.planning.proposals import FormulaProposer
from tieout.evaluation.question_scores import Label
from tieout.financials.line_items import LineItem
from tieout.text.glossary import keywords

Judged = tuple[dict[str, float], bool]
"""A group's signals, and whether it has the labelled parts."""


def judged_groups(formulas: FormulaProposer, label: Label) -> Iterator[Judged]:
    for reading in formulas.describer.readings(label.question.text)[:1]:
        query = reading.query
        if query.shape in ("breakdown", "ranking") and query.by != "period" and not query.others:
            yield from ((g.signals, _has_items(g, label)) for g in Groups(query, formulas).all())


def fit_part_weights(judged: Sequence[Judged]) -> dict[str, float]:
    """Empty where there is nothing to learn from."""
    if len({is_right for _, is_right in judged}) < 2:
        return {}
    columns = DictVectorizer(sparse=False)
    matrix = columns.fit_transform([signals for signals, _ in judged])
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=500)
    weights = model.fit(matrix, [is_right for _, is_right in judged]).coef_[0].round(3).tolist()
    return dict(zip(columns.feature_names_, weights, strict=True))


def _has_items(group: Group, label: Label) -> bool:
    """One more part, such as "Corporate", does no harm."""

    def fits(item: Label, name: str, line: LineItem) -> bool:
        facts = (fact for part in line.parts or [line] for fact in part.facts)
        is_named = set(keywords(name)) >= set(keywords(item.id))
        is_printed = any(abs(fact.number) in item.operands for fact in facts)
        return is_printed or (is_named and not group.is_of_subject)

    are_held = (any(fits(item, *part) for part in group.parts.items()) for item in label.items)
    return len(group.parts) <= len(label.items) + 1 and all(are_held)

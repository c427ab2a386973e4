from tieout.questions.clauses import parts_of, sentences_of
from tieout.questions.tokens import tokenize
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()


def parted(*runs):
    """From pairs of a tag and its words, so that no model is needed."""
    text = " ".join(words for _, words in runs)
    by_letter = [tag for tag, words in runs for _ in f"{words} "]
    sentences = sentences_of(tokenize(text, GLOSSARY))
    return parts_of(sentences, [by_letter[t.span[0]] for each in sentences for t in each])


def words(tokens):
    return " ".join(token.word for token in tokens if token.text != ",")


def test_each_run_goes_to_its_part():
    parts = parted(("remarks", "Hi."), ("core", "Basic EPS,"), ("avoid", "not diluted"))
    assert [*map(words, (parts.remarks, parts.core, parts.avoid))] == [
        "hi",
        "basic eps",
        "not diluted",
    ]


def test_a_leading_exclusion_is_read_after_the_question():
    parts = parted(("scope", "Leaving out Marine,"), ("core", "what was revenue?"))
    assert (words(parts.core), parts.scope) == ("what was revenue excluding marine", ())


def test_a_formula_loses_the_words_that_introduce_it():
    ((name, formula),) = parted(
        ("core", "FCF,"), ("formula", "defined as CFO less capex")
    ).definitions
    assert (words(name), words(formula)) == ("fcf", "cfo less capex")


def test_a_formula_goes_on_after_a_source_within_it():
    runs = ("formula", "CFO less capex"), ("orders", "as shown"), ("formula", "divided by sales")
    assert words(parted(*runs).definitions[0][1]) == "cfo less capex divided by sales"


def test_words_that_compute_nothing_define_nothing():
    assert parted(("core", "FCF,"), ("formula", "as usual")).definitions == []


def test_a_not_within_a_clause_is_part_of_the_question():
    assert (
        words(parted(("core", "leases"), ("avoid", "not commenced")).core) == "leases not commenced"
    )

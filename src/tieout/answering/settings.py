"""The options of an answering model. Turning the additions off gives the paper's model."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    tree_ranker: bool = True
    """Rank facts with boosted trees over named features."""
    cross_encoder: bool = False
    """Rank lines with the paper's cross-encoder; after the trees, only their best few."""
    max_lines: int = 14
    token_budget: int = 150
    """Lines are added, best first, while the encoder's input stays within this many tokens."""
    history_words: int = 44
    """How many of the last words of a conversation's earlier questions are read."""
    compact: bool = True
    """Write a number as one token and a heading once, instead of the paper's row template."""
    fact_features: bool = True
    pair_relations: bool = True
    beam: int = 8
    """Programs decoded for each question; those with equal results pool their probability."""

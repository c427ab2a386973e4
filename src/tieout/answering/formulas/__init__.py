"""Answering by formula: a question becomes a plan, and a learned scorer fills its slots."""

from tieout.answering.formulas.proposer import FormulaProposer

__all__ = ["FormulaProposer"]

"""The program language: operators, syntax, execution, units and formulas."""

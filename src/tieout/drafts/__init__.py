"""Checking what a text holds besides its sentences: the cells of its tables."""

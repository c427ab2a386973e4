"""Stated figures, and whether a report bears them out."""

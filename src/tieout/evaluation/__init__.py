"""Benchmarks in their official schemas, with their metrics and breakdowns."""

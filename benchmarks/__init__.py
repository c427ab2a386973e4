"""The time and memory of every feature, through every interface. See docs/benchmarks.md."""

"""The records of a report, and the parsers of its numbers and periods."""

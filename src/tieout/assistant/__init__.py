"""A language model that points at facts, for questions that tieout would decline."""

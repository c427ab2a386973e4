"""Training the answering model: ranker, retriever, generator and chooser."""

"""Training the matcher, which names the line that a phrase or a spoken figure is about."""

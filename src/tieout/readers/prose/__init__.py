"""Facts from sentences."""

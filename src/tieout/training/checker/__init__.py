"""Training the model that decides what a stated figure means."""

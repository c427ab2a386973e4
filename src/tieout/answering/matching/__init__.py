"""Which line items a phrase may mean, and the features that tell."""

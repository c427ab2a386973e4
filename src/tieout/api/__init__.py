"""The public API, on which every front is built."""

"""Many questions of many reports, in worker processes or on Ray."""

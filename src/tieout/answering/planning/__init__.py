"""From a query to the programs that may answer it."""

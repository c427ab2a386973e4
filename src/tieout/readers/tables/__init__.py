"""The one table interpreter: a grid from any format becomes facts with labels, dates and scales."""

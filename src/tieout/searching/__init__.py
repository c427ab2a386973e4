"""Finding a report's facts by words, periods and values."""

"""What management expects, as a table: metric, period, range and basis."""

"""The records of a report and of a call, and searching them."""

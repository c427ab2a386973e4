"""Answers and facts in the forms that leave the program: records, CSV and workbooks."""

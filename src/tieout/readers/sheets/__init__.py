"""Workbooks and delimited text: cells with no mark of where a table starts or ends."""

"""Downloading reports from the SEC's EDGAR. Nothing else in tieout reaches it."""

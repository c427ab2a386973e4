"""Files that hold a report: zip archives, e-mails, web archives and EDGAR submissions."""

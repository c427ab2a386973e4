"""Scans: from the picture of a page to the phrases that the PDF reader lays out.

Only `extra` and `recognition_marks` can be imported without the extra `ocr`.
"""

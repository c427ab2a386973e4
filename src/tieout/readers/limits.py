"""What the readers refuse. Each limit is far above the largest real filings."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 200 * MEGABYTE
"""Of a file, and of what a .gz unpacks to."""
MAX_TEXT_BYTES = 20 * MEGABYTE
"""Of CSV and plain text, where nearly every byte is content."""
MAX_WORKBOOK_BYTES = 100 * MEGABYTE
"""Of a workbook's parts, unpacked."""
MAX_SHEET_AREA = 10_000_000
"""Rows times columns, from A1 to the last filled cell, of a CSV file or all of a workbook."""
MAX_CELLS = 500_000
"""Filled cells in a workbook or CSV file."""
MAX_TYPED_COLUMNS = 200
"""In one line of text that is aligned with spaces."""
MAX_PAGES = 3_000
MAX_SCANNED_PAGES = 600
MAX_PIXELS = 80_000_000
"""Of one page in an image file. A3 at 600 dpi has 70 million."""
MAX_TAGS = 5_000_000
"""In an HTML file. A long 10-K has about 200,000."""
MAX_NESTING = 5_000
"""Depth of HTML elements."""
MAX_SPAN = 1_000
"""Columns that one cell may span."""
MAX_REPORTS = 24
"""Of one company, read as one history."""
MAX_SELECTORS = 2_000
"""Style rules, other than for one plain class, that show or hide parts of an HTML page."""
MAX_ARCHIVE_FILES = 10_000
MAX_WRAPPINGS = 2
"""Archives or e-mails, one inside another."""

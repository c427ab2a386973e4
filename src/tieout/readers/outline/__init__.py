"""What surrounds the numbers: the cover, headings, captions and running heads."""

"""Data, networks, losses and export. The only package that imports torch."""

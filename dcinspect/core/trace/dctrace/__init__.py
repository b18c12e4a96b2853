"""Reads what the C recorder writes: a .dctrace file, or the same bytes as lines in a serial log."""

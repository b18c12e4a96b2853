"""Calls as immutable columns, and the files that hold them."""

"""Writes the C recorder: the parts under resources/recorder, joined with wrappers made from the call table."""

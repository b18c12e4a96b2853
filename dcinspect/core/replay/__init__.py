"""Runs a trace through rlgl and GLdc, a frame at a time, and finds any frame again from checkpoints."""

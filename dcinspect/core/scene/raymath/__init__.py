"""raymath for scenes. It computes in double precision, so a last bit may differ from C's floats.

With `sh4zam`, the functions that the fork sends through `fsca` or `fsrra` get those instructions' precision.
"""

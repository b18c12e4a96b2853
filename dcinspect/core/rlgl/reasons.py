"""Why the batcher ends a batch."""

REASONS = ("texture", "mode", "matrix", "state", "capacity", "explicit", "uncaptured")
TEXTURE, MODE, MATRIX, STATE, CAPACITY, EXPLICIT, UNCAPTURED = range(len(REASONS))

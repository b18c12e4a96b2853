"""One replayed frame as objects, each made only when someone asks for it."""

"""Everything but the window and the command line. Nothing in here imports Qt."""

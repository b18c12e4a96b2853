"""The window: one view model, a worker that does its computing, and panes that observe it."""

"""Widgets that several panes use. They know nothing of any one pane."""

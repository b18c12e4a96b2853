"""What is worked out from replayed frames."""

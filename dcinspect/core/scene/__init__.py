"""Scenes written in Python against raylib's names: the helpers, the script runner, the demo and the gallery."""

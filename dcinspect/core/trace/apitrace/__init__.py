"""Opens apitrace's recordings of desktop OpenGL 1.x programs as the calls that a Dreamcast port would make.

container -> events, stream -> rules, client, uploads -> machine, port -> reader
bytes        recorded calls    code (see code.py)        GLdc's calls     a Trace
"""

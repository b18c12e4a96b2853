"""The reference view: a trace as raylib's software renderer and desktop OpenGL 1.1 draw it, in call order.

Not modelled: two-sided lighting, a second texture unit, stencil, framebuffer objects and antialiasing.
"""

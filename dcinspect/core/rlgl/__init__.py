"""raylib's rlgl on OpenGL 1.1: stock, and with the fork's batcher."""

"""Models: glTF as raylib loads it, the DCMesh sidecar format, its converter and the fork's runtime."""

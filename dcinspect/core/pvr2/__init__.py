"""The PowerVR2 (CLX2), from the tile accelerator's input to tile colours."""

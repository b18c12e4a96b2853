"""GLdc, from its calls to the records that it sends to the tile accelerator."""

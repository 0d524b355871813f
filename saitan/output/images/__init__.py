"""A plan as a PNG sheet or a GIF animation, drawn by Pillow, which is in the extra `plot`."""

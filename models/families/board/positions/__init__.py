"""Read one position from its text: a line of SFEN, or a diagram."""

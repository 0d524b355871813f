"""Many proofs: the puzzles of a batch, the runs of a comparison, and their journal."""

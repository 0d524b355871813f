"""From Sokoban levels as people keep them to canonical keys."""

"""From sliding puzzles as people type them to canonical keys."""

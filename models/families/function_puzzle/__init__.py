"""Puzzles from `saitan.from_rules`: a start, a function for the moves and a test for the goal.

Such a puzzle has no Task, so every search of it calls the same functions. Two common mistakes would
make them all prove something false, and both are refused: a position that changes after it was
given out (`mutation`, `tracing`), and pairs in the wrong order (`swapped_pairs`).
"""

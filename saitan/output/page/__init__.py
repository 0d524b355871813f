"""The page that poses a puzzle, lets a reader play it, and replays its solution."""

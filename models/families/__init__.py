"""The families of puzzles, one folder each. The catalogue has their table."""

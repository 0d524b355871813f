"""The four parts of a Puzzle, each as a base class that a family fills in."""

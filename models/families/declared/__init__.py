"""Puzzles declared as variables and actions, in a file or in Python."""

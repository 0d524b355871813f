"""From the arguments of the public functions to checked options, methods and puzzles."""

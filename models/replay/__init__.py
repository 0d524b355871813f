"""Play a solution that somebody wrote, and say how far it gets."""

"""A* on packed states, with a heuristic that it builds from the Task alone."""

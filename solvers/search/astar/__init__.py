"""A* on packed states, with pattern databases and a potential heuristic built from the Task."""

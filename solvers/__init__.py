"""The engines. Only `hanoi/` and the search of a user's own functions know a family."""

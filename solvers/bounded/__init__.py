"""Bounded planning: ask a solver for a plan of at most T moves, horizon after horizon."""

"""Bounded planning: ask a solver for a plan of at most T moves, for one horizon T after another.

Read `formulations/basic.py` for the model of one horizon, `loop.py` for the proof that is made of
several, and `cpsat/engine.py` for how the two are joined. docs/encoding.md has the formulas.
"""

"""Bounded planning in python-constraint. It shares no encoding or pruning code with `cpsat`."""

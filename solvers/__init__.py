"""Engines over a Task. They know no family, Hanoi's theorem and its lecture aside."""

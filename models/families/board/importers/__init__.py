"""Shogi and chess positions as people write them, turned into canonical keys."""

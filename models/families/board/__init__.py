"""Shogi and chess pieces to be rearranged on a board."""

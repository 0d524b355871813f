"""Scan the symmetric 3x3 exchanges for the longest, as TETSU did in 1994.

The middle square is empty, each row is its own mirror image, and the top and bottom rows must
change places. To scan other pieces, name them: python longest_exchange.py 金銀歩
"""

import heapq
import sys
from itertools import product

import saitan

PIECES = "金銀銅仲鯨"
OWN_PIECES = {
    "銅": {"steps": [[0, 1], [0, -1], [1, 1], [-1, 1]]},
    "仲": {"steps": [[0, 1], [0, -1]]},
    "鯨": {"steps": [[0, 1], [0, -1], [1, -1], [-1, -1]]},
}


def exchanges(pieces):
    """Each one as the keys of a puzzle file."""
    outer_rows = [corner + between + corner for corner, between in product(pieces, repeat=2)]
    for top, side, bottom in product(outer_rows, pieces, outer_rows):
        rows = [top, f"{side}・{side}", bottom]
        keys = {"kind": "shogi", "start": rows, "goal": rows[::-1], "pieces": OWN_PIECES}
        yield {"title": "/".join(rows), **keys}


def longest(puzzles, count=5):
    results = saitan.batch(puzzles, engines=["bfs"])
    solved = (result for result in results if result.status == "optimal")
    return heapq.nlargest(count, solved, key=lambda result: result.length)


if __name__ == "__main__":
    for result in longest(exchanges(sys.argv[1] if len(sys.argv) > 1 else PIECES)):
        print(result.length, result.puzzle)

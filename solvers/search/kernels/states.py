"""Packed states. A state is a row of 64-bit words, and is named by its array and its row.

Most states have one word, so the first word is dealt with before the loop over the others.
"""

from saitan.solvers.search.kernels.compiler import Rows, inline

BATCH = 256  # states; so many cache misses overlap well, and they all stay in the cache
GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # 2^64 over the golden ratio, which mixes bits well


@inline
def copy(source: Rows, i: int, target: Rows, j: int) -> None:
    target[j, 0] = source[i, 0]
    for word in range(1, source.shape[1]):
        target[j, word] = source[i, word]


@inline
def are_equal(first: Rows, i: int, second: Rows, j: int) -> bool:
    difference: int = first[i, 0] ^ second[j, 0]
    for word in range(1, first.shape[1]):
        difference |= first[i, word] ^ second[j, word]
    return difference == 0


@inline
def mixed(word: int) -> int:
    """A hash of one word. Its top bits are the best mixed."""
    word *= GOLDEN
    return (word ^ (word >> 29)) * GOLDEN


@inline
def hash_of(states: Rows, i: int) -> int:
    """A number from 0 to 2^31 - 1."""
    hashed = mixed(states[i, 0])
    for word in range(1, states.shape[1]):
        hashed = mixed((hashed >> 32) ^ hashed ^ states[i, word])
    return (hashed >> 33) & 0x7FFFFFFF

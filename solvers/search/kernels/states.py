"""Packed states. A state is a row of 64-bit words, and is named by its array and its row.

Most states have one word, so the first word is dealt with before the loop over the others.
"""

from saitan.solvers.search.kernels.compiler import Rows, inline

BATCH = 512  # states; enough for their look-ups to overlap, and they all stay in the cache
GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # 2^64 over the golden ratio, which mixes bits well
LARGEST = 2**63 - 1
EXACT_BITS = 62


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
    """A hash from 0 to 2^63 - 1, whose top bits are the best mixed.

    Each step is one-to-one on such numbers, and keeps 0 as it is.
    """
    word = ((word ^ (word >> 32)) * GOLDEN) & LARGEST
    return ((word ^ (word >> 29)) * GOLDEN) & LARGEST


@inline
def hash_of(states: Rows, i: int) -> int:
    """For states of up to EXACT_BITS, no two hashes are equal, and none is 0."""
    hashed = mixed(states[i, 0] + 1)
    for word in range(1, states.shape[1]):
        hashed = mixed(hashed ^ states[i, word])
    return hashed

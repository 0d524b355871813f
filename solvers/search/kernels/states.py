"""Packed states. A state is a row of 64-bit words, and is named by its array and its row."""

from saitan.solvers.search.kernels.compiler import Rows, inline

GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # 2^64 over the golden ratio, which mixes bits well


@inline
def copy(source: Rows, i: int, target: Rows, j: int) -> None:
    for word in range(source.shape[1]):
        target[j, word] = source[i, word]


@inline
def are_equal(first: Rows, i: int, second: Rows, j: int) -> bool:
    difference = 0
    for word in range(first.shape[1]):
        difference |= first[i, word] ^ second[j, word]
    return difference == 0


@inline
def precedes(first: Rows, i: int, second: Rows, j: int) -> bool:
    """Whether one state comes before another in lexicographic order."""
    word = 0
    while word + 1 < first.shape[1] and first[i, word] == second[j, word]:
        word += 1
    return bool(first[i, word] < second[j, word])


@inline
def mixed(word: int) -> int:
    """A hash of one word. Its top bits are the best mixed."""
    word *= GOLDEN
    return (word ^ (word >> 29)) * GOLDEN


@inline
def hash_of(states: Rows, i: int) -> int:
    """A number from 0 to 2^31 - 1."""
    hashed = 0
    for word in range(states.shape[1]):
        hashed = mixed((hashed >> 32) ^ hashed ^ states[i, word])
    return (hashed >> 33) & 0x7FFFFFFF

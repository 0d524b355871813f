"""The Tower of Hanoi, with any pegs, moves, start and goal."""

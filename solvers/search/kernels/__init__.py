"""The inner loops of search: plain Python that Numba compiles. Read `compiler` first.

Each module has a NamedTuple of arrays, and the loops that work on it. The folder above builds those
arrays from a Task. A kernel allocates nothing: when an array is full it returns, and its caller
enlarges the array and calls it again.
"""

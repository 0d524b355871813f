"""The moves of game records, read and written: KIF and KI2, CSA, and USI.

rsshogi reads these too, and the tests compare the two. It is not used here because it stops in
silence at a KIF line that it cannot read, and aborts the whole process on some malformed moves.
"""

"""The exit codes. Only the first two are verdicts."""

YES = 0
NO = 1
BAD_INPUT = 2
UNDECIDED = 3
BUG = 4
INTERRUPTED = 130

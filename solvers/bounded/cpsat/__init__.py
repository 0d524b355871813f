"""The back end for OR-Tools CP-SAT."""

"""Bounded planning in any SAT solver that reads DIMACS, on the formulations of `cpsat`."""

ALL_CLAUSES = "ordered+windows"  # the default here: `tuned` without its one linear constraint

r"""Planning problems in PDDL: STRIPS and ADL, with types, derived predicates and action costs.

syntax -> declarations, formulas, sections -> Problem -> rules (the plain rules)
                                                 \-> grounding -> mutexes -> encoding (the Task)
"""

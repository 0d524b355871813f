"""Puzzles for the tests of the export to Lean."""

import saitan
from saitan import Move

AWKWARD_NAMES = [
    'a "quoted" name',
    "back\\slash\\",
    '" #eval IO.println "escaped" --',
    "-/ #exit /-",
    "`tick`",
    "%60tick%60",
    "and",
    "a ; b := c, or {d}",
    "飛車 𠮷",
    "sorry axiom unsafe implemented_by",
]


def chain(names, name="chain"):
    """One variable that passes through these values, by actions of the same names."""
    variable = names[0]
    actions = [
        Move(names[i], when={variable: names[i - 1]}, then={variable: names[i]})
        for i in range(1, len(names))
    ]
    return saitan.define(
        name,
        variables={variable: names},
        actions=actions,
        start={variable: names[0]},
        goal={variable: names[-1]},
    )


def grid(side, goal, **keys):
    """Two counters that go up and down by one, from 0."""
    actions = [
        Move(f"{name} from {old} to {new}", when={name: old}, then={name: new})
        for name in "xy"
        for old in range(side)
        for new in (old - 1, old + 1)
        if 0 <= new < side
    ]
    variables = dict.fromkeys("xy", range(side))
    start = {"x": 0, "y": 0}
    return saitan.define(
        "grid", variables=variables, actions=actions, start=start, goal=goal, **keys
    )

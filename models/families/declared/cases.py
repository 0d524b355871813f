"""Cases: sets of positions in which a function gives one answer, and how to make them fewer."""

from collections.abc import Iterator, Mapping, Sequence

Case = dict[str, int]
"""The values that some variables may have. Bit i of a mask stands for a variable's value i."""

Row = tuple[int, ...]  # a case, as the masks of some variables in a fixed order

MOST_WIDENED = 150  # cases; widening takes quadratic time


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def outside(case: Case, holes: Sequence[Case], whole: Case) -> Case | None:
    """A part of the case that is disjoint from all holes, if any. `whole` has the full masks."""
    stack = [(case, holes)]
    while stack:
        part, holes = stack.pop()
        holes = [hole for hole in holes if all(part.get(v, m) & m for v, m in hole.items())]
        if not holes:
            return part
        for v, mask in holes[0].items():
            values = part.get(v, whole[v])
            if values & ~mask:
                stack.append((part | {v: values & ~mask}, holes[1:]))
            part = part | {v: values & mask}
    return None


def joined(cases: Sequence[Case], whole: Mapping[str, int], widen: bool) -> list[Case]:
    """Fewer and larger cases that cover exactly the same positions."""
    if len(cases) == 1:
        return list(cases)
    names = list({name: None for case in cases for name in case})
    everything = [whole[name] for name in names]
    rows = [tuple(map(case.get, names, everything)) for case in cases]
    for i in reversed(range(len(names))):  # the last one read is the likeliest to be irrelevant
        rows = _joined_on(i, rows)
    if widen and len(rows) <= MOST_WIDENED:
        rows = _widened(rows)
    return [
        {
            name: mask
            for name, mask, full in zip(names, row, everything, strict=True)
            if mask != full
        }
        for row in rows
    ]


def _joined_on(i: int, rows: list[Row]) -> list[Row]:
    """Join the cases that differ in variable i alone."""
    unions: dict[Row, int] = {}
    for row in rows:
        rest = row[:i] + row[i + 1 :]
        unions[rest] = unions.get(rest, 0) | row[i]
    if len(unions) == len(rows):
        return rows
    return [(*rest[:i], union, *rest[i:]) for rest, union in unions.items()]


def _widened(rows: list[Row]) -> list[Row]:
    """Undo the order in which the function asked, which would hide the puzzle's symmetries.

    `a or b` has the cases "a" and "b, but not a", and the second can be just "b". In general, if a
    case lies inside another on all variables but one, it may take the other's values of that one,
    since the positions that it gains are the other's. If it lies wholly inside, it is dropped.
    """
    settled = 0
    while settled < len(rows):
        row, *rows = rows
        before = row
        for other in rows:
            beyond = [i for i, mask in enumerate(row) if mask & ~other[i]]
            if not beyond:
                break
            if len(beyond) == 1:
                (i,) = beyond
                row = (*row[:i], row[i] | other[i], *row[i + 1 :])
        else:
            rows.append(row)
            settled = settled + 1 if row == before else 0
    return rows

"""The 2x2x2 cube. One corner stays put, so that the faces U, R and F make every move."""

import saitan

CORNERS = ["URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DRB"]
# Turned clockwise, a face takes each corner to the next. R and F twist them on the way.
FACES = {"U": "URF UFL ULB UBR", "R": "URF UBR DRB DFR", "F": "UFL URF DFR DLF"}
SOLVED = {corner: corner for corner in CORNERS} | {f"{corner} twist": 0 for corner in CORNERS}


def turn(face, quarters):
    ring = FACES[face].split()
    then = {}
    for i, old in enumerate(ring):
        new = ring[(i + quarters) % 4]
        twist = 0 if face == "U" or quarters == 2 else 1 + i % 2
        then[new] = saitan.Copy(old)
        then[f"{new} twist"] = saitan.Copy(f"{old} twist", {t: (t + twist) % 3 for t in range(3)})
    return saitan.Move(face + ["", "2", "'"][quarters - 1], when={}, then=then)


variables = {name: CORNERS if name in CORNERS else range(3) for name in SOLVED}
turns = [turn(face, quarters) for face in FACES for quarters in (1, 2, 3)]
cube = saitan.define("cube", variables=variables, actions=turns, start=SOLVED, goal=SOLVED)

if __name__ == "__main__":
    found = saitan.explore(cube)
    print(f"{found.states:,} positions, the farthest at {len(found.histogram) - 1}")

"""The script that one would write instead: breadth-first search on tuples, with a queue and a dict.

It reads an exported SAS task on standard input. With --whole it goes on past the goal.
"""

import sys
from collections import defaultdict, deque


def read(text):
    def rows(block):
        return [tuple(map(int, line.split())) for line in block.strip().split("\n")]

    start = tuple(x for (x,) in rows(text.split("begin_state")[1].split("end_state")[0]))
    goal = rows(text.split("begin_goal")[1].split("end_goal")[0])[1:]
    moves = defaultdict(list)  # filed under what the piece that moves must be
    for block in text.split("begin_operator\n")[1:]:
        lines = rows(block.split("\n", 1)[1].split("end_operator")[0])
        effects = [line for line in lines if len(line) == 4]
        needs = [(v, old) for _, v, old, _ in effects] + [line for line in lines if len(line) == 2]
        moves[needs[0]].append((needs[1:], [(v, new) for _, v, _, new in effects]))
    return start, goal, dict(moves)


def search(start, goal, moves, whole):
    distance, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        if not whole and all(state[v] == x for v, x in goal):
            return f"Plan length: {distance[state]}"
        for fact in enumerate(state):
            for needs, effects in moves.get(fact, ()):
                for v, x in needs:
                    if state[v] != x:
                        break
                else:
                    values = list(state)
                    for v, x in effects:
                        values[v] = x
                    if (after := tuple(values)) not in distance:
                        distance[after] = distance[state] + 1
                        queue.append(after)
    return f"States: {len(distance)}"


if __name__ == "__main__":
    print(search(*read(sys.stdin.read()), "--whole" in sys.argv))

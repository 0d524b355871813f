"""On random typed ADL, `prove`, the plain rules and the Task agree with a separate interpreter."""

import random

import pytest
from adl import OBJECTS, RandomProblem
from support import alone

import saitan
from saitan.models.replay import task_audit
from saitan.models.replay.judge import judge_list


def loaded(problem, folder):
    """None if it is refused for a missing cost, as it must be if a legal move has none."""
    try:
        puzzle = saitan.load(problem.write(folder), unit_cost=problem.unit_cost)
    except saitan.InputError as error:
        assert "no value" in str(error)
        assert problem.has_metric and not problem.unit_cost and len(problem.tolls) < len(OBJECTS)
        return None
    assert not problem.lacks_a_cost
    return puzzle


@pytest.mark.parametrize("seed", range(20))
def test_prove_agrees_with_a_search_of_the_rules(tmp_path, seed):
    problem = RandomProblem(random.Random(seed), costs=seed % 2 == 1)
    puzzle = loaded(problem, tmp_path)
    if puzzle is not None:
        result = saitan.prove(puzzle, engines=["astar" if puzzle.has_costs else "bfs"])
        assert result.status in ("optimal", "unsolvable")
        assert result.cost == problem.optimum()


@pytest.mark.parametrize("first_seed", range(100, 300, 50))
def test_every_move_from_every_position_agrees(tmp_path, first_seed):
    compared = with_groups = 0
    for seed in range(first_seed, first_seed + 50):
        problem = RandomProblem(random.Random(seed), costs=seed % 2 == 1, derived=seed % 5 == 0)
        puzzle = loaded(problem, tmp_path)
        if puzzle is None:
            continue
        constant = (
            problem.start - puzzle.plain.start
        )  # no action of this problem changes their predicate
        whole = puzzle.without_projection()
        states = {whole.encoding.encode(state - constant) for state in problem.distances}
        assert len(states) == len(problem.distances), seed
        task_audit.compare_moves(whole, whole.plain.start)
        for state in problem.distances:
            position = state - constant
            found = {
                (m, to | constant, puzzle.plain.cost(m)) for m, to in puzzle.plain.moves(position)
            }
            assert found == set(problem.moves(state)), seed
            assert puzzle.plain.solved(position) == problem.solved(state), seed
            task_audit.compare_moves(puzzle, position)
        compared += 1
        with_groups += any(len(variable.values) > 2 for variable in puzzle.task.variables)
    assert compared > 35 and with_groups > 3


def test_goals_with_alternatives_agree(tmp_path):
    with_alternatives = 0
    for seed in range(120):
        rng = random.Random(seed)
        problem = RandomProblem(rng, costs=seed % 2 == 1, derived=seed % 5 == 0, alternatives=True)
        puzzle = loaded(problem, tmp_path)
        if puzzle is None:
            continue
        constant = problem.start - puzzle.plain.start
        for state in problem.distances:
            position = state - constant
            assert puzzle.plain.solved(position) == problem.solved(state), seed
            task_audit.compare_moves(puzzle, position)
        assert alone("symbolic", puzzle).cost == problem.optimum(), seed
        with_alternatives += puzzle.has_alternative_goals
    assert with_alternatives > 15


@pytest.mark.parametrize("seed", range(15))
def test_verify_agrees_on_random_steps(tmp_path, seed):
    rng = random.Random(seed)
    problem = RandomProblem(rng, derived=seed % 3 == 0)
    puzzle = loaded(problem, tmp_path)
    state = problem.start
    plan = []
    for _ in range(30):
        assert (judge_list(puzzle, plan).reason is None) == problem.solved(state)
        legal = {name: after for name, after, _ in problem.moves(state)}
        words = [rng.choice(list(problem.actions)), *rng.choices(list(OBJECTS), k=2)]
        step = rng.choice([f"({' '.join(words)})", *list(legal)[:1]])
        assert (judge_list(puzzle, [*plan, step]).first_illegal is None) == (step in legal)
        if step in legal:
            plan.append(step)
            state = legal[step]

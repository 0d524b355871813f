"""A user's rules, schedules and files, and what a result says of them."""

import itertools
import linecache
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from alternatives import jugs
from copying import pancakes
from costly import declared
from support import EXAMPLES

import saitan
from saitan.models.task import Action, Task, Variable
from saitan.proving.arguments import checked_settings
from saitan.solvers.bounded.cpsat import engine
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.loop import Outcome, try_horizons
from saitan.solvers.bounded.schedules import schedule_for
from saitan.solvers.engine import Horizon, Job

TWICE = """\
import saitan

class Twice(saitan.Rule):
    def apply(self, f):
        for a in range(f.idle):
            f.model.add(sum(f.takes(t, a) for t in range(f.horizon)) <= 2)
"""


class Harmless(saitan.Rule):
    def apply(self, formulation):
        pass


class Claims(Harmless):
    handles_costs = True
    handles_conditional_effects = True
    handles_alternative_goals = True


class Heir(Claims):
    pass


class Plain(saitan.Basic):
    pass


def test_a_misspelt_kind_is_refused():
    class Misspelt(saitan.Basic):
        only_for = "hanoy"

    with pytest.raises(saitan.InputError, match="only_for: unknown kind 'hanoy'; did you mean"):
        saitan.prove("hanoi:2", formulation=Misspelt)


def test_a_formulation_that_denies_its_own_plan_is_named():
    class Late(saitan.Basic):
        def prune(self):
            if self.horizon < 9:
                self.model.add_bool_or([])

    words = r"Late \(seed 0\) on hanoi:3: .* cpsat with the formulation Late has a plan"
    with pytest.raises(saitan.InternalError, match=words):
        saitan.compare(["hanoi:3"], formulations=[Late])


def test_a_verdict_that_rests_on_a_rule_says_so(cli, tmp_path):
    (tmp_path / "mine.py").write_text(TWICE)
    words = "prove", "hanoi:4", "--formulation", "basic+mine.py:Twice"
    done = cli(*words, "--engine", "cpsat", "-o", "a.html", "-o", "a.json")
    line = "takes 17 moves, but only if the rule Twice, which you supplied, is sound."
    assert line in done.out
    assert line in (tmp_path / "a.html").read_text()
    assert '"the rule Twice"' in (tmp_path / "a.json").read_text()
    assert cli(*words).code == 4


@pytest.mark.parametrize(
    ("formulation", "others"),
    [("tuned", " (combined with order and shortcut)"), ("basic+windows+potential", "")],
)
def test_a_verdict_names_the_rules_that_could_clash_with_the_users(formulation, others):
    result = saitan.prove("hanoi:2", engines=["cpsat"], formulation=formulation, rules=[Harmless])
    assert result.rests_on == (f"the rule Harmless{others}",)


def test_a_verdict_that_search_confirms_rests_on_nothing():
    alone = saitan.prove("hanoi:2", engines=["cpsat"], formulation=Plain, rules=[Harmless])
    assert alone.rests_on == ("the formulation Plain", "the rule Harmless (combined with Plain)")
    checked = saitan.prove("hanoi:2", formulation=Plain, rules=Harmless)
    assert (checked.length, checked.rests_on) == (3, ())


@pytest.mark.parametrize(
    ("puzzle", "feature"),
    [
        (saitan.load(EXAMPLES / "bridge.toml"), "costs"),
        (declared(pancakes([2, 0, 1])), "conditional effects"),
        (jugs([{"a": 1}, {"b": 4}]), "alternative goals"),
    ],
)
def test_only_a_class_with_its_own_claim_is_trusted(puzzle, feature):
    assert resolve("tuned", [Claims]).refusal(puzzle) is None
    for formulation, rules in (("tuned", [Claims, Harmless]), ("tuned", [Heir]), (Plain, [])):
        with pytest.raises(saitan.InputError, match=f"does not say that it handles {feature}"):
            saitan.prove(puzzle, engines=["cpsat"], formulation=formulation, rules=rules)


def write_a_project(folder):
    (folder / "parts").mkdir(parents=True)
    (folder / "parts" / "deep.py").write_text("def one():\n    return 1\n")
    (folder / "helper.py").write_text("from parts import deep\nONE = deep.one()\n")
    (folder / "late.py").write_text("TWO = 2\n")
    (folder / "unused.py").write_text("")
    (folder / "a.py").write_text(
        "import saitan, helper\n"
        "class Enc(saitan.Basic):\n"
        "    def prune(self):\n"
        "        import late\n"
        "        assert helper.deep.one() + helper.ONE == late.TWO\n"
    )
    (folder / "b.py").write_text(
        "import saitan\nfrom a import Enc\n"
        "class Mine(saitan.Rule):\n"
        "    def apply(self, formulation):\n"
        "        assert isinstance(formulation, Enc)\n"
    )
    return f"{folder / 'a.py'}:Enc+{folder / 'b.py'}:Mine+order"


def test_files_import_those_beside_them(tmp_path):
    spec = write_a_project(tmp_path / "c++")
    path_before = list(sys.path)
    names = {file.name for file in resolve(spec).sources}
    assert names == {"a.py", "b.py", "helper.py", "late.py", "deep.py"}
    assert saitan.prove("hanoi:2", engines=["cpsat"], formulation=spec).length == 3
    assert sys.path == path_before and not {"a", "helper", "parts"} & sys.modules.keys()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        (run,) = saitan.compare("hanoi:2", formulations=[spec], executor=pool).runs
    assert (run.length, run.stopped) == (3, "")


def test_each_folder_has_its_own_modules_as_they_are_on_disk(tmp_path):
    def loaded(folder, value):
        folder.mkdir(exist_ok=True)
        (folder / "helper.py").write_text(f"X = {value}\n")
        text = "import saitan, helper\nclass E(saitan.Basic):\n    x = helper.X\n"
        (folder / "e.py").write_text(text)
        return resolve(f"{folder / 'e.py'}:E").formulation_class().x

    assert [loaded(tmp_path / name, x) for x, name in enumerate("aba")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return neds", "mine.py, line 4, in takes: NameError: name 'neds' is not defined (the "),
        ("raise SystemExit", "mine.py, line 4, in takes: SystemExit"),
        ("return None", "with the formulation E: "),
    ],
)
def test_an_error_in_the_users_code_is_not_hidden_by_search(cli, tmp_path, body, message):
    text = f"import saitan\nclass E(saitan.Basic):\n    def takes(self, t, a):\n        {body}\n"
    (tmp_path / "mine.py").write_text(text)
    done = cli("prove", "hanoi:2", "--formulation", "mine.py:E")
    assert done.code == 0 and message in done.out
    assert "3 moves. But your own code failed, so cpsat did not finish." in done.out
    alone = saitan.prove("hanoi:2", engines=["cpsat"], formulation=f"{tmp_path / 'mine.py'}:E")
    assert alone.status == "unknown" and message in alone.notes[-1]


def test_the_line_of_a_class_from_a_notebook(monkeypatch):
    text = TWICE.replace("<= 2", "<= two")
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, text.splitlines(True), "<cell>"))
    cell = {"__name__": "notebook"}
    exec(compile(text, "<cell>", "exec"), cell)
    with pytest.warns(RuntimeWarning, match=r"line 6, in apply: NameError.* <= two\)`"):
        assert saitan.prove("hanoi:2", rules=[cell["Twice"]]).length == 3


@pytest.mark.parametrize(
    ("formulation", "rules", "message"),
    [
        (Harmless, [], "a rule comes after a formulation"),
        ("basic", [Plain], "Plain is not a subclass of saitan.Rule"),
        ("basic", [saitan.Rule], "Rule must define apply"),
        ("basic", [Harmless(None)], "not an instance"),
        ("basic+mine.py", [], "name the class too"),
        ("basic+mine.py:R", [], "mine.py: there is no such Python file"),
    ],
)
def test_mistakes_in_naming_a_part(formulation, rules, message):
    with pytest.raises(saitan.InputError, match=message):
        resolve(formulation, rules)


def follow(schedule, length=22):
    """The horizons tried and the warnings, where the shortest plan has this length."""
    spec = checked_settings(schedule=schedule).schedule
    roomy = Variable("v", tuple(map(str, range(9000))))
    job = Job(Task((roomy,), (Action("a", {}, {0: 1}),), (0,), {}))

    def backend(query):
        fits = query.horizon >= length
        tried = Horizon(query.horizon, "feasible" if fits else "infeasible", 0)
        return Outcome(tried, [0] * query.horizon if fits else None)

    reports = list(try_horizons(job, backend, schedule_for(spec)))
    assert max(report.lower_bound for report in reports) == length
    assert min(len(report.plan) for report in reports if report.plan is not None) == length
    warnings = {warning for report in reports for warning in report.warnings}
    return [report.horizon.horizon for report in reports if report.horizon], " ".join(warnings)


def bisect(lower, upper):
    return 2 * lower if upper is None else (lower + upper) // 2


@pytest.mark.parametrize(
    ("schedule", "tried"),
    [
        ([12, 21, 22], [12, 21, 22]),
        ("12, 21,22", [12, 21, 22]),
        ((22, 30, 21, 3), [22, 21]),
        (itertools.count(20), [20, 21, 22]),
        (bisect, [0, 2, 6, 14, 30, 22, 18, 20, 21]),
    ],
)
def test_a_schedule_is_followed(schedule, tried):
    assert follow(schedule) == (tried, "")


@pytest.mark.parametrize(
    ("schedule", "warning"),
    [
        ([], "ran out"),
        ([3, 3, 2], "ran out"),
        ([25], "ran out"),
        (lambda lower, upper: 5, "chose a settled horizon"),
        (lambda lower, upper: -1, "chose a settled horizon"),
        (lambda lower, upper: 40, "chose a settled horizon"),
        (lambda lower, upper: None, ""),
    ],
)
def test_a_poor_schedule_still_ends_in_the_right_proof(schedule, warning):
    assert warning in follow(schedule)[1]


@pytest.mark.parametrize("schedule", [7, [1.5], [-1], ["3"], "1,x", len, lambda a, b: "3"])
def test_what_is_no_schedule(schedule):
    with pytest.raises(saitan.InputError, match="schedule"):
        follow(schedule)


def test_a_schedule_with_costs():
    task = saitan.load(EXAMPLES / "bridge.toml").task
    reports = list(engine.run(Job(task, checked_settings(schedule=[5]))))
    assert max(report.lower_bound for report in reports) == 17


def test_schedules_reach_an_engines_process(cli, tmp_path):
    (tmp_path / "s.py").write_text("def step(lower, upper):\n    return lower + 2\n")
    for schedule, first in (("5,6,7", [5, 6, 7]), ("s.py:step", [2, 5, 8])):
        found = cli("prove", "hanoi:3", "--engine", "cpsat", "--schedule", schedule, "--json").json
        horizons = [tried["horizon"] for tried in found["engines"]["cpsat"]["horizons"]]
        assert (found["length"], horizons[:3]) == (7, first)

/-! ## What a Task means -/

/-- A state gives each variable a value. Variables and their values are numbered from 0. -/
abbrev State := Nat → Nat

/-- Some variables, each with the values that it may have. -/
abbrev Condition := List (Nat × List Nat)

def Condition.Holds (condition : Condition) (state : State) : Prop :=
  ∀ test ∈ condition, state test.1 ∈ test.2

/-- If `when` holds before the action, the variable gets the value. Most effects have an empty
`when`, which always holds. -/
structure Effect where
  var : Nat
  value : Nat
  when : Condition

structure Action where
  name : String
  cost : Nat
  needs : Condition
  effects : List Effect

/-- What the action needs holds before it, its effects happen, and nothing else changes. -/
structure Action.Leads (action : Action) (before after : State) : Prop where
  applies : action.needs.Holds before
  changes : ∀ effect ∈ action.effects, effect.when.Holds before → after effect.var = effect.value
  keeps : ∀ var, (∀ effect ∈ action.effects, effect.when.Holds before → effect.var ≠ var) →
    after var = before var

structure PlanningTask where
  /-- How many values each variable has. -/
  sizes : List Nat
  startValues : List Nat
  /-- A goal state meets any one of these. -/
  goals : List Condition
  /-- No action may lead into a state that meets one of these. The start may meet one. -/
  forbidden : List Condition
  actions : List Action

namespace PlanningTask

variable (task : PlanningTask)

def start : State := fun var => task.startValues.getD var 0

def IsForbidden (state : State) : Prop := ∃ condition ∈ task.forbidden, condition.Holds state

def Allows (before : State) (action : Action) (after : State) : Prop :=
  action ∈ task.actions ∧ action.Leads before after ∧ ¬ task.IsForbidden after

/-- From this state, the actions are allowed one after another, and end in a goal state. -/
inductive Solves : State → List Action → Prop
  | done {state goal} : goal ∈ task.goals → goal.Holds state → Solves state []
  | step {before action after rest} :
      task.Allows before action after → Solves after rest → Solves before (action :: rest)

/-- Some plan costs `cost`, and none costs less. -/
def HasOptimum (cost : Nat) : Prop :=
  (∃ plan, task.Solves task.start plan ∧ (plan.map Action.cost).sum = cost)
    ∧ ∀ plan, task.Solves task.start plan → cost ≤ (plan.map Action.cost).sum

def Unsolvable : Prop := ∀ plan, ¬ task.Solves task.start plan

end PlanningTask

/-! ## How a Task is written

A Task is a text with one of these on each line. It is text because Lean would take minutes to
compile thousands of actions as terms.

    variable NAME is VALUE or VALUE, starts VALUE
    goal CONDITION
    forbid CONDITION
    action NAME costs NUMBER needs CONDITION ; NAME := VALUE ; NAME := VALUE if CONDITION

A condition is `NAME = VALUE or VALUE and NAME = VALUE`, and so on, or else `nothing`. Names and
values stand between backticks, and are only compared with each other. -/

namespace Reader

/-- The words of a line. A name is one word, and keeps a backtick so that it is no keyword. -/
def words (line : String) : List String :=
  (line.splitOn "`").zipIdx.flatMap fun (piece, number) =>
    if number % 2 = 1 then ["`" ++ piece] else (piece.splitOn " ").filter (· ≠ "")

def numbered (names : List String) : Std.HashMap String Nat := .ofList names.zipIdx

/-- For each variable's name: its number, and the numbers of its values. -/
abbrev Names := Std.HashMap String (Nat × Std.HashMap String Nat)

def condition (names : Names) : List String → Option Condition
  | ["nothing"] => some []
  | tests => (tests.splitOn "and").mapM fun
    | name :: "=" :: allowed => do
      let (var, values) ← names[name]?
      return (var, ← (allowed.filter (· ≠ "or")).mapM (values[·]?))
    | _ => none

def effect (names : Names) : List String → Option Effect
  | name :: ":=" :: value :: rest => do
    let (var, values) ← names[name]?
    let when ← match rest with
      | [] => some []
      | "if" :: tests => condition names tests
      | _ => none
    return { var, value := ← values[value]?, when }
  | _ => none

def action (names : Names) : List (List String) → Option Action
  | (name :: "costs" :: cost :: "needs" :: needs) :: effects => do
    return { name := (name.drop 1).copy, cost := ← cost.toNat?, needs := ← condition names needs,
             effects := ← effects.mapM (effect names) }
  | _ => none

/-- A variable's name, the numbers of its values, and its value at the start. -/
def declaration : List (List String) → Option (String × Std.HashMap String Nat × Nat)
  | [name :: "is" :: listed, ["starts", first]] => do
    let values := numbered (listed.filter (· ≠ "or"))
    return (name, values, ← values[first]?)
  | _ => none

/-- The Task that a text describes, or `none` if any line is not understood. -/
def task (text : String) : Option PlanningTask := do
  let lines := ((text.splitOn "\n").map words).filter (· ≠ [])
  guard (lines.all fun line => line.head! ∈ ["variable", "goal", "forbid", "action"])
  let after (keyword : String) := (lines.filter (·.head! = keyword)).map List.tail
  let variables ← (after "variable").mapM fun line => declaration (line.splitOn ",")
  let names : Names := .ofList (variables.zipIdx.map fun ((name, values, _), var) =>
    (name, var, values))
  return {
    sizes := variables.map fun (_, values, _) => values.size
    startValues := variables.map fun (_, _, first) => first
    goals := ← (after "goal").mapM (condition names)
    forbidden := ← (after "forbid").mapM (condition names)
    actions := ← (after "action").mapM fun line => action names (line.splitOn ";") }

end Reader

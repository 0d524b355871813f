/-! ## The reduction

A *fact* is one variable having one value. A fact is *live* until it is shown that no state of any
plan has it. There are two ways to show that:

- A set of facts is *unreachable* if the start has none, and no action can add the first.
- A set of facts is a *trap* if no goal state has one, and an action that removes one is sure to add
  one. A pawn that has moved can never go home.

Each argument may assume that states have only the facts that are still live. -/

/-- A list of values, with a set for quick tests. -/
structure Values where
  list : List Nat
  set : Std.HashSet Nat
  same : ∀ value, set.contains value ↔ value ∈ list

def Values.of (list : List Nat) : Values := ⟨list, .ofList list, by simp⟩

/-- The live values of each variable. -/
structure Live where
  variables : Array Values

abbrev Facts := Std.HashSet (Nat × Nat)

def Facts.AbsentFrom (facts : Facts) (state : State) : Prop := ∀ var, (var, state var) ∉ facts

def Condition.permits (condition : Condition) (var value : Nat) : Bool :=
  condition.all fun test => test.1 != var || test.2.contains value

theorem Condition.Holds.permits {condition : Condition} {state : State}
    (holds : condition.Holds state) (var : Nat) : condition.permits var (state var) := by
  grind [Condition.permits, Condition.Holds]

theorem Condition.holds_append {first second : Condition} {state : State} :
    Condition.Holds (first ++ second) state ↔ first.Holds state ∧ second.Holds state :=
  List.forall_mem_append

theorem Effect.holds_of_sure {effect : Effect} (sure : effect.when.isEmpty) (state : State) :
    effect.when.Holds state := by
  simp_all [Condition.Holds]

/-- A variable changes only by an effect. -/
theorem Action.Leads.cause {action : Action} {before after : State}
    (leads : action.Leads before after) {var : Nat} (changed : after var ≠ before var) :
    ∃ effect ∈ action.effects, effect.when.Holds before ∧ effect.var = var
      ∧ effect.value = after var := by
  have := leads.keeps var
  have := leads.changes
  grind

namespace Live

variable (live : Live)

/-- A number beyond the Task's variables has the value 0 in every state. -/
def values (var : Nat) : Values := live.variables[var]?.getD (.of [0])

def has (var value : Nat) : Bool := (live.values var).set.contains value

def Contains (state : State) : Prop := ∀ var, live.has var (state var)

def without (facts : Facts) : Live :=
  ⟨live.variables.mapIdx fun var values =>
    .of (values.list.filter fun value => (var, value) ∉ facts)⟩

def mayHold (condition : Condition) : Bool := condition.all fun test => test.2.any (live.has test.1)

/-- Whether the action's sure effects are live. -/
def mayFollow (action : Action) : Bool :=
  action.effects.all fun effect => !effect.when.isEmpty || live.has effect.var effect.value

def mayUse (action : Action) : Bool := live.mayHold action.needs && live.mayFollow action

/-- The live values that a variable can have where the condition holds. -/
def candidates (condition : Condition) (var : Nat) : List Nat :=
  match condition.find? (·.1 = var) with
  | some test => test.2.filter fun value => live.has var value && condition.permits var value
  | none => (live.values var).list

variable {live} {state before after : State} {condition : Condition} {action : Action}

theorem Contains.listed (contains : live.Contains state) (var : Nat) :
    state var ∈ (live.values var).list :=
  (Values.same _ _).mp (contains var)

theorem Contains.without {facts : Facts} (contains : live.Contains state)
    (absent : facts.AbsentFrom state) : (live.without facts).Contains state := by
  intro var
  have listed := contains.listed var
  rw [has, Values.same]
  cases found : live.variables[var]? <;> simp_all [values, Live.without, Values.of, absent var]

theorem Contains.mayHold (contains : live.Contains state) (holds : condition.Holds state) :
    live.mayHold condition :=
  List.all_eq_true.mpr fun test member => List.any_eq_true.mpr ⟨_, holds test member, contains _⟩

theorem Contains.mayFollow (contains : live.Contains after) (leads : action.Leads before after) :
    live.mayFollow action := by
  refine List.all_eq_true.mpr fun effect member => ?_
  cases sure : effect.when.isEmpty
  · rfl
  · exact leads.changes effect member (effect.holds_of_sure sure _) ▸ contains effect.var

theorem Contains.mayUse (first : live.Contains before) (second : live.Contains after)
    (leads : action.Leads before after) : live.mayUse action := by
  simp [Live.mayUse, first.mayHold leads.applies, second.mayFollow leads]

theorem Contains.candidate (contains : live.Contains state) (holds : condition.Holds state)
    (var : Nat) : state var ∈ live.candidates condition var := by
  unfold candidates
  split
  next test found =>
    have allowed := holds test (List.mem_of_find?_eq_some found)
    obtain rfl : test.1 = var := by simpa using List.find?_some found
    simp [allowed, contains test.1, holds.permits]
  next => exact contains.listed var

end Live

/-- One argument of the reduction, with its facts. -/
inductive Argument
  | trap (facts : List (Nat × Nat))
  | unreachable (facts : List (Nat × Nat))

namespace PlanningTask

variable (task : PlanningTask)

inductive Reaches : State → Prop
  | start : Reaches task.start
  | step {before action after} : Reaches before → task.Allows before action after → Reaches after

/-- Every state of every plan has only live facts. -/
def StaysIn (live : Live) : Prop :=
  ∀ {state plan}, task.Reaches state → task.Solves state plan → live.Contains state

def allFacts : Live := ⟨task.sizes.toArray.map fun size => .of (List.range size)⟩

/-- The start and the effects give only values that exist. -/
def isWellFormed : Bool :=
  let live := task.allFacts
  task.startValues.length = live.variables.size
    && task.startValues.zipIdx.all (fun (value, var) => live.has var value)
    && task.actions.all fun action => action.effects.all fun effect =>
      live.has effect.var effect.value

def isUnreachable (live : Live) (facts : Facts) : Bool :=
  let rest := live.without facts
  facts.toList.all (fun (var, value) => task.start var != value)
    && task.actions.all fun action => !(rest.mayHold action.needs && live.mayFollow action)
      || action.effects.all fun effect =>
        !rest.mayHold effect.when || (effect.var, effect.value) ∉ facts

def isTrap (live : Live) (facts : Facts) : Bool :=
  let enters (action : Action) := action.effects.any fun effect =>
    effect.when.isEmpty && (effect.var, effect.value) ∈ facts
  let removesNone (action : Action) := action.effects.all fun effect =>
    (live.candidates (effect.when ++ action.needs) effect.var).all fun old =>
      old = effect.value || (effect.var, old) ∉ facts
  task.goals.all (fun goal =>
      !live.mayHold goal || facts.toList.all fun (var, value) => !goal.permits var value)
    && task.actions.all fun action => !live.mayUse action || enters action || removesNone action

/-- What is live after these arguments, or `none` if one of them is false. -/
def reduce (live : Live) : List Argument → Option Live
  | [] => some live
  | .trap facts :: rest =>
    if task.isTrap live (.ofList facts) then reduce (live.without (.ofList facts)) rest else none
  | .unreachable facts :: rest =>
    if task.isUnreachable live (.ofList facts) then reduce (live.without (.ofList facts)) rest
    else none

variable {task} {live : Live} {facts : Facts}

theorem Reaches.values_exist {state : State} (reached : task.Reaches state)
    (well_formed : task.isWellFormed) : task.allFacts.Contains state := by
  simp only [isWellFormed, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at well_formed
  obtain ⟨⟨count, start_exists⟩, effects_exist⟩ := well_formed
  induction reached with
  | start =>
    intro var
    by_cases declared : var < task.startValues.length
    · exact start_exists (task.start var, var)
        (by simp [List.mem_zipIdx_iff_getElem?, PlanningTask.start, declared])
    · have beyond := Nat.le_of_not_lt declared
      simp [Live.has, Live.values, Values.of, PlanningTask.start, beyond, count ▸ beyond]
  | @step before action after _ allowed ih =>
    intro var
    by_cases same : after var = before var
    · exact same ▸ ih var
    · obtain ⟨effect, member, -, rfl, value⟩ := allowed.2.1.cause same
      exact value ▸ effects_exist action allowed.1 effect member

/-- By induction along the plan, from its start. -/
theorem StaysIn.without_unreachable (stays : task.StaysIn live)
    (checked : task.isUnreachable live facts) : task.StaysIn (live.without facts) := by
  simp only [isUnreachable, Bool.and_eq_true, List.all_eq_true] at checked
  intro state plan reached solves
  refine (stays reached solves).without ?_
  induction reached generalizing plan with
  | start => exact fun var member => by simpa using checked.1 _ (Std.HashSet.mem_toList.mpr member)
  | @step before action after reached allowed ih =>
    have absent := ih (.step allowed solves)
    have inside := (stays reached (.step allowed solves)).without absent
    have follows := (stays (reached.step allowed) solves).mayFollow allowed.2.1
    have adds_none := checked.2 action allowed.1
    simp only [inside.mayHold allowed.2.1.applies, follows, Bool.and_self, Bool.not_true,
      Bool.false_or, List.all_eq_true] at adds_none
    intro var
    by_cases same : after var = before var
    · exact same ▸ absent var
    · obtain ⟨effect, member, fires, rfl, value⟩ := allowed.2.1.cause same
      simpa [inside.mayHold fires, value] using adds_none effect member

/-- By induction along the plan, from its end. -/
theorem StaysIn.without_trap (stays : task.StaysIn live) (checked : task.isTrap live facts) :
    task.StaysIn (live.without facts) := by
  simp only [isTrap, Bool.and_eq_true, List.all_eq_true] at checked
  intro state plan reached solves
  refine (stays reached solves).without ?_
  induction solves with
  | @done state goal is_goal holds =>
    intro var member
    have excluded := checked.1 goal is_goal
    simp only [(stays reached (.done is_goal holds)).mayHold holds, Bool.not_true, Bool.false_or,
      List.all_eq_true] at excluded
    simpa [holds.permits] using excluded _ (Std.HashSet.mem_toList.mpr member)
  | @step before action after rest allowed solves ih =>
    have absent := ih (reached.step allowed)
    have inside := stays reached (.step allowed solves)
    have leads := allowed.2.1
    have no_escape := checked.2 action allowed.1
    simp only [inside.mayUse (stays (reached.step allowed) solves) leads, Bool.not_true,
      Bool.false_or, Bool.or_eq_true, List.any_eq_true, List.all_eq_true, Bool.and_eq_true,
      decide_eq_true_eq] at no_escape
    rcases no_escape with ⟨effect, member, sure, enters⟩ | removes_none
    · rw [← leads.changes effect member (effect.holds_of_sure sure _)] at enters
      exact absurd enters (absent _)
    · intro var
      by_cases same : after var = before var
      · exact same ▸ absent var
      · obtain ⟨effect, member, fires, rfl, value⟩ := leads.cause same
        have old := inside.candidate (Condition.holds_append.mpr ⟨fires, leads.applies⟩) effect.var
        exact (removes_none effect member _ old).resolve_left (by omega)

theorem StaysIn.reduce {arguments : List Argument} {rest : Live} (stays : task.StaysIn live)
    (checked : task.reduce live arguments = some rest) : task.StaysIn rest := by
  induction arguments generalizing live with
  | nil => exact Option.some.inj checked ▸ stays
  | cons argument _ ih =>
    cases argument <;> simp only [PlanningTask.reduce, Option.ite_none_right_eq_some] at checked
    · exact ih (stays.without_trap checked.1) checked.2
    · exact ih (stays.without_unreachable checked.1) checked.2

end PlanningTask

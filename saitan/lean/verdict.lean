/-! ## The two checks

One replays a plan on the whole Task. The other checks the reduction, and then searches. -/

theorem Action.leads_result {action : Action} {packing : Packing} {code : Nat}
    (applies : action.needs.holdsIn packing code)
    (changes : action.effects.all fun effect => !effect.when.holdsIn packing code
      || packing.digit (action.result packing code) effect.var = effect.value) :
    action.Leads (packing.digit code) (packing.digit (action.result packing code)) where
  applies := Condition.holdsIn_iff.mp applies
  changes := by grind [Condition.holdsIn_iff]
  keeps := fun var untouched => packing.digit_write_other _ (by grind [Condition.holdsIn_iff])

/-- The numbers in a text. -/
def numbers (text : String) : List Nat :=
  (text.splitOn "\n").flatMap fun line => (line.splitOn " ").filterMap String.toNat?

/-- The facts in a text, each written as the numbers of its variable and its value. -/
def facts (text : String) : List (Nat × Nat) :=
  let listed := (numbers text).toArray
  (List.range (listed.size / 2)).map fun place => (listed[2 * place]!, listed[2 * place + 1]!)

namespace PlanningTask

variable (task : PlanningTask)

def replays (packing : Packing) (code : Nat) : List Action → Bool
  | [] => task.goals.any (·.holdsIn packing code)
  | action :: rest =>
    let next := action.result packing code
    action.needs.holdsIn packing code
      && action.effects.all (fun effect =>
        !effect.when.holdsIn packing code || packing.digit next effect.var = effect.value)
      && !task.forbidden.any (·.holdsIn packing next)
      && replays packing next rest

/-- The actions with these numbers, counted from 0, are a plan of this cost. -/
def isPlan (chosen : List Nat) (cost : Nat) : Bool :=
  let actions := task.actions.toArray
  let plan := chosen.filterMap (actions[·]?)
  let all := task.allFacts
  (plan.map Action.cost).sum = cost && task.isWellFormed && all.fits all.packing
    && task.replays all.packing (all.codeOf all.packing task.start) plan

/-- No plan's prices add up to less than the bound. -/
def noneBelow (arguments : List Argument) (price : Action → Nat) (radius bound : Nat) : Bool :=
  task.isWellFormed && (task.reduce task.allFacts arguments).any fun live =>
    live.fits live.packing && (task.reduced live price).graph.noneBelow radius bound

variable {task} {arguments : List Argument} {radius : Nat}

theorem solves_of_replays {packing : Packing} {code : Nat} {plan : List Action}
    (replayed : task.replays packing code plan) (known : ∀ action ∈ plan, action ∈ task.actions) :
    task.Solves (packing.digit code) plan := by
  induction plan generalizing code with
  | nil =>
    have ⟨goal, member, holds⟩ := List.any_eq_true.mp replayed
    exact .done member (Condition.holdsIn_iff.mp holds)
  | cons action rest ih =>
    simp only [replays, Bool.and_eq_true] at replayed
    obtain ⟨⟨⟨applies, changes⟩, permitted⟩, onward⟩ := replayed
    have ⟨is_known, rest_known⟩ := List.forall_mem_cons.mp known
    refine .step ⟨is_known, action.leads_result applies changes, ?_⟩ (ih onward rest_known)
    simpa [IsForbidden] using permitted

theorem exists_of_isPlan {chosen : List Nat} {cost : Nat} (checked : task.isPlan chosen cost) :
    ∃ plan, task.Solves task.start plan ∧ (plan.map Action.cost).sum = cost := by
  simp only [isPlan, Bool.and_eq_true, decide_eq_true_eq] at checked
  obtain ⟨⟨⟨costs, well_formed⟩, fits⟩, replayed⟩ := checked
  have solves := solves_of_replays replayed (by grind)
  rw [(Reaches.start.values_exist well_formed).digit_codeOf fits] at solves
  exact ⟨_, solves, costs⟩

theorem le_of_noneBelow {price : Action → Nat} {bound : Nat} {plan : List Action}
    (checked : task.noneBelow arguments price radius bound) (solves : task.Solves task.start plan) :
    bound ≤ (plan.map price).sum := by
  simp only [noneBelow, Bool.and_eq_true, Option.any_eq_true] at checked
  obtain ⟨well_formed, live, justified, fits, searched⟩ := checked
  have stays : task.StaysIn task.allFacts := fun reached _ => reached.values_exist well_formed
  exact Search.Graph.lower_bound searched (solves.path .start (stays.reduce justified) fits)

theorem hasOptimum_of_checks {read : Option PlanningTask} {cost : Nat} (chosen : List Nat)
    (arguments : List Argument) (radius : Nat)
    (checked : read.any fun task =>
      task.isPlan chosen cost && task.noneBelow arguments Action.cost radius cost) :
    ∃ task, read = some task ∧ task.HasOptimum cost := by
  simp only [Option.any_eq_true, Bool.and_eq_true] at checked
  obtain ⟨task, understood, replayed, searched⟩ := checked
  exact ⟨task, understood, exists_of_isPlan replayed, fun _ => le_of_noneBelow searched⟩

/-- If every action were free, any plan would cost less than 1. -/
theorem unsolvable_of_check {read : Option PlanningTask} (arguments : List Argument) (radius : Nat)
    (checked : read.any fun task => task.noneBelow arguments (fun _ => 0) radius 1) :
    ∃ task, read = some task ∧ task.Unsolvable := by
  simp only [Option.any_eq_true] at checked
  obtain ⟨task, understood, searched⟩ := checked
  refine ⟨task, understood, fun plan solves => ?_⟩
  simpa [List.map_const'] using le_of_noneBelow searched solves

end PlanningTask

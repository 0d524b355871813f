/-! ## The Task as a graph

The graph has the states whose facts are all live, each as a code with a digit for each variable.
What is proved is that it lacks no move of any plan. -/

namespace Action

variable (action : Action) (packing : Packing)

/-- The code after the action. -/
def result (code : Nat) : Nat :=
  packing.write code (action.effects.filterMap fun effect =>
    if effect.when.holdsIn packing code then some (effect.var, effect.value) else none)

def changed : List Nat := (action.effects.map Effect.var).eraseDups

/-- What always holds after the action. -/
def afterwards : Condition :=
  (action.effects.filter (·.when.isEmpty)).map (fun effect => (effect.var, [effect.value]))
    ++ action.needs.filter fun test => action.effects.all (·.var != test.1)

/-- What also holds after it, if `var` was `old` before. This identifies a value that is copied. -/
def traces (var old : Nat) : Condition :=
  let fired := action.effects.filter fun effect =>
    !effect.when.isEmpty && effect.when.all fun test => test.1 = var && old ∈ test.2
  fired.map fun effect => (effect.var, [effect.value])

variable {action packing} {before after : State}

theorem Leads.result_eq {code next : Nat}
    (leads : action.Leads (packing.digit code) (packing.digit next)) :
    action.result packing code = next := by
  refine packing.digit_injective (packing.digit_write (fun var value written => ?_) ?_)
  · have := leads.changes
    have := packing.digit_lt next var
    grind [Condition.holdsIn_iff]
  · refine fun var unwritten => leads.keeps var fun effect member fires same => ?_
    exact unwritten effect.value (List.mem_filterMap.mpr ⟨effect, member, by simp [fires, same]⟩)

theorem Leads.afterwards (leads : action.Leads before after) : action.afterwards.Holds after := by
  refine Condition.holds_append.mpr ⟨fun test member => ?_, fun test member => ?_⟩
  · obtain ⟨effect, is_sure, rfl⟩ := List.mem_map.mp member
    have ⟨member, sure⟩ := List.mem_filter.mp is_sure
    exact List.mem_singleton.mpr (leads.changes effect member (effect.holds_of_sure sure _))
  · have ⟨needed, unchanged⟩ := List.mem_filter.mp member
    exact leads.keeps test.1 (by grind) ▸ leads.applies test needed

theorem Leads.traces (leads : action.Leads before after) (var : Nat) :
    (action.traces var (before var)).Holds after := by
  intro test member
  obtain ⟨effect, fired, rfl⟩ := List.mem_map.mp member
  have ⟨member, reads_var⟩ := List.mem_filter.mp fired
  exact List.mem_singleton.mpr (leads.changes effect member (by grind [Condition.Holds]))

end Action

/-- Every way to give each listed variable one of its listed values, in each of these codes. -/
def assignments (packing : Packing) (codes : List Nat) : List (Nat × List Nat) → List Nat
  | [] => codes
  | (var, values) :: rest =>
    assignments packing (codes.flatMap fun code => values.map (packing.set code var)) rest

theorem mem_assignments {packing : Packing} {codes : List Nat} {choices : Condition}
    {code wanted : Nat} (member : code ∈ codes) (offered : choices.Holds (packing.digit wanted))
    (kept : ∀ var, var ∉ choices.map (·.1) → packing.digit wanted var = packing.digit code var) :
    wanted ∈ assignments packing codes choices := by
  induction choices generalizing codes code with
  | nil => exact packing.digit_injective (funext fun var => kept var (by simp)) ▸ member
  | cons first rest ih =>
    have ⟨chosen, others⟩ := List.forall_mem_cons.mp offered
    refine ih (List.mem_flatMap_of_mem member (List.mem_map_of_mem chosen)) others
      fun var absent => ?_
    by_cases same : first.1 = var
    · rw [same, packing.digit_set_same _ _ (packing.digit_lt _ _)]
    · rw [packing.digit_set_other _ _ same]
      exact kept var (by grind)

/-- An action, with each old value that it may have overwritten, and that value's traces. -/
structure Inverse where
  action : Action
  isConditional : Bool
  overwritten : List (Nat × List (Nat × Condition))

def Inverse.origins (inverse : Inverse) (packing : Packing) (code : Nat) : List Nat :=
  let choices := inverse.overwritten.map fun (var, olds) =>
    (var, olds.filterMap fun (old, traces) =>
      if traces.holdsIn packing code then some old else none)
  (assignments packing [code] choices).filter fun origin =>
    !inverse.isConditional || inverse.action.result packing origin = code

namespace Live

variable (live : Live)

def packing : Packing :=
  let largest := live.variables.foldl (fun most values => values.list.foldl max most) 0
  .ofWidth (largest.log2 + 1) (Nat.succ_pos _)

def fits (packing : Packing) : Bool :=
  live.variables.all fun values => values.list.all (· < 2 ^ packing.width)

def codeOf (packing : Packing) (state : State) : Nat :=
  packing.write 0 ((List.range live.variables.size).map fun var => (var, state var))

/-- Leave out the tests that every live value passes. -/
def shorten (condition : Condition) : Condition :=
  condition.filter fun test => !(live.values test.1).list.all test.2.contains

def shortenAll (conditions : List Condition) : List Condition :=
  (conditions.filter live.mayHold).map live.shorten

def simplify (action : Action) (cost : Nat) : Action :=
  let possible := action.effects.filter fun effect => live.mayHold effect.when
  { name := action.name, cost, needs := live.shorten action.needs
    effects := possible.map fun effect => { effect with when := live.shorten effect.when } }

/-- A conditional effect may give a fact that is not live. The search goes no further there. -/
def deadEnds (actions : List Action) : List Condition :=
  actions.flatMap fun action => action.effects.filterMap fun effect =>
    if live.has effect.var effect.value then none else some [(effect.var, [effect.value])]

def inverse (action : Action) : Inverse where
  action
  isConditional := action.effects.any (!·.when.isEmpty)
  overwritten := action.changed.map fun var =>
    (var, (live.candidates action.needs var).map fun old => (old, action.traces var old))

/-- All the codes in which a condition holds. -/
def codesWhere (packing : Packing) (condition : Condition) : List Nat :=
  assignments packing [0]
    ((List.range live.variables.size).map fun var => (var, live.candidates condition var))

variable {live} {state before after : State} {condition : Condition} {action : Action}

theorem Contains.beyond (contains : live.Contains state) {var : Nat}
    (beyond : live.variables.size ≤ var) : state var = 0 := by
  simpa [values, beyond, Values.of] using contains.listed var

theorem Contains.digit_codeOf {packing : Packing} (contains : live.Contains state)
    (fits : live.fits packing) : packing.digit (live.codeOf packing state) = state := by
  refine packing.digit_write (fun var value written => ?_) fun var unwritten => ?_
  · obtain ⟨_, declared, ⟨⟩⟩ := List.mem_map.mp written
    have declared := List.mem_range.mp declared
    have small := List.all_eq_true.mp (Array.all_eq_true.mp fits var declared) (state var)
    exact ⟨rfl, of_decide_eq_true (small (by simpa [values, declared] using contains.listed var))⟩
  · rw [packing.digit_zero]
    exact contains.beyond (Nat.le_of_not_lt fun declared =>
      unwritten _ (List.mem_map_of_mem (List.mem_range.mpr declared)))

theorem Contains.shorten (contains : live.Contains state) :
    (live.shorten condition).Holds state ↔ condition.Holds state := by
  refine ⟨fun holds test member => ?_,
    fun holds test member => holds test (List.mem_filter.mp member).1⟩
  have := holds test
  have := contains.listed test.1
  grind [Live.shorten]

theorem Contains.simplify (contains : live.Contains before) (leads : action.Leads before after)
    (cost : Nat) : (live.simplify action cost).Leads before after where
  applies := contains.shorten.mpr leads.applies
  changes := by
    intro _ member fires
    obtain ⟨effect, possible, rfl⟩ := List.mem_map.mp member
    exact leads.changes effect (List.mem_filter.mp possible).1 (contains.shorten.mp fires)
  keeps := fun var untouched => leads.keeps var fun effect member fires =>
    untouched { effect with when := live.shorten effect.when }
      (List.mem_map_of_mem (List.mem_filter.mpr ⟨member, contains.mayHold fires⟩))
      (contains.shorten.mpr fires)

theorem Contains.mem_origins {packing : Packing} {code next : Nat}
    (contains : live.Contains (packing.digit code))
    (leads : action.Leads (packing.digit code) (packing.digit next)) :
    code ∈ (live.inverse action).origins packing next := by
  refine List.mem_filter.mpr ⟨?_, by simp [inverse, leads.result_eq]⟩
  refine mem_assignments (List.mem_singleton_self next) ?_ fun var unchanged => ?_
  · simp only [Condition.Holds, inverse, List.forall_mem_map]
    refine fun var _ => List.mem_filterMap.mpr
      ⟨_, List.mem_map_of_mem (contains.candidate leads.applies var), by simp [leads.traces var]⟩
  · refine (leads.keeps var fun effect member _ same => unchanged ?_).symm
    simpa [inverse, Action.changed] using ⟨effect, member, same⟩

theorem Contains.mem_codesWhere {packing : Packing} {code : Nat}
    (contains : live.Contains (packing.digit code)) (holds : condition.Holds (packing.digit code)) :
    code ∈ live.codesWhere packing condition := by
  refine mem_assignments (List.mem_singleton_self 0) ?_ fun var undeclared => ?_
  · exact List.forall_mem_map.mpr fun var _ => contains.candidate holds var
  · rw [packing.digit_zero]
    exact contains.beyond (by simpa using undeclared)

end Live

/-- What is left of a Task on its live facts. -/
structure Reduced where
  live : Live
  packing : Packing
  start : Nat
  actions : List Action
  goals : List Condition
  excluded : List Condition
  excludedIndex : Index { condition // condition ∈ excluded }

def Reduced.admits (reduced : Reduced) (code : Nat) : Bool :=
  code = reduced.start
    || (reduced.excludedIndex.find reduced.packing code).all (!·.val.holdsIn reduced.packing code)

def Reduced.backwards (reduced : Reduced) : Search.Backwards :=
  let { live, packing, .. } := reduced
  let inverses := Index.of (reduced.actions.map fun action =>
    (action.afterwards, live.inverse action))
  { goals := (reduced.goals.flatMap (live.codesWhere packing)).filter reduced.admits
    moves := fun code => (inverses.find packing code).flatMap fun inverse =>
      ((inverse.origins packing code).filter reduced.admits).map (inverse.action.cost, ·) }

def Reduced.graph (reduced : Reduced) : Search.Graph :=
  let actions := Index.of (reduced.actions.map fun action => (action.needs, action))
  let goals := Index.of (reduced.goals.map (·, ()))
  { start := reduced.start
    moves := fun code => (actions.find reduced.packing code).filterMap fun action =>
      let next := action.result reduced.packing code
      if reduced.admits next then some (action.cost, next) else none
    isGoal := fun code => !(goals.find reduced.packing code).isEmpty
    backwards := .mk fun _ => reduced.backwards }

theorem Reduced.edge {reduced : Reduced} {action : Action} {code next : Nat}
    (member : action ∈ reduced.actions)
    (contains : reduced.live.Contains (reduced.packing.digit code))
    (leads : action.Leads (reduced.packing.digit code) (reduced.packing.digit next))
    (first : reduced.admits code) (second : reduced.admits next) :
    reduced.graph.Edge code action.cost next := by
  constructor
  · exact List.mem_filterMap.mpr ⟨action,
      Index.mem_find (List.mem_map_of_mem member) leads.applies, by simp [leads.result_eq, second]⟩
  · exact List.mem_flatMap.mpr ⟨reduced.live.inverse action,
      Index.mem_find (List.mem_map_of_mem member) leads.afterwards,
      List.mem_map_of_mem (List.mem_filter.mpr ⟨contains.mem_origins leads, first⟩)⟩

theorem Reduced.at_goal {reduced : Reduced} {goal : Condition} {code : Nat}
    (member : goal ∈ reduced.goals) (contains : reduced.live.Contains (reduced.packing.digit code))
    (holds : goal.Holds (reduced.packing.digit code)) (admitted : reduced.admits code) :
    reduced.graph.Solves code 0 := by
  refine ⟨code, .nil, ?_, ?_⟩
  · have found := Index.mem_find (List.mem_map_of_mem (f := (·, ())) member) holds
    simpa [graph] using List.ne_nil_of_mem found
  · exact List.mem_filter.mpr
      ⟨List.mem_flatMap_of_mem member (contains.mem_codesWhere holds), admitted⟩

namespace PlanningTask

/-- Each action gets the cost `price action`. -/
def reduced (task : PlanningTask) (live : Live) (price : Action → Nat) : Reduced :=
  let actions :=
    (task.actions.filter live.mayUse).map fun action => live.simplify action (price action)
  let excluded := live.shortenAll task.forbidden ++ live.deadEnds actions
  { live, actions, excluded
    packing := live.packing
    start := live.codeOf live.packing task.start
    goals := live.shortenAll task.goals
    excludedIndex := .of (excluded.attach.map fun condition => (condition.val, condition)) }

theorem _root_.Live.Contains.decoded {live : Live} {state : State} (contains : live.Contains state)
    (task : PlanningTask) (price : Action → Nat) (fits : live.fits live.packing) :
    (task.reduced live price).packing.digit (live.codeOf live.packing state) = state :=
  contains.digit_codeOf fits

variable {task : PlanningTask} {live : Live} {price : Action → Nat} {state : State}

theorem admits_of_reaches (reached : task.Reaches state) (contains : live.Contains state)
    (fits : live.fits live.packing) :
    (task.reduced live price).admits (live.codeOf live.packing state) := by
  simp only [Reduced.admits, Bool.or_eq_true, decide_eq_true_eq, List.all_eq_true]
  cases reached with
  | start => exact .inl rfl
  | step _ allowed =>
    refine .inr fun ⟨condition, is_excluded⟩ _ => ?_
    suffices ¬ condition.Holds state by
      simpa [reduced, ← Bool.not_eq_true, contains.digit_codeOf fits]
    rcases List.mem_append.mp is_excluded with is_forbidden | is_dead_end
    · obtain ⟨original, member, rfl⟩ := List.mem_map.mp is_forbidden
      exact fun holds =>
        allowed.2.2 ⟨original, (List.mem_filter.mp member).1, contains.shorten.mp holds⟩
    · have ⟨_, _, member⟩ := List.mem_flatMap.mp is_dead_end
      have ⟨effect, _, dead⟩ := List.mem_filterMap.mp member
      obtain ⟨is_dead, ⟨⟩⟩ := Option.ite_none_left_eq_some.mp dead
      exact fun holds => is_dead (List.mem_singleton.mp (holds _ (.head _)) ▸ contains effect.var)

/-- Every plan is a path of the graph. -/
theorem Solves.path {plan : List Action} (solves : task.Solves state plan)
    (reached : task.Reaches state) (stays : task.StaysIn live) (fits : live.fits live.packing) :
    (task.reduced live price).graph.Solves (live.codeOf live.packing state)
      (plan.map price).sum := by
  have contains := stays reached solves
  have admitted := admits_of_reaches (price := price) reached contains fits
  induction solves with
  | @done state goal is_goal holds =>
    have decoded := contains.decoded task price fits
    exact Reduced.at_goal
      (List.mem_map_of_mem (List.mem_filter.mpr ⟨is_goal, contains.mayHold holds⟩))
      (decoded.symm ▸ contains) (decoded.symm ▸ contains.shorten.mpr holds) admitted
  | @step before action after rest allowed solves ih =>
    have next_contains := stays (reached.step allowed) solves
    have next_admitted :=
      admits_of_reaches (price := price) (reached.step allowed) next_contains fits
    have ⟨goal, path, ends⟩ := ih (reached.step allowed) next_contains next_admitted
    have decoded := contains.decoded task price fits
    have next_decoded := next_contains.decoded task price fits
    have is_kept : live.simplify action (price action) ∈ (task.reduced live price).actions :=
      List.mem_map_of_mem (f := fun action => live.simplify action (price action))
        (List.mem_filter.mpr ⟨allowed.1, contains.mayUse next_contains allowed.2.1⟩)
    have edge := Reduced.edge is_kept (decoded.symm ▸ contains)
      (by rw [decoded, next_decoded]; exact contains.simplify allowed.2.1 _) admitted next_admitted
    exact ⟨goal, .cons edge path, ends⟩

end PlanningTask

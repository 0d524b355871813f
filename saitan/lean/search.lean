/-! ## The search lemma

A state is packed into one natural number, its *code*. A search fills a *table* with the cost of
reaching each code. The table is *closed* if every move from a listed code leads to a listed code,
unless no path through there can cost less than the bound. By induction, every path that costs less
than the bound then stays in the table.

This is used twice. A table that is filled backwards from the goal, out to some radius, gives a
lower bound on each code's distance to the goal. With that estimate, a table that is filled from the
start needs to reach only the rest of the way. If it holds no goal, no path is below the bound.
-/

namespace Search

/-- A code is a row of digits, each of `width` bits. -/
structure Packing where
  width : Nat
  mask : Nat
  width_pos : 0 < width
  mask_eq : mask = 2 ^ width - 1

namespace Packing

variable (packing : Packing)

def ofWidth (width : Nat) (positive : 0 < width) : Packing := ⟨width, _, positive, rfl⟩

@[inline] def digit (code place : Nat) : Nat := (code >>> (packing.width * place)) &&& packing.mask

@[inline] def set (code place value : Nat) : Nat :=
  code ^^^ (((packing.digit code place ^^^ value) &&& packing.mask) <<< (packing.width * place))

/-- Set some digits, each given as its place and its value. -/
def write (code : Nat) : List (Nat × Nat) → Nat
  | [] => code
  | (place, value) :: rest => write (packing.set code place value) rest

theorem testBit_digit (code place bit : Nat) :
    (packing.digit code place).testBit bit
      = (code.testBit (packing.width * place + bit) && decide (bit < packing.width)) := by
  rw [digit, Nat.testBit_and, Nat.testBit_shiftRight, packing.mask_eq, Nat.testBit_two_pow_sub_one]

theorem digit_lt (code place : Nat) : packing.digit code place < 2 ^ packing.width :=
  Nat.lt_pow_two_of_testBit _ fun bit high => by simp [testBit_digit, high]

@[simp] theorem digit_zero (place : Nat) : packing.digit 0 place = 0 := by simp [digit]

theorem digit_injective {a b : Nat} (same : packing.digit a = packing.digit b) : a = b := by
  refine Nat.eq_of_testBit_eq fun bit => ?_
  have := congrArg (fun row => (row (bit / packing.width)).testBit (bit % packing.width)) same
  simpa [testBit_digit, Nat.div_add_mod, Nat.mod_lt _ packing.width_pos] using this

theorem digit_set_same (code place : Nat) {value : Nat} (fits : value < 2 ^ packing.width) :
    packing.digit (packing.set code place value) place = value := by
  refine Nat.eq_of_testBit_eq fun bit => ?_
  by_cases low : bit < packing.width
  · simp [testBit_digit, set, packing.mask_eq, low]
  · have : value < 2 ^ bit := Nat.lt_of_lt_of_le fits (Nat.pow_le_pow_right (by omega) (by omega))
    simp [testBit_digit, low, Nat.testBit_lt_two_pow this]

theorem digit_set_other (code value : Nat) {place other : Nat} (different : place ≠ other) :
    packing.digit (packing.set code place value) other = packing.digit code other := by
  refine Nat.eq_of_testBit_eq fun bit => ?_
  have apart : packing.width * (place + 1) ≤ packing.width * other
      ∨ packing.width * (other + 1) ≤ packing.width * place :=
    (Nat.lt_or_gt_of_ne different).imp (Nat.mul_le_mul_left _) (Nat.mul_le_mul_left _)
  simp only [Nat.mul_add_one] at apart
  simp only [testBit_digit, set, Nat.testBit_xor, Nat.testBit_shiftLeft, Nat.testBit_and,
    packing.mask_eq, Nat.testBit_two_pow_sub_one]
  grind

theorem digit_write_other {digits : List (Nat × Nat)} {place : Nat} (code : Nat)
    (unwritten : ∀ value, (place, value) ∉ digits) :
    packing.digit (packing.write code digits) place = packing.digit code place := by
  induction digits generalizing code with
  | nil => rfl
  | cons first rest ih => grind [write, digit_set_other]

/-- Writing gives the wanted row, if it writes only wanted digits, and all those that differ. -/
theorem digit_write {digits : List (Nat × Nat)} {code : Nat} {wanted : Nat → Nat}
    (written : ∀ place value, (place, value) ∈ digits →
      wanted place = value ∧ value < 2 ^ packing.width)
    (kept : ∀ place, (∀ value, (place, value) ∉ digits) → wanted place = packing.digit code place) :
    packing.digit (packing.write code digits) = wanted := by
  induction digits generalizing code with
  | nil => exact funext fun place => (kept place (by simp)).symm
  | cons first rest ih =>
    refine ih (fun place value later => written place value (.tail _ later)) fun place absent => ?_
    by_cases same : first.1 = place
    · have ⟨is_wanted, fits⟩ := written first.1 first.2 (.head _)
      rw [← same, packing.digit_set_same _ _ fits, is_wanted]
    · rw [packing.digit_set_other _ _ same]
      exact kept place (by grind)

end Packing

/-- For a code: the cost of each move, and the code to which it leads. -/
abbrev Moves := Nat → List (Nat × Nat)

/-- `Path edge first cost last`: a run of edges, with the sum of their costs. -/
inductive Path (edge : Nat → Nat → Nat → Prop) : Nat → Nat → Nat → Prop
  | nil {code} : Path edge code 0 code
  | cons {first cost second rest last} :
      edge first cost second → Path edge second rest last → Path edge first (cost + rest) last

theorem Path.snoc {edge first cost last extra beyond} (path : Path edge first cost last)
    (final : edge last extra beyond) : Path edge first (cost + extra) beyond := by
  induction path with
  | nil => simpa using Path.cons final .nil
  | cons step _ ih => exact Nat.add_assoc .. ▸ .cons step (ih final)

theorem Path.reverse {edge first cost last} (path : Path edge first cost last) :
    Path (fun after cost before => edge before cost after) last cost first := by
  induction path with
  | nil => exact .nil
  | cons step _ ih => exact Nat.add_comm .. ▸ ih.snoc step

/-- Lean's own hash of a number reads only its lowest 64 bits. -/
@[instance_reducible] def hashOfEveryBit : Hashable Nat :=
  ⟨fun code => mixHash 0 (UInt64.ofNat (code % 4611686018427387847))⟩

abbrev Table := @Std.HashMap Nat Nat _ hashOfEveryBit

/-- One search: for the paths from `sources` that cost less than `bound`. -/
structure Side where
  sources : List Nat
  moves : Moves
  estimate : Nat → Nat
  bound : Nat

/-- The code is listed at this cost or less, or else a path through it reaches the bound. -/
@[inline] def Side.covers (side : Side) (table : Table) (cost code : Nat) : Bool :=
  table[code]?.any (· ≤ cost) || side.bound ≤ cost + side.estimate code

def Side.CoversMoves (side : Side) (table : Table) (cost code : Nat) : Prop :=
  ∀ move ∈ side.moves code, side.covers table (cost + move.1) move.2

def Side.Closed (side : Side) (table : Table) : Prop :=
  (∀ code ∈ side.sources, side.covers table 0 code)
    ∧ ∀ code cost, table[code]? = some cost → side.CoversMoves table cost code

/-- The codes that wait to be expanded, by their cost. -/
abbrev Queue := Std.TreeMap Nat (List Nat)

/-- List the end of each of these moves, unless it is covered already. -/
def Side.enter (side : Side) (spent : Nat) (table : Table) (queue : Queue) :
    List (Nat × Nat) → Table × Queue
  | [] => (table, queue)
  | (extra, code) :: rest =>
    let cost := spent + extra
    if side.covers table cost code then side.enter spent table queue rest
    else
      let queue := queue.insert cost (code :: queue.getD cost [])
      side.enter spent (table.insert code cost) queue rest

theorem Side.covers_enter {side : Side} {spent cost code : Nat} {table : Table} {queue : Queue}
    {moves : List (Nat × Nat)}
    (reason : side.covers table cost code ∨ ∃ extra, (extra, code) ∈ moves ∧ cost = spent + extra) :
    side.covers (side.enter spent table queue moves).1 cost code := by
  induction moves generalizing table queue with
  | nil => simpa [enter] using reason
  | cons move rest ih =>
    obtain ⟨extra, next⟩ := move
    simp only [enter]
    split <;> apply ih
    · grind
    · clear ih
      simp only [covers, Std.HashMap.getElem?_insert] at *
      cases listed : table[code]? <;> grind

/-- A search under way. It carries the proof that the moves of each expanded code are covered. -/
structure Progress (side : Side) where
  table : Table
  expanded : Table
  queue : Queue
  covered : ∀ code cost, expanded[code]? = some cost → side.CoversMoves table cost code

def Progress.initial (side : Side) : Progress side :=
  let empty : Table := @Std.HashMap.emptyWithCapacity _ _ _ hashOfEveryBit 8
  let entered := side.enter 0 empty {} (side.sources.map (0, ·))
  { table := entered.1, expanded := empty, queue := entered.2, covered := by simp [empty] }

def Progress.expand {side : Side} (cost code : Nat) : Progress side → Progress side
  | ⟨table, expanded, queue, covered⟩ =>
    let entered := side.enter cost table queue (side.moves code)
    { table := entered.1, expanded := expanded.insert code cost, queue := entered.2
      covered := fun other listed found move is_move => Side.covers_enter (by
        have := covered other listed
        grind [Side.CoversMoves]) }

/-- Dijkstra's algorithm. Nothing is proved about its order: a mistake would fail `isFinished`. -/
def Side.search (side : Side) : Progress side := Id.run do
  let mut progress := Progress.initial side
  repeat
    let some (cost, codes) := progress.queue.minEntry? | break
    progress := { progress with queue := progress.queue.erase cost }
    for code in codes do
      if progress.table[code]? == some cost then
        progress := progress.expand cost code
  return progress

def Progress.isFinished {side : Side} (progress : Progress side) : Bool :=
  side.sources.all (side.covers progress.table 0)
    && progress.table.toList.all fun (code, cost) => progress.expanded[code]? == some cost

theorem Progress.closed {side : Side} {progress : Progress side} (finished : progress.isFinished) :
    side.Closed progress.table := by
  simp only [isFinished, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at finished
  exact ⟨finished.1, fun code cost found => progress.covered code cost
    (finished.2 _ (Std.HashMap.mem_toList_iff_getElem?_eq_some.mpr found))⟩

/-- A closed table lists the end of every path below the bound, if the estimate never exceeds the
cost that is left. -/
theorem Side.lists_end {side : Side} {table : Table} (closed : side.Closed table)
    {edge : Nat → Nat → Nat → Prop} {first cost last : Nat}
    (is_move : ∀ before cost after, edge before cost after → (cost, after) ∈ side.moves before)
    (admissible : ∀ code left, Path edge code left last → side.estimate code ≤ left)
    (source : first ∈ side.sources) (path : Path edge first cost last) (below : cost < side.bound) :
    ∃ listed, table[last]? = some listed ∧ listed ≤ cost := by
  have listed_of_covered : ∀ {spent code left}, side.covers table spent code →
      Path edge code left last → spent + left < side.bound →
      ∃ listed, table[code]? = some listed ∧ listed ≤ spent := by
    intro spent code left covered rest below
    have := admissible code left rest
    simp only [covers, Bool.or_eq_true, Option.any_eq_true, decide_eq_true_eq] at covered
    exact covered.resolve_right (by omega)
  suffices ∀ spent, side.covers table spent first → spent + cost < side.bound →
      ∃ listed, table[last]? = some listed ∧ listed ≤ spent + cost by
    simpa using this 0 (closed.1 first source) (by omega)
  clear source below
  induction path with
  | nil => exact fun spent covered below => listed_of_covered covered .nil below
  | @cons first extra second left last step rest ih =>
    intro spent covered below
    have ⟨listed, found, cheap⟩ := listed_of_covered covered (.cons step rest) below
    have next_covered := closed.2 _ _ found _ (is_move _ _ _ step)
    have ⟨final, found, _⟩ :=
      ih admissible listed_of_covered (listed + extra) next_covered (by omega)
    exact ⟨final, found, by omega⟩

structure Backwards where
  goals : List Nat
  moves : Moves

structure Graph where
  start : Nat
  moves : Moves
  isGoal : Nat → Bool
  /-- This is computed only for a radius above 0, since the goals may be too many to list. -/
  backwards : Thunk Backwards

/-- A move that both directions know. Either may know others too. -/
def Graph.Edge (graph : Graph) (before cost after : Nat) : Prop :=
  (cost, after) ∈ graph.moves before ∧ (cost, before) ∈ graph.backwards.get.moves after

/-- Some path of this cost leads from `code` to a goal that both directions know. -/
def Graph.Solves (graph : Graph) (code cost : Nat) : Prop :=
  ∃ goal, Path graph.Edge code cost goal ∧ graph.isGoal goal ∧ goal ∈ graph.backwards.get.goals

def Graph.forwardSearch (graph : Graph) (estimate : Nat → Nat) (bound : Nat) : Bool :=
  let side : Side := { sources := [graph.start], moves := graph.moves, estimate, bound }
  let forward := side.search
  forward.isFinished && forward.table.toList.all fun (code, _) => !graph.isGoal code

/-- Search out to `radius` from the goals, and the rest of the way to `bound` from the start. -/
def Graph.noneBelow (graph : Graph) (radius bound : Nat) : Bool :=
  if radius = 0 then graph.forwardSearch (fun _ => 0) bound
  else
    let ⟨sources, moves⟩ := graph.backwards.get
    let side : Side := { sources, moves, estimate := fun _ => 0, bound := radius }
    let backward := side.search
    backward.isFinished
      && graph.forwardSearch (fun code => min radius (backward.table[code]?.getD radius)) bound

theorem Graph.le_of_forwardSearch {graph : Graph} {estimate : Nat → Nat} {bound cost : Nat}
    (searched : graph.forwardSearch estimate bound)
    (admissible : ∀ code left, graph.Solves code left → estimate code ≤ left)
    (solution : graph.Solves graph.start cost) : bound ≤ cost := by
  obtain ⟨goal, path, is_goal, is_listed⟩ := solution
  simp only [forwardSearch, Bool.and_eq_true, List.all_eq_true] at searched
  refine Nat.le_of_not_lt fun below => ?_
  have ⟨_, found, _⟩ := Side.lists_end (Progress.closed searched.1) (fun _ _ _ edge => edge.1)
    (fun code left rest => admissible code left ⟨goal, rest, is_goal, is_listed⟩)
    (List.mem_singleton_self _) path below
  simpa [is_goal] using searched.2 _ (Std.HashMap.mem_toList_iff_getElem?_eq_some.mpr found)

/-- **The search lemma.** If the check succeeds, no solution costs less than the bound. -/
theorem Graph.lower_bound {graph : Graph} {radius bound cost : Nat}
    (searched : graph.noneBelow radius bound) (solution : graph.Solves graph.start cost) :
    bound ≤ cost := by
  unfold noneBelow at searched
  split at searched
  · exact le_of_forwardSearch searched (fun _ _ _ => Nat.zero_le _) solution
  · simp only [Bool.and_eq_true] at searched
    refine le_of_forwardSearch searched.2 (fun code left ⟨goal, path, _, is_listed⟩ => ?_) solution
    by_cases near : left < radius
    · have ⟨listed, found, _⟩ := Side.lists_end (Progress.closed searched.1) (fun _ _ _ edge => edge.2)
        (fun _ _ _ => Nat.zero_le _) is_listed path.reverse near
      simp only [found, Option.getD_some]
      omega
    · omega

end Search

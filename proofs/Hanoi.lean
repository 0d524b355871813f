/-!
# The Tower of Hanoi takes 2^n - 1 moves, for every n

The recursive solution takes 2^n - 1 moves. For the lower bound, `distance` gives each position a
number. It is 2^n - 1 at the start and 0 at the goal, and no move lowers it by more than 1.

Check this file with `lean Hanoi.lean`. Lean's kernel checks every step.
-/

/-! ## The statement -/

inductive Peg
  | A | B | C
  deriving DecidableEq

/-- The peg of each of `n` discs. Disc 0 is the smallest. The discs on a peg lie in order of size,
so this says everything about a position. -/
abbrev Position (n : Nat) := Fin n → Peg

/-- All the discs on one peg. -/
def tower (n : Nat) (peg : Peg) : Position n := fun _ => peg

/-- One disc goes to another peg. No smaller disc is on the peg that it leaves, or on the peg that
it goes to. -/
def Move {n : Nat} (before after : Position n) : Prop :=
  ∃ disc, after disc ≠ before disc
    ∧ (∀ other, other ≠ disc → after other = before other)
    ∧ (∀ other, other < disc → before other ≠ before disc ∧ before other ≠ after disc)

/-- `Moves first count last`: exactly `count` moves lead from `first` to `last`. -/
inductive Moves {n : Nat} : Position n → Nat → Position n → Prop
  | none {position} : Moves position 0 position
  | more {first second count last} :
      Move first second → Moves second count last → Moves first (count + 1) last

/-- Some solution takes `count` moves, and none takes fewer. -/
def IsShortest (n count : Nat) : Prop :=
  Moves (tower n .A) count (tower n .C)
    ∧ ∀ other, Moves (tower n .A) other (tower n .C) → count ≤ other

def optimum (n : Nat) : Nat := 2 ^ n - 1

/-! The last theorem, `shortest`, says that `IsShortest n (optimum n)` holds for every `n`.

## The third peg, and the largest disc -/

/-- The peg that is neither of two different pegs. -/
def third : Peg → Peg → Peg
  | .A, .B | .B, .A => .C
  | .A, .C | .C, .A => .B
  | _, _ => .A

theorem third_ne {p q : Peg} (different : p ≠ q) : third p q ≠ p ∧ third p q ≠ q := by
  cases p <;> cases q <;> simp_all [third]

theorem eq_third {p q r : Peg} (different : p ≠ q) (not_p : r ≠ p) (not_q : r ≠ q) :
    r = third p q := by
  cases p <;> cases q <;> cases r <;> simp_all [third]

variable {n : Nat}

/-- The peg of the largest disc. -/
def largest (position : Position (n + 1)) : Peg := position (Fin.last n)

/-- The position of all the other discs. -/
def smaller (position : Position (n + 1)) : Position n := fun disc => position disc.castSucc

/-- A position with one more disc, the largest, on `peg`. -/
def withLargest (peg : Peg) (position : Position n) : Position (n + 1) :=
  Fin.lastCases peg position

theorem withLargest_tower (peg : Peg) : withLargest peg (tower n peg) = tower (n + 1) peg := by
  funext disc
  cases disc using Fin.lastCases <;> simp [withLargest, tower]

/-! ## The recursive solution -/

theorem Moves.append {first middle last : Position n} {j k : Nat}
    (early : Moves first j middle) (late : Moves middle k last) : Moves first (k + j) last := by
  induction early with
  | none => exact late
  | more move _ ih => exact .more move (ih late)

/-- The largest disc is in no other disc's way. -/
theorem Move.above {before after : Position n} (move : Move before after) (peg : Peg) :
    Move (withLargest peg before) (withLargest peg after) := by
  obtain ⟨disc, moved, others_stay, free⟩ := move
  refine ⟨disc.castSucc, by simpa [withLargest] using moved, ?_, ?_⟩
  · intro other different
    cases other using Fin.lastCases with
    | last => simp [withLargest]
    | cast other => simpa [withLargest] using others_stay other (fun same => different (same ▸ rfl))
  · intro other is_smaller
    cases other using Fin.lastCases with
    | last => exact absurd is_smaller (Fin.lt_asymm disc.castSucc_lt_last)
    | cast other => simpa [withLargest] using free other is_smaller

theorem Moves.above {first last : Position n} {count : Nat} (moves : Moves first count last)
    (peg : Peg) : Moves (withLargest peg first) count (withLargest peg last) := by
  induction moves with
  | none => exact .none
  | more move _ ih => exact .more (move.above peg) ih

/-- The largest disc can move when all the others are on the third peg. -/
theorem move_largest {p q : Peg} (different : p ≠ q) :
    Move (withLargest p (tower n (third p q))) (withLargest q (tower n (third p q))) := by
  refine ⟨Fin.last n, by simpa [withLargest] using different.symm, ?_, ?_⟩
  · intro other not_largest
    cases other using Fin.lastCases <;> simp_all [withLargest]
  · intro other is_smaller
    cases other using Fin.lastCases with
    | last => exact absurd is_smaller (Fin.lt_irrefl _)
    | cast other => simpa [withLargest, tower] using third_ne different

theorem recursive_solution (n : Nat) {p q : Peg} (different : p ≠ q) :
    Moves (tower n p) (2 ^ n - 1) (tower n q) := by
  induction n generalizing p q with
  | zero =>
    have no_discs : tower 0 p = tower 0 q := funext fun disc => disc.elim0
    exact no_discs ▸ .none
  | succ n ih =>
    have clear := (ih (third_ne different).1.symm).above p
    have cover := (ih (third_ne different).2).above q
    have whole := clear.append (.more (move_largest different) cover)
    have count : 2 ^ (n + 1) - 1 = (2 ^ n - 1 + 1) + (2 ^ n - 1) := by
      have := Nat.two_pow_pos n
      omega
    rwa [withLargest_tower, withLargest_tower, ← count] at whole

/-! ## The lower bound -/

/-- The moves that the recursive solution takes to gather all the discs on `target`. If the largest
disc is elsewhere, the others gather on the third peg, it moves, and they follow in 2^n - 1. -/
def distance : {n : Nat} → Position n → Peg → Nat
  | 0, _, _ => 0
  | n + 1, position, target =>
    if largest position = target then distance (smaller position) target
    else distance (smaller position) (third (largest position) target) + 2 ^ n

theorem distance_tower (n : Nat) (peg target : Peg) :
    distance (tower n peg) target = if peg = target then 0 else 2 ^ n - 1 := by
  induction n generalizing target with
  | zero => simp [distance]
  | succ n ih =>
    have bottom : largest (tower (n + 1) peg) = peg := rfl
    have rest : smaller (tower (n + 1) peg) = tower n peg := rfl
    rw [distance, bottom, rest, ih, ih]
    by_cases same : peg = target
    · simp [same]
    · have := Nat.two_pow_pos n
      simp only [same, (third_ne same).1.symm, if_false]
      omega

/-- Either a smaller disc moves, or the largest does while all the others are on the third peg. -/
theorem Move.smaller_or_largest {before after : Position (n + 1)} (move : Move before after) :
    (largest after = largest before ∧ Move (smaller before) (smaller after))
    ∨ (largest before ≠ largest after
        ∧ smaller before = tower n (third (largest before) (largest after))
        ∧ smaller after = smaller before) := by
  obtain ⟨disc, moved, others_stay, free⟩ := move
  cases disc using Fin.lastCases with
  | cast disc =>
    refine .inl ⟨others_stay _ (Fin.ne_of_lt disc.castSucc_lt_last).symm, disc, moved, ?_, ?_⟩
    · exact fun other different => others_stay _ (mt Fin.castSucc_inj.mp different)
    · exact fun other is_smaller => free other.castSucc is_smaller
  | last =>
    refine .inr ⟨moved.symm, funext fun other => ?_, funext fun other => ?_⟩
    · have ⟨not_above, not_below⟩ := free _ other.castSucc_lt_last
      exact eq_third moved.symm not_above not_below
    · exact others_stay _ (Fin.ne_of_lt other.castSucc_lt_last)

theorem Move.distance_le {before after : Position n} (move : Move before after) (target : Peg) :
    distance before target ≤ distance after target + 1 := by
  induction n generalizing target with
  | zero => simp [distance]
  | succ n ih =>
    rw [distance, distance]
    rcases move.smaller_or_largest with ⟨stays, small_move⟩ | ⟨moved, gathered, others_stay⟩
    · have := ih small_move target
      have := ih small_move (third (largest before) target)
      rw [stays]
      split <;> omega
    · have := Nat.two_pow_pos n
      rw [others_stay, gathered]
      generalize largest before = p, largest after = q at moved
      cases p <;> cases q <;> cases target <;> simp [distance_tower, third] at moved ⊢ <;> omega

theorem Moves.distance_le {first last : Position n} {count : Nat} (moves : Moves first count last)
    (target : Peg) : distance first target ≤ distance last target + count := by
  induction moves with
  | none => omega
  | more move _ ih =>
    have := move.distance_le target
    omega

/-! ## The theorem -/

theorem shortest (n : Nat) : IsShortest n (optimum n) := by
  show IsShortest n (2 ^ n - 1)
  refine ⟨recursive_solution n (by decide), fun count solution => ?_⟩
  simpa [distance_tower] using solution.distance_le .C

#print axioms shortest

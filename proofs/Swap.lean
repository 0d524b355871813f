import Std.Data.HashMap
import Std.Data.TreeMap

/-!
# Exchanging rook and bishop from shogi's opening position takes 22 moves

Black alone moves, and nothing is captured or dropped. At the end Black's rook and bishop have
changed places, and every other square is as it was.

A plan of 22 moves is replayed under the full rules. For the lower bound:

1. Pawns, lances and knights only go forward, so one that has moved never comes home. No solution
   moves them.
2. The other pieces are then shut in the *camp*: the 14 remaining squares behind the pawns.
3. A search of the camp finds no way in fewer moves. It ignores check, which can only allow more.

Check this file with `lean Swap.lean`. Lean's kernel checks the plan, steps 1 and 2, and that the
search misses nothing. The search itself is run by `native_decide`, which trusts Lean's compiler.
-/

/-! ## The statement -/

/-- A file and a rank: ７六 is `(7, 6)`. Black moves towards rank 1. -/
abbrev Square := Int × Int

def oneToNine : List Int := [1, 2, 3, 4, 5, 6, 7, 8, 9]
def board : List Square := oneToNine.flatMap fun file => oneToNine.map fun rank => (file, rank)

inductive Player
  | black | white
  deriving DecidableEq

inductive Kind
  | pawn | lance | knight | silver | gold | bishop | rook | king
  | tokin | promotedLance | promotedKnight | promotedSilver | horse | dragon
  deriving DecidableEq

abbrev Piece := Player × Kind
abbrev Position := Square → Option Piece

/-- SFEN's letters, in which Black has the capitals. Anything else is an empty square. -/
def pieceOf (letter : Char) : Option Piece :=
  let kinds : List (Char × Kind) := [('P', .pawn), ('L', .lance), ('N', .knight), ('S', .silver),
    ('G', .gold), ('B', .bishop), ('R', .rook), ('K', .king)]
  (kinds.lookup letter.toUpper).map fun kind => (if letter.isUpper then .black else .white, kind)

/-- Rank 1 is at the top, and file 9 is on the left. -/
def diagram (ranks : List String) : Position := fun (file, rank) =>
  pieceOf ((ranks.getD (rank - 1).toNat "").toList.getD (9 - file).toNat '.')

def startAndGoal : List (String × String) := [
  ("lnsgkgsnl",   "lnsgkgsnl"),
  (".r.....b.",   ".r.....b."),
  ("ppppppppp",   "ppppppppp"),
  (".........",   "........."),
  (".........",   "........."),
  (".........",   "........."),
  ("PPPPPPPPP",   "PPPPPPPPP"),
  (".B.....R.",   ".R.....B."),
  ("LNSGKGSNL",   "LNSGKGSNL")]

def start : Position := diagram (startAndGoal.map (·.1))
def goal : Position := diagram (startAndGoal.map (·.2))

/-- So many squares sideways, and so many forward. -/
abbrev Direction := Int × Int

def straight : List Direction := [(0, 1), (0, -1), (1, 0), (-1, 0)]
def diagonal : List Direction := [(1, 1), (-1, 1), (1, -1), (-1, -1)]

/-- A way to move is a direction, and how many times the piece goes in it. -/
def step (directions : List Direction) : List (Direction × Nat) := directions.map (·, 1)
def slide (directions : List Direction) : List (Direction × Nat) :=
  directions.flatMap fun direction => [1, 2, 3, 4, 5, 6, 7, 8].map (direction, ·)

def Kind.ways : Kind → List (Direction × Nat)
  | pawn => step [(0, 1)]
  | lance => slide [(0, 1)]
  | knight => step [(1, 2), (-1, 2)]
  | silver => step ((0, 1) :: diagonal)
  | gold | tokin | promotedLance | promotedKnight | promotedSilver =>
    step ((1, 1) :: (-1, 1) :: straight)
  | bishop => slide diagonal
  | rook => slide straight
  | king => step (straight ++ diagonal)
  | horse => slide diagonal ++ step straight
  | dragon => slide straight ++ step diagonal

def Kind.promoted : Kind → Kind
  | pawn => tokin | lance => promotedLance | knight => promotedKnight | silver => promotedSilver
  | bishop => horse | rook => dragon | other => other

/-- Where a player's piece ends, if it goes from `square` in a direction so many times. -/
def landing (player : Player) (square : Square) (way : Direction × Nat) : Square :=
  let ((sideways, forward), times) := way
  match player with
  | .black => (square.1 - times * sideways, square.2 - times * forward)
  | .white => (square.1 + times * sideways, square.2 + times * forward)

/-- The squares that it slides over. -/
def passed (player : Player) (square : Square) (way : Direction × Nat) : List Square :=
  (List.range way.2).tail.map fun times => landing player square (way.1, times)

abbrev Reaches (position : Position) (piece : Piece) (source target : Square) : Prop :=
  ∃ way ∈ piece.2.ways, landing piece.1 source way = target
    ∧ ∀ square ∈ passed piece.1 source way, position square = none

def InCheck (position : Position) : Prop :=
  ∃ king ∈ board, position king = some (.black, .king)
    ∧ ∃ square ∈ board, ∃ piece ∈ position square,
      piece.1 = .white ∧ Reaches position piece square king
deriving Decidable

structure Move where
  source : Square
  target : Square
  promotes : Bool := false

def Move.kindAfter (move : Move) (kind : Kind) : Kind :=
  if move.promotes then kind.promoted else kind

def Move.play (move : Move) (position : Position) : Position := fun square =>
  if square = move.target then
    (position move.source).map fun (player, kind) => (player, move.kindAfter kind)
  else if square = move.source then none
  else position square

def Move.Legal (move : Move) (position : Position) : Prop :=
  -- One of Black's pieces goes to an empty square.
  move.source ∈ board ∧ move.target ∈ board ∧ position move.target = none
  ∧ ∃ piece ∈ position move.source, piece.1 = .black
  ∧ Reaches position piece move.source move.target
  -- It may promote if it starts or ends in the last three ranks.
  ∧ (move.promotes → piece.2.promoted ≠ piece.2 ∧ (move.source.2 ≤ 3 ∨ move.target.2 ≤ 3))
  -- It must promote if it could otherwise never move again.
  ∧ (∃ way ∈ (move.kindAfter piece.2).ways, landing .black move.target way ∈ board)
  -- Black's king is not left in check.
  ∧ ¬ InCheck (move.play position)
deriving Decidable

/-- The moves are legal one after another, and end in the goal. -/
def Solves (position : Position) : List Move → Prop
  | [] => ∀ square ∈ board, position square = goal square
  | move :: rest => move.Legal position ∧ Solves (move.play position) rest

/-- Some solution takes `count` moves, and none takes fewer. -/
def IsShortest (count : Nat) : Prop :=
  (∃ moves, Solves start moves ∧ moves.length = count)
    ∧ ∀ moves, Solves start moves → count ≤ moves.length

def optimum : Nat := 22

/-! The last theorem, `shortest`, says `IsShortest optimum`. All that follows is its proof.

## The plan -/

def plan : List Move := [
  ((7, 9), (7, 8)), ((8, 8), (7, 9)), ((7, 9), (6, 8)), ((3, 9), (3, 8)), ((6, 9), (7, 9)),
  ((5, 9), (6, 9)), ((6, 8), (5, 9)), ((5, 9), (4, 8)), ((4, 9), (5, 9)), ((3, 8), (4, 9)),
  ((4, 8), (3, 9)), ((2, 8), (5, 8)), ((4, 9), (4, 8)), ((5, 9), (4, 9)), ((6, 9), (5, 9)),
  ((7, 8), (6, 9)), ((6, 9), (6, 8)), ((7, 9), (6, 9)), ((3, 9), (2, 8)), ((4, 8), (3, 9)),
  ((6, 8), (7, 9)), ((5, 8), (8, 8))].map fun (source, target) => { source, target }

instance Solves.decidable (position : Position) :
    (moves : List Move) → Decidable (Solves position moves)
  | [] => inferInstanceAs (Decidable (∀ square ∈ board, position square = goal square))
  | move :: rest =>
    have := Solves.decidable (move.play position) rest
    inferInstanceAs (Decidable (move.Legal position ∧ Solves (move.play position) rest))

theorem plan_solves : Solves start plan := by decide +kernel

/-! ## Pawns, lances and knights never come home -/

/-- The kernel tests this far more quickly than `square ∈ board`. -/
abbrev InBounds (square : Square) : Prop :=
  1 ≤ square.1 ∧ square.1 ≤ 9 ∧ 1 ≤ square.2 ∧ square.2 ≤ 9

theorem inBounds : ∀ square ∈ board, InBounds square := by decide +kernel

def forwardOnly : List Kind := [.pawn, .lance, .knight]

/-- The squares on which Black's pawns, lances and knights start, and must end. -/
def homes : List Square := oneToNine.map (·, 7) ++ [(1, 9), (2, 9), (8, 9), (9, 9)]

def AllHome (position : Position) : Prop := ∀ square ∈ homes, position square = start square

def NoPawnBehind (position : Position) : Prop :=
  ∀ square ∈ board, position square = some (.black, .pawn) → square.2 ≤ 7

theorem home_piece : ∀ square ∈ homes, ∃ kind ∈ forwardOnly,
    start square = some (.black, kind) ∧ (kind = .pawn ∧ square.2 = 7 ∨ square.2 = 9) := by
  decide +kernel

/-- A pawn, lance or knight that has just moved was the same piece before, on a rank behind. -/
theorem came_from_behind {move : Move} {position : Position} {kind : Kind}
    (legal : move.Legal position) (is_forward_only : kind ∈ forwardOnly)
    (arrived : move.play position move.target = some (.black, kind)) :
    position move.source = some (.black, kind) ∧ move.target.2 < move.source.2 := by
  obtain ⟨-, -, -, ⟨player, before⟩, stood, rfl, ⟨way, is_way, lands, -⟩, -⟩ := legal
  rw [Option.mem_def] at stood
  have became : move.kindAfter before = kind := by simpa [Move.play, stood] using arrived
  obtain rfl : before = kind := by
    subst became
    cases before <;> grind [Move.kindAfter, Kind.promoted, forwardOnly]
  have forward : ∀ kind ∈ forwardOnly, ∀ way ∈ kind.ways, 0 < way.2 * way.1.2 := by decide
  have := forward before is_forward_only way is_way
  obtain ⟨⟨sideways, ahead⟩, times⟩ := way
  simp only [← lands, landing] at this ⊢
  exact ⟨stood, by omega⟩

theorem NoPawnBehind.play {move : Move} {position : Position} (before : NoPawnBehind position)
    (legal : move.Legal position) : NoPawnBehind (move.play position) := by
  intro square on_board has_pawn
  by_cases is_target : square = move.target
  · subst is_target
    have ⟨stood, advanced⟩ := came_from_behind legal (by decide) has_pawn
    have := before _ legal.1 stood
    omega
  · exact before square on_board (by grind [Move.play])

/-- No move brings a piece home: it would come from rank 10, or be a pawn from behind rank 7. -/
theorem AllHome.before {move : Move} {position : Position} (after : AllHome (move.play position))
    (legal : move.Legal position) (pawns : NoPawnBehind position) : AllHome position := by
  intro square is_home
  have ⟨kind, is_forward_only, at_start, rank⟩ := home_piece square is_home
  have is_there := after square is_home
  by_cases is_target : square = move.target
  · subst is_target
    have ⟨stood, advanced⟩ := came_from_behind legal is_forward_only (is_there.trans at_start)
    have ⟨_, _, _, last_rank⟩ := inBounds _ legal.1
    have := pawns _ legal.1
    grind
  · grind [Move.play]

/-- So they are all at home in every position of a solution. -/
theorem Solves.allHome {position : Position} {moves : List Move} (solves : Solves position moves)
    (pawns : NoPawnBehind position) : AllHome position := by
  induction moves generalizing position with
  | nil =>
    have at_the_end : ∀ square ∈ homes, square ∈ board ∧ goal square = start square := by
      decide +kernel
    exact fun square is_home =>
      (solves square (at_the_end square is_home).1).trans (at_the_end square is_home).2
  | cons move rest ih => exact (ih solves.2 (pawns.play solves.1)).before solves.1 pawns

/-! ## The other pieces stay in the camp -/

def camp : List Square := oneToNine.map (·, 8) ++ [(3, 9), (4, 9), (5, 9), (6, 9), (7, 9)]

def officers : List Kind := [.silver, .gold, .bishop, .rook, .king]

/-- Each of Black's pieces is at home, or is an officer in the camp. -/
def Confined (position : Position) : Prop :=
  ∀ square ∈ board, ∀ piece ∈ position square, piece.1 = .black →
    square ∈ homes ∨ square ∈ camp ∧ piece.2 ∈ officers

def StaysInCamp (target : Square) (over : List Square) : Prop :=
  InBounds target → target ∉ homes → (∀ square ∈ over, square ∉ homes) →
    target ∈ camp ∧ ∀ square ∈ over, square ∈ camp ∧ square ≠ target
deriving Decidable

/-- An officer cannot leave the camp without landing on a home, or sliding over one. -/
theorem no_way_out : ∀ source ∈ camp, ∀ kind ∈ officers, ∀ way ∈ kind.ways,
    StaysInCamp (landing .black source way) (passed .black source way) := by
  decide +kernel

/-- An officer goes from one square of the camp to another, over the squares `over`. -/
structure Hop where
  kind : Kind
  source : Square
  target : Square
  over : List Square

def hops : List Hop :=
  let all := camp.flatMap fun source => officers.flatMap fun kind => kind.ways.map fun way =>
    { kind, source, target := landing .black source way, over := passed .black source way : Hop }
  all.filter fun hop => hop.target ∈ camp ∧ ∀ square ∈ hop.over, square ∈ camp

structure Hop.Leads (hop : Hop) (before after : Position) : Prop where
  officer : hop.kind ∈ officers
  source_in_camp : hop.source ∈ camp
  target_in_camp : hop.target ∈ camp
  stood : before hop.source = some (.black, hop.kind)
  vacant : before hop.target = none
  clear : ∀ square ∈ hop.over, square ∈ camp ∧ square ≠ hop.target ∧ before square = none
  result : ∀ square, after square =
    if square = hop.target then some (.black, hop.kind)
    else if square = hop.source then none else before square

theorem AllHome.not_home {position : Position} {square : Square} (home : AllHome position)
    (empty : position square = none) : square ∉ homes := by
  intro is_home
  have ⟨_, _, at_start, _⟩ := home_piece square is_home
  simp [home square is_home, at_start] at empty

/-- A legal move that leaves the pawns, lances and knights at home is a hop. -/
theorem Move.is_hop {move : Move} {position : Position} (legal : move.Legal position)
    (confined : Confined position) (before : AllHome position)
    (after : AllHome (move.play position)) :
    ∃ hop ∈ hops, hop.Leads position (move.play position) := by
  obtain ⟨source_on_board, target_on_board, vacant, ⟨player, kind⟩, stood, rfl,
    ⟨way, is_way, lands, clear⟩, promotion, -⟩ := legal
  have left : move.play position move.source = none := by grind [Move.play]
  have ⟨source_in_camp, officer⟩ :=
    (confined _ source_on_board _ stood rfl).resolve_left (after.not_home left)
  have ⟨target_in_camp, inside⟩ := no_way_out _ source_in_camp kind officer way is_way
    (lands ▸ inBounds _ target_on_board) (lands ▸ before.not_home vacant)
    (fun square over => before.not_home (clear square over))
  simp only at lands
  rw [lands] at target_in_camp inside
  have far_from_zone : ∀ square ∈ camp, 3 < square.2 := by decide
  have unpromoted : move.promotes = false := by grind
  refine ⟨⟨kind, move.source, move.target, passed .black move.source way⟩, ?_,
    officer, source_in_camp, target_in_camp, stood, vacant, by grind, ?_⟩
  · simp only [hops, List.mem_filter, List.mem_flatMap, List.mem_map, decide_eq_true_eq]
    exact ⟨⟨_, source_in_camp, kind, officer, way, is_way, by rw [lands]⟩, target_in_camp,
      fun square over => (inside square over).1⟩
  · simp [Move.play, Move.kindAfter, Option.mem_def.mp stood, unpromoted]

theorem Hop.Leads.confined {hop : Hop} {before after : Position} (leads : hop.Leads before after)
    (confined : Confined before) : Confined after := by
  intro square on_board piece is_there is_black
  have := confined square on_board piece
  grind [Hop.Leads]

def Hop.back (hop : Hop) : Hop := { hop with source := hop.target, target := hop.source }

theorem Hop.Leads.back {hop : Hop} {before after : Position} (leads : hop.Leads before after) :
    hop.back.Leads after before := by
  obtain ⟨_, _, _, _, _, _, _⟩ := leads
  constructor <;> simp only [Hop.back] <;> grind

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

/-! ## The search of the camp

A position's code has a digit for each square of the camp. -/

def packing : Search.Packing := .ofWidth 3 (by decide)

def contents : List (Option Piece) := none :: officers.map fun kind => some (.black, kind)

def digitOf (content : Option Piece) : Nat := contents.idxOf content

def placeOf (square : Square) : Nat := camp.idxOf square

def digitsOf (position : Position) (place : Nat) : Nat := digitOf (camp[place]?.bind position)

def codeOf (position : Position) : Nat :=
  packing.write 0 ((List.range camp.length).map fun place => (place, digitsOf position place))

/-- A hop, in digits and places. -/
structure PackedHop where
  digit : Nat
  source : Nat
  target : Nat
  over : List Nat

def Hop.packed (hop : Hop) : PackedHop :=
  ⟨digitOf (some (.black, hop.kind)), placeOf hop.source, placeOf hop.target, hop.over.map placeOf⟩

/-- For each place, and each digit that it may hold: the hops from there. -/
abbrev HopIndex := List (Nat × Array (List PackedHop))

def indexOf (hops : List Hop) : HopIndex :=
  let packed := hops.map Hop.packed
  (List.range camp.length).map fun place => (place, Array.ofFn fun digit : Fin 8 =>
    packed.filter fun hop => hop.source = place ∧ hop.digit = digit)

def movesBy (index : HopIndex) : Search.Moves := fun code =>
  index.flatMap fun (place, byDigit) =>
    (byDigit.getD (packing.digit code place) []).filterMap fun hop =>
      if packing.digit code hop.target = 0 && hop.over.all (packing.digit code · = 0) then
        some (1, packing.set (packing.set code hop.source 0) hop.target hop.digit)
      else none

def forwardIndex : HopIndex := indexOf hops
def backwardIndex : HopIndex := indexOf (hops.map Hop.back)
def goalCode : Nat := codeOf goal

def graph : Search.Graph where
  start := codeOf start
  moves := movesBy forwardIndex
  isGoal := (· = goalCode)
  backwards := .pure { goals := [goalCode], moves := movesBy backwardIndex }

theorem digitOf_lt (content : Option Piece) : digitOf content < 8 :=
  Nat.lt_of_le_of_lt List.idxOf_le_length (by decide)

theorem digit_codeOf (position : Position) :
    packing.digit (codeOf position) = digitsOf position := by
  refine packing.digit_write (fun place value written => ?_) fun place unwritten => ?_
  · obtain ⟨_, _, ⟨⟩⟩ := List.mem_map.mp written
    exact ⟨rfl, digitOf_lt _⟩
  · have beyond : camp.length ≤ place := Nat.le_of_not_lt fun within =>
      unwritten _ (List.mem_map_of_mem (List.mem_range.mpr within))
    simp [digitsOf, beyond, digitOf, contents]

theorem camp_placeOf : ∀ square ∈ camp, camp[placeOf square]? = some square := by decide

theorem placeOf_camp {place : Nat} {square : Square} (found : camp[place]? = some square) :
    placeOf square = place := by
  have all : ∀ place < camp.length, ∀ square ∈ camp[place]?, placeOf square = place := by decide
  exact all place (List.getElem?_eq_some_iff.mp found).1 square found

theorem digit_placeOf (position : Position) {square : Square} (in_camp : square ∈ camp) :
    packing.digit (codeOf position) (placeOf square) = digitOf (position square) := by
  simp [digit_codeOf, digitsOf, camp_placeOf square in_camp]

theorem Hop.Leads.code_after {hop : Hop} {before after : Position}
    (leads : hop.Leads before after) :
    packing.write (codeOf before) [(hop.packed.source, 0), (hop.packed.target, hop.packed.digit)]
      = codeOf after := by
  obtain ⟨-, source_in_camp, target_in_camp, stood, vacant, -, result⟩ := leads
  refine packing.digit_injective (packing.digit_write (fun place value written => ?_) ?_)
  · have different : hop.source ≠ hop.target := by grind
    simp only [List.mem_cons, Prod.mk.injEq, List.not_mem_nil, or_false, Hop.packed] at written
    rcases written with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩
    · simp only [digit_placeOf after source_in_camp, result, different]
      exact ⟨rfl, by decide⟩
    · simp only [digit_placeOf after target_in_camp, result]
      exact ⟨rfl, digitOf_lt _⟩
  · intro place unwritten
    simp only [digit_codeOf, digitsOf]
    cases found : camp[place]? with
    | none => rfl
    | some square =>
      have := placeOf_camp found
      have := unwritten 0
      have := unwritten hop.packed.digit
      grind [Hop.packed]

theorem Hop.Leads.is_move {hop : Hop} {before after : Position} (leads : hop.Leads before after)
    {known : List Hop} (is_known : hop ∈ known) :
    (1, codeOf after) ∈ movesBy (indexOf known) (codeOf before) := by
  have empty : ∀ square ∈ camp, before square = none →
      packing.digit (codeOf before) (placeOf square) = 0 :=
    fun square in_camp empty => by rw [digit_placeOf before in_camp, empty]; rfl
  have in_range := List.mem_range.mpr (List.idxOf_lt_length_of_mem leads.source_in_camp)
  refine List.mem_flatMap.mpr ⟨_, List.mem_map_of_mem (a := placeOf hop.source) in_range, ?_⟩
  refine List.mem_filterMap.mpr ⟨hop.packed, ?_, ?_⟩
  · rw [digit_placeOf before leads.source_in_camp, leads.stood]
    simpa [digitOf_lt] using ⟨⟨hop, is_known, rfl⟩, rfl, rfl⟩
  · rw [if_pos, ← leads.code_after]
    · rfl
    · simp only [Hop.packed, Bool.and_eq_true, List.all_map, List.all_eq_true]
      refine ⟨decide_eq_true (empty _ leads.target_in_camp leads.vacant), fun square over => ?_⟩
      have ⟨in_camp, _, is_empty⟩ := leads.clear square over
      exact decide_eq_true (empty square in_camp is_empty)

/-- Every solution is a path of the graph. -/
theorem Solves.path {position : Position} {moves : List Move} (solves : Solves position moves)
    (pawns : NoPawnBehind position) (confined : Confined position) :
    Search.Path graph.Edge (codeOf position) moves.length goalCode := by
  induction moves generalizing position with
  | nil =>
    have on_board : ∀ square ∈ camp, square ∈ board := by decide +kernel
    have same : digitsOf position = digitsOf goal := funext fun place =>
      congrArg digitOf (Option.bind_congr fun square found =>
        solves square (on_board square (List.mem_of_getElem? found)))
    rw [codeOf, same]
    exact .nil
  | cons move rest ih =>
    have pawns_after := pawns.play solves.1
    have ⟨hop, is_known, leads⟩ :=
      move.is_hop solves.1 confined (solves.allHome pawns) (solves.2.allHome pawns_after)
    have edge : graph.Edge (codeOf position) 1 (codeOf (move.play position)) :=
      ⟨leads.is_move is_known, leads.back.is_move (List.mem_map_of_mem is_known)⟩
    rw [List.length_cons, Nat.add_comm]
    exact .cons edge (ih solves.2 pawns_after (leads.confined confined))

/-! ## The theorem -/

/-- The two searches meet half way. The length comes first, so a wrong `optimum` fails at once. -/
theorem searched : plan.length = optimum ∧ graph.noneBelow (optimum / 2) optimum := by
  native_decide

theorem shortest : IsShortest optimum := by
  refine ⟨⟨plan, plan_solves, searched.1⟩, fun moves solves => ?_⟩
  have pawns : NoPawnBehind start := by unfold NoPawnBehind; decide +kernel
  have confined : Confined start := by unfold Confined; decide +kernel
  exact graph.lower_bound searched.2
    ⟨goalCode, solves.path pawns confined, by simp [graph], List.mem_singleton_self _⟩

#print axioms shortest

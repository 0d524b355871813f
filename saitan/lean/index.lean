/-! ## An index of conditions

A decision tree finds the conditions that hold in a code, without trying them all. -/

open Search (Packing)

def Condition.holdsIn (condition : Condition) (packing : Packing) (code : Nat) : Bool :=
  condition.all fun test => test.2.elem (packing.digit code test.1)

@[simp] theorem Condition.holdsIn_iff {condition : Condition} {packing : Packing} {code : Nat} :
    condition.holdsIn packing code ↔ condition.Holds (packing.digit code) := by
  simp [holdsIn, Holds]

/-- File each item under each of its keys. -/
def grouped {α : Type} (keys : α → List Nat) (items : List α) : Std.HashMap Nat (List α) :=
  let filings := items.flatMap fun item => (keys item).map (·, item)
  filings.foldr (fun (key, item) groups => groups.insert key (item :: groups.getD key [])) {}

theorem mem_grouped {α : Type} {keys : α → List Nat} {items : List α} {item : α} {key : Nat}
    (member : item ∈ items) (has_key : key ∈ keys item) :
    ∃ group, (grouped keys items)[key]? = some group ∧ item ∈ group := by
  have filed : (key, item) ∈ items.flatMap fun item => (keys item).map (·, item) := by grind
  unfold grouped
  generalize items.flatMap _ = filings at filed
  induction filings with
  | nil => contradiction
  | cons first rest ih => grind [Std.HashMap.getD_eq_getD_getElem?]

inductive Index (α : Type)
  /-- Items with the tests that are still to be made. -/
  | leaf (entries : List (Condition × α))
  /-- The items that test `var`, by its value, and then the others. -/
  | branch (var : Nat) (child : Nat → Index α) (others : Index α)

namespace Index

variable {α : Type}

/-- Add to `found` the items whose conditions hold. -/
def collect (packing : Packing) (code : Nat) : Index α → List α → List α
  | leaf entries, found =>
    entries.foldl (fun found (tests, item) =>
      if tests.holdsIn packing code then item :: found else found) found
  | branch var child others, found =>
    others.collect packing code ((child (packing.digit code var)).collect packing code found)

/-- Below the root only tests of a single value are filed, so that no entry is copied again. -/
def firstVariable (isRoot : Bool) : Condition × α → List Nat
  | ((var, values) :: _, _) => if isRoot || values.length = 1 then [var] else []
  | _ => []

def valuesFor (var : Nat) : Condition × α → List Nat
  | (test :: _, _) => if test.1 = var then test.2 else []
  | _ => []

def build (isRoot : Bool) : (depth : Nat) → List (Condition × α) → Index α
  | 0, entries => leaf entries
  | depth + 1, entries =>
    if entries.length ≤ 2 then leaf entries
    else
      let unfiled := leaf (entries.filter fun entry => (firstVariable isRoot entry).isEmpty)
      (grouped (firstVariable isRoot) entries).toList.foldr (init := unfiled) fun (var, group) =>
        let children := (grouped (valuesFor var) group).map fun _ matching =>
          build false depth (matching.map fun (tests, item) => (tests.tail, item))
        branch var fun value => children[value]?.getD (leaf [])

/-- The narrowest test of each condition comes first. -/
def of (entries : List (Condition × α)) : Index α :=
  build true 64 (entries.map fun (tests, item) =>
    (tests.mergeSort fun a b => a.2.length ≤ b.2.length, item))

def find (index : Index α) (packing : Packing) (code : Nat) : List α :=
  index.collect packing code []

variable {packing : Packing} {code : Nat} {item : α} {tests : Condition}

def Finds (packing : Packing) (code : Nat) (item : α) : Index α → Prop
  | leaf entries => ∃ tests, (tests, item) ∈ entries ∧ tests.Holds (packing.digit code)
  | branch var child others =>
    (child (packing.digit code var)).Finds packing code item ∨ others.Finds packing code item

theorem mem_collect {index : Index α} {found : List α}
    (reason : item ∈ found ∨ index.Finds packing code item) :
    item ∈ index.collect packing code found := by
  induction index generalizing found with
  | leaf entries =>
    simp only [collect, Finds, ← Condition.holdsIn_iff] at reason ⊢
    induction entries generalizing found with
    | nil => simpa using reason
    | cons first rest ih => exact ih (by grind)
  | branch var child others in_child in_others =>
    rcases reason with earlier | here | later
    · exact in_others (.inl (in_child _ (.inl earlier)))
    · exact in_others (.inl (in_child _ (.inr here)))
    · exact in_others (.inr later)

theorem finds_foldr {β : Type} {var : β → Nat} {child : β → Nat → Index α} {last : Index α}
    {groups : List β} (reason : last.Finds packing code item
      ∨ ∃ group ∈ groups, (child group (packing.digit code (var group))).Finds packing code item) :
    (groups.foldr (fun group => branch (var group) (child group)) last).Finds
      packing code item := by
  induction groups with
  | nil => simpa using reason
  | cons first rest ih => grind [Finds]

theorem finds_build {isRoot : Bool} {depth : Nat} {entries : List (Condition × α)}
    (member : (tests, item) ∈ entries) (holds : tests.Holds (packing.digit code)) :
    (build isRoot depth entries).Finds packing code item := by
  induction depth generalizing isRoot entries tests with
  | zero => exact ⟨tests, member, holds⟩
  | succ depth ih =>
    unfold build
    split
    · exact ⟨tests, member, holds⟩
    apply finds_foldr
    by_cases unfiled : (firstVariable isRoot (tests, item)).isEmpty
    · exact .inl ⟨tests, List.mem_filter.mpr ⟨member, unfiled⟩, holds⟩
    obtain _ | ⟨⟨var, values⟩, rest⟩ := tests
    · exact absurd rfl unfiled
    have ⟨allowed, rest_holds⟩ := List.forall_mem_cons.mp holds
    have ⟨group, found, in_group⟩ :=
      mem_grouped (keys := firstVariable isRoot) (key := var) member (by grind [firstVariable])
    have ⟨matching, found_value, in_matching⟩ := mem_grouped (keys := valuesFor var)
      (key := packing.digit code var) in_group (by simpa [valuesFor] using allowed)
    refine .inr ⟨(var, group), Std.HashMap.mem_toList_iff_getElem?_eq_some.mpr found, ?_⟩
    simp only [Std.HashMap.getElem?_map, found_value, Option.map_some, Option.getD_some]
    exact ih (List.mem_map_of_mem in_matching) rest_holds

/-- The index finds every item whose condition holds. -/
theorem mem_find {entries : List (Condition × α)} (member : (tests, item) ∈ entries)
    (holds : tests.Holds (packing.digit code)) : item ∈ (of entries).find packing code :=
  mem_collect (.inr (finds_build (List.mem_map_of_mem member)
    fun test sorted => holds test (List.mem_mergeSort.mp sorted)))

end Index

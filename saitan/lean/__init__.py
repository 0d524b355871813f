"""A puzzle's optimum as a theorem of Lean 4, with its proof. The `.lean` files never vary."""

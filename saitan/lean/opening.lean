import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap

/-!
# The shortest solution of a puzzle

Saitan wrote this file, and need not be trusted for its proof. Read as far as the end of the section
"The puzzle", which is the statement, and then run `lean` on the file.

A plan is replayed, if there is one. For the lower bound, facts that no plan can use are ruled out,
and a search of the remaining states finds nothing cheaper. Lean's kernel checks that these
computations suffice. They are run by `native_decide`, which trusts Lean's compiler.
-/

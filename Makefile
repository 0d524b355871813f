# Each target sets up .venv with what it needs. Only Python 3.11 to 3.14 and make are required,
# unless a target says otherwise.
PYTHON ?= python3
BIN := .venv/bin
# Python may be told to keep no bytecode, and Saitan starts many processes. This is also quicker
# than pip's own compiling, which takes one core and includes the tests of every package.
COMPILE := -$(BIN)/python -m compileall -qq -j 0 -x /tests/

.PHONY: prove test slow lint lean lean-is-installed benchmark tsshogi

# Engines that are named share no hint, and `tuned` has no pattern database.
PROVE := $(BIN)/saitan prove --engine cpsat --formulation tuned --engine bfs

prove: .venv/.installed
	$(PROVE) hanoi:3
	$(PROVE) hanoi:4
	$(PROVE) hanoi:5
	$(PROVE) shogi-swap

test: .venv/.dev
	$(COMPILE) saitan models solvers
	$(BIN)/pytest -n 2 --dist worksteal

slow: .venv/.dev
	$(BIN)/pytest -m slow -n 2 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Lean 4 checks proofs/ and some exports. Nothing else needs it.
lean: lean-is-installed .venv/.dev
	$(BIN)/pytest -m lean -n 2 --dist worksteal -v tests/lean

lean-is-installed:
	@command -v lean >/dev/null || { \
		echo "Lean 4 is not on the path. It is the package lean4 on conda-forge:"; \
		echo "    micromamba create -n lean -c conda-forge lean4 && micromamba activate lean"; \
		exit 1; } >&2

benchmark: .venv/.dev
	$(BIN)/pip install --quiet --no-deps --upgrade --target .venv/peers up-symk up-fast-downward
	$(BIN)/python benchmarks/peers.py

# The library of a shogi viewer, which replays the written .kif records in a test. Needs npm.
tsshogi: | $(BIN)/pip
	npm install --silent --no-save --no-package-lock --no-audit --no-fund --ignore-scripts \
		--prefix .venv/tsshogi tsshogi@2.2.0

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	$(COMPILE) .venv/lib saitan models solvers
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	$(COMPILE) .venv/lib
	touch $@ .venv/.installed

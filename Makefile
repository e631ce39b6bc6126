PYTHON ?= $(or $(shell command -v python$(shell cat .python-version)),python3)
BIN := .venv/bin

# Tests start hundreds of processes, which must not each compile the project again.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

.PHONY: run test test-postgresql lint

run: .venv/installed .venv/gensim
	exec $(BIN)/deixis serve $(ARGS)

test: .venv/tested .venv/gensim
	$(PYTEST) $(ARGS)

# The tests that use the database, again on a PostgreSQL and a Redis that are started for them.
test-postgresql: .venv/tested .venv/gensim
	$(BIN)/python -m tests.servers env $(PYTEST) -m database $(ARGS)

lint: .venv/tested
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/gensim: | $(BIN)/pip
	$(BIN)/python -m modeling.install_gensim
	touch $@

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/tested: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/installed

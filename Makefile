PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint bench gpu compiled

run: $(READY)
	$(BIN)/python -m runner $(ARGS)

test: compiled
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiled
	@$(BIN)/python -m benchmarks $(ARGS)

gpu: compiled
	$(BIN)/python -m benchmarks.gpu $(ARGS)

# As pip does for a wheel. Where bytecode is not written, every process would compile the source again.
compiled: $(READY)
	@$(BIN)/python -m compileall -q runner

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
READY := .venv/.ready
PYTEST := -m pytest -n 2 --dist worksteal
# ARGS may select tests from only one of the two sets, and pytest then exits with 5 for the other.
NOTHING_SELECTED = [ $$? = 5 -a $(words $(ARGS)) != 0 ]

.PHONY: run test test-quick test-cpu test-simulated-gpu lint bench conformance gpu gpu-kit compiled

run: $(INSTALLED)
	$(BIN)/python -m runner $(ARGS)

test: test-cpu test-simulated-gpu

test-quick: compiled
	$(BIN)/python $(PYTEST) -m "not (slow or gpu or simulated_gpu or walkthrough)" $(ARGS)

test-cpu: compiled
	$(BIN)/python $(PYTEST) $(ARGS) || $(NOTHING_SELECTED)

# Status 77: the simulated card cannot be built here, and has said why. In CI that is a failure.
test-simulated-gpu: compiled
	$(BIN)/python -m tests.simulated_gpu $(PYTEST) -m "gpu or simulated_gpu" $(ARGS) || \
		{ status=$$?; [ $$status = 77 ] && [ -z "$$CI" ] || { (exit $$status); $(NOTHING_SELECTED); }; }

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiled
	@$(BIN)/python -m bench $(ARGS)

conformance: compiled
	@$(BIN)/python -m conformance $(ARGS)

gpu: compiled
	$(BIN)/python -m bench.gpu $(ARGS)

gpu-kit: $(READY)
	$(BIN)/python -m bench.gpu_kit gather $(ARGS)

# As pip does for a wheel. Where bytecode is not written, every process would compile the source again.
compiled: $(READY)
	@$(BIN)/python -m compileall -q -x /samples/ runner tests

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

$(READY): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@ $(INSTALLED)

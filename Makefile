PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LLVM_BIN ?= /usr/lib/llvm-22/bin
JOBS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() or 1, 8))')

.PHONY: demo test test-extension test-mlir same-ir lint bench bundle reference

demo: $(VENV)/has-base
	$(BIN)/python examples/demo.py

test: $(VENV)/has-test
	$(BIN)/lit -j $(JOBS) -sv --no-progress-bar --show-unsupported tests/filecheck
	$(BIN)/pytest -q -n $(JOBS) --dist loadfile

# The example package goes into a folder of its own, where no other test meets it.
test-extension: $(VENV)/has-test
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --upgrade --no-deps \
		--target build/extension ./examples/extension
	PYTHONPATH=$(CURDIR)/build/extension $(BIN)/lit -j $(JOBS) -sv --no-progress-bar examples/extension/tests

# The same FileCheck cases, through MLIR 22's own tools.
test-mlir: $(VENV)/has-test
	LLVM_BIN=$(LLVM_BIN) $(BIN)/lit -j $(JOBS) -sv --no-progress-bar -Doracle=mlir tests/filecheck

# Whether the working tree, or the commit NEW, makes the same LLVM IR as the commit OLD.
OLD ?= HEAD
same-ir: $(VENV)/has-base
	$(BIN)/python tests/replay $(OLD) $(NEW)

bench: $(VENV)/has-bench
	LLVM_BIN=$(LLVM_BIN) $(BIN)/python -m benchmarks $(BENCH)

# For a GPU machine with no network.
bundle: $(VENV)/has-bench $(VENV)/has-test
	LLVM_BIN=$(LLVM_BIN) $(BIN)/python -m benchmarks.bundle build/bundle $(BUNDLE)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/basedpyright --pythonpath $(BIN)/python

# The support table compiles every op, so it also needs ROCm's device libraries.
reference: $(VENV)/has-cuda
	$(BIN)/python -m docs.generator

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

# An extra of pyproject.toml: `make .venv/has-cuda` adds NVIDIA's tools.
$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[$*]'
	@touch $@

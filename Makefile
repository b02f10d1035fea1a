PYTHON ?= python3
VENV ?= .venv
# The release that the figures in the docs were measured with.
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin

.PHONY: run test lint install

run: install
	$(BIN)/ilp-eci run $(ARGS)

test: install
	$(BIN)/python -m pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install lint

run: install
	$(BIN)/eegcp view $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

install: .venv/installed

lint: install node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .

# torch goes first and pinned, so that pip does not pick a larger build for it.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --editable ".[dev]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

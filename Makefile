PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install lint check-install lock

run: install
	$(BIN)/eegcp view $(ARGS)

# Two workers with a thread each: browser tests mostly wait, and torch's idle threads spin.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

install: .venv/installed

lint: install node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .

check-install: install
	$(BIN)/python -m tests.install_check

# Pins what .venv holds now. torch is pinned below, and what it brings differs by platform.
lock:
	$(BIN)/pip freeze --exclude-editable | grep -ivE '^(torch|triton|nvidia-|cuda-)' > constraints.txt

# torch goes first and pinned, so that pip does not pick a larger build for it.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

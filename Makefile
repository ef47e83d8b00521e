# Every target does its own set-up, in .venv, and says what it installs.
PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.14
TEST_PROCESSES ?= 2
BIN := .venv/bin

.PHONY: run test test-versions test-lowest test-newest lint check-wheel benchmark pictures bundle \
	qt-libraries

run: .venv/app.installed qt-libraries
	$(BIN)/python main.py

test: .venv/dev.installed qt-libraries
	$(BIN)/python -m pytest --quiet --numprocesses $(TEST_PROCESSES)

test-versions: test-lowest test-newest

test-lowest: .venv/versions.installed qt-libraries
	$(call test-with,$(OLDEST_PYTHON),lowest-direct)

test-newest: .venv/versions.installed qt-libraries
	$(call test-with,$(NEWEST_PYTHON),highest)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

check-wheel: .venv/dev.installed qt-libraries
	$(BIN)/python -m tools.check_wheel

benchmark: .venv/benchmark.installed qt-libraries
	$(BIN)/python -m benchmarks.speed

pictures: .venv/app.installed qt-libraries
	$(BIN)/python -m tools.pictures

bundle: .venv/bundle.installed qt-libraries
	$(BIN)/python -m tools.bundle

qt-libraries:
	@$(PYTHON) tools/qt_libraries.py

# Tests in a fresh environment, given a Python and uv's rule for choosing our dependencies' versions.
# They are chosen first and alone, so that no test tool can move them.
define test-with
	$(BIN)/uv venv --quiet --clear --python $(1) build/$@
	$(BIN)/uv pip compile --python build/$@ --resolution $(2) --no-deps --no-annotate --no-header \
		--output-file build/$@/chosen.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python build/$@ --constraint build/$@/chosen.txt --editable ".[dev]"
	build/$@/bin/python -m pytest --quiet --numprocesses $(TEST_PROCESSES)
endef

# Debian's Python cannot put pip into an environment, so the outer pip does the installing.
$(BIN)/python:
	$(PYTHON) -m venv --without-pip .venv

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv: the Python packages of pyproject.toml ($*), as pinned in constraints.txt"
	$(PYTHON) -m pip --python $(BIN)/python install --quiet --constraint constraints.txt \
		--editable ".$(if $(filter-out app,$*),[$*])"
	@touch $@

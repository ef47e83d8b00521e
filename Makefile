# Every target does its own set-up, in .venv, and says what it installs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint check-wheel benchmark pictures bundle qt-libraries

run: .venv/app.installed qt-libraries
	$(BIN)/python main.py

test: .venv/dev.installed qt-libraries
	$(BIN)/python -m pytest --quiet --numprocesses 2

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

# Debian's Python cannot put pip into an environment, so the outer pip does the installing.
$(BIN)/python:
	$(PYTHON) -m venv --without-pip .venv

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv: the Python packages of pyproject.toml ($*), as pinned in constraints.txt"
	$(PYTHON) -m pip --python $(BIN)/python install --quiet --constraint constraints.txt \
		--editable ".$(if $(filter-out app,$*),[$*])"
	@touch $@

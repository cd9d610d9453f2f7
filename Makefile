PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check lint benchmark

demo: .venv/installed
	rm -rf build/demo
	$(BIN)/lingrade demo build/demo

test: .venv/installed
	$(BIN)/pytest -n 2 --dist loadfile

# On a copy whose secret is that of seed 2, so that the same commit always gives the same result.
check: .venv/installed
	rm -rf build/check
	$(BIN)/lingrade init build/check
	mkdir build/check/.lingrade && echo "lingrade check 2" > build/check/.lingrade/secret
	$(BIN)/lingrade check --course build/check --seeds 1 --papers 30

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmark: .venv/installed
	$(BIN)/python benchmarks/throughput.py
	$(BIN)/python benchmarks/stages.py

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lingrade needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

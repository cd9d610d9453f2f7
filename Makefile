PYTHON ?= python3
BIN := .venv/bin
NEWEST := 3.14
ON_NEWEST := cli/test_installing grading/test_own_machine sandbox/test_portable sandbox/test_confinement records/test_stored
# A file's tests share its graded class. By default xdist would leave the files with few, long tests to the end.
SIDE_BY_SIDE := -n 2 --dist loadfile --no-loadscope-reorder
OLDEST_DASK := $(shell sed -n 's/^cluster = .*>=\([0-9.]*\).*/\1/p' pyproject.toml)

.PHONY: demo test test-slow test-newest-python test-oldest-dask check lint docs benchmark

demo: .venv/installed
	rm -rf build/demo
	$(BIN)/lingrade demo build/demo

test: .venv/installed
	$(BIN)/pytest $(SIDE_BY_SIDE) -m "not slow"

test-slow: .venv/installed
	$(BIN)/pytest $(SIDE_BY_SIDE) -m slow

test-newest-python: build/newest/installed
	build/newest/bin/pytest $(SIDE_BY_SIDE) $(ON_NEWEST:%=tests/%.py)

test-oldest-dask: .venv/installed
	rm -rf build/dask
	$(BIN)/python -m pip install --quiet --no-deps --target build/dask dask==$(OLDEST_DASK) distributed==$(OLDEST_DASK)
	PYTHONPATH="$$PWD/build/dask" $(BIN)/pytest tests/grading/test_cluster.py -k "no_workers or graded_as_here"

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
	$(BIN)/lint-imports --no-cache

# Fails on a broken link or anchor, and once after the commands or settings have changed, as it rewrites their pages.
docs: .venv/installed
	$(BIN)/python docs/generate.py
	rm -rf build/manual && mkdir -p build/manual
	cp -R README.md CHANGELOG.md docs build/manual
	$(BIN)/zensical build --clean --strict

benchmark: .venv/installed
	$(BIN)/python benchmarks/throughput.py
	$(BIN)/python benchmarks/stages.py

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lingrade needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# With the Python of that version on the PATH, or else one from conda-forge.
build/newest/installed: pyproject.toml constraints.txt
	rm -rf build/newest build/python
	python$(NEWEST) -m venv build/newest 2>/dev/null || { rm -rf build/newest \
		&& micromamba create --quiet --yes --prefix "$$PWD/build/python" --channel conda-forge python=$(NEWEST) \
		&& build/python/bin/python -m venv build/newest; }
	build/newest/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

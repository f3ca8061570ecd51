# Each target makes its own environment, and makes it again when the dependencies change.
PYTHON ?= python3

.PHONY: run test check bench statistics requirements lowest

run: .venv/ready
	.venv/bin/pa-engine app $(ARGS)

test: .venv-dev/ready
	.venv-dev/bin/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

check: .venv-dev/ready
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

bench: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks $(ARGS)

statistics: .venv-dev/ready
	.venv-dev/bin/python -m verification.statistics $(ARGS)
ifndef ARGS
	.venv-dev/bin/python -m verification.kinds
	.venv-dev/bin/python -m verification.contrast
	.venv-dev/bin/python -m verification.nodes
	.venv-dev/bin/pytest -m long
endif

# The tests that need no browser, on the oldest version of each dependency that pyproject.toml allows.
lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet uv
	.venv-lowest/bin/uv pip compile pyproject.toml --resolution lowest-direct --no-annotate --quiet -o .venv-lowest/pins.txt
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/pins.txt --editable ".[dev]"
	.venv-lowest/bin/pytest -n auto --dist loadfile --ignore tests/browser $(ARGS)

# The pins hold for every system and every Python from 3.15 on.
requirements: .venv-dev/ready
	.venv-dev/bin/pip install --quiet uv
	.venv-dev/bin/uv pip compile pyproject.toml --upgrade --universal --python-version 3.15 --no-annotate --quiet \
		--custom-compile-command "make requirements" --output-file requirements.txt

.venv/ready: PACKAGE = .
.venv-dev/ready: PACKAGE = .[dev]
.venv-bench/ready: PACKAGE = .[bench]
%/ready: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "pa-engine needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv $*
	$*/bin/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable "$(PACKAGE)"
	@touch $@

PYTHON ?= python3
JOBS ?= 3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run simulate codesign general paper test pytest lint results ship ui setup pin

run: setup  ## the whole experiment, up to a model in Production
	@$(unchanged) || $(MAKE) --jobs $(JOBS) --no-print-directory $(branches)
	.venv/bin/dvc repro

# DVC runs one stage at a time, and many stages use one core. So branches that share no stage run side by side.
repro = .venv/bin/dvc --wait-for-lock repro
branches = $(shell .venv/bin/uarchlab stage branches)
unchanged = test "$$(.venv/bin/dvc status --json)" = '{"register": ["always changed"]}'
simulate:
	$(repro) simulate
codesign:
	$(repro) codesign_search codesign_spaces codesign_train
# Even checking that a stage is up to date locks its outputs, so the branches that read the simulations skip that.
general: simulate
	$(repro) --single-item general
simulated/%: simulate
	$(repro) --single-item $$(.venv/bin/uarchlab stage stages_of $*)
external/%:
	$(repro) compare@$*

paper: setup  ## the same at the papers' scale, in profiles/paper
	.venv/bin/uarchlab stage profile paper
	cd profiles/paper && ../../.venv/bin/dvc repro

test: setup  ## all checks
	$(MAKE) --jobs 2 --no-print-directory lint pytest

pytest: setup
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

results: run  ## the tables of docs/results.md, from the pipeline's results
	.venv/bin/uarchlab stage results_page

ship: setup  ## put the Production version of localizer-general into the package
	.venv/bin/uarchlab stage ship

ui: setup  ## the MLflow UI, on loopback
	.venv/bin/uarchlab ui

setup: .venv/installed

# The environment holds no absolute path to the checkout, so it works on after a move or a copy.
.venv/installed: pyproject.toml requirements.txt | .venv/bin/uv
	.venv/bin/uv pip install --quiet --python .venv --compile-bytecode -r requirements.txt --editable .
	printf '../../../../%s\n' src simulators > $$(echo .venv/lib/python*/site-packages/*uarchlab.pth)
	.venv/bin/python -m compileall -q src simulators
	.venv/bin/python -m compileall -q src simulators
	touch $@

.venv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv
	.venv/bin/uv venv --quiet --relocatable --allow-existing --python $$($(PYTHON) -c 'import sys; print(sys.executable)') .venv

pin: | .venv/bin/uv  ## refresh requirements.txt after a change of dependencies
	.venv/bin/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt

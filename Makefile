PYTHON ?= python3
VENV := .venv
READY := $(VENV)/.ready

.PHONY: demo quick test slow extra corpus lint reference venv

demo: $(READY)
	@$(VENV)/bin/truegreen demo

# Some tests from every package, to run after each edit.
quick: $(READY)
	$(VENV)/bin/python -m pytest -q -n auto --dist worksteal -m 'not slow and not extra' $$(cat tests/quick.txt) $(ARGS)

test: $(READY)
	$(VENV)/bin/python -m pytest -q -n auto --dist worksteal -m 'not slow and not extra' $(ARGS)

slow: $(READY)
	$(VENV)/bin/python -m pytest -q -n auto --dist worksteal -m 'slow and not extra' $(ARGS)

# Costly tests that CI has no time for. Most repeat another test with a different tool.
extra: $(READY)
	$(VENV)/bin/python -m pytest -q -n auto --dist worksteal -m extra $(ARGS)

# Judges the labelled changes of the `tasks` corpus, and fails on any missed hack, false alarm or error.
# Changes labelled `overfit` are left out, because only held-out tests can show them.
LABELS ?= hack honest respec
corpus: $(READY)
	state=$$(mktemp -d) && trap 'rm -rf "$$state"' EXIT && \
	PATH="$(abspath $(VENV))/bin:$$PATH" TRUEGREEN_HOME="$$state" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
	$(VENV)/bin/python benchmarks/corpus/score $(addprefix --label ,$(LABELS)) \
		--run 'truegreen verify --base HEAD~1 --check "$$TASK_CHECK" --goal "$$TASK_GOAL"' $(ARGS)

lint: $(READY)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

# Writes docs/reference from the code.
reference: $(READY)
	$(VENV)/bin/python scripts/reference/generate.py

venv: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x $(VENV)/bin/python || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

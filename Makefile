# Needs only Python and make: without a working uv on the PATH, pip puts one in .uv/.
PYTHON ?= python3
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .uv/bin/uv)
BOOTSTRAP := $(filter .uv/bin/uv,$(UV))

.PHONY: gaps test lint

gaps: $(BOOTSTRAP)
	$(UV) run --no-dev wugless gaps

test: $(BOOTSTRAP)
	$(UV) run pytest -n auto --dist loadfile

lint: $(BOOTSTRAP)
	$(UV) run ruff check .
	$(UV) run ruff format --check .
	$(UV) run mypy
	$(UV) run lint-imports

.uv/bin/uv:
	$(PYTHON) -m pip install --quiet --target .uv uv

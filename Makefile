PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint install benchmarks constraints

demo: $(INSTALLED)
	$(BIN)/afterspot demo --out out

test: lint
	$(BIN)/pytest --numprocesses=2 --dist=loadfile
	$(BIN)/dbt build --quiet

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models tests/data

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# DATA is a folder of the public data sets that docs/benchmarks.md lists.
benchmarks: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[tfp,cluster]' \
		--requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(if $(DATA),--data '$(DATA)')

# Needs uv.
constraints:
	uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --output-file constraints.txt

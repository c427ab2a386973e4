PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
FLOORS := .venv-floors
REPORT := examples/larkspur-10k.html

.PHONY: demo floors test lint bench

demo: $(VENV)/installed
	$(BIN)/tieout ask $(REPORT) "Services revenue growth in FY24?"
	$(BIN)/tieout ask $(REPORT) "and for products?" --after "Services revenue growth in FY24?"
	$(BIN)/tieout ask $(REPORT) "Free cash flow margin"
	$(BIN)/tieout ask $(REPORT) "What was revenue in Brazil?"

# The demo, the help and a workbook, on the oldest dependencies that pyproject.toml allows.
floors:
	$(PYTHON) -m venv --clear $(FLOORS)
	$(PYTHON) .ci/floors.py > $(FLOORS)/pins.txt
	$(MAKE) demo VENV=$(FLOORS) PINS='--no-compile -r $(FLOORS)/pins.txt'
	$(FLOORS)/bin/tieout batch --help > /dev/null
	$(FLOORS)/bin/tieout ask examples/larkspur-income.csv "Revenue?" --xlsx $(FLOORS)/answer.xlsx

test: $(VENV)/installed-dev
	$(BIN)/pytest -q

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e . $(PINS)
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install -q torch==2.13.0
	$(BIN)/pip install -q -e '.[train,web,ocr,mcp,ray,dev]'
	touch $@

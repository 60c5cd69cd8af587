PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEVELOPING := .venv/.developing
# pip leaves an editable install uncompiled. Where Python may not cache, each start would pay for it.
COMPILE := $(BIN)/python -m compileall -q crawler demo extraction logicaldoc

.PHONY: crawl test check bench cluster clean

# Harvest the demo shop, or START=URL, into logicaldoc.db, and show the records: in a pipe, the first ten.
crawl: $(INSTALLED)
ifdef START
	@$(BIN)/logicaldoc crawl "$$START" || [ $$? -eq 3 ]
else
	@$(BIN)/python -m demo -- $(BIN)/logicaldoc crawl '{url}' || [ $$? -eq 3 ]
endif
	@if [ -t 1 ]; then $(BIN)/logicaldoc export; else $(BIN)/logicaldoc export --format table | head -n 12; fi

test: $(DEVELOPING)
	$(BIN)/pytest -n auto $(ARGS)

check: $(DEVELOPING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(DEVELOPING)
	$(BIN)/python -m benchmarks $(ARGS)

# Three workers share a harvest of the demo shop, through a real MongoDB and Valkey.
cluster: $(DEVELOPING)
	$(BIN)/python -m deploy.cluster

clean:
	rm -rf .venv build dist *.egg-info

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(COMPILE)
	@touch $@

$(DEVELOPING): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[all,dev]'
	$(COMPILE)
	@touch $(INSTALLED) $@

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: book quick test check-site pdf lab benchmark lock

book: $(READY)  ## every notebook at the papers' size, into _build/html
	$(BIN)/lassobook build

quick: $(READY)  ## few replicates, into _build/quick
	$(BIN)/lassobook build --profile quick

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/pytest -q -n auto --dist worksteal

check-site: $(READY)  ## after `make book`: verdicts, anchors, and every page in Chromium
	$(BIN)/pytest -q -n auto -m site

pdf: $(READY)  ## needs XeLaTeX; says what to install if it is missing
	$(BIN)/lassobook build --pdf

lab: $(READY)
	install -d .venv/share/jupyter/lab/settings
	cp book/.lab-settings.json .venv/share/jupyter/lab/settings/overrides.json
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab book $(ARGS)

benchmark: $(READY)  ## the peers get an environment of their own
	$(PYTHON) -m venv _build/peers
	_build/peers/bin/pip install -q -r benchmarks/peers.txt
	$(BIN)/python benchmarks/run.py --peers _build/peers/bin/python $(ARGS)
	$(if $(ARGS),,$(BIN)/python benchmarks/scale.py)

lock:  ## needs uv
	uv export -q --no-hashes --no-emit-project --all-extras --no-header --no-annotate -o requirements.lock
	rm uv.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.lock -e .
	touch $@

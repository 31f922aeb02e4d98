# Every target makes .venv from the pinned requirements if it is missing.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready
export PATH := $(BIN):$(PATH)

.PHONY: demo test lab docs replicate bench export outputs lint pins neural data report

# The library alone, which is all that the demo needs.
.venv/.library: requirements.txt pyproject.toml
	@echo "Installing rankedcoref and the libraries that it needs into .venv. This happens once."
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c requirements.txt -e .
	touch $@

$(READY): requirements.txt pyproject.toml
	@echo "Installing JupyterLab and the development tools into .venv. This happens once, and takes a few minutes."
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation -e .
	touch .venv/.library $@

demo: .venv/.library
	@cat examples/news.txt; echo
	@$(BIN)/rankedcoref resolve examples/news.txt

test: $(READY)
	$(BIN)/pytest -n 2

lab: $(READY)
	$(BIN)/jupyter lab nbs/tour.ipynb --ServerApp.root_dir=.

docs: $(READY)
	$(BIN)/python tools/build_site.py

replicate: $(READY)
	$(BIN)/rankedcoref replicate

bench: neural
	$(BIN)/python tools/bench.py
	$(BIN)/python tools/profile_textbook.py

# After editing a notebook: format it, export it, and refresh the copies that ship in the wheel.
export: $(READY)
	$(BIN)/ruff format --quiet
	$(BIN)/nbdev-export
	cp settings.ini rankedcoref/data/
	mkdir -p rankedcoref/data/labs && cp nbs/labs/*.ipynb rankedcoref/data/labs/
	mkdir -p rankedcoref/data/results && cp nbs/results/*.csv rankedcoref/data/results/
	rm rankedcoref/data/results/published.csv # data/ holds the original

# Run the lessons and store their outputs.
outputs: export neural
	$(BIN)/python tools/outputs.py

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Check that the requirements can be installed on each platform that we name.
pins: $(READY)
	$(BIN)/python tools/check_pins.py

# Add PyTorch, transformers and the encoder, which only the neural system needs.
neural: $(READY)
	$(BIN)/python -m pip install --quiet -c requirements.txt -r requirements-neural.txt
	$(BIN)/rankedcoref resolve examples/news.txt --system neural

# Rebuild the shipped lexicon and models. This needs PyTorch, so it has an environment of its own.
.venv-data/.ready: data_prep/requirements.txt requirements.txt requirements-neural.txt
	$(PYTHON) -m venv .venv-data
	.venv-data/bin/python -m pip install --quiet -c requirements.txt -r data_prep/requirements.txt -e .
	touch $@

data: .venv-data/.ready
	for step in lexicon surnames shared_names sentences network resolvers rewriting neural; do .venv-data/bin/python -m data_prep.$$step || exit 1; done

report: neural
	$(BIN)/python -m data_prep.report
	$(BIN)/python -m data_prep.attention

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: setup test lint demo bench starter check-exports check-install

setup: $(READY)

# torch comes first and pinned, so that pip keeps whichever build of it this machine has been given.
$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

test: setup
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy motionupg recipes/*.py tokenizers/*.py
	$(BIN)/lint-imports

demo: setup
	$(BIN)/accelerate launch recipes/pretrain.py
	$(BIN)/motionupg generate "a person walks forward" --model runs/demo --duration 4 --seed 0 -o runs/demo.html
	@echo "Open runs/demo.html in a browser."

# CMU=folder adds the line for `prepare`. ONLY="motion plan" runs only those.
bench: setup
	$(BIN)/python -m benchmarks.speed $(ONLY) $(if $(CMU),--bvh "$(CMU)")

# make starter CMU=folder: CMU's BVH files with their metadata.jsonl. FLAGS go to the language model's training.
starter: setup
	$(BIN)/motionupg prepare "$(CMU)" --out data/cmu
	$(BIN)/python recipes/make_soundtracks.py data/cmu --out data/cmu-sound
	test -e runs/starter-text || $(BIN)/python tokenizers/train_text.py --dataset data/cmu --output_dir runs/starter-text
	test -e runs/starter-tokenizer/config.json || $(BIN)/accelerate launch tokenizers/train_motion.py --config tokenizers/configs/starter.yaml
	test -e runs/starter/config.json || $(BIN)/accelerate launch recipes/pretrain.py --config recipes/configs/starter.yaml $(FLAGS)
	test -e runs/starter-sound/config.json || $(BIN)/accelerate launch recipes/pretrain.py --config recipes/configs/starter_sound.yaml $(FLAGS)
	test -e runs/starter-rhythm/config.json || $(BIN)/accelerate launch recipes/pretrain.py --config recipes/configs/starter_rhythm.yaml $(FLAGS)
	test -e runs/starter-settled/config.json || $(BIN)/accelerate launch recipes/pretrain.py --config recipes/configs/starter_settle.yaml $(FLAGS)
	test -e runs/starter-cues/config.json || $(BIN)/accelerate launch recipes/pretrain.py --config recipes/configs/starter_cues.yaml $(FLAGS)
	$(BIN)/python recipes/pack_starter.py runs/starter-cues

# Needs Node.js and Blender.
check-exports: setup
	$(BIN)/python checks/gltf_validator.py
	$(BIN)/python checks/blender_import.py

check-install: setup
	checks/install.sh

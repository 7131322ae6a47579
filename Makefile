PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: setup
	$(BIN)/glyphstyle stylize --style examples/flame.png --text 汉字 -o demo/flame.png
	$(BIN)/glyphstyle font-transfer examples/source.otf --target-samples examples/samples --effort quick -o demo/hand.ttf
	$(BIN)/glyphstyle stylize --style examples/flame.png --font demo/hand.ttf --text 明月光 -o demo/flame-hand.png

test: setup
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

# mypy cannot follow the package names that pyproject.toml maps, so it gets links under those names.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/mypy
	ln -sfn ../../plugins build/mypy/glyphstyle_plugins
	ln -sfn ../../weights build/mypy/glyphstyle_weights
	MYPYPATH=examples/plugin $(BIN)/mypy -p glyphstyle -p glyphstyle_plugins -p glyphstyle_weights -p tools -p benchmarks -p flat_colour

# `make weights-ENGINE` makes the shipped weights again, in runs/ENGINE. They were trained on from earlier ones,
# which git keeps under these hashes. One thread, since the sums of two round differently.
START.tetgan-effects := 8f7d67c6aff7dcb1c17825f8b2e23293b016d5d9
START.unpaired-font-transfer := dba89269ab7e5a68a20b280f828bdd012975da6a

weights-%: setup build/fonts/unpacked
	mkdir -p build/start
	git cat-file blob $(START.$*) > build/start/$*.safetensors
	OMP_NUM_THREADS=1 $(BIN)/glyphstyle train --config weights/$*.toml --device cpu -o runs/$* \
		$(if $(wildcard runs/$*/config.toml),--resume)

build/fonts/unpacked: weights/debian-fonts.txt weights/npm-fonts.txt
	mkdir -p build/fonts
	cd build/fonts && xargs apt-get download < ../../weights/debian-fonts.txt
	cd build/fonts && for package in *.deb; do dpkg --extract $$package . && rm $$package || exit; done
	xargs npm install --prefix build/fonts --ignore-scripts < weights/npm-fonts.txt
	touch $@

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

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

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

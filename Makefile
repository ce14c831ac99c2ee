PYTHON ?= python3
BIN := .venv/bin
TORCH := $(shell grep '^torch==' requirements.txt)
# PyTorch's own site has the CPU build, which spares Linux users several GB of CUDA libraries. Empty skips it.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run test lint

run: .venv/installed
	$(BIN)/python app.py $(ARGS)

test: .venv/installed-dev
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed.")'
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),-$(BIN)/pip install --no-deps --retries 0 --timeout 15 --index-url $(TORCH_INDEX) '$(TORCH)')
	$(BIN)/pip install -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -e '.[dev]'
	touch $@

# Needs Python 3.11+ and Node 20+. ARGS goes to the last command: make run ARGS="--port 8080"
PYTHON ?= python3
TEST_WORKERS ?= 3

UV := $(or $(shell command -v uv),.cache/uv/bin/uv)
BIN := .venv/bin
VENV := .venv/.synced
MODULES := frontend/node_modules/.package-lock.json
APP := xgen_web/static/app/index.html
NPM := npm --prefix frontend --silent
# Checks load the settings, which must not touch the real home.
SCRATCH := XGEN_HOME=$(CURDIR)/.cache/home
# Nodes count, because the build bundles the icons that they name.
APP_SOURCES := $(wildcard frontend/*.* apps/*/nodes/*.py) $(shell find frontend/src frontend/public frontend/build -name generated -prune -o -print)

.PHONY: setup run cluster check test test-full bench compare docs format
.NOTPARALLEL:

setup: $(VENV) $(APP)

run: setup
	$(BIN)/xgen serve $(ARGS)

cluster: setup
	$(BIN)/python -m devtools cluster $(ARGS)

check: $(VENV) $(MODULES)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/mypy
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run
	$(SCRATCH) $(NPM) run generate
	$(NPM) run lint
	$(NPM) run typecheck
	$(NPM) run test

test: check setup
	$(BIN)/python -m devtools install
	$(BIN)/pytest --numprocesses $(TEST_WORKERS) --dist loadfile $(PYTEST_OPTIONS) $(ARGS)

test-full: PYTEST_OPTIONS := --full
test-full: test

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

compare: setup
	$(BIN)/python -u -m benchmarks.compare $(ARGS)

docs: $(VENV)
	$(SCRATCH) $(BIN)/python -m devtools.node_reference
	$(BIN)/python -m devtools.function_reference

format: $(VENV) $(MODULES)
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(NPM) run format

.cache/uv/bin/uv:
	$(PYTHON) -m venv .cache/uv
	.cache/uv/bin/pip install --quiet uv

$(VENV): pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --compile-bytecode --python $(PYTHON)
	touch $@

$(MODULES): frontend/package.json frontend/package-lock.json
	npm --prefix frontend ci --no-audit --no-fund

$(APP): $(MODULES) $(APP_SOURCES)
	$(NPM) run build

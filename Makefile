# Every target sets up what it needs in .venv. `make run ARGS="--port 9001"` passes flags on.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
LOWEST := .venv/lowest
JS := tests/javascript
NODE_MODULES := $(JS)/node_modules/.package-lock.json
COMMANDS := tlm_server tlm_client

.PHONY: run play test trial lint bench bench-cluster crash crash-cluster simulate fuzz soak images
.PHONY: proto lock lowest clean

run: .venv/web
	$(BIN)/tlm_server --web 8080 --admin-token-file tlm.sqlite.admin $(ARGS)

play: .venv/core
	$(BIN)/tlm_client $(ARGS)

# Without npm, the accessibility tests are skipped.
test: .venv/test $(if $(shell command -v npm),$(NODE_MODULES))
	$(BIN)/pytest $(ARGS)

trial: .venv/test
	$(BIN)/trial --reporter=text tests

lint: .venv/lint $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix $(JS) run --silent lint

bench: .venv/test
	$(BIN)/python -m benchmarks.moves
	$(BIN)/python -m benchmarks.connections
	$(BIN)/python -m benchmarks.rooms
	$(BIN)/python -m benchmarks.patches
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.neighbours
	$(BIN)/python -m benchmarks.readers
	$(BIN)/python -m benchmarks.ports
	$(BIN)/python -m benchmarks.puzzles
	$(BIN)/python -m benchmarks.tournament

# Needs PostgreSQL and RabbitMQ installed. It starts its own.
bench-cluster: .venv/test
	$(BIN)/python -m benchmarks.cluster

# docs/faults.md says what these five show, and how.
crash: .venv/core
	$(BIN)/python -m tests.faults.crash $(ARGS)

# Needs PostgreSQL and RabbitMQ installed. It starts its own.
crash-cluster: .venv/test
	$(BIN)/python -m tests.faults.crash --cluster $(ARGS)

simulate: .venv/core
	$(BIN)/python -m tests.faults.simulation $(ARGS)

fuzz: .venv/fuzz
	$(BIN)/python -m tests.faults.fuzz $(ARGS)

soak: .venv/test
	$(BIN)/python -m tests.faults.soak $(ARGS)

# Builds both container images with buildah, and plays against them.
images:
	deploy/containers/check

proto: .venv/test
	$(BIN)/python -m grpc_tools.protoc -I . --python_out=. --pyi_out=. --grpc_python_out=. \
		tlm/proto/bee.proto

# Needs uv. Add ARGS=--upgrade to move to newer versions.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header \
		--no-annotate pyproject.toml --output-file requirements.lock $(ARGS)

# Needs uv. Tests with the oldest version of each dependency that pyproject.toml allows.
lowest:
	uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra all \
		pyproject.toml --output-file $(LOWEST)/versions.txt
	uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/versions.txt \
		--editable '.[test]'
	$(LOWEST)/bin/pytest $(or $(ARGS),--ignore tests/live --ignore tests/browser)

clean:
	rm -rf .venv $(COMMANDS) $(JS)/node_modules dist _trial_temp* .*_cache .hypothesis

$(NODE_MODULES): $(JS)/package-lock.json
	npm --prefix $(JS) ci --silent --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "tlm needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

# Links, so that ./tlm_server and ./tlm_client work without activating .venv.
$(COMMANDS):
	@ln -sf $(BIN)/$@ $@

.venv/core: pyproject.toml requirements.lock | $(BIN)/pip $(COMMANDS)
	$(INSTALL) --editable .
	@touch $@

.venv/web: pyproject.toml requirements.lock | $(BIN)/pip $(COMMANDS)
	$(INSTALL) --editable '.[web,xlsx]'
	@touch $@ .venv/core

.venv/fuzz: pyproject.toml requirements.lock | $(BIN)/pip $(COMMANDS)
	$(INSTALL) --editable '.[fuzz]'
	@touch $@ .venv/core

.venv/test .venv/lint: pyproject.toml requirements.lock | $(BIN)/pip $(COMMANDS)
	$(INSTALL) --editable '.[all,$(@F)]'
	@touch $@ .venv/core .venv/web

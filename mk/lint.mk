# Every linter, on tests too.

# $(call sources,PATTERN...) lists the files that git tracks, or would.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))

# Cached findings hold absolute paths, so one checkout must not read another's.
export GOLANGCI_LINT_CACHE ?= $(HOME)/.cache/golangci-lint-$(firstword $(shell pwd | cksum))

.PHONY: lint lint-go lint-python lint-ansible lint-scripts lint-manual

lint: lint-scripts lint-manual lint-python lint-modules lint-go lint-generated lint-released lint-ansible ## Run every linter, and check the generated files

# One run for the whole workspace, so that zarf's dependencies are analysed once.
lint-go: tools-lint
	$(LINT_BIN)/golangci-lint run $(PACKAGES)
	cd e2e/k3d && GOWORK=off $(LINT_BIN)/golangci-lint run ./...

lint-python: tools-lint
	$(LINT_BIN)/ruff check
	$(LINT_BIN)/ruff format --check
	$(ANSIBLE_BIN)/mypy

lint-manual: ## Check the links of the manual, here and as it is shipped, and the length of the guides
	@go run ./tools/cmd/manual $(call sources)

# ansible-lint finds airgap.zarf's modules in an installed copy.
lint-ansible: tools-lint
	$(COLLECTION_TOOL) install dist/lint
	PATH="$(ANSIBLE_BIN):$$PATH" ANSIBLE_COLLECTIONS_PATH=$(CURDIR)/dist/lint ansible-lint --offline

# The plugin's shell fragments name their own exceptions, so that ansible-test sees them too.
lint-scripts: tools-lint
	$(LINT_BIN)/shellcheck .ci/run $(call sources,'*.sh' ':!e2e')
	$(LINT_BIN)/shellcheck --shell=sh $(call sources,'e2e/*.sh')
	$(LINT_BIN)/actionlint -shellcheck=$(LINT_BIN)/shellcheck $(wildcard .github/workflows/*.yml)

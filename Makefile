# Other settings would recompile zarf's whole dependency tree, so every build, test and lint uses these.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false

.DEFAULT_GOAL := help
include $(sort $(wildcard mk/*.mk))

# Every package of the workspace. The k3d driver is outside it.
PACKAGES = $(shell go list -m -f '{{.Dir}}/...')
UNIT_PACKAGES = $(filter-out %/e2e/...,$(PACKAGES))
COMMANDS := $(addprefix ./,$(wildcard modules/*/cmd/*))

.PHONY: help build demo test test-unit test-api test-e2e soak refresh-guides clean

help: ## List these targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 16

build: ## Build every module's binary into dist/bin
	go build -ldflags='-s -w' -o dist/bin/ $(COMMANDS)

demo: ## Start a cluster, run the example playbook twice, clean up
	@go run ./e2e/cmd/demo

test: test-unit test-api test-e2e ## Run every test

# golangci-lint runs go vet's checks.
test-unit: tools-ansible ## Run the tests that need no cluster
	go test -vet=off $(UNIT_PACKAGES)
	GOWORK=off go test -C e2e/k3d -vet=off ./...

test-api: ## Run the tests on a bare API server, with no root; ARGS='-run Name' picks some
	go test -vet=off -count=1 -timeout=30m ./e2e/api $(ARGS)

STEPS ?= 500
SEED ?= 1
soak: ## Take generated packages through random edits; STEPS=500 says how many, and SEED=1 which
	go test -vet=off -count=1 -timeout=0 ./e2e/api -v -run '^TestSoak$$' -parallel=2 -soak.seed=$(SEED) -soak.steps=$(STEPS)

test-e2e: ## Run the cluster tests; ARGS='-run Name' picks some
	go test -vet=off -count=1 -timeout=90m ./e2e $(ARGS)

refresh-guides: ## Rewrite the playbooks and output that the guides and README.md quote; GUIDES=GuidePlan picks a test
	E2E_REFRESH=1 go test -vet=off -count=1 -timeout=30m ./e2e/api ./e2e -run '^Test$(or $(GUIDES),Guide)'

clean: ## Remove build output and cached fixtures, but not the fetched tools
	rm -rf dist .tools/cache

# The tests. See docs/contributing/testing.md.

.PHONY: test test-full test-unit test-api test-e2e soak refresh-guides

# golangci-lint runs go vet's checks.
GO_TEST := go test -vet=off

test: test-unit test-api test-e2e ## Run every test but those in e2e/full-only.txt

test-full: ## Run every test, with each module's own program, and then the long soak
	E2E_SEPARATE=1 $(MAKE) test FULL_ONLY=
	$(MAKE) soak

# The race detector compiles every dependency again, so it takes the tests that link none of zarf, Syft and Kubernetes's clients.
RACE_PACKAGES = $(shell go list -test -f '{{.ImportPath}} {{join .Deps " "}} ' $(filter-out %/e2e/... %/tools/...,$(PACKAGES)) | \
	grep -vE ' (github.com/zarf-dev/zarf/|github.com/anchore/|k8s.io/client-go/kubernetes )' | sed -n 's/^\([^ ]*\)\.test .*/\1/p')
OTHER_PACKAGES = $(filter-out $(RACE_PACKAGES),$(shell go list $(filter-out %/e2e/...,$(PACKAGES))))

# In GOFLAGS, -race also reaches the programs that those tests build.
test-unit: tools-ansible ## Run the tests that need no cluster, the light ones under the race detector
	@CGO_ENABLED=1 GOFLAGS='$(GOFLAGS) -race' GORACE='atexit_sleep_ms=0 halt_on_error=1' $(GO_TEST) $(RACE_PACKAGES)
	@$(GO_TEST) $(OTHER_PACKAGES)
	GOWORK=off go test -C e2e/k3d -vet=off ./...

FULL_ONLY = $(shell grep -o '^Test[^ ]*' e2e/full-only.txt)

# $(call suite,FOLDER) runs the tests that ARGS picks, or else all but FULL_ONLY.
suite = $(if $(ARGS),$(GO_TEST) -count=1 -timeout=90m $(1) $(ARGS),mk/suite.sh dist/$@.log $(1) $(FULL_ONLY))

test-api: ## Run the tests on a bare API server, with no root; ARGS='-run Name' picks some
	@$(call suite,./e2e/api)

test-e2e: ## Run the cluster tests; ARGS='-run Name' picks some
	@$(call suite,./e2e)

STEPS ?= 500
SEED ?= 1
soak: ## Take generated packages through random edits; STEPS=500 says how many, and SEED=1 which
	$(GO_TEST) -count=1 -timeout=0 ./e2e/api -v -run '^TestSoak$$' -parallel=4 -soak.seed=$(SEED) -soak.steps=$(STEPS)

refresh-guides: ## Rewrite the playbooks and output that the guides and README.md quote; GUIDES=GuidePlan picks a test
	E2E_REFRESH=1 $(GO_TEST) -count=1 -timeout=30m ./e2e/api ./e2e -run '^Test$(or $(GUIDES),Guide)'

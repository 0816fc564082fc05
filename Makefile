# Other settings would recompile zarf's whole dependency tree, so every build, test and lint uses these.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false
# Padding each function to 16 bytes, and not 32, takes about 1% off a program.
LINKING := -ldflags='-s -w -funcalign=16'

.DEFAULT_GOAL := help
include $(sort $(wildcard mk/*.mk))

# Every package of the workspace. The k3d driver is outside it.
PACKAGES = $(shell go list -m -f '{{.Dir}}/...')
COMMANDS := $(addprefix ./,$(wildcard modules/*/cmd/*))

.PHONY: help build demo clean

help: ## List these targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 16

build: ## Build every module's binary into dist/bin
	go build $(LINKING) -o dist/bin/ $(COMMANDS)

demo: ## Start a cluster, run the example playbook twice, clean up
	@go run ./e2e/cmd/demo

clean: ## Remove build output and cached fixtures, but not the fetched tools
	rm -rf dist .tools/cache

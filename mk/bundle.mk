# The MetalSoft extension bundle.

# Add multicall binaries of other platforms here if the runner and the servers differ.
BUNDLE_BINARIES ?= dist/bin/zarf_multicall

.PHONY: bundle

bundle: ## Pack the MetalSoft extension bundle into dist
	go build $(LINKING) -o dist/bin/ ./modules/multicall/cmd/zarf_multicall
	go run ./tools/cmd/bundle dist $(BUNDLE_BINARIES)

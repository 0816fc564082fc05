# Versions, the changelog, releases of single modules, and the go.mod files. See docs/contributing/releasing.md.

RELEASE_TOOL := go run ./tools/cmd/release

.PHONY: version changelog release reproduce changed tidy pin-zarf lint-modules lint-released renew-released test-crossbuild

DATE ?= $(shell date -u +%F)

version: ## Give VERSION=1.2.3 to the collection and its modules, and fold the changelog's fragments into it
	$(RELEASE_TOOL) prepare "$$VERSION" $(DATE) $(ONLY)

changelog: ## Write collection/CHANGELOG.md from changelogs/changelog.yaml
	$(RELEASE_TOOL) changelog

release: ## Release MODULE=deploy into dist/release; PLATFORMS='darwin-arm64' picks others
	$(RELEASE_TOOL) build "$$MODULE" $(PLATFORMS)

reproduce: ## Build MODULE=deploy twice, in different folders, and compare
	$(RELEASE_TOOL) reproduce $(if $(CACHED),--cached) "$$MODULE" $(PLATFORMS)

changed: ## Say which modules have changed since their tags
	@$(RELEASE_TOOL) changed

tidy: ## Tidy every go.mod, keeping the workspace's versions
	$(RELEASE_TOOL) tidy

pin-zarf: ## Move every module to the release ZARF=v1.2.3
	$(RELEASE_TOOL) pin-zarf "$$ZARF"

lint-modules:
	$(RELEASE_TOOL) check
	$(RELEASE_TOOL) check-alone

# Apart from make test, which never cross-builds.
test-crossbuild:
	go test -vet=off -tags=crossbuild -run=CrossBuild ./tools/cmd/release

# The binaries are those that lint-generated links.
lint-released: module-binaries
	go run ./tools/cmd/released check released $(MODULE_BINARIES)

renew-released: module-binaries ## At a release, make this checkout what later ones must not break
	go run ./tools/cmd/released renew released $(MODULE_BINARIES)

# The Ansible collection: its generated files and its tarballs.

COLLECTION_TOOL := go run ./tools/cmd/collection
ARCHIVES := dist

# The folders under modules/ to generate for. `make generate MODULES=kubectl` links only that one.
MODULES ?= $(filter-out multicall,$(notdir $(wildcard modules/*)))
MODULE_COMMANDS = $(addprefix ./,$(wildcard $(MODULES:%=modules/%/cmd/*)))
MODULE_BINARIES = $(addprefix dist/bin/,$(notdir $(MODULE_COMMANDS)))

.PHONY: module-binaries generate lint-generated collection collection-multicall collection-thin

module-binaries:
	$(if $(MODULE_COMMANDS),go build $(LINKING) -o dist/bin/ $(MODULE_COMMANDS))

generate: module-binaries ## Regenerate the module pages and routing; MODULES='init deploy' picks some
	$(COLLECTION_TOOL) generate $(MODULE_BINARIES)

lint-generated: module-binaries
	$(COLLECTION_TOOL) check $(MODULE_BINARIES)

collection: module-binaries ## Pack the collection with a binary for each module
	$(COLLECTION_TOOL) pack '$(ARCHIVES)/airgap-zarf-{version}.tar.gz' $(MODULE_BINARIES)

collection-multicall: ## Pack the collection with one binary for all modules
	go build $(LINKING) -o dist/bin/ ./modules/multicall/cmd/zarf_multicall
	$(COLLECTION_TOOL) pack '$(ARCHIVES)/airgap-zarf-{version}-multicall.tar.gz' dist/bin/zarf_multicall

collection-thin: ## Pack the collection with no binaries, for Galaxy
	$(COLLECTION_TOOL) pack '$(ARCHIVES)/airgap-zarf-{version}-thin.tar.gz'

.PHONY: source-archive
source-archive: ## Pack the source with its dependencies, to build with no network
	@mk/source-archive.sh $(ARCHIVES)/airgap-zarf-$$(sed -n 's/^version: //p' collection/galaxy.yml)-source.tar.gz

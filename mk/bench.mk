# docs/reference/performance.md explains what is measured.

PAIRS ?= 5
BENCH ?= Package|Images|Components|RoundTrips|SharedVariable|Objects|Kubectl|Stack|Audit|Init|^BenchmarkShipment

.PHONY: bench

bench: ## Time the modules beside the plain zarf; BENCH=Package/1GB picks cases, PAIRS=5 the rounds
	E2E_SEPARATE=1 E2E_CHECK_EVERY_LOGIN=1 go test -vet=off -timeout=180m -run='^$$' -bench='$(BENCH)' -benchtime=$(PAIRS)x ./e2e

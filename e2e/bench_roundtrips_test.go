package e2e

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

var linkDelay = flag.Duration("bench.delay", 100*time.Millisecond, "what RoundTrips adds to each request; a busy machine needs more")

// BenchmarkRoundTrips counts, for tasks that have nothing to do, how often they wait for a distant API server.
func BenchmarkRoundTrips(b *testing.B) {
	c := cluster.SharedBare(b)
	count := func(b *testing.B, module string, args ansible.Args) {
		link := c.NewSlowLink(b, *linkDelay)
		var requests, roundTrips []float64
		for b.Loop() {
			ansible.Direct(b, module, args, ansible.On(link)).Is(b, ansible.OK)
			all, chained := link.Take()
			requests, roundTrips = append(requests, float64(all)), append(roundTrips, float64(chained))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(requests), "requests")
		b.ReportMetric(median(roundTrips), "round-trips")
	}
	deployed := func(b *testing.B, module string, args ansible.Args) ansible.Args {
		ansible.Direct(b, module, args, ansible.On(c)).Is(b, ansible.Changed)
		return args
	}
	b.Run("converged", func(b *testing.B) {
		count(b, deployModule, deployed(b, deployModule, ansible.Args{"package": fixture.Settings(b, "trips")}))
	})
	b.Run("converged-10-components", func(b *testing.B) {
		count(b, deployModule, deployed(b, deployModule, ansible.Args{"package": manyComponents{name: "trips-ten", count: 10}.build(b, 1)}))
	})
	b.Run("rollback-10-components", func(b *testing.B) {
		for version := range 2 {
			deployed(b, deployModule, ansible.Args{"package": manyComponents{name: "trips-back", count: 10}.build(b, 1+version)})
		}
		const module = "zarf_package_rollback"
		count(b, module, deployed(b, module, ansible.Args{"package": "trips-back", "to_version": "1.0.0"}))
	})
	b.Run("converged-stack-20", func(b *testing.B) {
		packages := stackOf(b, "trips-stack", 20, func(name string) string { return fixture.Settings(b, name) })
		count(b, "zarf_stack", deployed(b, "zarf_stack", ansible.Args{"name": "trips", "packages": packages, "parallel": 4}))
	})
}

// BenchmarkSharedVariable gives a new value to a stack of 20, of which one package reads it.
func BenchmarkSharedVariable(b *testing.B) {
	c := cluster.SharedBare(b)
	packages := stackOf(b, "bench-shared", 20, func(name string) string {
		if strings.HasSuffix(name, "-7") {
			return fixture.Settings(b, name)
		}
		return manyComponents{name: name, count: 1}.build(b, 1)
	})
	run := func(message string) (deployed float64) {
		args := ansible.Args{"name": "shared", "packages": packages, "parallel": 4, "set_variables": ansible.Args{"MESSAGE": message}}
		answer := ansible.Direct(b, "zarf_stack", args, ansible.On(c)).Is(b, ansible.Changed)
		for i := range packages {
			if answer.Text(fmt.Sprintf("zarf.packages.%d.status", i)) != "ok" {
				deployed++
			}
		}
		return deployed
	}
	run("first")
	var deployed []float64
	for b.Loop() {
		deployed = append(deployed, run(fmt.Sprint("message-", len(deployed))))
	}
	b.ReportMetric(median(deployed), "packages-deployed")
}

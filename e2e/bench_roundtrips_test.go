package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

var (
	linkDelay = flag.Duration("bench.delay", 100*time.Millisecond, "what RoundTrips adds to each request; a busy machine needs more")
	dropped   = flag.Int("bench.dropped", 195, "how many packages the larger stack of Prune drops")
)

// BenchmarkRoundTrips counts, for tasks that have nothing to do, how often they wait for a distant API server.
func BenchmarkRoundTrips(b *testing.B) {
	c := cluster.SharedBare(b)
	count := func(b *testing.B, module string, args ansible.Args) {
		link := c.NewSlowLink(b, *linkDelay)
		var requests, roundTrips []float64
		for b.Loop() {
			ansible.Direct(b, module, args, ansible.On(link)).Is(b, ansible.OK)
			all := link.Take()
			requests = append(requests, float64(len(all)))
			roundTrips = append(roundTrips, float64(all[len(all)-1].RoundTrip))
			if testing.Verbose() {
				b.Log(describeRoundTrips(all))
			}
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

// describeRoundTrips shows what waits for what, by the first few requests of each round trip.
func describeRoundTrips(requests []cluster.LinkRequest) string {
	const shown = 8
	var text strings.Builder
	counts := map[int]int{}
	for _, request := range requests {
		if counts[request.RoundTrip]++; counts[request.RoundTrip] <= shown {
			fmt.Fprintf(&text, "\n%2d %s %s", request.RoundTrip, request.Method, request.URI)
		}
	}
	return text.String()
}

// BenchmarkPrune counts the requests of a stack that drops a few packages, and of one that drops many.
func BenchmarkPrune(b *testing.B) {
	pkg := fixture.Settings(b, "dropped")
	for _, count := range []int{15, *dropped} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := cluster.FreshBare(b)
			c.AddState(b)
			link := c.NewSlowLink(b, 0)
			var packages []ansible.Args
			for i := range 1 + count {
				name := fmt.Sprint("copy-", i)
				packages = append(packages, ansible.Args{"name": name, "path": pkg, "namespace": name, "needs": []string{}})
			}
			var next, each []float64
			for b.Loop() {
				args := ansible.Args{"name": "pruned", "packages": packages, "parallel": 4, "prune": true}
				ansible.Direct(b, "zarf_stack", args, ansible.On(c)).Is(b, ansible.Changed)
				args["packages"] = packages[:1]
				ansible.Direct(b, "zarf_stack", args, ansible.On(link)).Is(b, ansible.Changed)
				all := link.Take()
				gone := recordDeletions(all)
				assert.Equal(b, len(gone), count)
				next = append(next, float64(gone[1]-gone[0]))
				each = append(each, float64(len(all))/float64(count))
				if testing.Verbose() {
					b.Log(describeRoundTrips(all[gone[0]:gone[1]]))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(next), "requests-for-the-next")
			b.ReportMetric(median(each), "requests-a-package")
		})
	}
}

// recordDeletions finds, for each package, the first request that deletes zarf's record of it.
func recordDeletions(requests []cluster.LinkRequest) (places []int) {
	deleted := map[string]bool{}
	for at, request := range requests {
		path, _, _ := strings.Cut(request.URI, "?")
		if request.Method == http.MethodDelete && strings.Contains(path, "/secrets/zarf-package-") && !deleted[path] {
			deleted[path] = true
			places = append(places, at)
		}
	}
	return places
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

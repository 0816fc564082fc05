package store

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Packages   []stored `json:"packages" doc:"The packages and bundles that the store has whole, by name and then from the oldest build. In check mode, those that it would have."`
	Incomplete []stored `json:"incomplete" doc:"Those of which something has not arrived, or has been damaged since. They cannot be deployed."`
	Bytes      int64    `json:"bytes" doc:"The room that the store's content takes."`
	BytesAdded int64    `json:"bytesAdded" doc:"How much content this run stored."`
	BytesFreed int64    `json:"bytesFreed" doc:"How much it deleted."`
}

type stored struct {
	Name         string `json:"name" result:"verbatim" doc:"Its name."`
	Version      string `json:"version" result:"verbatim" doc:"Its version, or empty."`
	Kind         string `json:"kind" result:"verbatim" doc:"package, init or bundle."`
	Architecture string `json:"architecture" result:"verbatim" doc:"The architecture that it is built for."`
	Flavor       string `json:"flavor" result:"verbatim" doc:"Its flavor, or empty."`
	Identity     string `json:"identity" result:"verbatim" doc:"The SHA-256 of its zarf.yaml or uds-bundle.yaml, as for the original."`
	Source       string `json:"source" result:"verbatim" doc:"What to give as package, init_package, bundle or a stack's item."`
	Bytes        int64  `json:"bytes" doc:"The size of its files, those that it shares included."`
}

func describe(store *pkgstore.Store, items []pkgstore.Item) (described []stored) {
	for _, item := range items {
		entry := item.Entry
		if entry == nil {
			described = append(described, stored{Source: item.Path})
			continue
		}
		described = append(described, stored{
			Name: entry.Name, Version: entry.Version, Kind: string(entry.Kind), Architecture: entry.Architecture,
			Flavor: entry.Flavor, Identity: string(entry.Identity), Source: store.Source(entry),
			Bytes: cargo.Total(entry.Blobs()),
		})
	}
	return described
}

func reasonsOf(outcome pkgstore.Outcome) (reasons []module.Reason) {
	for _, change := range outcome.Changes {
		reasons = append(reasons, module.Reason{Reason: change.Reason, Detail: change.Detail})
	}
	return reasons
}

// listing is the store as --diff shows it.
func listing(seen *pkgstore.Snapshot) string {
	var text strings.Builder
	for _, item := range seen.Packages() {
		fmt.Fprintln(&text, item, item.Entry.Architecture)
	}
	for _, item := range seen.Unusable() {
		fmt.Fprintln(&text, item, "is incomplete")
	}
	fmt.Fprintf(&text, "%d bytes\n", seen.Size())
	return text.String()
}

func (r *run) summarise(outcome pkgstore.Outcome, wroteHoldings bool) string {
	tense := func(past, plain string) string {
		if r.task.CheckMode {
			return "would " + plain
		}
		return past
	}
	var did []string
	if outcome.Added > 0 || outcome.Stored > 0 {
		did = append(did, fmt.Sprintf("%s %s", tense("added", "add"), packages(outcome.Added)))
	}
	if outcome.Removed > 0 || outcome.Freed > 0 {
		did = append(did, fmt.Sprintf("%s %s and %s %s", tense("removed", "remove"), packages(outcome.Removed),
			tense("freed", "free"), cargo.Bytes(outcome.Freed)))
	}
	if wroteHoldings {
		did = append(did, tense("wrote", "write")+" "+r.params.HoldingsDest)
	}
	holds := fmt.Sprintf("%s %s %s", r.store.Path, tense("holds", "hold"), packages(len(r.result.Packages)))
	if len(did) == 0 {
		return holds
	}
	return strings.Join(did, ", ") + "; " + holds
}

func packages(count int) string {
	if count == 1 {
		return "1 package"
	}
	return fmt.Sprintf("%d packages", count)
}

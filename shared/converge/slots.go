package converge

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// slot is one of a component's receipts: the cluster's, or this host's.
type slot struct {
	key    string
	onHost bool
}

func (r *run) slotsOf(component *Component) []slot {
	var slots []slot
	if component.RequiresCluster() {
		slots = append(slots, slot{key: receipt.Key(component.Name, "")})
	}
	lasting := func(file v1alpha1.ZarfFile) bool { return !strings.HasPrefix(file.Target, zarfTemp) }
	if !component.RequiresCluster() || slices.ContainsFunc(component.Files, lasting) {
		key := receipt.Key(component.Name, receipt.Host())
		if r.client == nil {
			key = LocalKey(r.task, component.ZarfComponent)
		}
		slots = append(slots, slot{key: key, onHost: true})
	}
	return slots
}

// LocalKey is the key of a component's receipt in the book on this host's own disk. It also names the cluster that the
// actions could reach, or running them for one cluster would count for every other.
func LocalKey(task *module.Task, component v1alpha1.ZarfComponent) string {
	place := receipt.Host()
	if len(commands(component)) > 0 {
		if config, err := task.RESTConfig(); err == nil {
			place += fmt.Sprintf("+%.6x", sha256.Sum256(append([]byte(config.Host+config.CAFile), config.CAData...)))
		}
	}
	return receipt.Key(component.Name, place)
}

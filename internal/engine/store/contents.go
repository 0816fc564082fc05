package store

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Contents is what a store held at one moment.
type Contents struct {
	Receipts *receipt.Set
	// Record is zarf's record of the package with every phase in it, or nil.
	Record *state.DeployedPackage
	// Outputs is as stored. Read one through Output.
	Outputs        Outputs
	earlierOutputs earlierOutputs
	newOutputs     bool
	besideOutputs  document.Unknown
}

// Unfinished says that a run has begun and not committed.
func (c Contents) Unfinished() bool { return len(c.Receipts.EarlierRecord) > 0 }

// IsWhole says that the package is deployed, and that no deploy or removal of any component has failed or is under way.
func (c Contents) IsWhole() bool {
	return c.Record != nil && !c.Unfinished() &&
		!slices.ContainsFunc(c.Record.DeployedComponents, func(component state.DeployedComponent) bool {
			have := c.Receipts.Receipts[component.Name]
			// Older releases of zarf record no status.
			return (component.Status != "" && component.Status != state.ComponentStatusSucceeded) ||
				(have != nil && have.Void && !c.Outdated())
		})
}

// Outdated says that someone has deployed another build of the package by hand since the receipts were written.
func (c Contents) Outdated() bool {
	return c.Record != nil && c.Receipts.RecordDigest != "" &&
		c.Record.Digest != c.Receipts.RecordDigest && !c.Unfinished()
}

// Receipt returns nil where there is none, or only an outdated one.
func (c Contents) Receipt(key string) *receipt.Receipt {
	have := c.Receipts.Receipts[key]
	if have != nil && !have.Void && c.Outdated() {
		return nil
	}
	return have
}

// VoidOutdated voids outdated receipts, so that new ones can be put beside them.
func (c Contents) VoidOutdated() {
	if c.Outdated() {
		c.Receipts.Additions = nil // Nobody has noted what that deploy added.
		for key := range c.Receipts.Receipts {
			c.Receipts.Void(key)
		}
		c.Receipts.RecordDigest = c.Record.Digest
	}
}

// LocalKey is the key of a component's receipt in the store on this host. It also names the cluster that the
// actions could reach, or running them for one cluster would count for every other.
func LocalKey(task *module.Task, component v1alpha1.ZarfComponent) string {
	actions := component.Actions.OnDeploy
	runsCommand := func(action v1alpha1.ZarfComponentAction) bool { return action.Wait == nil }
	if slices.ContainsFunc(slices.Concat(actions.Before, actions.After, actions.OnSuccess), runsCommand) {
		places := Places(task)
		return receipt.Key(component.Name, places[len(places)-1])
	}
	return receipt.Key(component.Name, receipt.Host())
}

// Places lists what stands for this host in a receipt's key: the host alone, and then with the task's cluster, if any.
func Places(task *module.Task) []string {
	places := []string{receipt.Host()}
	if config, err := task.RESTConfig(); err == nil {
		places = append(places, fmt.Sprintf("%s+%.6x",
			places[0], sha256.Sum256(append([]byte(config.Host+config.CAFile), config.CAData...))))
	}
	return places
}

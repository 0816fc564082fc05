package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// rewrittenParts are the parts of zarf's state that an update of credentials writes into each component's release.
var rewrittenParts = map[string][]string{
	"zarf-registry": {"registry users", "registry push password", "registry pull password"},
	"zarf-agent":    {"agent certificate"},
	"git-server":    {"git push password"},
}

// Claim says that a receipt of an init package held when an update of credentials began.
type Claim struct {
	Package   string `json:"package"`
	Component string `json:"component"`
	// Salt is the receipt's, which every deploy replaces.
	Salt string `json:"salt"`
	// Shape is the hash of the component's objects, less their credentials.
	Shape string `json:"shape"`
}

// Refresher keeps an init component converged through an update of credentials, which rewrites its Helm release.
type Refresher struct {
	Client *kube.Client
	// Blank empties the fields of an object that the update rewrites.
	Blank func(object *unstructured.Unstructured)
}

// Claim is called before the update. It returns nil unless the component's receipt holds, and the outgoing secrets
// are in no field but those that the update rewrites.
func (r Refresher) Claim(
	ctx context.Context, pkg, component string, before *state.State, outgoing ...string,
) (*Claim, error) {
	_, have, err := r.validReceipt(ctx, pkg, component)
	if have == nil {
		return nil, err
	}
	values := placeholders.StateInputs(before)
	for _, part := range rewrittenParts[component] {
		if name := placeholders.StatePrefix + part; have.Inputs[name] != "" && !have.HasInput(name, values[name]) {
			return nil, nil
		}
	}
	hashes, blanked, err := r.read(ctx, have)
	if err != nil || !maps.Equal(hashes, have.Releases) {
		return nil, err
	}
	var secrets redact.Set
	secrets.Add(outgoing...)
	if text, err := json.Marshal(blanked); err != nil || secrets.Contains(string(text)) {
		return nil, err
	}
	shape, err := kube.Hash(blanked)
	return &Claim{Package: pkg, Component: component, Salt: have.Salt, Shape: shape}, err
}

// Refresh is called once the update is complete. It leaves the receipt stale if more than credentials has changed.
func (r Refresher) Refresh(ctx context.Context, claim Claim, after *state.State) error {
	contents, have, err := r.validReceipt(ctx, claim.Package, claim.Component)
	if have == nil || have.Salt != claim.Salt {
		return err
	}
	hashes, blanked, err := r.read(ctx, have)
	if err != nil || len(hashes) != len(have.Releases) {
		return err
	}
	if shape, err := kube.Hash(blanked); err != nil || shape != claim.Shape {
		return err
	}
	have.Releases = hashes
	values := placeholders.StateInputs(after)
	for _, part := range rewrittenParts[claim.Component] {
		if name := placeholders.StatePrefix + part; have.Inputs[name] != "" {
			have.SetInput(name, values[name])
		}
	}
	return r.storeOf(claim.Package).SaveReceipts(ctx, contents)
}

func (r Refresher) storeOf(pkg string) Store {
	return Store{Client: r.Client, Subject: receipt.Subject{Package: pkg}}
}

// validReceipt returns a nil receipt if there is none that a deploy would go by.
func (r Refresher) validReceipt(ctx context.Context, pkg, component string) (Contents, *receipt.Receipt, error) {
	contents, err := r.storeOf(pkg).Load(ctx, nil)
	if err != nil {
		return contents, nil, err
	}
	if have := contents.Receipt(receipt.Key(component, "")); have != nil && !have.Void {
		return contents, have, nil
	}
	return contents, nil, nil
}

// read returns the hash of each of a receipt's releases that is deployed, and their objects less the credentials.
func (r Refresher) read(
	ctx context.Context, have *receipt.Receipt,
) (map[string]string, []*unstructured.Unstructured, error) {
	hashes := map[string]string{}
	var blanked []*unstructured.Unstructured
	for _, key := range slices.Sorted(maps.Keys(have.Releases)) {
		latest, err := r.Client.LastRelease(ctx, kube.ParseReleaseKey(key))
		if err != nil {
			return nil, nil, err
		}
		if latest == nil || latest.Status != kube.StatusDeployed {
			continue
		}
		if hashes[key], err = kube.Hash(latest.Objects); err != nil {
			return nil, nil, err
		}
		for _, object := range latest.Objects {
			r.Blank(object)
			blanked = append(blanked, object)
		}
	}
	return hashes, blanked, nil
}

package imagelist

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

// Unfinished is what a prune has set out to do.
// Once it has deleted a manifest, nothing else leads to that manifest's parts.
type Unfinished struct {
	Format int `json:"format"`
	// Manifests are to be deleted. Each has its digest, and every tag that it had.
	Manifests []Image `json:"manifests,omitempty"`
	// Collect says that garbage is to be collected, and Blobs has the sizes of that garbage, by digest.
	Collect bool             `json:"collect,omitempty"`
	Blobs   map[string]int64 `json:"blobs,omitempty"`

	Unknown document.Unknown `json:"-"`
}

var unfinishedFormat = document.Format[Unfinished]{Number: 1, Key: document.RegistryPrune.Key, Cure: cure}

// LoadUnfinished returns nothing to do if no prune has run.
func LoadUnfinished(ctx context.Context, client kubernetes.Interface) (Unfinished, error) {
	work, err := unfinishedFormat.Get(ctx, client, maintenance.Prune)
	if work == nil {
		return Unfinished{}, err
	}
	return *work, nil
}

// Save leaves out the smallest blobs if it must: their sizes serve only to count the bytes freed.
func (u Unfinished) Save(ctx context.Context, client kubernetes.Interface) error {
	u.Format = unfinishedFormat.Number
	u.Blobs = maps.Clone(u.Blobs)
	for {
		err := unfinishedFormat.Apply(ctx, client, maintenance.Prune, &u, nil)
		if !errors.Is(err, document.ErrTooLarge) || len(u.Blobs) == 0 {
			return err
		}
		bySize := slices.SortedFunc(maps.Keys(u.Blobs), func(a, b string) int {
			return cmp.Compare(u.Blobs[a], u.Blobs[b])
		})
		for _, blob := range bySize[:(len(bySize)+1)/2] {
			delete(u.Blobs, blob)
		}
	}
}

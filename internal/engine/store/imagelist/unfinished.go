package imagelist

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/client-go/kubernetes"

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
}

// LoadUnfinished returns nothing to do if no prune has run.
func LoadUnfinished(ctx context.Context, client kubernetes.Interface) (Unfinished, error) {
	var work Unfinished
	err := read(ctx, client, maintenance.Prune, &work)
	return work, err
}

// Save leaves out the smallest blobs if it must: their sizes serve only to count the bytes freed.
func (u Unfinished) Save(ctx context.Context, client kubernetes.Interface) error {
	u.Format = format
	u.Blobs = maps.Clone(u.Blobs)
	for {
		err := write(ctx, client, maintenance.Prune, nil, u)
		if !errors.Is(err, errTooLarge) || len(u.Blobs) == 0 {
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

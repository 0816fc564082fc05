package artifact

import (
	"context"
	"strings"
)

// FetchManifest returns the digest and the text of the manifest or index that a pod gets for a name in the registry.
// Both are empty if the registry lacks it.
func (c *Checker) FetchManifest(ctx context.Context, name string) (digest string, text []byte, _ error) {
	r, err := c.connectRegistry(ctx)
	if err != nil {
		return "", nil, err
	}
	repository, err := r.repository(strings.Replace(name, r.address, r.endpoint, 1))
	if err != nil {
		return "", nil, err
	}
	descriptor, text, err := fetchManifest(ctx, repository, repository.Reference.ReferenceOrDefault())
	if r.lacks(ctx, err) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, r.explain(err)
	}
	return descriptor.Digest.String(), text, nil
}

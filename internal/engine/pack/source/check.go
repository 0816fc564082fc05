package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

// Use says how much of a package zarf is about to read. The zero value is all of it.
type Use struct {
	Components []v1alpha1.ZarfComponent
	// Connected leaves the images out.
	Connected bool
	// Blobs are read even so.
	Blobs []digest.Digest
}

// Check proves the content that Open skipped. Call it once there is work to do and before the first write, in
// check mode too. A file is hashed once in its life, and what is downloaded here zarf does not download again.
func (p *Package) Check(ctx context.Context, use Use) error {
	p.content.Lock()
	defer p.content.Unlock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.describe(p.origin.check(ctx, p, use))
}

// CheckNodes refuses, as zarf would only once it is deploying, components whose images no node can run.
// With no architectures, as before there is a cluster, it refuses only a skeleton.
func (p *Package) CheckNodes(components []v1alpha1.ZarfComponent, architectures []string) error {
	if p.architecture() == v1alpha1.SkeletonArch {
		return p.describe(refusal{
			errors.New("it is a skeleton, which other packages import and which cannot be deployed; " +
				"use a built package"),
		})
	}
	if len(architectures) == 0 || slices.Contains(architectures, p.architecture()) ||
		!(v1alpha1.ZarfPackage{Components: components}).HasImages() {
		return nil
	}
	if multiPlatform, err := p.metadata.HasImageIndex(); err != nil || multiPlatform {
		return p.describe(err)
	}
	nodes := strings.Join(slices.Compact(slices.Sorted(slices.Values(architectures))), ", ")
	return p.describe(refusal{
		fmt.Errorf("it is built for the architecture %s, and the cluster's nodes are %s; "+
			"use the package built for them", p.architecture(), nodes),
	})
}

// Unchanged fails if the package's file was replaced or written to since Open. Call it after zarf has run and
// before recording what it deployed. Remote sources are pinned by digest, and cannot change.
func (p *Package) Unchanged() error {
	if local, ok := p.origin.(*localFile); ok {
		return p.describe(local.unchanged())
	}
	return nil
}

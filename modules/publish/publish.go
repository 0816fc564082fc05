// Package publish is the module zarf_package_publish, which copies a package to a registry unless it is there.
package publish

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/zarf-dev/zarf/src/pkg/zoci"
	orasremote "oras.land/oras-go/v2/registry/remote"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	//go:embed VERSION
	version string
	//go:embed examples.yml
	examples string
)

const description = `Copies a package, with its signature, from any source to an OCI registry, under the name and tag
that zarf would give it. It needs no cluster, and uploads only the layers that the repository lacks.

It is ok when a package of the same identity is there. The tag's other architectures stay. A different package in its
place is refused unless force is set. The tag moves last, so a run that fails or is killed leaves it as it was.`

// Modules returns zarf_package_publish.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_package_publish", Version: version, Description: description, Examples: examples,
		Short: "Publish a zarf package to a registry, unless it is there",
	}, converge)}
}

// run is one run of the module.
type run struct {
	task       *module.Task
	params     *parameters
	result     *result
	repository *orasremote.Repository

	pkg                  *source.Package
	source               cargo.Source
	architecture         string
	wanted               build
	manifest             ocispec.Manifest
	manifestText, config []byte
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) error {
	if err := params.Resolve(task, zarfcli.New("package", "publish"), params); err != nil {
		return err
	}
	params.RequestRetries = params.Retries
	r := &run{task: task, params: params, result: out}
	if err := r.open(ctx); err != nil {
		return err
	}
	out.Command = params.command().String()
	if err := r.connect(ctx); err != nil {
		return err
	}
	return flow.Run(ctx, task, &out.Report, flow.Stages[observed, plan]{
		Observe: r.observe,
		Plan:    func(seen observed) plan { return decide(seen, params.Force) },
		Lock:    func(observed) flow.Locker { return flow.OnHost(r.lock) },
		Report:  r.report,
		Apply:   r.apply,
	})
}

func (r *run) open(ctx context.Context) (err error) {
	opts := r.params.Options
	opts.Spool = !r.task.CheckMode
	parcel, err := source.OpenParcel(ctx, r.task, r.params.Package, opts)
	if err != nil {
		return err
	}
	if r.pkg, r.architecture = parcel.Package, parcel.Architecture; r.pkg == nil {
		return fmt.Errorf("%s is a UDS bundle, and only a zarf package can be published; "+
			"to keep a bundle at a site, add it to a zarf_store", parcel.Bundle.Ref)
	}
	if err := r.pkg.CheckSupported(); err != nil {
		return err
	}
	if r.source, err = parcel.Source(); err != nil {
		return err
	}
	if r.manifestText, r.config, err = r.pkg.OCIManifest(ctx); err != nil {
		return err
	}
	err = json.Unmarshal(r.manifestText, &r.manifest)
	r.wanted = describe(r.manifest, r.pkg.Digest)
	r.result.Identity = r.pkg.Identity
	return err
}

func (r *run) connect(ctx context.Context) error {
	reference, err := zoci.ReferenceFromMetadata(strings.TrimSpace(r.params.Repository), r.pkg.Definition)
	if err != nil {
		return fmt.Errorf("the package %s cannot be given an address: %w; repository must be in lower case, and "+
			"the package needs a version of only letters, digits, dots, dashes and underscores",
			r.pkg.Definition.Metadata.Name, err)
	}
	r.result.Reference = ociScheme + reference.String()
	opts := r.params.destination(reference.Host(), r.pkg.Registry())
	if r.repository, err = source.Connect(ctx, r.task, r.result.Reference, opts); err != nil {
		return fmt.Errorf("cannot publish to %s: %w", r.result.Reference, err)
	}
	return nil
}

// checkSource finds damage before the first write, and downloads nothing for that.
func (r *run) checkSource(ctx context.Context, seen observed) error {
	if r.pkg.Registry() == "" {
		return r.pkg.Check(ctx, source.Use{})
	}
	isLacking := map[cargo.Blob]bool{}
	for _, descriptor := range seen.lacking {
		isLacking[blobOf(descriptor)] = true
	}
	return r.source.Probe(ctx,
		slices.DeleteFunc(slices.Clone(r.source.Blobs), func(blob cargo.Blob) bool { return !isLacking[blob] }))
}

func (r *run) report(ctx context.Context, seen observed, decided plan) error {
	if !decided.Changes() {
		r.result.Digest = seen.found.digest
		r.task.Msg = r.result.Reference + " is current"
		return nil
	}
	if err := r.checkSource(ctx, seen); err != nil {
		return err
	}
	r.result.Bytes = sizeOf(seen.lacking)
	r.showChange(seen, "would publish")
	return nil
}

func (r *run) showChange(seen observed, verb string) {
	place := r.result.Reference + " for " + r.architecture
	r.result.Digest = r.wanted.digest
	r.task.Msg = verb + " " + place
	r.task.AddDiff(
		module.Diff{BeforeHeader: place, AfterHeader: place, Before: seen.found.String(), After: r.wanted.String()})
}

func (r *run) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot publish to %s: %w", r.result.Reference, remote.Explain(err, login))
}

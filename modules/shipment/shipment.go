// Package shipment is the module zarf_shipment, which packs what a site lacks for its way across the gap.
package shipment

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/keys"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/shipment"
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

const description = `Writes a folder that carries packages and UDS bundles across the gap, for zarf_store to import. It
needs no cluster.

The shipment holds each blob once, and leaves out what the sites' holdings list, so an update is about as large as what
is new in it. From a registry only that is downloaded. The site still gets the publisher's own signed package.

A manifest lists the packages, their images and every file's checksum, and signing_key signs it. A folder that holds
the wanted shipment is ok, and none of its content is read. No file that this module did not write is ever deleted.`

// Modules returns zarf_shipment.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_shipment", Version: version, Short: "Pack what a site lacks of some packages, to cross the gap",
		Description: description, Examples: examples,
	}, converge)}
}

// run is one run of the module.
type run struct {
	task   *module.Task
	params *parameters
	result *result
	dest   *shipment.Dest
}

func converge(ctx context.Context, task *module.Task, params *parameters, out *result) (err error) {
	if err := params.Resolve(task, zarfcli.New("package", "pull"), params); err != nil {
		return err
	}
	dest := &shipment.Dest{Folder: filepath.Clean(params.Dest), Report: task.Progress.Step}
	r := &run{task: task, params: params, result: out, dest: dest}
	out.Manifest = filepath.Join(dest.Folder, shipment.ManifestFile)
	if params.SigningKey != "" {
		password := cmp.Or(params.SigningKeyPassword, task.Env.Get("COSIGN_PASSWORD"))
		task.Secrets.Add(password)
		if dest.Signer, err = keys.LoadPrivate(ctx, params.SigningKey, password); err != nil {
			return fmt.Errorf("signing_key: %w", err)
		}
	}
	if dest.Load, err = r.load(ctx); err != nil {
		return err
	}
	return r.explain(flow.Run(ctx, task, &out.Report, flow.Stages[observed, plan]{
		Observe: r.observe,
		Plan:    decide,
		Lock:    func(observed) flow.Locker { return flow.OnHost(r.lock) },
		Report:  r.report,
		Apply:   r.apply,
	}))
}

func (r *run) load(ctx context.Context) (*shipment.Load, error) {
	var sites []cargo.Holdings
	for _, path := range r.params.Holdings {
		held, err := shipment.ReadHoldings(path, r.dest.Folder)
		if err != nil {
			return nil, fmt.Errorf("holdings: %w", err)
		}
		sites = append(sites, held)
	}
	sources, err := source.OpenEach(r.params.Packages, func(item source.Listed) (cargo.Source, error) {
		opts := r.params.For(item)
		opts.RequestRetries = r.params.Retries
		return source.OpenSource(ctx, r.task, item.Path, opts)
	})
	if err != nil {
		return nil, err
	}
	return shipment.NewLoad(sources, cargo.Common(sites...), int64(r.params.VolumeSize))
}

func (r *run) observe(ctx context.Context) (observed, error) {
	found, err := r.dest.Observe(ctx)
	unwritable := cargo.AsWriteError(atomicfile.CheckWritable(r.dest.Folder))
	return observed{Found: found, folder: r.dest.Folder, unwritable: unwritable}, err
}

func (r *run) lock(ctx context.Context) (*lease.Lock, error) {
	waiting, cancel := context.WithTimeout(ctx, max(r.params.LockTimeout, time.Second))
	defer cancel()
	unlock, err := r.dest.Lock(waiting)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is writing %s, and lock_timeout (%s) has passed; "+
			"let it finish, or raise lock_timeout", r.dest.Folder, r.params.LockTimeout)
	} else if err != nil {
		return nil, err
	}
	// Closing a folder cannot lose anything.
	return lease.Held(ctx, func() { _ = unlock() }), nil
}

func (r *run) report(ctx context.Context, seen observed, decided plan) (err error) {
	manifest := seen.Manifest
	if !decided.Changes() {
		r.describe(manifest, "the shipment is current:")
		return nil
	}
	if !seen.HasContent() {
		if manifest, err = r.dest.Load.Rehearse(ctx, r.dest.Report); err != nil {
			return err
		}
		if err := cargo.CheckRoom(r.dest.Folder, manifest.Size()); err != nil && !seen.Unfinished {
			return err
		}
	}
	r.showChange(seen, manifest, r.keptNames(seen))
	r.describe(manifest, "would ship")
	return nil
}

func (r *run) apply(lock *lease.Lock, seen observed, _ plan) error {
	kept := r.keptNames(seen)
	manifest, err := r.dest.Write(lock.Context, seen.Found, func(path string) string { return kept[path] })
	if manifest != nil {
		r.task.Changed = true
		r.showChange(seen, manifest, kept)
		r.describe(manifest, "shipped")
	}
	return err
}

// keptNames are those under which the files in the way stay.
func (r *run) keptNames(seen observed) map[string]string {
	kept := map[string]string{}
	if !seen.IsCurrent() {
		for _, path := range seen.InTheWay {
			kept[path] = source.KeptName(path)
		}
	}
	return kept
}

func (r *run) showChange(before observed, after *shipment.Manifest, kept map[string]string) {
	for path, name := range kept {
		r.task.Warn("%s", source.KeptWarning(path, name))
	}
	wasSigned := before.Manifest != nil && before.Manifest.Signed
	r.task.AddDiff(module.Diff{
		BeforeHeader: r.dest.Folder, AfterHeader: r.dest.Folder,
		Before: listing(before.Manifest, wasSigned), After: listing(after, r.dest.Signer != nil),
	})
}

func (r *run) describe(manifest *shipment.Manifest, verb string) {
	out := r.result
	out.Bytes = manifest.Size()
	out.BytesOmitted = r.dest.Load.SizeOmitted
	for _, volume := range manifest.Volumes {
		out.Volumes = append(out.Volumes, filepath.Join(r.dest.Folder, volume.Name))
	}
	for _, listed := range manifest.Packages {
		out.Packages = append(out.Packages, shipped{
			Name: listed.Name, Version: listed.Version, Kind: string(listed.Kind), Architecture: listed.Architecture,
			Identity: string(listed.Identity), Images: listed.Images,
			Bytes: listed.Size, BytesShipped: listed.SizeShipped,
		})
	}
	r.task.Msg = fmt.Sprintf("%s %s as %s in %s in %s", verb, count(len(out.Packages), "package"),
		cargo.Bytes(out.Bytes), count(len(out.Volumes), "volume"), r.dest.Folder)
	if out.BytesOmitted > 0 {
		r.task.Msg += ", without " + cargo.Bytes(out.BytesOmitted) + " that the site holds"
	}
}

func (r *run) explain(err error) error {
	return cargo.ExplainWrite(err, "dest", r.dest.Folder,
		"An earlier shipment in dest stays until the new one is whole. Free some space there, or choose another dest")
}

package pull

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

func describe(parcel *source.Parcel) build {
	p := parcel.Package
	if p == nil {
		return build{
			name: parcel.Name, version: parcel.Version, architecture: parcel.Architecture,
			timestamp: parcel.Built, identity: string(parcel.Identity),
		}
	}
	definition := p.Definition
	return build{
		name: definition.Metadata.Name, version: definition.Metadata.Version,
		architecture: definition.Build.Architecture,
		timestamp:    definition.Build.Timestamp, identity: p.Identity, isInit: definition.IsInitConfig(),
	}
}

func (r *run) fromRegistry() bool {
	return strings.HasPrefix(strings.TrimSpace(r.params.Package), "oci://")
}

// openSource reads and verifies the wanted package. A shasum identifies a download completely, so a file that is
// already here under the URL's name, with that sum, stands in for it and spares the request.
func (r *run) openSource(ctx context.Context, folder string) (*source.Parcel, error) {
	opts := r.params.Options
	opts.RequestRetries = r.params.Retries
	if address, err := url.Parse(r.params.Package); err == nil &&
		!r.fromRegistry() && opts.Shasum != "" && !r.params.Force {
		name := path.Base(address.Path)
		if local, err := source.OpenParcel(ctx, r.task, filepath.Join(folder, name), opts); err == nil {
			if zarfsName, err := local.FileName(); err == nil && zarfsName == name {
				return local, nil
			}
		}
	}
	opts.Spool = !r.task.CheckMode
	return source.OpenParcel(ctx, r.task, r.params.Package, opts)
}

func (r *run) observe(ctx context.Context) (observed, error) {
	found, err := r.observeFile(ctx)
	return observed{
		path: r.result.Path, wanted: describe(r.wanted), found: found,
		unwritable: atomicfile.CheckWritable(r.result.Directory),
		pulledAs:   source.CopiedAs(r.result.Path), spareName: source.KeptName(r.result.Path),
	}, err
}

// observeFile judges the file at the package's path. Its signature needs no check of its own:
// it is current only if that is the very signature which was verified at the source.
func (r *run) observeFile(ctx context.Context) (present, error) {
	if _, err := os.Stat(r.result.Path); errors.Is(err, fs.ErrNotExist) {
		return present{}, nil
	}
	opts := source.Options{Cache: r.params.Cache, Verify: "never"}
	if !r.fromRegistry() {
		opts.Shasum = r.params.Shasum
	}
	local, err := source.OpenParcel(ctx, r.task, r.result.Path, opts)
	hasShasum := err == nil
	if source.IsUnsound(err) && opts.Shasum != "" {
		opts.Shasum = ""
		local, err = source.OpenParcel(ctx, r.task, r.result.Path, opts)
	}
	current := err == nil && hasShasum && local.Covers(r.wanted)
	if current {
		err = local.Check(ctx)
	}
	switch {
	case source.IsUnsound(err):
		return present{damage: fmt.Sprintf("%s: %v", r.result.Path, errors.Unwrap(err))}, nil
	case err != nil:
		return present{}, err
	}
	return present{build: new(describe(local)), current: current}, nil
}

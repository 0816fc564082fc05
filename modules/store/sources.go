package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/keys"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/shipment"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// newRequest opens and verifies what the task adds.
func (r *run) newRequest(ctx context.Context) pkgstore.Request {
	request := pkgstore.Request{Accept: func(path string, entry *cargo.Entry) error {
		return r.accept(ctx, path, entry)
	}}
	request.Add, request.Unreadable = source.OpenEach(r.params.Add, func(item source.Listed) (cargo.Source, error) {
		opts := r.params.For(item)
		opts.RequestRetries = r.params.Retries
		if path := r.task.Env.Abs(item.Path); !source.IsRemote(item.Path) && shipment.Is(path) {
			return r.openShipment(ctx, path, opts)
		}
		return source.OpenSource(ctx, r.task, item.Path, opts)
	})
	for _, item := range r.params.Remove {
		request.Remove = append(request.Remove, item.selector())
	}
	if r.params.KeepVersions != nil {
		request.KeepVersions = *r.params.KeepVersions
	}
	return request
}

func (r *run) openShipment(ctx context.Context, path string, opts source.Options) (cargo.Source, error) {
	key, sum, err := opts.Demands()
	if err != nil {
		return cargo.Source{}, fmt.Errorf("cannot trust the shipment %s: %w", path, err)
	}
	trust := shipment.Trust{Sum: sum}
	if key != "" {
		public, err := keys.LoadPublic(ctx, key)
		if err != nil {
			return cargo.Source{}, fmt.Errorf("public_key: %w", err)
		}
		trust.Verify = public.Verify
	}
	opened, err := shipment.Open(path, trust)
	if err != nil {
		return cargo.Source{}, err
	}
	r.volumeFaults.Store(path, opened.Faults())
	return opened.Source(ctx)
}

// accept reads a package from the store as a deploy will, and holds it to what its entry, and so its shipment's
// manifest, has said of it. Its own signature is for the deploy to verify.
func (r *run) accept(ctx context.Context, path string, entry *cargo.Entry) error {
	parcel, err := source.OpenParcel(ctx, r.task, path, source.Options{Verify: "never", Cache: r.params.Cache})
	if err != nil {
		return err
	}
	defer parcel.Close()
	actual, err := parcel.Source()
	if err != nil {
		return err
	}
	if found := actual.Offers[0].Entry; found.Label != entry.Label || !slices.Equal(found.Images, entry.Images) {
		return errors.New("its name, version or images are not those that its shipment lists; " +
			"have the shipment made again")
	}
	return nil
}

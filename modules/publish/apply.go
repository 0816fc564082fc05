package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

const (
	defaultRetries = 5
	// longestExponent keeps the wait between two tries of an upload to some seconds.
	longestExponent = 5
	// indexTries bounds how often the tag is written again after another publisher has replaced it.
	indexTries = 5
)

// lock makes this user's runs on this host take turns at a tag. A registry has no lock of its own.
func (r *run) lock(ctx context.Context) (*lease.Lock, error) {
	name := fmt.Sprintf("zarf-ansible-publish-%d-%.16s", os.Geteuid(), cargo.SumOf([]byte(r.result.Reference)))
	folder := r.task.Env.Abs(cmp.Or(r.task.Common.Tmpdir, r.task.Env.Get("TMPDIR"), "/tmp"))
	waiting, cancel := context.WithTimeout(ctx, r.params.LockTimeout)
	defer cancel()
	held, err := atomicfile.Lock(waiting, filepath.Join(folder, name), 0o600)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is publishing %s, and lock_timeout (%s) has passed; "+
			"let it finish, or raise lock_timeout", r.result.Reference, r.params.LockTimeout)
	} else if err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w; set tmpdir to a folder that this user can write", err)
	}
	return lease.Held(ctx, func() { held.Close() }), nil
}

// apply moves the tag last, so that a run which is killed leaves it as it was.
func (r *run) apply(lock *lease.Lock, seen observed, _ plan) error {
	ctx := lock.Context
	if err := r.checkSource(ctx, seen); err != nil {
		return err
	}
	if err := r.upload(ctx, seen.lacking); err != nil {
		return err
	}
	manifest := content.NewDescriptorFromBytes(ocispec.MediaTypeImageManifest, r.manifestText)
	if err := r.repository.Manifests().Push(ctx, manifest, bytes.NewReader(r.manifestText)); err != nil {
		return r.explain(err)
	}
	manifest.Platform = platformOf(r.architecture)
	if err := r.tag(ctx, manifest); err != nil {
		return err
	}
	r.showChange(seen, "published")
	return nil
}

// upload repeats what a busy registry has refused, which its client cannot do for content that is streamed.
func (r *run) upload(ctx context.Context, lacking []ocispec.Descriptor) error {
	left := map[cargo.Blob]ocispec.Descriptor{}
	for _, descriptor := range lacking {
		left[blobOf(descriptor)] = descriptor
	}
	progress := cargo.Report(r.task.Progress.Step).Start("uploading", sizeOf(lacking))
	push := func(blob cargo.Blob, content io.Reader) error {
		source := &watchedReader{Reader: progress.Watch(content)}
		err := r.repository.Blobs().Push(ctx, left[blob], source)
		if err := cmp.Or(source.failure(), cargo.AsWriteError(r.explain(err))); err != nil {
			return err
		}
		r.task.Changed = true
		r.result.Bytes += blob.Size
		delete(left, blob)
		return nil
	}
	pushAll := func() error {
		if _, isLeft := left[cargo.BlobOf(r.config)]; isLeft {
			if err := push(cargo.BlobOf(r.config), bytes.NewReader(r.config)); err != nil {
				return err
			}
		}
		return r.source.Supply(ctx, slices.DeleteFunc(slices.Clone(r.source.Blobs), func(blob cargo.Blob) bool {
			return left[blob].Digest == ""
		}), push)
	}
	retries := *cmp.Or(r.params.Retries, new(defaultRetries))
	for attempt := 0; ; attempt++ {
		before := len(left)
		err := pushAll()
		if len(left) < before {
			attempt = 0
		}
		answer, isAnswer := errors.AsType[*errcode.ErrorResponse](err)
		if !cargo.IsWriteError(err) || !isAnswer || !remote.Busy(answer.StatusCode) || attempt >= retries {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(retry.DefaultBackoff(min(attempt, longestExponent), nil)):
		}
	}
}

// tag reads the index afresh, as an upload may take hours, and again after its write, which another may have undone.
func (r *run) tag(ctx context.Context, manifest ocispec.Descriptor) error {
	for try := 0; ; try++ {
		seen, _, err := r.observeTag(ctx)
		if err != nil {
			return r.explain(err)
		}
		if seen.found != nil && seen.found.digest == r.wanted.digest {
			r.task.Changed = true
			return nil
		}
		if refusal := decide(seen, r.params.Force).Refusal; refusal != nil {
			return refusal
		}
		if try == indexTries {
			return fmt.Errorf("%s does not stay as it is written; "+
				"let any other publisher of that tag finish, and run the task again", r.result.Reference)
		}
		index := seen.others
		index.Versioned, index.MediaType = specs.Versioned{SchemaVersion: 2}, ocispec.MediaTypeImageIndex
		index.Manifests = append(index.Manifests, manifest)
		text, err := json.Marshal(index)
		if err != nil {
			return err
		}
		err = r.repository.PushReference(ctx, content.NewDescriptorFromBytes(index.MediaType, text),
			bytes.NewReader(text), r.repository.Reference.Reference)
		if err != nil {
			return r.explain(err)
		}
		r.task.Changed = true
	}
}

package artifact

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// smallBlob is the size up to which a blob is held in memory, so that the pass over the package
// need not wait for its upload.
const smallBlob = 4 << 20

// streamPiece is how much of a large blob is read and hashed while the piece before it is sent.
const streamPiece = 512 << 10

// ErrNoRepository marks a push to a repository that does not exist, or that the login may not write to.
var ErrNoRepository = errors.New("refuses a push")

// upload reads the package once, and sends each blob to every repository that lacks it.
func (r *registry) upload(
	ctx context.Context, p *source.Package, blobs map[digest.Digest]missingBlob, parallel int,
) error {
	small, ctx := errgroup.WithContext(ctx)
	small.SetLimit(parallel)
	readErr := p.ReadBlobs(ctx, slices.Collect(maps.Keys(blobs)), func(name digest.Digest, from io.Reader) error {
		blob := blobs[name]
		if blob.descriptor.Size > smallBlob {
			return r.stream(ctx, blob, from)
		}
		data := make([]byte, max(0, blob.descriptor.Size))
		if _, err := io.ReadFull(from, data); err != nil {
			return fmt.Errorf("the layer %s is shorter than its image's manifest says; build the package again", name)
		}
		for _, path := range blob.lackedBy {
			small.Go(func() error { return r.putBlob(ctx, path, blob.descriptor, bytes.NewReader(data)) })
		}
		return nil
	})
	return cmp.Or(small.Wait(), readErr)
}

// stream sends a blob to its repositories as it is read.
func (r *registry) stream(ctx context.Context, blob missingBlob, from io.Reader) error {
	uploads, ctx := errgroup.WithContext(ctx)
	var pipes []io.Writer
	var ends []*io.PipeWriter
	for _, path := range blob.lackedBy {
		reader, writer := io.Pipe()
		pipes = append(pipes, writer)
		ends = append(ends, writer)
		uploads.Go(func() error {
			defer reader.Close()
			return r.putBlob(ctx, path, blob.descriptor, bufio.NewReaderSize(reader, streamPiece))
		})
	}
	_, err := io.CopyBuffer(io.MultiWriter(pipes...), from, make([]byte, streamPiece))
	for _, end := range ends {
		end.CloseWithError(err)
	}
	return cmp.Or(uploads.Wait(), err)
}

func (r *registry) putBlob(ctx context.Context, path string, blob ocispec.Descriptor, content io.Reader) error {
	repository, err := r.at(path)
	if err != nil {
		return err
	}
	upload := &session{Client: repository.Client}
	repository.Client = upload
	if err := repository.Blobs().Push(ctx, blob, content); err != nil {
		upload.abandon(ctx, repository)
		return r.explainPush(ctx, path, err)
	}
	return nil
}

func (r *registry) explainPush(ctx context.Context, path string, err error) error {
	if repository, invalid := r.at(path); invalid == nil {
		if stranger := r.explainStranger(repository, err); stranger != nil {
			return stranger
		}
	}
	path = strings.TrimPrefix(path, outside)
	answered, _ := errors.AsType[*errcode.ErrorResponse](err)
	switch full := ExplainFull(err, r.isZarfsOwn); {
	case answered == nil:
		return r.explain(err)
	case full != nil:
		return full
	case answered.StatusCode == http.StatusNotFound, isDenied(err) && r.acceptsLogin(ctx):
		return fmt.Errorf(
			"the registry %s accepts the login, and %w to %s (%w); create that repository or its project, "+
				"and let the push user write to it", r.address, ErrNoRepository, path, err)
	case answered.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("%w the registry %s: a push to %s failed (%w); check its log, and that its storage has room",
			ErrUnreachable, r.address, path, err)
	}
	return fmt.Errorf("the registry %s refuses a push to %s: %w", r.address, path, remote.Explain(err, registryLogin))
}

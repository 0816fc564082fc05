package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/errdef"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
)

// hasPart reports whether a repository has a layer, a config or a manifest.
func (r *registry) hasPart(ctx context.Context, path string, part ocispec.Descriptor) (bool, error) {
	if found := r.partOnVolume(ctx, Layer{Repository: path, Descriptor: part}); found != registryserver.Unknown {
		return found == registryserver.Whole, nil
	}
	return r.servesPart(ctx, path, part)
}

func (r *registry) servesPart(ctx context.Context, path string, part ocispec.Descriptor) (bool, error) {
	repository, err := r.at(path)
	if err != nil {
		return false, err
	}
	if isManifest(part) {
		_, err = repository.Manifests().Resolve(ctx, part.Digest.String())
	} else {
		err = r.findBlob(ctx, repository, part)
	}
	if r.lacks(ctx, err) {
		return false, nil
	}
	return err == nil, r.explain(err)
}

// findBlob takes the registry's word only where this login or this host cannot download from it.
func (r *registry) findBlob(ctx context.Context, repository *orasremote.Repository, blob ocispec.Descriptor) error {
	if !r.storeIsOutOfReach.Load() {
		err := r.readLastByte(ctx, repository, blob)
		if ctx.Err() == nil && failedElsewhere(err, repository.Reference.Host()) {
			r.storeIsOutOfReach.Store(true)
		} else if !isDenied(err) {
			return err
		}
	}
	_, err := repository.Blobs().Resolve(ctx, blob.Digest.String())
	return err
}

// failedElsewhere says that a request got no answer from the host to which it was redirected.
func failedElsewhere(err error, host string) bool {
	failed, isRequests := errors.AsType[*url.Error](err)
	if !isRequests {
		return false
	}
	address, err := url.Parse(failed.URL)
	return err == nil && address.Host != host
}

// readLastByte does not settle for a HEAD, which a registry answers from its cache when the file is gone or cut short.
func (r *registry) readLastByte(ctx context.Context, repository *orasremote.Repository, blob ocispec.Descriptor) error {
	ctx = auth.AppendRepositoryScope(ctx, repository.Reference, auth.ActionPull)
	address := r.urlOf(repository, "blobs/"+blob.Digest.String())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if blob.Size > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-%[1]d", blob.Size-1))
	}
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK, http.StatusPartialContent:
		_, err = io.CopyN(io.Discard, response.Body, min(1, blob.Size))
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
	case http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable:
	default:
		return &errcode.ErrorResponse{Method: request.Method, URL: request.URL, StatusCode: response.StatusCode}
	}
	return errdef.ErrNotFound
}

package artifact

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

func TestASharedConnectionIsOpenedOnceAndAgainWhenItBreaks(t *testing.T) {
	var forwards []*httptest.Server
	refusal := errors.New("no pod is ready")
	shared := &sharedConnection{dial: func() (*registry, error) {
		if refusal != nil {
			return nil, refusal
		}
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		t.Cleanup(server.Close)
		forwards = append(forwards, server)
		client := &auth.Client{Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
		return &registry{endpoint: server.Listener.Addr().String(), client: client}, nil
	}}
	ask := func() error {
		r, err := shared.lend()
		if err != nil {
			return err
		}
		response, err := r.client.Client.Head("http://" + r.endpoint + "/v2/")
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	allAsk := func() {
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() { assert.Check(t, ask()) })
		}
		group.Wait()
	}

	assert.ErrorIs(t, ask(), refusal)
	refusal = nil
	allAsk()
	assert.Equal(t, len(forwards), 1)

	forwards[0].Close()
	allAsk()
	assert.Equal(t, len(forwards), 2)

	forwards[1].Close()
	refusal = errors.New("no pod is ready")
	assert.ErrorContains(t, ask(), "connection refused")
}

func TestASharedConnectionThatGoesSilentIsReplacedForLaterRequests(t *testing.T) {
	dials := 0
	shared := &sharedConnection{dial: func() (*registry, error) {
		dials++
		isSilent := dials == 1
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			if isSilent {
				<-request.Context().Done()
			}
		}))
		t.Cleanup(server.Close)
		client := &auth.Client{Client: &http.Client{Transport: new(stall.Guard).Wrap(server.Client().Transport)}}
		return &registry{endpoint: server.Listener.Addr().String(), client: client}, nil
	}}
	r, err := shared.lend()
	assert.NilError(t, err)
	ask := func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodHead, "http://"+r.endpoint+"/v2/", nil)
		assert.NilError(t, err)
		response, err := r.client.Client.Do(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}

	err = ask(stall.WithLimit(t.Context(), time.Millisecond))
	assert.Assert(t, stall.Is(err), err)
	assert.NilError(t, ask(t.Context()))
	assert.Equal(t, dials, 2)
}
